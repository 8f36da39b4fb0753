import type { Config } from "../../model/config.js";
import type { TickRow } from "../../model/records.js";
import { MIB } from "../../system/read-file.js";
import { readOwnTicks } from "../standing.js";
import { type Owed, owedMessage, type Situation } from "./owed.js";
import { reportOn, reportWithCauses } from "./reports.js";

const FIRST_READ = MIB / 8;
const LONGEST_READ = 8 * MIB;

/** The message that is owed, with the ticks that show it. The journal is read back only as far as that takes. */
export async function findOwed(
  config: Config,
  situation: Situation,
): Promise<(Owed & { ticks: TickRow[] }) | undefined> {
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
 * Transcripts do not change during a stall, so they are read when it first becomes old enough to tell, and not at every tick.
 */
async function owedBy(ticks: TickRow[], since: number, config: Config, situation: Situation) {
  const { told, failed, previous, afterMs } = situation;
  const report = reportOn(config, ticks, since);
  const owed = owedMessage(report, situation);
  const gap = report.gaps.at(-1);
  const stall = gap?.finding ? undefined : gap?.segments.findLast(({ state }) => state === "stalled");
  if (!gap || !stall || owed?.outage) return owed;
  const dueAt = stall.from + Math.max(afterMs, config.minSilenceMs);
  const hasJustComeDue = gap.backAt === null && Date.parse(previous?.at ?? "") <= dueAt + 2 * config.everyMs;
  if (!owed && !failed && (!hasJustComeDue || told?.event === "stopped")) return undefined;
  return owedMessage(
    await reportWithCauses(config, ticks, ticks.findLast(({ at }) => at < gap.from)?.at ?? since),
    situation,
  );
}
