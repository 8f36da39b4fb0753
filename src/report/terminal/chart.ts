import type { Lane, Report, Series, Timeline, Who } from "../../model/report.js";
import { sumBy } from "../../util/collections.js";
import { formatDuration } from "../../util/duration.js";
import { fieldOf, type List } from "../../util/list.js";
import { formatCount, plural, printable } from "../../util/text.js";
import { type ClockFace, inZone } from "../../util/time.js";
import { abbreviate } from "../../wording/abbreviate.js";
import { type Downtimes, downtimesOf, laneLabels } from "../../wording/lanes.js";
import { chiefTimelines, hasManyKicks, laneFinder, leadGap, shortLabel } from "../../wording/select.js";
import { sharesOf, stateName } from "../../wording/sentences.js";
import { type Cell, Columns } from "./columns.js";
import { axis, plot, roundInterval } from "./draw.js";
import { type Format, padEnd, type Style, shorten, widthOf, wrap } from "./layout.js";

/** No two look alike without colour, and nothing that is unknown looks like a value. */
const LOOKS: Record<Cell, { mark: string; format: Format }> = {
  live: { mark: "█", format: "green" },
  finished: { mark: "=", format: "cyan" },
  paused: { mark: "‖", format: "blue" },
  quiet: { mark: "░", format: "red" },
  stalled: { mark: "▒", format: "yellow" },
  unknown: { mark: "?", format: "magenta" },
  unobserved: { mark: " ", format: "dim" },
  silent: { mark: "·", format: "yellow" },
  interrupted: { mark: "▄", format: "red" },
};
const markOf = (cell: Cell) => LOOKS[cell].mark;
const DOWN = LOOKS.quiet.mark;
const LANE_MARKS: Record<string, { says: string; format: Format }> = {
  "─": { says: "running", format: "dim" },
  [DOWN]: { says: "down", format: "red" },
  k: { says: "kick", format: "yellow" },
  x: { says: "crash", format: "red" },
  r: { says: "restart", format: "magenta" },
  "!": { says: "lost", format: "red" },
};
const FORMATS = new Map<string, Format>([
  ...Object.values(LOOKS).map(({ mark, format }) => [mark, format] as const),
  ...Object.entries(LANE_MARKS).map(([mark, { format }]) => [mark, format] as const),
]);
const MOST_TIMELINES = 8;
const MOST_LANES = 6;
const WIDEST_LABEL = 18;

/** The plots, the state strips and the session lanes, all over one true time axis. */
export function chart(report: Report, face: ClockFace, width: number, style: Style): string[] {
  const { window, kicks } = report;
  if (window.to === window.from) return [];
  const timelines = chiefTimelines(report, MOST_TIMELINES);
  const lanes = report.lanes.slice(0, MOST_LANES);
  const names = [
    ...timelines.map((timeline) => (timelines.length > 1 ? shortLabel(timeline, report) : "state")),
    ...laneLabels(lanes),
  ].map(printable);
  const gutter = Math.min(WIDEST_LABEL, Math.floor(width / 4), Math.max(8, ...names.map(widthOf)));
  const [stripNames, laneNames] = [names.slice(0, timelines.length), names.slice(timelines.length)].map((some) =>
    abbreviate(some, gutter, widthOf),
  ) as [string[], string[]];
  const columns = new Columns(window, width - gutter - 2);
  const row = (label: string, edge: string, cells: string) =>
    `${padEnd(shorten(label, gutter), gutter)} ${style("dim", edge)}${cells}`.trimEnd();
  const marked = (label: string | undefined, marks: string[]) => row(label ?? "", "│", paintRuns(marks, style));
  const plotted = (title: string, values: (number | null)[], height: number, format: Format) => [
    style("bold", shorten(title, width)),
    ...plot(values, height).map(({ label, cells }) =>
      row(label.padStart(gutter), label ? "┤" : "│", style(format, cells.trimEnd())),
    ),
  ];
  const stepPlot = (title: string, series: Series, height: number, format: Format) => {
    const values = columns.values(series);
    return values.some((value) => value !== null) ? plotted(title, values, height, format) : [];
  };

  const kickPlot = () => {
    const [midnight, interval] = [inZone(window.from, face.zone).startOf("day").toMillis(), roundInterval(columns)];
    return plotted(`kicks per ${formatDuration(interval)}`, columns.tally(kicks, midnight, interval), 4, "yellow");
  };

  const lead = report.timelines[leadGap(report)?.timeline ?? 0];
  const main = [lead, ...timelines].find((timeline) => timeline?.basis === "ticks");
  const where = timelines.length > 1 ? ` on ${main && shortLabel(main, report)}` : "";
  const { rule, labels } = axis(columns, face);
  const strips = new Map(timelines.map((timeline) => [timeline, columns.states(timeline.segments)]));
  const drawn = drawLanes(lanes, report, columns);
  return [
    ...stepPlot(`live sessions${where}`, main?.sessions ?? [], 5, "green"),
    ...stepPlot(`open items${where}`, main?.open ?? [], 3, "cyan"),
    ...(hasManyKicks(report) ? kickPlot() : []),
    ...[...strips.values()].map((cells, index) => marked(stripNames[index], cells.map(markOf))),
    ...drawn.map((marks, index) => marked(laneNames[index], marks)),
    row("", "└", style("dim", rule)),
    row("", " ", style("dim", labels)),
    ...legend(report, strips, drawn)
      .flatMap((text) => wrap(text, width))
      .map((line) => style("dim", line.replaceAll("\u00a0", " ").trim())),
  ];
}

