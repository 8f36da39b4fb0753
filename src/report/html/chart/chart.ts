import { CAUSES } from "../../../model/causes.js";
import type { Gap, Report, Timeline } from "../../../model/report.js";
import { GAP_STATES, isGapState, STATES } from "../../../model/state.js";
import { groupBy } from "../../../util/collections.js";
import { formatDuration } from "../../../util/duration.js";
import { inZone } from "../../../util/time.js";
import { describeCut, describeMerge, HOW_TO_SEE_MORE, UNDESCRIBED_MARKS } from "../../../wording/page.js";
import { chiefGaps, chiefTimelines, leadGap } from "../../../wording/select.js";
import { stateName } from "../../../wording/sentences.js";
import { plain } from "../markup.js";
import type { ChartData, ChartGap, Counts, Level, Mark, Range, RowData, Span, Strip } from "./data.js";
import { lanesOf } from "./lanes.js";
import { Budget, countMarks, joinSpans, mergeLevels } from "./merge.js";

const MOST_STRIPS = 60;
const MOST_COUNTED = 6;
const MOST_GAPS = 2000;

export interface Chart {
  data: ChartData;
  /** Sentences that own up to whatever was left out or merged. */
  cuts: string[];
}

/** The report's rows, in a size that does not grow with the report. */
export function chartOf(report: Report): Chart {
  const { zone, window, timelines } = report;
  const origin = inZone(window.from, zone).startOf("day").toMillis();
  // With the limits above, these numbers of items keep the page under 2 MB, even when all are reached.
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
  if (report.kicks.length > 0)
    rows.push({ kind: "kicks", label: "Kicks", kicks: kicks.track(report.kicks.map(({ at }) => ({ at }))) });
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
    ...(lanes.isDescribed ? [] : [UNDESCRIBED_MARKS]),
  ];
  if (cuts.length > 0) cuts.push(HOW_TO_SEE_MORE);
  return { data: { zone, window, origin, rows }, cuts };
}

const PAINTING_ORDER = [...STATES.filter((state) => !isGapState(state)), ...GAP_STATES.toReversed()];

export function extentOf({ segments, firstQuiet, lastSeen }: Gap, window: Range): Range {
  const from = segments[0]?.from ?? firstQuiet ?? lastSeen ?? window.to;
  return { from, to: segments.at(-1)?.to ?? from };
}

function stripOf(report: Report, timeline: Timeline, gaps: readonly Gap[], budget: Budget<Span>): Strip {
  const index = report.timelines.indexOf(timeline);
  const byState = groupBy(timeline.segments, ({ state }) => state);
  const states = PAINTING_ORDER.filter((state) => byState.has(state)).map((state) => ({
    state,
    name: stateName(state, timeline, report),
    spans: budget.track(
      (byState.get(state) ?? []).map(({ from, to, cause }) => ({ from, to, says: cause ? CAUSES[cause].says : "" })),
    ),
  }));
  const chartGap = (gap: Gap): ChartGap => ({
    ...extentOf(gap, report.window),
    length: `${formatDuration(gap.durationMs)}${gap.backAt === null ? ", ongoing" : ""}`,
    why: plain(gap.why ?? ""),
    isLead: gap === leadGap(report),
  });
  const own = gaps.filter((gap) => gap.timeline === index).map(chartGap);
  return { kind: "strip", label: plain(timeline.label), timeline: index, states, gaps: own };
}

function countsOf({ timelines }: Report, timeline: Timeline, budget: Budget<Level>): Counts[] {
  const index = timelines.indexOf(timeline);
  return [
    { kind: "sessions", label: "Live sessions", timeline: index, levels: budget.track(timeline.sessions) },
    { kind: "open", label: "Open items", timeline: index, levels: budget.track(timeline.open) },
  ];
}
