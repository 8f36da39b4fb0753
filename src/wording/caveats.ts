import { CAUSES } from "../model/causes.js";
import type { DaemonEvent } from "../model/event.js";
import type { JournalRecords, LogRecords, Records, TickRow } from "../model/records.js";
import type { Evidence, Findings, Timeline, TimeWindow } from "../model/report.js";
import { sumBy } from "../util/collections.js";
import { formatDuration } from "../util/duration.js";
import { formatCount, moreLikeIt, plural } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { citeDaemonEvent } from "./evidence.js";
import { capitalise } from "./phrases.js";
import { placeOf } from "./sentences.js";

const TOLD_OF_A_KIND = 3;

/** What the inputs cannot tell, in sentences. */
export function listUnknowns(report: Findings, logs: readonly LogRecords[], face: ClockFace): string[] {
  const { timelines, pairing } = report;
  const unknowns = [...blindSpots(report, face), ...timelines.flatMap((timeline) => unknownCounts(timeline, report))];
  if (timelines.some(({ basis, isTerse }) => basis === "log" && !isTerse) && !report.session) {
    unknowns.push(
      "Whether sessions were alive, and whether work was waiting: a log shows only activity. A heartbeat journal would tell.",
    );
  }
  if (timelines.some(({ isTerse }) => isTerse)) {
    unknowns.push("Whether the sessions that were up did any work: a supervisor logs only their starts and exits.");
  }
  const [unknownKind, otherKind] = pairing.notKnown;
  if (unknownKind && !otherKind)
    unknowns.push(`Whether there were ${unknownKind}: no rule matched one, so they are unknown, not absent.`);
  if (pairing.unconfirmed > 0 && !pairing.notKnown.includes("exits")) {
    const advice = [...new Set(logs.flatMap(({ format }) => format.unconfirmedAdvice ?? []))];
    const what = `What came of ${plural(pairing.unconfirmed, "kick")} with no exit on record: unconfirmed is not harmless.`;
    unknowns.push([what, ...advice].join(" "));
  }
  if (!pairing.observable) unknowns.push("Whether sessions were kicked: only the daemon's log can show that.");
  return unknowns;
}

/** A fleet whose ticks never say that nobody works can hang, and pass for live. */
export function unseenStalls(journals: readonly JournalRecords[], { from, to }: TimeWindow): string[] {
  return journals.flatMap(({ ticks, label }) => {
    const isLive = ({ at, rosters, roster }: TickRow, index: number) =>
      rosters.alive(roster) > 0 && at <= to && (ticks[index + 1]?.at ?? at) >= from;
    const isBlind = ticks.some((row, index) => !row.facts.tellsBusy && isLive(row, index));
    if (!isBlind || ticks.some((row, index) => row.progress && isLive(row, index))) return [];
    const where = journals.length > 1 ? ` on ${label}` : "";
    return `Whether sessions stalled${where}: the ticks say neither who is busy nor what progress is made, so a hang looks like work.`;
  });
}

export const unreadParts = (inputs: Findings["inputs"]): string[] =>
  inputs.flatMap((input) => (input.damage ? `What ${input.file} held${afterLastLine(input)}: ${input.damage}.` : []));

export const afterLastLine = ({ lines }: Findings["inputs"][number]): string =>
  lines > 0 ? ` after line ${formatCount(lines)}` : "";

function blindSpots({ gaps, timelines }: Findings, face: ClockFace): string[] {
  const spots = gaps
    .flatMap((gap) => gap.segments.map((segment) => ({ gap, ...segment })))
    .filter(({ state }) => state === "unobserved" || state === "unknown")
    .sort((a, b) => b.to - b.from - (a.to - a.from));
  const told = spots.slice(0, TOLD_OF_A_KIND).sort((a, b) => a.from - b.from);
  const sentences = told.map(({ state, from, to, cause, gap }) => {
    const timeline = timelines[gap.timeline];
    const where = timelines.length > 1 ? ` on ${timeline?.label}` : "";
    const when = to > from ? `from ${face.range(from, "to", to)}` : `after ${face.moment(from)}`;
    if (state === "unobserved")
      return `Whether work was done${where} ${when}: ${cause ? CAUSES[cause].says : "there are no ticks"}.`;
    const isLogged = timeline?.basis === "log" || gap.cause !== null;
    return `Whether any session was alive${where} ${when}: ${isLogged ? "nothing on record says" : (gap.detail ?? "they could not be measured")}.`;
  });
  const rest = spots.slice(TOLD_OF_A_KIND);
  const restMs = sumBy(rest, ({ from, to }) => to - from);
  if (rest.length > 0)
    sentences.push(
      `What happened in ${plural(rest.length, "shorter stretch", "shorter stretches")} with no measurement, ${formatDuration(restMs)} in all.`,
    );
  return sentences;
}

function unknownCounts({ basis, open, totals, label }: Timeline, { window, timelines }: Findings): string[] {
  if (basis !== "ticks") return [];
  const where = timelines.length > 1 ? ` on ${label}` : "";
  if (open.every(({ value }) => value === null))
    return [`Whether work was waiting${where}: no tick in the window has an open count.`];
  const nullMs = open.reduce(
    (sum, { at, value }, index) => sum + (value === null ? (open[index + 1]?.at ?? window.to) - at : 0),
    0,
  );
  const unmeasured = nullMs - totals.unobserved;
  const beforeTicks = open[0]?.value === null ? (open[1]?.at ?? window.to) - window.from : 0;
  return unmeasured > beforeTicks ? [`How many items were open${where} at the ticks whose count is "?".`] : [];
}

/** What a reader should know of how the logs were understood. */
export function readingNotes(
  { inputs, logs }: Records,
  found: { clockSteps: DaemonEvent[]; deaths: Evidence[] },
): string[] {
  const guessed = new Set(logs.flatMap(({ format, files }) => (format.rulesMayNotFit ? files : [])));
  const kinds = [
    found.clockSteps.map(
      (step) => `${capitalise(citeDaemonEvent(step).says)} at ${placeOf(step)}: a clock step, not a silence.`,
    ),
    found.deaths.map((restart) => `${capitalise(restart.says)} (${placeOf(restart)}). No gap is put down to that.`),
    logs
      .filter(({ keyless }) => keyless)
      .map(({ label }) => `The lines of ${label} carry no session key, so kicks and exits are paired by time alone.`),
    inputs
      .filter(({ file, rules }) => guessed.has(file) && !rules.kick && !rules.exit)
      .map(
        ({ file }) =>
          `No rule matched in ${file}, so its kicks and exits are unknown, not absent. Say what they look like with --kick, --exit or --rules.`,
      ),
  ];
  return kinds.flatMap((notes) =>
    notes.length <= TOLD_OF_A_KIND
      ? notes
      : [...notes.slice(0, TOLD_OF_A_KIND), moreLikeIt(notes.length - TOLD_OF_A_KIND)],
  );
}
