import type { TickFacts } from "../../model/records.js";
import { NOT_CONFIGURED, type Tick, UNKNOWN } from "../../model/tick.js";
import { SECOND } from "../../util/duration.js";
import { LONGEST_TEXT } from "../scan/text-pool.js";

const MOST_KNOWN = 4096;
const known = new Map<string, TickFacts>();

export const orNull = (value: number | string | undefined) => (typeof value === "number" ? value : null);

const bootOf = (written: string | undefined) => (written === UNKNOWN ? null : (written ?? null));

export function factsOf(tick: Tick): TickFacts {
  const facts: Omit<TickFacts, "key"> = {
    host: tick.host ?? null,
    fleet: tick.fleet ?? null,
    bridge: tick.bridge,
    paused: tick.paused ?? false,
    // The key is JSON, which has no infinity.
    everyMs: typeof tick.every === "number" ? Math.min(tick.every * SECOND, Number.MAX_VALUE) : null,
    boot: bootOf(tick.boot),
    slept: orNull(tick.slept),
    woke: orNull(tick.woke),
    whyBridge: tick.why?.bridge?.slice(0, LONGEST_TEXT) ?? null,
    whySessions: tick.why?.sessions?.slice(0, LONGEST_TEXT) ?? null,
    countsOpen: tick.why?.open !== NOT_CONFIGURED,
    tellsSessions: tick.sessions !== UNKNOWN,
    tellsBusy: Array.isArray(tick.busy),
    omitsBusy: tick.busy === undefined,
  };
  return factsWithKey(JSON.stringify(facts));
}

export function withBoot(facts: TickFacts, written: string): TickFacts {
  const boot = bootOf(written);
  return boot === facts.boot ? facts : factsWithKey(JSON.stringify({ ...facts, boot, key: undefined }));
}

/** Like facts are one object wherever that is cheap, whichever thread read them, so that most comparisons end at once. */
export function factsWithKey(key: string): TickFacts {
  if (known.size === MOST_KNOWN) known.clear();
  const facts: TickFacts = known.get(key) ?? Object.assign(JSON.parse(key), { key });
  known.set(key, facts);
  return facts;
}
