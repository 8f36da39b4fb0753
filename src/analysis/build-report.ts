import type { Records } from "../model/records.js";
import type { Gap, Pairing, Report, Restart } from "../model/report.js";
import { groupBy, sortByTime } from "../util/collections.js";
import { MINUTE } from "../util/duration.js";
import { ClockFace } from "../util/time.js";
import { actionNotes } from "./action-notes.js";
import { type Findings, leadingGap } from "./gap-story.js";
import { kicksOfLog } from "./kicks/log-kicks.js";
import { type Outcomes, withOwnKicks } from "./kicks/own-kicks.js";
import { tally } from "./kicks/tally.js";
import type { AnalysisOptions } from "./options.js";
import { readingNotes } from "./reading-notes.js";
import { castOf } from "./sessions/cast.js";
import { lanesOf } from "./sessions/lanes.js";
import { summarise } from "./summary.js";
import { storyOf } from "./timeline/log-story.js";
import { finishTimeline } from "./timeline/timelines.js";
import { listUnknowns } from "./unknowns.js";
import { actionsInScope, extentOf } from "./window.js";

/** From records to the report. It reads no file and no clock. */
export function buildReport(records: Records, options: AnalysisOptions): Report {
  const actions = actionsInScope(records, options);
  const extent = extentOf(records, actions, options);
  const { window } = extent;
  const isInWindow = ({ at }: { at: number }) => at >= window.from && at <= window.to;
  const stories = records.logs.map((log) => storyOf(log, records));
  const cast = castOf(records, stories, extent, options);

  const finished = cast.drafts.map((draft, index) => finishTimeline(draft, index, window));
  const startOf = (gap: Gap) => gap.lastSeen ?? gap.segments[0]?.from ?? 0;
  const gaps = finished.flatMap(({ gaps }) => gaps).sort((a, b) => startOf(a) - startOf(b));
  const lead = leadingGap(gaps);

  const logs = cast.logs.map((entry) => {
    const scope = { window, withinMs: options.withinMs, only: entry.only };
    return { ...entry, found: kicksOfLog(entry.log, entry.census, records, scope) };
  });
  const gathered = <Item extends { at: number }>(lists: Item[][]) =>
    lists.length === 1 ? (lists[0] ?? []) : sortByTime(lists.flat());
  const logged = {
    kicks: gathered(logs.map(({ found }) => found.kicks)),
    exits: gathered(logs.map(({ found }) => found.exits)),
    endings: sortByTime(cast.endings.filter(isInWindow)),
  };
  const ownActions = actions.filter((record) => isInWindow(record) && cast.includes(record.action.session));
  const outcomes = withOwnKicks(logged, ownActions, options.withinMs);
  const ownKicks = outcomes.kicks.slice(logged.kicks.length);
  const { exits } = outcomes;
  const kicks = ownKicks.length > 0 ? sortByTime(outcomes.kicks) : outcomes.kicks;
  const byChance = logs.reduce((sum, { found }) => sum + found.byChance, 0);
  const bySession = ([] as Pairing["bySession"]).concat(...logs.map(({ found }) => found.bySession));
  const pairing = tally({ kicks, exits, bySession, ownKicks, byChance, observable: logs.length > 0 });

  const findings: Findings = {
    schema: 1,
    zone: options.zone,
    window,
    findings: gaps.filter(({ finding }) => finding).length + pairing.kicks - pairing.routine,
    lead,
    session: options.session ?? null,
    gaps,
    kicks,
    exits,
    restarts: unloggedRestarts(outcomes),
    crashLoops: logs.flatMap(({ found }) => found.crashLoops).sort((a, b) => a.from - b.from),
    actions: actionNotes(actions, window),
    pairing,
    timelines: finished.map(({ timeline }) => timeline),
    ...lanesOf(cast.seen, logs, { window, lost: gaps[lead ?? -1]?.lost ?? [], ownKicks }),
    inputs: records.inputs,
    notes: [...records.notes, ...readingNotes(records, stories)],
  };
  const face = new ClockFace(options.zone);
  const { schema, notes, ...rest } = findings;
  const unknowns = [...records.unknowns, ...listUnknowns(findings, records.logs, face)];
  return { schema, summary: summarise(findings, face, options.minSilenceMs), ...rest, unknowns, notes };
}

function unloggedRestarts({ kicks, exits, endings }: Outcomes): Restart[] {
  const replaced = endings.filter(({ replaced }) => replaced);
  if (replaced.length === 0) return [];
  const logged = groupBy([...kicks.filter(({ exit }) => exit), ...exits], ({ session }) => session);
  return replaced
    .filter(({ session, after, at }) => !logged.get(session)?.some((exit) => exit.at > after - MINUTE && exit.at <= at))
    .map(({ session, name, group, after, at, file, line }) => ({ session, name, group, after, by: at, file, line }));
}
