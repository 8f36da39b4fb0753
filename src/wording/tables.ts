// The tables of a report, as plain text for each form to escape and lay out.

import type { Cause } from "../model/causes.js";
import type { Gap, Kick, Report } from "../model/report.js";
import { firstPassing } from "../util/collections.js";
import { formatDuration, MINUTE, SECOND } from "../util/duration.js";
import { formatCount } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { sayLength } from "./evidence.js";
import { capitalise, labelOf } from "./phrases.js";
import { chiefExits, chiefGaps, chiefLoops, chiefStops, keyEvidence, timelineOf } from "./select.js";
import { describeRules, exitSentence, placeOf, sharesOf, stateName } from "./sentences.js";

/** A `tally` is an amount worth a bar. Each cell of a `gap` column names the state of its gap. */
export type Column = { cells: string[] } & (
  | { type: "text" | "code" | "stamp" | "amount" }
  | { type: "tally"; counts: number[] }
  | { type: "gap"; gaps: Gap[] }
);

export interface Table {
  /** None is empty, so a table with no rows has no columns. */
  columns: (Column & { header: string })[];
  rowCount: number;
  /** The rows that were cut. The form must say so. */
  omitted: number;
}

function table<Item>(items: Item[], total: number, byHeader: Record<string, (items: Item[]) => Column>): Table {
  const columns = Object.entries(byHeader).map(([header, columnOf]) => ({ header, ...columnOf(items) }));
  const filled = columns.filter(({ cells }) => cells.some(Boolean));
  return { columns: filled, rowCount: items.length, omitted: total - items.length };
}

const columnOf =
  (type: "text" | "code" | "stamp" | "amount") =>
  <Item>(cellOf: (item: Item) => string | null | undefined) =>
  (items: Item[]): Column => ({ type, cells: items.map((item) => cellOf(item) ?? "") });

const [text, code, stamp, amount] = [columnOf("text"), columnOf("code"), columnOf("stamp"), columnOf("amount")];

function kickTally(items: { kicks: number }[]): Column {
  const counts = items.map(({ kicks }) => kicks);
  return { type: "tally", cells: counts.map(formatCount), counts };
}

export function gapTable(report: Report, face: ClockFace, limit: number): Table {
  const when = (at: number | null, otherwise: string) => (at === null ? otherwise : face.stamp(at, true));
  const stateOf = (gap: Gap) =>
    `${stateName(gap.state, timelineOf(gap, report), report)}${gap.finding || gap.state === "silent" ? "" : " (routine)"}`;
  return table(chiefGaps(report, limit), report.gaps.length, {
    Where: text((gap) => (report.timelines.length > 1 ? timelineOf(gap, report).label : "")),
    State: (gaps) => ({ type: "gap", cells: gaps.map(stateOf), gaps }),
    "Last seen": stamp((gap) => when(gap.lastSeen, "never")),
    "First quiet": stamp((gap) => when(gap.firstQuiet, "")),
    Back: stamp((gap) => when(gap.backAt, "ongoing")),
    Length: amount((gap) => formatDuration(gap.durationMs)),
    Open: amount((gap) => gap.open?.toString()),
    Lost: amount(({ lost }) => (lost.length > 0 ? formatCount(lost.length) : "")),
    Why: text(({ why }) => why),
    Evidence: code((gap) => {
      const evidence = keyEvidence(gap);
      return evidence && placeOf(evidence);
    }),
  });
}

export function shareTable(report: Report, limit: number): Table {
  const shares = report.timelines.flatMap((timeline) => sharesOf(timeline).map((share) => ({ ...share, timeline })));
  return table(shares.slice(0, limit), shares.length, {
    Where: text(({ timeline }) => (report.timelines.length > 1 ? timeline.label : "")),
    State: text(({ state, timeline }) => stateName(state, timeline, report)),
    Time: amount(({ ms }) => formatDuration(ms)),
    Share: amount(({ share }) => share),
  });
}

export const groupTable = ({ pairing: { byGroup, groupNoun } }: Report, limit: number): Table =>
  table(byGroup.slice(0, limit), byGroup.length, {
    [capitalise(groupNoun)]: text(({ group }) => group),
    Kicks: kickTally,
    "With an exit": amount(({ paired }) => formatCount(paired)),
  });

export const causeName = (cause: Cause | null): string => cause ?? "not logged";

export const causeTable = ({ pairing: { byCause } }: Report): Table =>
  table(byCause, byCause.length, {
    Cause: text(({ cause }) => causeName(cause)),
    Kicks: kickTally,
    "With an exit": amount(({ paired }) => formatCount(paired)),
  });

export const workerTable = ({ pairing: { bySession } }: Report, limit: number): Table =>
  table(bySession.slice(0, limit), bySession.length, {
    Worker: text(labelOf),
    Session: code(({ session }) => session),
    Kicks: kickTally,
    "With an exit": amount(({ paired }) => formatCount(paired)),
  });

export function describeOutcome({ at, exit, escalated, noOp }: Kick): string {
  if (!exit) return noOp ? "found nothing to stop" : "unconfirmed";
  const status = `${exit.status ?? "exited"}${escalated ? " (escalated)" : ""}`;
  return exit.at < at
    ? `${status}, logged ${formatDuration(at - exit.at)} before`
    : `${status} ${exit.at === at ? "within a second" : `after ${formatDuration(exit.at - at)}`}`;
}

