import type { Gap, Input, Kick, Place, Report, Stop } from "../model/report.js";
import { formatDuration, MINUTE } from "../util/duration.js";
import type { List } from "../util/list.js";
import { formatCount, plural } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { countTranscripts, describeCost, describeReset, isAgentStop, isTranscript } from "./agents.js";
import { sayLength } from "./evidence.js";
import { causeName, describeExit, describeJob, describeKickCause, describeOutcome } from "./kick-tables.js";
import { laneLabels, lostNamer } from "./lanes.js";
import { labelOf } from "./phrases.js";
import {
  canTellKicks,
  chiefExits,
  chiefGaps,
  chiefLoops,
  chiefStops,
  HANDFUL,
  keyEvidence,
  leadGap,
  lengthOfGap,
  notableStops,
  outlasts,
  placeIn,
  shortLabel,
  slowestKick,
  stopsBehind,
  timelineOf,
} from "./select.js";
import { describeLines, describeRules, exitSentence, kickSentences, longJobAdvice, stateName } from "./sentences.js";

/** A claim, and the line that backs it. */
export interface Entry {
  text: string;
  place?: Place;
}

const FEW = 3;
const SEVERAL = 5;
/** One session's history is what was asked for, so more of it is told. */
const HISTORY = 30;

const plain = (text: string): Entry => ({ text });

/** The entries for some items out of `total`, and a last one that owns up to the rest. */
function some<Item>(items: readonly Item[], total: number, entryOf: (item: Item) => Entry): Entry[] {
  const entries = items.map(entryOf);
  const rest = total - items.length;
  return rest > 0 ? [...entries, plain(`… and ${formatCount(rest)} more (--json has all).`)] : entries;
}

const cut = <Item>(items: List<Item>, limit: number, entryOf: (item: Item) => Entry) =>
  some(items.slice(0, limit), items.length, entryOf);

/** What follows the chart in a terminal, by title. Every list is cut, so that the report stays short however large its input. */
export function entriesOf(report: Report, face: ClockFace): Record<string, Entry[]> {
  const { gaps, restarts, actions, unknowns, notes, inputs } = report;
  const limit = report.session === null ? SEVERAL : HISTORY;
  const logs = inputs.filter((input) => !isTranscript(input));
  return {
    Gaps: some(chiefGaps(report, limit), gaps.length, (gap) => gapEntry(gap, report, face)),
    Lost: lostEntries(report),
    Stops: stopEntries(report, face, limit),
    Recurs: cut(report.patterns, FEW, (pattern) => ({ text: pattern.says, place: placeIn(pattern) })),
    "Time lost": costEntries(report),
    "Lost jobs": cut(report.lostJobs, report.session === null ? FEW : HISTORY, (job) => ({
      text: `${face.stamp(job.endedAt, true)}  ${labelOf(job)}: ${describeJob(job)}`,
      place: job,
    })),
    Bridge: cut(report.bridgeOutages, FEW, (outage) => ({
      text: `${period(outage, face)}  down${lasting(outage)}${outage.detail ? `: ${outage.detail}` : ""}`,
      place: outage,
    })),
    Runs: report.session === null ? [] : runEntries(report, face),
    Kicks: canTellKicks(report) ? kickEntries(report, face) : [],
    Exits: exitEntries(report, face),
    Restarts: cut(restarts, FEW, (restart) => ({
      text: `${labelOf(restart)} was replaced between ${face.range(restart.after, "and", restart.by)}${report.pairing.observable ? ", which only the journal shows" : ""}.`,
      place: restart,
    })),
    Actions: some(actions.slice(-SEVERAL), actions.length, (action) => ({
      text: `${face.stamp(action.at)}  ${action.says}`,
      place: action,
    })),
    "Not known": cut(unknowns, 2 * SEVERAL, plain),
    Notes: cut(notes, 2 * FEW, plain),
    Read: [...cut(logs, FEW, inputEntry), ...countTranscripts(inputs).map(plain)],
  };
}

