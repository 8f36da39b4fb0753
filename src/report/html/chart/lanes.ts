import type { Lane, Report } from "../../../model/report.js";
import { groupBy, sortByTime } from "../../../util/collections.js";
import { formatDuration } from "../../../util/duration.js";
import { ClockFace } from "../../../util/time.js";
import { describeReset } from "../../../wording/agents.js";
import { describeExit, describeJob, describeKickCause, describeOutcome } from "../../../wording/kick-tables.js";
import { type Downtimes, downtimesOf, laneLabels } from "../../../wording/lanes.js";
import { capitalise } from "../../../wording/phrases.js";
import { type Cite, citerOf, keyEvidence, laneFinder } from "../../../wording/select.js";
import { plain } from "../markup.js";
import {
  DOWN_KINDS,
  type DownKind,
  MARK_KINDS,
  type Mark,
  type MarkKind,
  type Range,
  type SessionLane,
  type Span,
  type Track,
} from "./data.js";
import type { Budget } from "./merge.js";

/** A status can be long, and a lane can have thousands. */
const LONGEST_REMARK = 300;

type LaneEvent = { kind: MarkKind; at: number; describe?: () => string };

/** The kicks, exits and restarts of the sessions that have a lane. */
function eventsOf({ lanes, kicks, exits, restarts, lostJobs }: Report, cite: Cite): Map<Lane | undefined, LaneEvent[]> {
  const events = new Map<Lane | undefined, LaneEvent[]>(lanes.map((lane) => [lane, []]));
  const laneOf = laneFinder(lanes);
  for (const kick of kicks) {
    const [own, exit] = [events.get(laneOf(kick)), kick.exit];
    own?.push({
      kind: "kick",
      at: kick.at,
      describe: () => `${[describeKickCause(kick), describeOutcome(kick)].filter(Boolean).join("; ")} (${cite(kick)})`,
    });
    if (exit) own?.push({ kind: "exit", at: exit.at, describe: () => cite(exit) });
  }
  for (const exit of exits) {
    events.get(laneOf(exit))?.push({
      kind: exit.kind === "crashed" ? "crash" : "exit",
      at: exit.at,
      describe: () => `${describeExit(exit)} (${cite(exit)})`,
    });
  }
  for (const restart of restarts) {
    events.get(laneOf(restart))?.push({
      kind: "restart",
      at: restart.by,
      describe: () => `within the ${formatDuration(restart.by - restart.after)} before (${cite(restart)})`,
    });
  }
  for (const job of lostJobs)
    events
      .get(laneOf(job))
      ?.push({ kind: "lost job", at: job.endedAt, describe: () => `${describeJob(job)} (${cite(job)})` });
  return events;
}

function spansOf({ runs, knownUntil }: Lane, window: Range) {
  const spans = { started: [] as Span[], unstarted: [] as Span[] };
  for (const [index, { from, to }] of runs.entries()) {
    const end = to ?? runs[index + 1]?.from ?? Math.max(knownUntil, from ?? knownUntil);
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

function downsOf({ stops, losses }: Downtimes, cite: Cite, face: ClockFace): Record<DownKind, Span[]> {
  const stopSpans = (isFinding: boolean) =>
    stops
      .filter(({ stop }) => stop.finding === isFinding)
      .map(({ from, to, stop }) => ({
        from,
        to,
        says: plain(`${capitalise(stop.why)}${describeReset(stop, face)} (${cite(stop)})`),
      }));
  const lost = losses.map(({ from, to, gap }) => {
    const evidence = keyEvidence(gap);
    return { from, to, says: plain(`${capitalise(gap.why ?? "in a gap")}${evidence ? ` (${cite(evidence)})` : ""}`) };
  });
  return { down: stopSpans(true), lost, stopped: stopSpans(false) };
}

/** `describe` gives each mark its outcome and line. It is called after the budget is fitted, to skip those that were counted. */
export function lanesOf(report: Report, spanBudget: Budget<Span>, markBudget: Budget<Mark>) {
  const [cite, face] = [citerOf(report), new ClockFace(report.zone)];
  const [events, downtimes] = [eventsOf(report, cite), downtimesOf(report, report.lanes)];
  const labels = laneLabels(report.lanes);
  const sightings = firstSightings(report);
  // An agent's stint of work is no start of a process.
  const hasStarts = report.timelines.some(({ basis }) => basis !== "transcripts");
  const isStart = (at: number) => hasStarts && at >= report.window.from && !sightings.has(at);
  const tracked: { track: Track<Mark>; events: LaneEvent[] }[] = [];
  const rows = report.lanes.map((lane, index): SessionLane => {
    const { started, unstarted } = spansOf(lane, report.window);
    const downs = downsOf(downtimes.get(lane) as Downtimes, cite, face);
    const byKind = groupBy(
      sortByTime<LaneEvent>([
        ...started.filter(({ from }) => isStart(from)).map(({ from }): LaneEvent => ({ kind: "start", at: from })),
        ...downs.lost.map(({ from }): LaneEvent => ({ kind: "loss", at: from })),
        ...(events.get(lane) ?? []),
      ]),
      ({ kind }) => kind,
    );
    const marksOf = (kind: MarkKind) => {
      const own = byKind.get(kind) ?? [];
      const track = markBudget.track(own.map(({ at }) => ({ at })));
      tracked.push({ track, events: own });
      return { kind, marks: track };
    };
    return {
      kind: "lane",
      label: plain(labels[index] ?? ""),
      session: plain(lane.session),
      runs: spanBudget.track(started),
      unstarted: spanBudget.track(unstarted),
      downs: DOWN_KINDS.filter((kind) => downs[kind].length > 0).map((kind) => ({
        kind,
        spans: spanBudget.track(downs[kind]),
      })),
      marks: MARK_KINDS.filter((kind) => byKind.has(kind)).map(marksOf),
    };
  });
  function describe(): void {
    for (const { track, events } of tracked.filter(({ track }) => track.grain === 0))
      track.items = events.map(({ at, describe }) => ({ at, says: describe && plain(describe(), LONGEST_REMARK) }));
  }
  return { rows, describe };
}
