import type { Report } from "../../../model/report.js";
import { formatDuration } from "../../../util/duration.js";
import { formatCount } from "../../../util/text.js";
import { inZone } from "../../../util/time.js";
import { chiefGaps } from "../../../wording/tables.js";
import { Budget } from "./budget.js";
import type { ChartData, Level, Mark, RowData, Span } from "./data.js";
import { lanesOf } from "./lanes.js";
import { countMarks, joinSpans, mergeLevels } from "./merge.js";
import { chiefTimelines, countsOf, stripOf } from "./timelines.js";

// Together these keep the page under 2 MB, even with every one of them reached.
const MOST = {
  strips: 60,
  counted: 6,
  gaps: 2000,
  states: 15_000,
  levels: 40_000,
  kicks: 25_000,
  runs: 8000,
  marks: 40_000,
};

export interface Chart {
  data: ChartData;
  /** Sentences that own up to whatever was left out or merged. */
  cuts: string[];
}

/** The report's rows, in a size that does not grow with the report. */
export function chartOf(report: Report): Chart {
  const { zone, window, timelines } = report;
  const origin = inZone(window.from, zone).startOf("day").toMillis();
  const states = new Budget<Span>(MOST.states, joinSpans);
  const levels = new Budget<Level>(MOST.levels, mergeLevels);
  const runs = new Budget<Span>(MOST.runs, joinSpans);
  const marks = new Budget<Mark>(MOST.marks, countMarks);
  const kicks = new Budget<Mark>(MOST.kicks, countMarks);

  const all = [...timelines.keys()];
  const ticked = all.filter((index) => timelines[index]?.basis === "ticks");
  const striped = chiefTimelines(report, all, MOST.strips);
  const counted = chiefTimelines(report, ticked, MOST.counted);
  const gaps = chiefGaps(report, MOST.gaps);
  const lanes = lanesOf(report, runs, marks);
  const rows: RowData[] = [
    ...striped.map((index) => stripOf(report, index, gaps, states)),
    ...counted.flatMap((index) => countsOf(report, index, levels)),
  ];
  if (report.kicks.length > 0)
    rows.push({ kind: "kicks", label: "Kicks", kicks: kicks.track(report.kicks.map(({ at }) => ({ at }))) });
  rows.push(...lanes.rows);

  const some = (shown: number, total: number, say: (share: string) => string) =>
    shown < total ? [say(`${formatCount(shown)} of ${formatCount(total)}`)] : [];
  const merged = <Item>(budget: Budget<Item>, say: (grain: string) => string) => {
    const grain = budget.fit(origin);
    return grain > 0 ? [say(formatDuration(grain))] : [];
  };
  const cuts = [
    ...some(striped.length, all.length, (share) => `${share} timelines are drawn: those longest in gaps.`),
    ...some(counted.length, ticked.length, (share) => `Sessions and open items are drawn for ${share} timelines.`),
    ...some(gaps.length, report.gaps.length, (share) => `${share} gaps have a bracket; the rest show in the strip.`),
    ...some(
      lanes.rows.length,
      report.sessionCount,
      (share) => `${share} sessions have a lane: those that matter most.`,
    ),
    ...merged(states, (grain) => `Stretches of one state less than ${grain} apart are joined, with gaps on top.`),
    ...merged(levels, (grain) => `Counts that change within ${grain} are drawn as a range.`),
    ...merged(kicks, (grain) => `Kicks are counted per ${grain} at the finest.`),
    ...merged(runs, (grain) => `On busy lanes, runs less than ${grain} apart are joined.`),
    ...merged(marks, (grain) => `On busy lanes, events are counted per ${grain} at the finest.`),
    ...(lanes.isDescribed ? [] : ["The events on the lanes are too many to carry their file and line."]),
  ];
  if (cuts.length > 0) cuts.push("A narrower report (--since, --until, --session) shows more.");
  return { data: { zone, window, origin, rows }, cuts };
}