function inputEntry(input: Input): Entry {
  const rules = describeRules(input);
  return plain(`${input.file}: ${input.format}, ${describeLines(input)}${rules ? ` (${rules})` : ""}`);
}

/** `2026-08-28 02:16 → 14:51` */
function period({ from, to, durationMs }: Pick<Stop, "from" | "to" | "durationMs">, face: ClockFace): string {
  const seconds = durationMs < 10 * MINUTE;
  const [start, end] = face.stamps([from, to], seconds);
  return `${start} → ${end ?? "ongoing"}`;
}

const lasting = ({ durationMs }: { durationMs: number }) =>
  durationMs > 0 ? ` for ${formatDuration(durationMs)}` : "";

function gapEntry(gap: Gap, report: Report, face: ClockFace): Entry {
  const timeline = timelineOf(gap, report);
  const where = report.timelines.length > 1 ? ` on ${shortLabel(timeline, report)}` : "";
  const what = `${stateName(gap.state, timeline, report)}${gap.durationMs > 0 ? ` for ${lengthOfGap(gap)}` : ""}${where}`;
  const details = [
    typeof gap.open === "number" && `${gap.open} open`,
    !gap.finding && gap.state !== "silent" && "routine",
  ];
  const isTold = gap === leadGap(report) && report.headlines[0]?.says.includes(gap.why ?? "");
  const [only, other] = stopsBehind(gap, report);
  const who = only && !other && report.sessionCount > 1 && report.session === null ? ` (${labelOf(only)})` : "";
  const why = `${gap.why && !isTold ? `: ${gap.why}` : ""}${who}${describeReset(gap, face)}`;
  const text = `${period({ ...gap, to: gap.backAt }, face)}  ${[what, ...details].filter(Boolean).join(", ")}${why}`;
  return { text, place: keyEvidence(gap) };
}

/** Routine stops are only counted, and those that end with their gap are left to it, unless the report is one session's history. */
function stopEntries(report: Report, face: ClockFace, limit: number): Entry[] {
  const isHistory = report.session !== null;
  const repeatsItsGap = (stop: Stop) => {
    const gap = report.gaps[stop.gap ?? -1];
    return gap !== undefined && gap.cause === stop.cause && !outlasts(stop, gap);
  };
  const stops = report.stops.filter((stop) => isHistory || (stop.finding && !repeatsItsGap(stop)));
  const routine = isHistory ? 0 : notableStops(report).filter(({ finding }) => !finding).length;
  return [
    ...some(chiefStops({ ...report, stops }, limit), stops.length, (stop) => ({
      text: `${period(stop, face)}  ${labelOf(stop)} ${isAgentStop(stop) && stop.to === null ? "not resumed" : `down${lasting(stop)}`}: ${stop.why}${describeReset(stop, face)}`,
      place: stop,
    })),
    ...(routine > 0 ? [plain(`${plural(routine, "routine stop")} (--json has all).`)] : []),
  ];
}

/** Only where some cause has several stops is there anything to add up. */
const costEntries = ({ timeLost }: Report): Entry[] =>
  timeLost.some(({ stops }) => stops > 1) ? cut(timeLost, FEW, (cost) => plain(describeCost(cost))) : [];

function lostEntries(report: Report): Entry[] {
  const gap = leadGap(report);
  if (!gap || gap.lost.length === 0 || report.session !== null) return [];
  return [plain(`${plural(gap.lost.length, "session")}: ${lostNamer(report, 2 * SEVERAL)(gap)}`)];
}