export const kickTable = ({ kicks }: Report, face: ClockFace, limit: number): Table =>
  table(kicks.slice(0, limit), kicks.length, {
    "Kicked at": stamp(({ at }) => face.stamp(at, true)),
    Worker: text(labelOf),
    Cause: text(({ cause }) => cause),
    Outcome: text(describeOutcome),
    Kick: code(placeOf),
    Exit: code(({ exit }) => exit && placeOf(exit)),
  });

/** Tenths of a second when all exits were prompt, else bands that widen. */
const FINE_EDGES = Array.from({ length: 16 }, (_, tenths) => tenths * 100);
const WIDE_EDGES = [0, 100, 500, ...[1, 2, 5, 10, 30].map((count) => count * SECOND), MINUTE, 5 * MINUTE];

function nameOfBand(from: number | undefined, to: number | undefined): string {
  if (from === undefined) return "logged before the kick";
  if (to === undefined) return `${formatDuration(from)} or more`;
  return from === 0 ? `under ${formatDuration(to)}` : `${formatDuration(from)} to under ${formatDuration(to)}`;
}

/** The kicks by how long their exit took, from the quickest band to the slowest. */
export function delayTable({ kicks }: Report): Table {
  const isPrompt = kicks.every(({ at, exit }) => !exit || exit.at - at < (FINE_EDGES.at(-1) as number));
  const edges = isPrompt ? FINE_EDGES : WIDE_EDGES;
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
  return table(bands, bands.length, { Delay: text(({ name }) => name), Kicks: kickTally });
}

/** The lines behind the given gaps. */
export function evidenceTable(gaps: readonly Gap[], face: ClockFace, limit?: number): Table {
  const lines = [...new Map(gaps.flatMap(({ evidence }) => evidence).map((line) => [placeOf(line), line])).values()];
  return table(lines.slice(0, limit), lines.length, {
    At: stamp(({ at }) => face.stamp(at, true)),
    Line: code(placeOf),
    "What it shows": text(({ says }) => says),
  });
}

export const inputTable = ({ inputs }: Report, limit: number): Table =>
  table(inputs.slice(0, limit), inputs.length, {
    File: code(({ file }) => file),
    Format: text(({ format }) => format),
    Lines: amount(({ lines }) => formatCount(lines)),
    Skipped: amount(({ skipped }) => formatCount(skipped)),
    "Lines matched by each rule": text(describeRules),
  });

export interface Section {
  id: string;
  title: string;
  intro?: string;
  table: Table;
}

/** What Markdown and the page both show after the kicks. A form leaves out a section with no rows. */
export const tableSections = (report: Report, face: ClockFace, rows: { few: number; many: number }): Section[] => [
  {
    id: "patterns",
    title: "What recurs",
    table: table(report.patterns.slice(0, rows.few), report.patterns.length, {
      Pattern: text(({ says }) => says),
      First: stamp(({ from }) => face.stamp(from)),
      Last: stamp(({ to }) => face.stamp(to)),
      Evidence: code(({ file, line }) => (file && line ? placeOf({ file, line }) : "")),
    }),
  },
  {
    id: "stops",
    title: "Stops",
    table: table(chiefStops(report, rows.many), report.stops.length, {
      Who: text(labelOf),
      From: stamp(({ from }) => face.stamp(from, true)),
      Back: stamp(({ to }) => (to === null ? "ongoing" : face.stamp(to, true))),
      Length: amount(({ durationMs }) => (durationMs > 0 ? formatDuration(durationMs) : "")),
      Why: text(({ why, finding }) => `${why}${finding ? "" : " (routine)"}`),
      Evidence: code(placeOf),
    }),
  },
  {
    id: "bridge",
    title: "The bridge was down",
    table: table(report.bridgeOutages.slice(0, rows.few), report.bridgeOutages.length, {
      From: stamp(({ from }) => face.stamp(from, true)),
      Back: stamp(({ to }) => (to === null ? "ongoing" : face.stamp(to, true))),
      Length: amount(({ durationMs }) => formatDuration(durationMs)),
      Why: text(({ detail }) => detail),
      Evidence: code(placeOf),
    }),
  },
  {
    id: "exits",
    title: "Exits that no kick explains",
    intro: exitSentence(report.pairing),
    table: table(chiefExits(report, rows.few), report.exits.length, {
      "Exited at": stamp(({ at }) => face.stamp(at, true)),
      Worker: text(labelOf),
      Kind: text(({ kind }) => kind),
      Status: text(({ status }) => status),
      Evidence: code(placeOf),
    }),
  },
  {
    id: "crash-loops",
    title: "Crash loops",
    table: table(chiefLoops(report, rows.few), report.crashLoops.length, {
      From: stamp(({ from }) => face.stamp(from, true)),
      Worker: text(labelOf),
      Status: text(({ status }) => status),
      Exits: amount(({ crashes }) => formatCount(crashes)),
      Within: amount(({ from, to }) => sayLength(to - from)),
      Evidence: code(placeOf),
    }),
  },
  {
    id: "restarts",
    title: report.pairing.observable ? "Restarts that only the journal shows" : "Restarts",
    table: table(report.restarts.slice(0, rows.few), report.restarts.length, {
      After: stamp(({ after }) => face.stamp(after)),
      By: stamp(({ by }) => face.stamp(by)),
      Worker: text(labelOf),
      Evidence: code(placeOf),
    }),
  },
  {
    id: "actions",
    title: "What quietgap did",
    table: table(report.actions.slice(-rows.many), report.actions.length, {
      At: stamp(({ at }) => face.stamp(at, true)),
      Action: text(({ says }) => says),
      Evidence: code(placeOf),
    }),
  },
];