function drawLanes(lanes: Lane[], report: Report, columns: Columns): string[][] {
  const { kicks, exits, restarts, window } = report;
  const drawn = new Map(lanes.map((lane) => [lane, new Array<string>(columns.count).fill(" ")]));
  const downtimes = downtimesOf(report, lanes);
  for (const [lane, cells] of drawn) {
    const fill = (mark: string, from: number, to: number) =>
      to >= window.from && cells.fill(mark, columns.of(from), columns.of(to) + 1);
    const { stops, losses } = downtimes.get(lane) as Downtimes;
    for (const { from, to, stop } of stops) if (stop.finding) fill(DOWN, from, to);
    // A run whose start is not on record is known only at its end.
    for (const { from, to } of lane.runs) fill("─", from ?? to ?? lane.knownUntil, to ?? lane.knownUntil);
    for (const { from } of losses) fill("!", from, Math.max(from, window.from));
  }
  const laneOf = laneFinder(report.lanes);
  const ids = new Set(lanes.map(({ session }) => session));
  // A lane's counts say when it has all its marks, which among millions of sessions is long before the end.
  function markUpTo(count: number, items: List<Who>, mark: string, timeAt: (index: number) => number | null) {
    const [sessionAt, groupAt] = [fieldOf(items, "session"), fieldOf(items, "group")];
    for (let index = 0, left = count; index < items.length && left > 0; index++) {
      const session = sessionAt(index);
      const at = ids.has(session) ? timeAt(index) : null;
      const cells = at !== null && drawn.get(laneOf({ session, group: groupAt(index) }) as Lane);
      if (!cells) continue;
      cells[columns.of(at)] = mark;
      left--;
    }
  }
  const [exitTimeAt, kindAt] = [fieldOf(exits, "at"), fieldOf(exits, "kind")];
  markUpTo(restarts.length, restarts, "r", fieldOf(restarts, "by"));
  markUpTo(
    sumBy(lanes, (lane) => lane.kicks),
    kicks,
    "k",
    fieldOf(kicks, "at"),
  );
  markUpTo(
    sumBy(lanes, (lane) => lane.crashes),
    exits,
    "x",
    (index) => (kindAt(index) === "crashed" ? exitTimeAt(index) : null),
  );
  return [...drawn.values()];
}

const paintRuns = (marks: string[], style: Style): string =>
  marks.join("").replace(/(\S)\1*/g, (run, mark: string) => style(FORMATS.get(mark) ?? "dim", run));

function legend(report: Report, strips: Map<Timeline, Cell[]>, lanes: string[][]): string[] {
  const { gaps, sessionCount } = report;
  const line = (entries: (string | false)[]) =>
    entries.flatMap((entry) => (entry ? entry.replaceAll(" ", "\u00a0") : [])).join("  ");
  const shares = [...strips].map(([timeline, strip]) => {
    const entries = sharesOf(timeline).map(({ state, share }) => {
      const mark = state === "unobserved" ? "(blank)" : markOf(state);
      return (strip.includes(state) || gaps.length > 0) && `${mark} ${stateName(state, timeline, report)} ${share}`;
    });
    const brief = strip.includes("interrupted") && `${LOOKS.interrupted.mark} a gap too short to draw`;
    return `${strips.size > 1 ? `${shortLabel(timeline, report)}: ` : ""}${line([...entries, brief])}`;
  });
  const hidden = report.timelines.length - strips.size;
  const marks = line([
    ...Object.entries(LANE_MARKS).map(
      ([mark, { says }]) => lanes.some((cells) => cells.includes(mark)) && `${mark} ${says}`,
    ),
    sessionCount > lanes.length && `(${lanes.length} of ${formatCount(sessionCount)} sessions)`,
  ]);
  return [
    ...shares,
    hidden > 0 && `${plural(hidden, "calmer timeline is", "calmer timelines are")} not drawn.`,
    lanes.length > 0 && marks,
  ].filter((text) => text !== false);
}