function runEntries({ lanes }: Report, face: ClockFace): Entry[] {
  return cut(lanes, SEVERAL, (lane) => {
    const lengths = lane.runs.flatMap(({ from, to }) => (from === null ? [] : (to ?? lane.knownUntil) - from));
    const longest =
      lengths.length > 0 ? `, the longest ${formatDuration(lengths.reduce((a, b) => Math.max(a, b)))}` : "";
    const last = lane.runs.at(-1);
    const end = last?.to ? `The last ended at ${face.stamp(last.to, true)}` : "The last has no end on record";
    return plain(
      `${labelOf(lane)}${lane.name ? ` (${lane.session})` : ""}: ${plural(lane.runs.length, "run")}${longest}. ${end}.`,
    );
  });
}

function kickEntries(report: Report, face: ClockFace): Entry[] {
  const { kicks, pairing, session } = report;
  const isEachTold = pairing.kicks <= HANDFUL;
  const entry = (prefix: string) => (kick: Kick) => ({
    text: `${prefix}${face.stamp(kick.at, true)}${session === null ? ` ${labelOf(kick)}` : ""}${kick.cause ? ` (${describeKickCause(kick)})` : ""}: ${describeOutcome(kick)}`,
    place: kick,
  });
  const ranking = <Item extends { kicks: number }>(
    title: string,
    items: List<Item>,
    limit: number,
    namesOf: (items: Item[]) => string[],
  ) => {
    if (items.length < 2 || isEachTold) return [];
    const counts = namesOf(items.slice(0, limit)).map(
      (name, index) => `${name}\u00a0${formatCount(items.at(index)?.kicks ?? 0)}`,
    );
    return [
      plain(
        `By ${title}: ${counts.join(", ")}${items.length > limit ? `, and ${formatCount(items.length - limit)} more` : ""}.`,
      ),
    ];
  };
  const slowest = slowestKick(report);
  const unconfirmed = pairing.unconfirmed > 0 ? kicks.find(({ exit, noOp }) => !exit && !noOp) : undefined;
  const first = kicks.at(0);
  const isLater = (kick?: Kick): kick is Kick =>
    Boolean(kick && (kick.line !== first?.line || kick.file !== first.file));
  const examples =
    session !== null || isEachTold
      ? cut(kicks, HISTORY, entry(""))
      : [
          ...kicks.slice(0, 1).map(entry("First: ")),
          ...(isLater(slowest) ? [entry("Slowest: ")(slowest)] : []),
          ...(isLater(unconfirmed) ? [entry("First with no exit: ")(unconfirmed)] : []),
        ];
  const advice = longJobAdvice(report);
  return [
    plain(kickSentences(report).join(" ")),
    ...ranking("cause", pairing.byCause, 8, (some) => some.map(({ cause }) => causeName(cause))),
    ...ranking(pairing.groupNoun, pairing.byGroup, 8, (some) => some.map(({ group }) => group)),
    ...ranking("worker", pairing.bySession, SEVERAL, laneLabels),
    ...examples,
    ...(advice ? [plain(advice)] : []),
  ];
}

function exitEntries(report: Report, face: ClockFace): Entry[] {
  const sentence = exitSentence(report.pairing);
  if (!sentence) return [];
  const { crashed, unclear } = report.pairing.exits;
  // Exits that went as planned are only counted, unless they are part of one session's history. A loop is its own example.
  const worrying = report.crashLoops.length > 0 ? 0 : Math.min(FEW, crashed + unclear);
  const items = chiefExits(report, report.session === null ? worrying : HISTORY);
  return [
    plain(sentence),
    ...some(chiefLoops(report, FEW), report.crashLoops.length, (loop) => ({
      text: `${loop.clean ? "Restart" : "Crash"} loop: ${labelOf(loop)}, ${loop.crashes} times in ${sayLength(loop.to - loop.from)} from ${face.stamp(loop.from)}`,
      place: loop,
    })),
    ...some(items, items.length > 0 ? report.exits.length : 0, (exit) => ({
      text: `${face.stamp(exit.at, true)}${report.session === null ? ` ${labelOf(exit)}` : ""}: ${describeExit(exit)}`,
      place: exit,
    })),
  ];
}
