// The tables of a report, as plain text for each form to escape and lay out.

import type { Cause } from "../model/causes.js";
import type { Exit, Gap, Kick, LostJob, Place, Report, Stop, TimeWindow } from "../model/report.js";
import type { State } from "../model/state.js";
import { firstPassing } from "../util/collections.js";
import { formatDuration, MINUTE, SECOND } from "../util/duration.js";
import { formatCount } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { describeFate, describeReset } from "./agents.js";
import { sayLength } from "./evidence.js";
import { laneLabels, lostNamer } from "./lanes.js";
import { capitalise, labelOf } from "./phrases.js";
import {
  chiefExits,
  chiefGaps,
  chiefKicks,
  chiefLoops,
  chiefStops,
  countsOpenItems,
  EXIT_WEIGHTS,
  extentOf,
  hasManyKicks,
  keyEvidence,
  notableStops,
  outageWeight,
  placeIn,
  shortLabel,
  timelineOf,
} from "./select.js";
import { describeRules, exitSentence, placeOf, sharesOf, stateName } from "./sentences.js";

/** Only the page uses more than the text. */
export interface Cell {
  text: string;
  /** What it sorts by, if not by its text. */
  key?: number;
  /** The line that it cites, the time that it links to, and the state that it names. */
  place?: Place;
  range?: TimeWindow;
  state?: State;
}

export interface Column {
  header: string;
  /** A `kind` is a word or two. A `tally` is an amount worth a bar. */
  type: "text" | "kind" | "code" | "stamp" | "amount" | "tally";
  cells: Cell[];
}

export interface Table {
  /** None is empty, so a table with no rows has no columns. */
  columns: Column[];
  rowCount: number;
  /** The rows that were cut. The form must say so. */
  omitted: number;
  /** How much each row matters, for a form that folds some away. */
  weights?: number[];
}

type ColumnOf<Item> = (items: Item[]) => Omit<Column, "header">;

function table<Item>(
  items: Item[],
  total: number,
  byHeader: Record<string, ColumnOf<Item>>,
  weigh?: (item: Item) => number,
): Table {
  const columns = Object.entries(byHeader).map(([header, columnOf]) => ({ header, ...columnOf(items) }));
  const filled = columns.filter(({ cells }) => cells.some(({ text }) => text !== ""));
  return { columns: filled, rowCount: items.length, omitted: total - items.length, weights: weigh && items.map(weigh) };
}

const columnOf =
  (type: Column["type"]) =>
  <Item>(cellOf: (item: Item) => Cell | string | null | undefined): ColumnOf<Item> =>
  (items) => ({
    type,
    cells: items.map(cellOf).map((cell) => (cell && typeof cell === "object" ? cell : { text: cell ?? "" })),
  });

const [text, kind, code] = [columnOf("text"), columnOf("kind"), columnOf("code")];
const [stamp, amount, tally] = [columnOf("stamp"), columnOf("amount"), columnOf("tally")];

const counted = (count: number): Cell => ({ text: formatCount(count), key: count });
const lasting = (ms: number): Cell => ({ text: formatDuration(ms), key: ms });
const cited = (place: Place | null | undefined): Cell | undefined =>
  place ? { text: placeOf(place), place } : undefined;
const moment = (at: number, face: ClockFace): Cell => ({ text: face.stamp(at, true), key: at });

/** One of a row's instants, which is written to be read after the others. `null` is an end that has not come. */
function momentAmong(instants: (number | null)[], index: number, face: ClockFace, otherwise = "ongoing"): Cell {
  return { text: face.stamps(instants, true)[index] ?? otherwise, key: instants[index] ?? undefined };
}

/** The columns of a time down, of which the first links to it. */
const periodColumns = <Item extends Pick<Stop, "from" | "to" | "durationMs">>(face: ClockFace) => ({
  From: stamp(({ from, to, durationMs }: Item) => ({
    ...momentAmong([from, to], 0, face),
    range: { from, to: from + durationMs },
  })),
  Back: stamp(({ from, to }: Item) => momentAmong([from, to], 1, face)),
  Length: amount(({ durationMs }: Item) => (durationMs > 0 ? lasting(durationMs) : "")),
});

