import type { Evidence, Exit, Gap, Kick, Report, Timeline } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { formatCount } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { capitalise, explainGap, groupNoun, labelOf } from "./phrases.js";
import { describeRules, placeOf, stateName } from "./sentences.js";

/** Plain text, for each form of report to escape and lay out. `omitted` rows were cut, and the form must say so. */
export interface Table<Item = unknown> {
  headers: string[];
  rows: string[][];
  /** What each row was made from. */
  items: Item[];
  omitted: number;
}

function table<Item>(headers: string[], items: Item[], total: number, rowOf: (item: Item) => string[]): Table<Item> {
  return { headers, items, rows: items.map(rowOf), omitted: total - items.length };
}

/** The leading gap and the gravest and longest others, in time order. */
export function chiefGaps({ gaps, lead }: Report, limit: number): Gap[] {
  const weight = (gap: Gap, index: number) => (index === lead ? 2 : Number(gap.finding)) * 2 ** 44 + gap.durationMs;
  const ranked = gaps
    .map((gap, index) => ({ gap, index, weight: weight(gap, index) }))
    .sort((a, b) => b.weight - a.weight);
  return ranked
    .slice(0, limit)
    .sort((a, b) => a.index - b.index)
    .map(({ gap }) => gap);
}

export const keyEvidence = ({ evidence }: Gap): Evidence | undefined => evidence.find(({ key }) => key);

export function gapTable(report: Report, face: ClockFace, limit: number): Table<Gap> {
  const where = report.timelines.length > 1;
  const headers = [
    ...(where ? ["Where"] : []),
    "State",
    "Last seen",
    "First quiet",
    "Back",
    "Length",
    "Open",
    "Lost",
    "Why",
    "Evidence",
  ];
  const stamp = (at: number | null, otherwise: string) => (at === null ? otherwise : face.stamp(at, true));
  return table(headers, chiefGaps(report, limit), report.gaps.length, (gap) => {
    const timeline = report.timelines[gap.timeline] as Timeline;
    const evidence = keyEvidence(gap);
    return [
      ...(where ? [timeline.label] : []),
      `${stateName(gap.state, timeline, report)}${gap.finding || gap.state === "silent" ? "" : " (routine)"}`,
      stamp(gap.lastSeen, "never"),
      stamp(gap.firstQuiet, ""),
      stamp(gap.backAt, "ongoing"),
      formatDuration(gap.durationMs),
      String(gap.open ?? ""),
      gap.lost.length > 0 ? formatCount(gap.lost.length) : "",
      explainGap(gap) ?? "",
      evidence ? placeOf(evidence) : "",
    ];
  });
}

export function groupTable({ pairing: { byGroup }, inputs }: Report, limit: number): Table {
  const noun = groupNoun(inputs);
  const headers = [capitalise(noun), "Kicks", "With an exit"];
  return table(headers, byGroup.slice(0, limit), byGroup.length, ({ group, kicks, paired }) => [
    group,
    formatCount(kicks),
    formatCount(paired),
  ]);
}

export function workerTable({ pairing: { bySession } }: Report, limit: number): Table {
  return table(
    ["Worker", "Session", "Kicks", "With an exit"],
    bySession.slice(0, limit),
    bySession.length,
    (worker) => [labelOf(worker), worker.session, formatCount(worker.kicks), formatCount(worker.paired)],
  );
}

export function describeOutcome({ at, exit, escalated, noOp }: Kick): string {
  if (!exit) return noOp ? "found nothing to stop" : "unconfirmed";
  const status = `${exit.status ?? "exited"}${escalated ? " (escalated)" : ""}`;
  return exit.at < at
    ? `${status}, logged ${formatDuration(at - exit.at)} before`
    : `${status} after ${formatDuration(exit.at - at)}`;
}

export function kickTable(kicks: Kick[], face: ClockFace, limit: number): Table<Kick> {
  return table(["Kicked at", "Worker", "Outcome", "Kick", "Exit"], kicks.slice(0, limit), kicks.length, (kick) => [
    face.stamp(kick.at, true),
    labelOf(kick),
    describeOutcome(kick),
    placeOf(kick),
    kick.exit ? placeOf(kick.exit) : "",
  ]);
}

/** Crashes come first when the list has to be cut. */
export function exitTable({ exits }: Report, face: ClockFace, limit: number): Table<Exit> {
  const chosen: Exit[] = [];
  for (const kinds of [["crashed"], ["unclear"], ["stopped", "ended"]]) {
    for (let index = 0; index < exits.length && chosen.length < limit; index++) {
      const exit = exits[index] as Exit;
      if (kinds.includes(exit.kind)) chosen.push(exit);
    }
  }
  chosen.sort((a, b) => a.at - b.at);
  return table(["Exited at", "Worker", "Kind", "Status", "Evidence"], chosen, exits.length, (exit) => [
    face.stamp(exit.at, true),
    labelOf(exit),
    exit.kind,
    exit.status ?? "",
    placeOf(exit),
  ]);
}

export function crashLoopTable({ crashLoops }: Report, face: ClockFace, limit: number): Table {
  const worst = crashLoops.toSorted((a, b) => b.crashes - a.crashes).slice(0, limit);
  return table(["From", "Worker", "Crashes", "Within", "Evidence"], worst, crashLoops.length, (loop) => [
    face.stamp(loop.from, true),
    labelOf(loop),
    formatCount(loop.crashes),
    formatDuration(loop.to - loop.from),
    placeOf(loop),
  ]);
}

export function restartTable({ restarts }: Report, face: ClockFace, limit: number): Table {
  return table(["After", "By", "Worker", "Evidence"], restarts.slice(0, limit), restarts.length, (restart) => [
    face.stamp(restart.after),
    face.stamp(restart.by),
    labelOf(restart),
    placeOf(restart),
  ]);
}

/** The newest are kept when the list has to be cut. */
export function actionTable({ actions }: Report, face: ClockFace, limit: number): Table {
  return table(["At", "Action", "Evidence"], actions.slice(-limit), actions.length, (action) => [
    face.stamp(action.at, true),
    action.says,
    placeOf(action),
  ]);
}

/** The lines behind the given gaps. */
export function evidenceTable(gaps: readonly Gap[], face: ClockFace): Table<Evidence> {
  const lines = [...new Map(gaps.flatMap(({ evidence }) => evidence).map((line) => [placeOf(line), line])).values()];
  return table(["At", "Line", "What it shows"], lines, lines.length, (line) => [
    face.stamp(line.at, true),
    placeOf(line),
    line.says,
  ]);
}

export function inputTable({ inputs }: Report, limit: number): Table {
  return table(
    ["File", "Format", "Lines", "Skipped", "Lines matched by each rule"],
    inputs.slice(0, limit),
    inputs.length,
    (input) => [input.file, input.format, formatCount(input.lines), formatCount(input.skipped), describeRules(input)],
  );
}
