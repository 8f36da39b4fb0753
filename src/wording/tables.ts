// The tables of a report, other than those of its kicks.

import type { Gap, Report, Stop } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import type { ClockFace } from "../util/time.js";
import { describeFate, describeReset } from "./agents.js";
import {
  amount,
  type ColumnOf,
  cited,
  code,
  counted,
  kind,
  lasting,
  moment,
  momentAmong,
  type Section,
  stamp,
  type Table,
  table,
  tally,
  text,
} from "./cells.js";
import { sayLength } from "./evidence.js";
import { lostNamer } from "./lanes.js";
import { labelOf } from "./phrases.js";
import {
  chiefExits,
  chiefGaps,
  chiefLoops,
  chiefStops,
  countsOpenItems,
  EXIT_WEIGHTS,
  extentOf,
  keyEvidence,
  lengthOfGap,
  notableStops,
  outageWeight,
  placeIn,
  shortLabel,
  timelineOf,
} from "./select.js";
import { describeRules, exitSentence, placeOf, sharesOf, stateName } from "./sentences.js";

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
  const isCounted = report.timelines.some(countsOpenItems);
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
    Length: amount((gap) => ({ text: lengthOfGap(gap), key: gap.durationMs })),
    Open: amount(({ open }) => (typeof open === "number" ? counted(open) : isCounted ? open : "")),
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