/** With one timeline there is no need to name it. */
const whereOf = (report: Report): string[] =>
  report.timelines.map((timeline) => (report.timelines.length > 1 ? shortLabel(timeline, report) : ""));

const MOST_NAMED = 5;

export function gapTable(report: Report, face: ClockFace, limit: number): Table {
  const where = whereOf(report);
  const when = (index: number, otherwise: string) =>
    stamp((gap: Gap) => momentAmong([gap.lastSeen, gap.firstQuiet, gap.backAt], index, face, otherwise));
  const columns: Record<string, ColumnOf<Gap>> = {
    Where: text(({ timeline }) => where[timeline]),
    State: kind((gap) => ({
      text: `${stateName(gap.state, timelineOf(gap, report), report)}${gap.finding || gap.state === "silent" ? "" : " (routine)"}`,
      state: gap.state,
      range: extentOf(gap, report.window),
    })),
    "Last seen": when(0, "never"),
    // A log can date the onset exactly, and then one column is enough.
    "First quiet": report.gaps.some(({ lastSeen, firstQuiet }) => firstQuiet !== lastSeen)
      ? when(1, "")
      : text(() => ""),
    Back: when(2, "ongoing"),
    Length: amount(({ durationMs }) => (durationMs > 0 ? lasting(durationMs) : "")),
    Open: amount(({ open }) =>
      typeof open === "number" ? counted(open) : report.timelines.some(countsOpenItems) ? open : "",
    ),
    Why: text((gap) => gap.why && `${gap.why}${describeReset(gap, face)}`),
    Lost: text(lostNamer(report, MOST_NAMED)),
    Evidence: code((gap) => cited(keyEvidence(gap))),
  };
  return table(chiefGaps(report, limit), report.gaps.length, columns, outageWeight);
}

export function shareTable(report: Report, limit: number): Table {
  const where = whereOf(report);
  const shares = report.timelines.flatMap((timeline) => sharesOf(timeline).map((share) => ({ ...share, timeline })));
  return table(shares.slice(0, limit), shares.length, {
    Where: text(({ timeline }) => where[report.timelines.indexOf(timeline)]),
    State: text(({ state, timeline }) => stateName(state, timeline, report)),
    Time: amount(({ ms }) => formatDuration(ms)),
    Share: amount(({ share }) => share),
  });
}

export const causeName = (cause: Cause | null): string => cause ?? "not logged";

/** `memory`, or `watch: src/app.js` */
export const describeKickCause = ({ cause, reason }: Kick): string =>
  cause && reason && cause !== reason ? `${cause}: ${reason}` : (cause ?? "");

/** `signal SIGKILL (oom)` */
export const describeExit = ({ status, kind, cause }: Exit): string =>
  `${status ?? kind}${cause && cause !== "crash" ? ` (${cause})` : ""}`;

/** `b7x2, after 28s, killed` */
export const describeJob = (job: LostJob): string =>
  `${job.job}${job.durationMs === null ? "" : `, after ${formatDuration(job.durationMs)}`}, ${describeFate(job)}`;

export function describeOutcome({ at, exit, escalated, noOp }: Kick): string {
  if (!exit) return noOp ? "found nothing to stop" : "unconfirmed";
  const status = `${exit.status ?? "exited"}${escalated ? " (escalated)" : ""}`;
  return exit.at < at
    ? `${status}, logged ${formatDuration(at - exit.at)} before`
    : `${status} ${exit.at === at ? "within a second" : `after ${formatDuration(exit.at - at)}`}`;
}

export function kickTable(report: Report, face: ClockFace, limit: number): Table {
  const columns: Record<string, ColumnOf<Kick>> = {
    "Kicked at": stamp(({ at }) => moment(at, face)),
    Worker: text(labelOf),
    Cause: text((kick) => `${describeKickCause(kick)}${kick.routine ? " (routine)" : ""}`.trim()),
    Outcome: text(describeOutcome),
    Kick: code(cited),
    Exit: code(({ exit }) => cited(exit)),
  };
  return table(chiefKicks(report, limit), report.kicks.length, columns, ({ routine }) => Number(!routine));
}

