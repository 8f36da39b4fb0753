import type { Config } from "../model/config.js";
import type { Tick } from "../model/tick.js";
import { checkAppendable } from "../system/append.js";
import { describeError } from "../system/errors.js";
import { ping } from "../system/http.js";
import { Failure } from "../util/failure.js";
import { mayOweMessage } from "./notify/glance.js";
import { measure, recordTick } from "./record.js";

type Warn = (message: string) => void;

/** The tick that would be appended. It fails, as a real one would, if the journal cannot be written. */
export async function rehearseTick(config: Config): Promise<Tick> {
  checkAppendable(config.journal);
  return (await measure(config)).tick;
}

/** Records one tick, and starts its ping and its message. Neither is awaited, so they can delay no later tick. */
export async function beatOnce(config: Config, warn: Warn): Promise<{ told: Promise<void> }> {
  let outcome: "success" | "fail" = "fail";
  try {
    const tick = await recordTick(config);
    outcome = "success";
    return { told: tellOf(tick, config, warn) };
  } finally {
    if (config.ping) {
      void ping(config.ping, outcome, config.timeoutMs).then((sent) => sent.known || warn(`ping failed: ${sent.why}`));
    }
  }
}

/** Whatever goes wrong here is one line of warning: the tick is on disk, and the next one tries again. */
async function tellOf(tick: Tick, config: Config, warn: Warn): Promise<void> {
  if (!config.notify || tick.paused) return;
  try {
    if (!mayOweMessage(config, tick)) return;
    const { notifyIfOwed } = await import("./notify/notifier.js");
    const sent = await notifyIfOwed(config, config.notify);
    if (!sent.known) warn(`notify failed: ${sent.why}`);
  } catch (error) {
    warn(`notify failed: ${describeError(error)}`);
  }
}

/** Records until the process ends. Only the first tick's failure stops it: a full disk may have room again later. */
export async function beatForever(config: Config, warn: Warn): Promise<never> {
  const origin = performance.now();
  await beatOnce(config, warn);
  for (let slot = 0; ; ) {
    slot = nextSlot(slot, performance.now() - origin, config.everyMs);
    await new Promise((due) => setTimeout(due, origin + slot * config.everyMs - performance.now()));
    try {
      await beatOnce(config, warn);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      warn(error.message);
    }
  }
}

/** Slots lie on a fixed grid, so a slow tick causes no drift. Slots that were missed are skipped, not made up. */
export const nextSlot = (last: number, elapsedMs: number, everyMs: number): number =>
  Math.max(last + 1, Math.ceil(elapsedMs / everyMs));
