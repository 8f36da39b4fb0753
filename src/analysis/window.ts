import type { ActionRecord, JournalRecords, Records } from "../model/records.js";
import { hostKey } from "../model/tick.js";
import { Failure } from "../util/failure.js";
import { ClockFace } from "../util/time.js";
import type { AnalysisOptions } from "./options.js";
import { TickSteps } from "./ticks/steps.js";
import type { Extent } from "./timeline/timelines.js";

/** The actions that concern the journals read. Those found beside a journal count only while it was being kept. */
export function actionsInScope({ actions, journals }: Records, { until }: AnalysisOptions): ActionRecord[] {
  const reaches = journals.map((journal) => ({ journal, steps: new TickSteps(journal.ticks) }));
  const concerns = ({ action, at }: ActionRecord, { host, fleet, ticks }: JournalRecords, steps: TickSteps) => {
    const [first, last] = [ticks[0], ticks.at(-1)];
    const agrees = (own: string | null, theirs = own) => own === null || own === theirs;
    if (
      !first ||
      !last ||
      !agrees(host && hostKey(host), action.host && hostKey(action.host)) ||
      !agrees(fleet, action.fleet)
    )
      return false;
    return at >= first.at - steps.cadenceAt(first) && (until !== undefined || !steps.isOverdue(last, at));
  };
  return actions.filter(
    (record) => record.named || reaches.some(({ journal, steps }) => concerns(record, journal, steps)),
  );
}

/** The window is the whole record, unless `since` or `until` says otherwise. */
export function extentOf({ journals, logs }: Records, actions: ActionRecord[], options: AnalysisOptions): Extent {
  const instants = [
    ...journals.flatMap(({ ticks }) => [ticks[0], ticks.at(-1)]),
    ...logs.flatMap(({ dated }) => dated.flatMap(({ first, last }) => [first, last])),
    actions[0],
    actions.at(-1),
  ].flatMap((mark) => mark?.at ?? []);
  const record = { from: instants.reduce((a, b) => Math.min(a, b)), to: instants.reduce((a, b) => Math.max(a, b)) };
  const { since = record.from, until = record.to, now } = options;
  const window = { from: Math.max(since, record.from), to: Math.min(until, Math.max(record.to, now)) };
  if (window.from <= window.to) return { record, window };

  const face = new ClockFace(options.zone);
  const hint = options.until === undefined ? " Add --until now to count the time since then." : "";
  const held = `the records run from ${face.range(record.from, "to", record.to)} (${face.zone})`;
  throw new Failure("unreadable", `nothing is on record in that window: ${held}.${hint}`);
}