/** Tenths of a second when all exits were prompt, else bands that widen. */
const FINE_EDGES = Array.from({ length: 16 }, (_, tenths) => tenths * 100);
const WIDE_EDGES = [0, 100, 500, ...[1, 2, 5, 10, 30].map((count) => count * SECOND), MINUTE, 5 * MINUTE];

function nameOfBand(from: number | undefined, to: number | undefined): string {
  if (from === undefined) return "logged before the kick";
  if (to === undefined) return `${formatDuration(from)} or more`;
  return from === 0 ? `under ${formatDuration(to)}` : `${formatDuration(from)} to under ${formatDuration(to)}`;
}

/** The kicks by how long their exit took, from the quickest band to the slowest. */
function delayTable({ kicks, pairing }: Report): Table {
  const isPrompt = (pairing.slowestDelayMs ?? 0) < (FINE_EDGES.at(-1) as number);
  // No band is finer than the stamps are.
  const edges = (isPrompt ? FINE_EDGES : WIDE_EDGES).filter((edge) => edge % pairing.resolutionMs === 0);
  const counts = new Array<number>(edges.length + 1).fill(0);
  let unconfirmed = 0;
  for (const { at, exit, noOp } of kicks) {
    if (exit) (counts[firstPassing(edges, (edge) => edge > exit.at - at)] as number)++;
    else if (!noOp) unconfirmed++;
  }
  const bands = counts
    .map((count, band) => ({ name: nameOfBand(edges[band - 1], edges[band]), kicks: count }))
    .slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1);
  if (unconfirmed > 0) bands.push({ name: "unconfirmed", kicks: unconfirmed });
  return table(bands, bands.length, { Delay: text(({ name }) => name), Kicks: tally(({ kicks }) => counted(kicks)) });
}

/** The kicks counted in several ways, leaving out any way that puts them all in one row. */
export function kickTallies(report: Report, limit: number): Pick<Section, "title" | "table">[] {
  if (!hasManyKicks(report)) return [];
  const { byCause, byGroup, bySession, groupNoun } = report.pairing;
  const tallyOf = <Item extends { kicks: number; paired: number }>(
    items: Item[],
    total: number,
    names: Record<string, ColumnOf<Item>>,
  ) =>
    table(items.slice(0, limit), total, {
      ...names,
      Kicks: tally(({ kicks }) => counted(kicks)),
      "With an exit": amount(({ paired }) => counted(paired)),
    });
  const workers = bySession.slice(0, limit);
  const workerNames = laneLabels(workers);
  return [
    { title: "By cause", table: tallyOf(byCause, byCause.length, { Cause: text(({ cause }) => causeName(cause)) }) },
    {
      title: `By ${groupNoun}`,
      table: tallyOf(byGroup, byGroup.length, { [capitalise(groupNoun)]: text(({ group }) => group) }),
    },
    { title: "From kick to exit", table: delayTable(report) },
    {
      title: "By worker",
      table: tallyOf(workers, bySession.length, { Worker: text((who) => workerNames[workers.indexOf(who)]) }),
    },
  ].filter(({ table }) => table.rowCount > 1);
}

/** The lines behind the given gaps. */
export function evidenceTable(gaps: readonly Gap[], face: ClockFace, limit?: number): Table {
  const lines = [...new Map(gaps.flatMap(({ evidence }) => evidence).map((line) => [placeOf(line), line])).values()];
  return table(lines.slice(0, limit), lines.length, {
    At: stamp(({ at }) => moment(at, face)),
    Line: code(cited),
    "What it shows": text(({ says }) => says),
  });
}

export const inputTable = ({ inputs }: Report, limit: number): Table =>
  table(inputs.slice(0, limit), inputs.length, {
    File: code(({ file }) => file),
    Format: text(({ format }) => format),
    Lines: amount(({ lines }) => counted(lines)),
    Skipped: amount(({ skipped }) => counted(skipped)),
    "Lines matched by each rule": text(describeRules),
  });

export interface Section {
  id: string;
  title: string;
  intro?: string;
  table: Table;
}

/** How many rows a form gives to a lesser table, and to a greater. */
export type RowLimits = { few: number; many: number };

