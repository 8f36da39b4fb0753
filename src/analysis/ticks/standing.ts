import { isGapState } from "../../domain/kinds.js";
import type { JournalRecords, TickRow } from "../../model/records.js";
import type { Standing } from "../../model/status.js";
import { MINUTE } from "../../util/duration.js";
import { draftOfJournal, finishTimeline, type TimelineDraft } from "../timeline/timelines.js";
import { sleptBetween, TickSteps } from "./steps.js";

/** Less than this between two ticks is rounding. */
const SHORTEST_SLEEP = MINUTE;

export interface StandingOptions {
  now: number;
  minSilenceMs: number;
  /** The last row is a measurement that is not in the journal. */
  hasFreshTick: boolean;
  /** Adds what other records tell of its stalls. */
  explain?(draft: TimelineDraft): void;
}

/** Where a fleet stands at the end of its ticks. `reachesStart` says that older ticks could change the answer. */
export function standingOf(journal: JournalRecords, { now, minSilenceMs, hasFreshTick, explain }: StandingOptions) {
  const { ticks } = journal;
  const from = ticks[0]?.at ?? now;
  const window = { from, to: Math.max(now, ticks.at(-1)?.at ?? now) };
  const draft = draftOfJournal(
    { journal, accounts: [] },
    window.to,
    { record: window, window },
    { zone: "UTC", minSilenceMs, now },
  );
  explain?.(draft);
  const { gaps } = finishTimeline(draft, 0, window);
  const current = draft.stretches.at(-1);
  const ongoing = current && isGapState(current.state) ? gaps.at(-1) : undefined;
  const steps = TickSteps.of(ticks);
  const sleeps = ticks.flatMap((row, index) => {
    const before = ticks[index - 1];
    const sleptMs = before ? sleptBetween(before, row) : 0;
    return before && sleptMs >= SHORTEST_SLEEP ? { from: before.at, to: row.at, sleptMs } : [];
  });
  const afterBlindSpot = ticks.findLast((row, index) => {
    const before = ticks[index - 1];
    return !before || Number.isNaN(sleptBetween(before, row));
  });
  const last: TickRow | undefined = ticks.at(hasFreshTick ? -2 : -1);
  return {
    lastTick: last ? { at: last.at, everyMs: steps.cadenceAt(last), overdue: steps.isOverdue(last, now) } : null,
    state: current?.state ?? null,
    since: current?.from ?? null,
    gap: ongoing ? { ...ongoing, evidence: [] } : null,
    sleeps,
    sleepsKnownSince: afterBlindSpot?.at ?? now,
    reachesStart: ongoing ? ongoing.lastSeen === null : current?.from === from,
  } satisfies Partial<Standing> & { reachesStart: boolean };
}
