import type { Lane, Report, Series, Timeline, Who } from "../../model/report.js";
import { formatDuration } from "../../util/duration.js";
import { formatCount } from "../../util/text.js";
import type { ClockFace } from "../../util/time.js";
import { labelOf } from "../../wording/phrases.js";
import { chiefTimelines, laneFinder, leadGap } from "../../wording/select.js";
import { sharesOf, stateName } from "../../wording/sentences.js";
import { type Cell, Columns } from "./columns.js";
import { axis, plot } from "./draw.js";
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
const LANE_FORMATS: Record<string, Format> = { k: "yellow", x: "red", r: "magenta", "─": "dim" };
const MOST_TIMELINES = 8;
const MOST_LANES = 6;
const WIDEST_LABEL = 18;

/** The plots, the state strips and the session lanes, all over one true time axis. */
export function chart(report: Report, face: ClockFace, width: number, style: Style): string[] {
  const { window, kicks } = report;
  if (window.to === window.from) return [];
  const timelines = chiefTimelines(report, MOST_TIMELINES);
  const lanes = report.lanes.slice(0, MOST_LANES);
  const names = [...lanes.map(labelOf), ...(timelines.length > 1 ? timelines.map(({ label }) => label) : [])];
  const gutter = Math.min(WIDEST_LABEL, Math.floor(width / 4), Math.max(8, ...names.map(widthOf)));
  const columns = new Columns(window, width - gutter - 2);
  const row = (label: string, edge: string, cells: string) =>
    `${padEnd(shorten(label, gutter), gutter)} ${style("dim", edge)}${cells}`.trimEnd();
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

  const main = report.timelines[leadGap(report)?.timeline ?? 0];
  const where = timelines.length > 1 ? ` on ${main?.label}` : "";
  const { rule, labels } = axis(columns, face);
  const strips = timelines.map((timeline) => columns.states(timeline.segments));
  const laneCells = drawLanes(lanes, report, columns);
  return [
    ...stepPlot(`live sessions${where}`, main?.sessions ?? [], 5, "green"),
    ...stepPlot(`open items${where}`, main?.open ?? [], 3, "cyan"),
    ...(kicks.length > 0
      ? plotted(`kicks per ${formatDuration(columns.columnMs)}`, columns.tally(kicks), 4, "yellow")
      : []),
    ...timelines.map(({ label }, index) => {
      const cells = (strips[index] ?? []).map((state) => LOOKS[state]);
      return row(timelines.length > 1 ? label : "state", "│", paintRuns(cells, style));
    }),
    ...lanes.map((lane, index) => {
      const cells = (laneCells[index] ?? []).map((mark) => ({ mark, format: LANE_FORMATS[mark] ?? "dim" }));
      return row(labelOf(lane), "│", paintRuns(cells, style));
    }),
    row("", "└", style("dim", rule)),
    row("", " ", style("dim", labels)),
    ...legend(report, timelines, strips, lanes)
      .flatMap((text) => wrap(text, width))
      .map((line) => style("dim", line.replaceAll("\u00a0", " "))),
  ];
}

function drawLanes(lanes: Lane[], { kicks, exits, restarts, window }: Report, columns: Columns): string[][] {
  const cells = lanes.map(({ runs }) => {
    const own = new Array<string>(columns.count).fill(" ");
    for (const { from, to } of runs) {
      // A run whose start is not on record is known only at its end.
      const end = to ?? window.to;
      own.fill("─", columns.of(from ?? end), columns.of(end) + 1);
    }
    return own;
  });
  const laneOf = laneFinder(lanes);
  // A lane's counts say when it has all its marks, which among millions of sessions is long before the end.
  const markUpTo = <Item extends Who>(
    count: number,
    items: Item[],
    character: string,
    timeOf: (item: Item) => number | undefined,
  ) => {
    for (let index = 0, left = count; left > 0 && index < items.length; index++) {
      const at = timeOf(items[index] as Item);
      const lane = at === undefined ? undefined : laneOf(items[index] as Item);
      if (!lane || at === undefined) continue;
      (cells[lanes.indexOf(lane)] as string[])[columns.of(at)] = character;
      left--;
    }
  };
  const sum = (key: "kicks" | "crashes") => lanes.reduce((total, lane) => total + lane[key], 0);
  markUpTo(restarts.length, restarts, "r", ({ by }) => by);
  markUpTo(sum("kicks"), kicks, "k", ({ at }) => at);
  markUpTo(sum("crashes"), exits, "x", ({ at, kind }) => (kind === "crashed" ? at : undefined));
  return cells;
}

function paintRuns(cells: { mark: string; format: Format }[], style: Style): string {
  const formats = new Map(cells.map(({ mark, format }) => [mark, format]));
  const text = cells.map(({ mark }) => mark).join("");
  return text.replace(/(\S)\1*/g, (run, mark: string) => style(formats.get(mark) ?? "reset", run));
}

function legend(report: Report, timelines: Timeline[], strips: Cell[][], lanes: Lane[]): string[] {
  const { gaps, kicks, pairing, restarts, sessionCount } = report;
  const line = (entries: (string | false)[]) =>
    entries.flatMap((entry) => (entry ? entry.replaceAll(" ", "\u00a0") : [])).join("  ");
  const shares = timelines.map((timeline, index) => {
    const strip = strips[index] ?? [];
    const entries = sharesOf(timeline).map(({ state, share }) => {
      const mark = state === "unobserved" ? "(blank)" : LOOKS[state].mark;
      return (strip.includes(state) || gaps.length > 0) && `${mark} ${stateName(state, timeline, report)} ${share}`;
    });
    const brief = strip.includes("interrupted") && `${LOOKS.interrupted.mark} a gap too short to draw`;
    return `${timelines.length > 1 ? `${timeline.label}: ` : ""}${line([...entries, brief])}`;
  });
  const hidden = report.timelines.length - timelines.length;
  const marks = line([
    "─ running",
    kicks.length > 0 && "k kick",
    pairing.exits.crashed > 0 && "x crash",
    restarts.length > 0 && "r restart",
    sessionCount > lanes.length && `(${lanes.length} of ${formatCount(sessionCount)} sessions)`,
  ]);
  return [...shares, hidden > 0 && `${hidden} calmer timelines are not drawn.`, lanes.length > 0 && marks].filter(
    (text) => text !== false,
  );
}
