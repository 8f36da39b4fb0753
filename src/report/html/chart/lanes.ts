import type { Lane, Report } from "../../../model/report.js";
import { sortByTime } from "../../../util/collections.js";
import { formatDuration } from "../../../util/duration.js";
import { labelOf } from "../../../wording/phrases.js";
import { laneFinder } from "../../../wording/select.js";
import { placeOf } from "../../../wording/sentences.js";
import { describeOutcome } from "../../../wording/tables.js";
import { plain } from "../markup.js";
import { MARK_KINDS, type Mark, type MarkKind, type Range, type SessionLane, type Span } from "./data.js";
import type { Budget } from "./merge.js";

/** With more events than this on the lanes, each keeps its time but not its outcome, file and line. */
const MOST_DESCRIBED = 3000;

type LaneEvent = { kind: MarkKind; at: number; describe: () => string };

/** The kicks, exits and restarts of the sessions that have a lane. */
function eventsOf({ lanes, kicks, exits, restarts }: Report): Map<Lane | undefined, LaneEvent[]> {
  const events = new Map<Lane | undefined, LaneEvent[]>(lanes.map((lane) => [lane, []]));
  const laneOf = laneFinder(lanes);
  for (const kick of kicks) {
    const [own, exit] = [events.get(laneOf(kick)), kick.exit];
    own?.push({ kind: "kick", at: kick.at, describe: () => `${describeOutcome(kick)} (${placeOf(kick)})` });
    if (exit) own?.push({ kind: "exit", at: exit.at, describe: () => placeOf(exit) });
  }
  for (const exit of exits) {
    events.get(laneOf(exit))?.push({
      kind: exit.kind === "crashed" ? "crash" : "exit",
      at: exit.at,
      describe: () => `${exit.status ?? exit.kind} (${placeOf(exit)})`,
    });
  }
  for (const restart of restarts) {
    events.get(laneOf(restart))?.push({
      kind: "restart",
      at: restart.by,
      describe: () => `within the ${formatDuration(restart.by - restart.after)} before (${placeOf(restart)})`,
    });
  }
  return events;
}

function spansOf({ runs }: Lane, window: Range) {
  const spans = { started: [] as Span[], unstarted: [] as Span[] };
  for (const [index, { from, to }] of runs.entries()) {
    const end = to ?? runs[index + 1]?.from ?? window.to;
    const span: Span = { from: from ?? Math.min(end, runs[index - 1]?.to ?? window.from), to: end };
    if (to === null) span.says = "no end on record";
    spans[from === null ? "unstarted" : "started"].push(span);
  }
  return spans;
}

/** The ticks that came first, or after a hole. A session seen by one of them may have been running all along. */
function firstSightings({ timelines }: Report): Set<number> {
  return new Set(
    timelines.flatMap(({ sessions }) =>
      sessions.filter((_, index) => (sessions[index - 1]?.value ?? null) === null).map(({ at }) => at),
    ),
  );
}

export function lanesOf(report: Report, spanBudget: Budget<Span>, markBudget: Budget<Mark>) {
  const events = eventsOf(report);
  const isDescribed = [...events.values()].reduce((sum, own) => sum + own.length, 0) <= MOST_DESCRIBED;
  const sightings = firstSightings(report);
  const isStart = (at: number) => at >= report.window.from && !sightings.has(at);
  const rows = report.lanes.map((lane): SessionLane => {
    const { started, unstarted } = spansOf(lane, report.window);
    const marksOf = (wanted: MarkKind): Mark[] =>
      wanted === "start"
        ? started.filter(({ from }) => isStart(from)).map(({ from }) => ({ at: from }))
        : (events.get(lane) ?? [])
            .filter(({ kind }) => kind === wanted)
            .map(({ at, describe }) => (isDescribed ? { at, says: plain(describe()) } : { at }));
    return {
      kind: "lane",
      label: plain(labelOf(lane)),
      session: plain(lane.session),
      runs: spanBudget.track(started),
      unstarted: spanBudget.track(unstarted),
      marks: MARK_KINDS.map((kind) => ({ kind, items: sortByTime(marksOf(kind)) }))
        .filter(({ items }) => items.length > 0)
        .map(({ kind, items }) => ({ kind, marks: markBudget.track(items) })),
    };
  });
  return { rows, isDescribed };
}
