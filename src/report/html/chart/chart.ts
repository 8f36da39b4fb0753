import { isGapState } from "../../../domain/kinds.js";
import { CAUSES } from "../../../model/causes.js";
import type { Gap, Report, Segment, Timeline } from "../../../model/report.js";
import { GAP_STATES, STATES } from "../../../model/state.js";
import { firstPassing, groupBy } from "../../../util/collections.js";
import { inZone } from "../../../util/time.js";
import { lostNamer } from "../../../wording/lanes.js";
import { describeCut, describeMerge, HOW_TO_SEE_MORE } from "../../../wording/page.js";
import { capitalise } from "../../../wording/phrases.js";
import {
  chiefGaps,
  chiefTimelines,
  citerOf,
  countsOpenItems,
  extentOf,
  hasManyKicks,
  keyEvidence,
  laneFinder,
  leadGap,
  lengthOfGap,
  shortLabel,
} from "../../../wording/select.js";
import { stateName } from "../../../wording/sentences.js";
import { plain } from "../markup.js";
import type { ChartData, ChartGap, Counts, Level, Mark, RowData, Span, Strip } from "./data.js";
import { lanesOf } from "./lanes.js";
import { Budget, countMarks, joinSpans, mergeLevels } from "./merge.js";

const MOST_STRIPS = 60;
const MOST_COUNTED = 6;
const MOST_GAPS = 2000;
const MOST_NAMED = 8;

export interface Chart {
  data: ChartData;
  /** Sentences that own up to whatever was left out or merged. */
  cuts: string[];
}

/** The report's rows, in a size that does not grow with the report. */
export function chartOf(report: Report): Chart {
  const { zone, window, timelines } = report;
  const origin = inZone(window.from, zone).startOf("day").toMillis();
  const states = new Budget<Span>(15_000, joinSpans);
  const levels = new Budget<Level>(40_000, mergeLevels);
  const runs = new Budget<Span>(8000, joinSpans);
  const marks = new Budget<Mark>(40_000, countMarks);
  const kicks = new Budget<Mark>(25_000, countMarks);

  const ticked = timelines.filter(({ basis }) => basis === "ticks");
  const striped = chiefTimelines(report, MOST_STRIPS);
  const counted = chiefTimelines(report, MOST_COUNTED, ticked);
  const gaps = chiefGaps(report, MOST_GAPS);
  const lanes = lanesOf(report, runs, marks);
  const rows: RowData[] = [
    ...striped.map((timeline) => stripOf(report, timeline, gaps, states)),
    ...counted.flatMap((timeline) => countsOf(report, timeline, levels)),
  ];
  // A few kicks are plain to see on their lanes.
  const laneOf = laneFinder(report.lanes);
  if (hasManyKicks(report) || report.kicks.find((kick) => !laneOf(kick)))
    rows.push({ kind: "kicks", label: "Kicks", kicks: kicks.track(Array.from(report.kicks, ({ at }) => ({ at }))) });
  rows.push(...lanes.rows);

  const cuts = [
    ...describeCut("strips", striped.length, timelines.length),
    ...describeCut("counts", counted.length, ticked.length),
    ...describeCut("gaps", gaps.length, report.gaps.length),
    ...describeCut("lanes", lanes.rows.length, report.sessionCount),
    ...describeMerge("states", states.fit(origin)),
    ...describeMerge("levels", levels.fit(origin)),
    ...describeMerge("kicks", kicks.fit(origin)),
    ...describeMerge("runs", runs.fit(origin)),
    ...describeMerge("marks", marks.fit(origin)),
  ];
  lanes.describe();
  if (cuts.length > 0) cuts.push(HOW_TO_SEE_MORE);
  return { data: { zone, window, origin, rows }, cuts };
}

const PAINTING_ORDER = [...STATES.filter((state) => !isGapState(state)), ...GAP_STATES.toReversed()];

/** A lone line between two silences takes no time, so the timeline has one segment for them all. They are parted here. */
function partedAtLines({ segments }: Timeline, gaps: readonly Gap[]): Segment[] {
  const starts = gaps.map(({ from }) => from);
  return segments.flatMap((segment) => {
    if (segment.state !== "silent") return segment;
    const lines = starts.slice(
      firstPassing(starts, (at) => at > segment.from),
      firstPassing(starts, (at) => at >= segment.to),
    );
    return [
      ...[segment.from, ...lines].map((from, index) => ({ ...segment, from, to: lines[index] ?? segment.to })),
      ...lines.map((at): Segment => ({ state: "live", from: at, to: at, cause: null })),
    ];
  });
}

function stripOf(report: Report, timeline: Timeline, gaps: readonly Gap[], budget: Budget<Span>): Strip {
  const index = report.timelines.indexOf(timeline);
  const isOwn = (gap: Gap) => gap.timeline === index;
  const byState = groupBy(partedAtLines(timeline, report.gaps.filter(isOwn)), ({ state }) => state);
  const states = PAINTING_ORDER.filter((state) => byState.has(state)).map((state) => ({
    state,
    name: stateName(state, timeline, report),
    spans: budget.track(
      (byState.get(state) ?? []).map(({ from, to, cause }) => ({ from, to, says: cause ? CAUSES[cause].says : "" })),
    ),
  }));
  const [cite, nameLost] = [citerOf(report), lostNamer(report, MOST_NAMED)];
  const detailsOf = (gap: Gap, evidence = keyEvidence(gap)) =>
    [
      gap.why && `${capitalise(gap.why)}.`,
      gap.lost.length > 0 && `Lost: ${nameLost(gap)}.`,
      evidence && cite(evidence),
    ].flatMap((detail) => (detail ? plain(detail) : []));
  const chartGap = (gap: Gap): ChartGap => ({
    ...extentOf(gap, report.window),
    length: [lengthOfGap(gap), gap.backAt === null && "ongoing"].filter(Boolean).join(", ") || "0s",
    details: detailsOf(gap),
    isLead: gap === leadGap(report),
  });
  const own = gaps.filter(isOwn).map(chartGap);
  return { kind: "strip", label: plain(shortLabel(timeline, report)), timeline: index, states, gaps: own };
}

function countsOf({ timelines }: Report, timeline: Timeline, budget: Budget<Level>): Counts[] {
  const index = timelines.indexOf(timeline);
  const rowOf = (kind: Counts["kind"], label: string) => ({
    kind,
    label,
    timeline: index,
    levels: budget.track(timeline[kind]),
  });
  return [rowOf("sessions", "Live sessions"), ...(countsOpenItems(timeline) ? [rowOf("open", "Open items")] : [])];
}
