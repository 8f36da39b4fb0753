// The recorder loads this as a bundle of its own, and only when a glance at the journal calls for it.
import { dirname, join } from "node:path";
import type { Config, Recipient } from "../../model/config.js";
import type { TickRow } from "../../model/records.js";
import { actionsPath, appendAction, lastMessages } from "../../store/actions.js";
import { hostName } from "../../store/host.js";
import { isPaused } from "../../store/pause.js";
import { checkAppendable } from "../../system/append.js";
import { tryLock } from "../../system/lock.js";
import { MIB } from "../../system/read-file.js";
import { known, type Measured } from "../../util/measured.js";
import { readOwnTicks } from "../standing.js";
import { type Owed, owedMessage, previousTickAt, type Situation } from "./owed.js";
import { reportOn, reportWithCauses, tell } from "./reports.js";
import { send } from "./send.js";

const FIRST_READ = MIB / 8;
const LONGEST_READ = 8 * MIB;

/** Sends the message that is owed, if one is, and records it. One that fails is still owed at the next tick. */
export async function notifyIfOwed(config: Config, recipient: Recipient): Promise<Measured<null>> {
  const host = hostName(config);
  const owner = encodeURIComponent(`${host}/${config.fleet}`).slice(0, 200);
  const lock = await tryLock(join(dirname(actionsPath(config)), `.notify-${owner}.lock`));
  if (!lock) return known(null);
  try {
    const situation = { ...lastMessages(config), afterMs: recipient.afterMs, minSilenceMs: config.minSilenceMs };
    const owed = await findOwed(config, situation);
    if (!owed) return known(null);
    // A message that cannot be recorded would be sent again at every tick.
    checkAppendable(actionsPath(config));
    const { event, outage, ticks } = owed;
    const telling = await tell(config, ticks, outage);
    if (isPaused(config) || !lock.isHeld()) return known(null);

    const sent = await send({ event, host, fleet: config.fleet, ...telling }, recipient, config);
    const iso = (at: number) => new Date(at).toISOString();
    const deed = { event, state: outage?.state, from: outage && iso(outage.from), asOf: iso(ticks.at(-1)?.at ?? 0) };
    if (sent.known) appendAction(config, { action: "notify", ...deed });
    else if (!situation.failed) appendAction(config, { action: "notify-failed", ...deed, reason: sent.why });
    return sent;
  } finally {
    lock.release();
  }
}

/** The message that is owed, with the ticks that show it. The journal is read back only as far as that takes. */
async function findOwed(config: Config, situation: Situation): Promise<(Owed & { ticks: TickRow[] }) | undefined> {
  const now = Date.now();
  const firstFailed = Date.parse(situation.failed?.from ?? "") || now;
  const neededSince = Math.min(now - 2 * config.minSilenceMs - situation.afterMs, firstFailed);
  for (let length = FIRST_READ; ; length *= 8) {
    const { ticks, hasMore } = await readOwnTicks(config, { length, now });
    const since = ticks[0]?.at ?? now;
    const canReadMore = hasMore && length < LONGEST_READ;
    if (canReadMore && since > neededSince) continue;
    const owed = ticks.length > 0 ? await owedBy(ticks, since, config, situation) : undefined;
    const lacksItsStart = owed && (owed.outage?.from ?? since) <= since;
    if (!canReadMore || !lacksItsStart) return owed && { ...owed, ticks };
  }
}

/**
 * With no count of open items, ticks take a stall for routine, and only a transcript can show that it is a failure.
 * Transcripts do not change during a stall, so they are read only when it becomes old enough to tell.
 */
async function owedBy(ticks: TickRow[], since: number, config: Config, situation: Situation) {
  const { told, failed, afterMs } = situation;
  const report = reportOn(config, ticks, since);
  const owed = owedMessage(report, ticks, situation);
  const gap = report.gaps.at(-1);
  const stall = gap?.finding ? undefined : gap?.segments.findLast(({ state }) => state === "stalled");
  if (!gap || !stall || owed?.outage) return owed;
  const dueAt = stall.from + Math.max(afterMs, config.minSilenceMs);
  const hasJustComeDue = gap.backAt === null && previousTickAt(ticks) <= dueAt + 2 * config.everyMs;
  if (!owed && !failed && (!hasJustComeDue || told?.event === "stopped")) return undefined;
  const explained = await reportWithCauses(config, ticks, ticks.findLast(({ at }) => at < gap.from)?.at ?? since);
  return owedMessage(explained, ticks, situation);
}