/** What Markdown and the page both show between the gaps and the kicks. A form leaves out a section with no rows. */
export const outageSections = (report: Report, face: ClockFace, rows: RowLimits): Section[] => [
  {
    id: "patterns",
    title: "What recurs",
    table: table(report.patterns.slice(0, rows.few), report.patterns.length, {
      Pattern: text(({ says }) => says),
      First: stamp(({ from, to }) => ({ ...moment(from, face), range: { from, to } })),
      Last: stamp(({ to }) => moment(to, face)),
      Evidence: code((pattern) => cited(placeIn(pattern))),
    }),
  },
  {
    id: "stops",
    title: "Stops",
    table: table<Stop>(
      chiefStops(report, rows.many),
      notableStops(report).length,
      {
        Who: text(labelOf),
        ...periodColumns(face),
        Why: text((stop) => `${stop.why}${describeReset(stop, face)}${stop.finding ? "" : " (routine)"}`),
        Evidence: code(cited),
      },
      outageWeight,
    ),
  },
  {
    id: "time-lost",
    title: "Time lost to each cause",
    table: table(report.timeLost, report.timeLost.length, {
      Cause: text(({ cause }) => cause),
      Stops: amount(({ stops }) => counted(stops)),
      "No agent at work": tally(({ stalledMs }) => lasting(stalledMs)),
      "Sessions' time": amount(({ stoppedMs }) => lasting(stoppedMs)),
    }),
  },
  {
    id: "lost-jobs",
    title: "Background jobs that were lost",
    table: table(report.lostJobs.slice(0, rows.many), report.lostJobs.length, {
      "Lost at": stamp(({ startedAt, endedAt }) => ({
        ...moment(endedAt, face),
        range: { from: startedAt ?? endedAt, to: endedAt },
      })),
      Who: text(labelOf),
      Job: text(({ job }) => job),
      "Had run": amount(({ durationMs }) => (durationMs === null ? "?" : lasting(durationMs))),
      How: text(describeFate),
      Evidence: code(cited),
      Kick: code(({ kick }) => kick && cited(kick)),
    }),
  },
  {
    id: "bridge",
    title: "The bridge was down",
    table: table(report.bridgeOutages.slice(0, rows.few), report.bridgeOutages.length, {
      ...periodColumns(face),
      Why: text(({ detail }) => detail),
      Evidence: code(cited),
    }),
  },
  {
    id: "crash-loops",
    title: "Crash loops",
    table: table(chiefLoops(report, rows.few), report.crashLoops.length, {
      From: stamp(({ from, to }) => ({ ...moment(from, face), range: { from, to } })),
      Worker: text(labelOf),
      Status: text(({ status }) => status),
      Exits: amount(({ crashes }) => counted(crashes)),
      Within: amount(({ from, to }) => ({ text: sayLength(to - from), key: to - from })),
      Evidence: code(cited),
    }),
  },
];

/** The same, after the kicks. */
export const tableSections = (report: Report, face: ClockFace, rows: RowLimits): Section[] => [
  {
    id: "exits",
    title: "Exits that no kick explains",
    intro: exitSentence(report.pairing),
    table: table(
      chiefExits(report, rows.few),
      report.exits.length,
      {
        "Exited at": stamp(({ at }) => moment(at, face)),
        Worker: text(labelOf),
        Kind: text(({ kind }) => kind),
        Cause: text(({ cause }) => (cause === "crash" ? "" : cause)),
        Status: text(({ status }) => status),
        Evidence: code(cited),
      },
      ({ kind }) => EXIT_WEIGHTS[kind],
    ),
  },
  {
    id: "restarts",
    title: report.pairing.observable ? "Restarts that only the journal shows" : "Restarts",
    table: table(report.restarts.slice(0, rows.few), report.restarts.length, {
      After: stamp(({ after, by }) => momentAmong([after, by], 0, face)),
      By: stamp(({ after, by }) => momentAmong([after, by], 1, face)),
      Worker: text(labelOf),
      Evidence: code(cited),
    }),
  },
  {
    id: "actions",
    title: "What quietgap did",
    table: table(report.actions.slice(-rows.many), report.actions.length, {
      At: stamp(({ at }) => moment(at, face)),
      Action: text(({ says }) => says),
      Evidence: code(cited),
    }),
  },
];
