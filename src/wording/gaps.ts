// The sentences about gaps, stops and a bridge that was down, without their full stops.

import type { BridgeOutage, Findings, Gap, Stop } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { plural } from "../util/text.js";
import { isAgentStop, tellAgentGap, tellAgentStop, tellLateReset } from "./agents.js";
import { sayLength } from "./evidence.js";
import { type Narrator, opening } from "./narrator.js";
import { capitalise, labelOf } from "./phrases.js";
import { outlasts, shortLabel, timelineOf } from "./select.js";

const MOST_NAMED = 2;

/** `isEcho`: the sentence before gave the same reason for the same subject. */
export function tellGap(gap: Gap, report: Findings, when: Narrator, isEcho = false): string {
  const { state, cause, why, firstQuiet, finding } = gap;
  if (timelineOf(gap, report).basis === "transcripts") return tellAgentGap(gap, report, when);
  const isLogged = timelineOf(gap, report).basis !== "ticks";
  const wasDown =
    firstQuiet !== null || (state === "unknown" && gap.backAt !== null && (cause === "reboot" || cause === "crash"));
  let what: string;
  if (isLogged && wasDown) what = tellOutage(gap, report, when);
  else what = firstQuiet === null ? tellBlindSpot(gap, report, when) : tellOnset(gap, firstQuiet, report, when);
  let because = !why ? "" : cause === null && !isLogged ? `; the tick says: ${why}` : `: ${why}`;
  if (why && isEcho) because = ", for the same reason";
  const routine =
    finding || state === "silent" ? "" : `${isLogged ? "," : "; no open work is on record,"} so this is routine`;
  return `${opening(what)}${because}${isLogged ? tellLost(gap, report) : ""}${routine}`;
}

/** What else there is to say of the gap that leads. */
export function moreOfGap(gap: Gap, report: Findings, when: Narrator): string[] {
  const quiet = gap.segments.find(({ state }) => state === "quiet");
  const stall = gap.segments.find(({ state }) => state === "stalled");
  return [
    ...(quiet && stall && stall.from < quiet.from ? [`By ${when.at(quiet.from)} no session was left`] : []),
    ...(gap.state === "silent" && gap.cause === null ? ["Silence is not proof of downtime"] : []),
    ...(timelineOf(gap, report).basis === "ticks" ? tellLateReset(gap, when) : []),
    ...tellLatecomers(gap, report),
    ...tellRevive(gap, report, when),
  ];
}

/** For a gap that a log dates by itself. */
function tellOutage(gap: Gap, report: Findings, when: Narrator): string {
  const { from, backAt, durationMs, provenMs, state } = gap;
  const subject = subjectOf(gap, report);
  const condition = state === "stalled" ? "stalled" : gap.finding || report.session ? "down" : "idle";
  const length = `${provenMs < durationMs ? "up to " : ""}${sayLength(durationMs)}`;
  if (backAt === null) return `${subject} has been ${condition} since ${when.at(from)}${soFar(durationMs, length)}`;
  return `${subject} was ${condition} for ${length}, ${tellSpan(from, backAt, when)}`;
}

const soFar = (durationMs: number, length = formatDuration(durationMs)) =>
  durationMs >= 1000 ? `, for ${length} so far` : ", where the record ends";

const tellSpan = (from: number, to: number, when: Narrator) =>
  to - from < 1000 ? `at ${when.at(from, true)}` : `from ${when.range(from, "to", to)}`;

/** For a gap in which the fleet was never seen to be down. */
function tellBlindSpot(gap: Gap, report: Findings, when: Narrator): string {
  const { state, from, lastSeen, backAt, durationMs } = gap;
  const label = shortLabel(timelineOf(gap, report), report);
  const isOneOfMany = report.timelines.length > 1;
  const length = sayLength(durationMs);
  const span = backAt === null ? `since ${when.at(lastSeen ?? from)}` : tellSpan(from, backAt, when);
  if (state === "silent") return `The log ${isOneOfMany ? `${label} ` : ""}shows no activity for ${length}, ${span}`;
  if (state === "unobserved") {
    return `No tick ${backAt === null ? "has " : ""}arrived${isOneOfMany ? ` from ${label}` : ""} for ${length}, ${span}`;
  }
  const subject = subjectOf(gap, report);
  if (backAt !== null) return `Whether ${subject} was running is not known for ${length}, ${span}`;
  if (lastSeen === null) return `Whether ${subject} is running has been unknown ${span}, where the record begins`;
  return `Nothing shows ${subject} running ${span}${soFar(durationMs)}`;
}

/** For a gap that ticks saw, whose onset lies between two of them. */
function tellOnset(gap: Gap, firstQuiet: number, report: Findings, when: Narrator): string {
  const { lastSeen, backAt, durationMs, open, segments } = gap;
  // A gap takes its gravest state, but its onset is that of the first one seen.
  const state =
    segments.find((segment) => segment.state === "quiet" || segment.state === "stalled")?.state ?? gap.state;
  const was = state === "stalled" ? "stalled" : report.session ? "down" : "quiet";
  const became = state === "stalled" ? "stalled" : `went ${was}`;
  let onset: string;
  if (lastSeen === null) onset = `was already ${was} at ${when.at(firstQuiet)}`;
  else if (when.face.stamp(lastSeen, true) === when.face.stamp(firstQuiet, true))
    onset = `${became} at ${when.at(firstQuiet, true)}`;
  else onset = `${became} between ${when.range(lastSeen, "and", firstQuiet)}`;
  const work = typeof open === "number" ? `, with ${plural(open, "item")} open` : "";

  // Where ticks are missing on a host that was awake, nobody saw that it stayed so.
  const wasWatched = segments.every((segment) => segment.state === state || segment.cause === "sleep");
  let course = `${wasWatched ? `stayed ${was}` : "was not seen working again"} for ${sayLength(durationMs)}`;
  if (backAt === null)
    course =
      durationMs > 0 ? `has not been seen working in the ${formatDuration(durationMs)} since` : "the record ends there";
  return `${subjectOf(gap, report)} ${onset}${work}, and ${course}`;
}

function tellLost({ lost }: Gap, { lanes, session }: Findings): string {
  if (lost.length === 0 || session !== null) return "";
  const lane = lost.length === 1 ? lanes.find((own) => own.session === lost[0]) : undefined;
  return lost.length === 1
    ? `, and ${lane ? labelOf(lane) : lost[0]} was lost`
    : `, and ${plural(lost.length, "session")} were lost`;
}

function tellLatecomers(gap: Gap, report: Findings): string[] {
  const { stops, gaps } = report;
  const { backAt } = gap;
  // A host has many services that are not meant to come back. A supervisor of its own has few.
  const isMissed = ({ finding, to }: Stop) => finding || (to === null && timelineOf(gap, report).isTerse);
  const late = stops.filter(
    (stop) => gaps[stop.gap ?? -1] === gap && isMissed(stop) && outlasts(stop, gap) && !isAgentStop(stop),
  );
  if (backAt === null || late.length === 0) return [];
  late.sort((a, b) => b.durationMs - a.durationMs);
  const named = late.slice(0, MOST_NAMED).map((stop) => {
    const fate = stop.to === null ? "did not come back" : `came back ${formatDuration(stop.to - backAt)} later`;
    return `${labelOf(stop)} ${stop.failedToStart ? "failed to start, and " : ""}${fate}`;
  });
  const others =
    late.length > MOST_NAMED ? [`${plural(late.length - MOST_NAMED, "other was", "others were")} late too`] : [];
  return [`Of its services, ${[...named, ...others].join(", and ")}`];
}

function tellRevive({ lastSeen, backAt }: Gap, { actions, window }: Findings, when: Narrator): string[] {
  const during = actions.filter(({ at }) => at >= (lastSeen ?? window.from) && at <= (backAt ?? window.to));
  const refusal = during.find(({ action }) => action === "refuse");
  const launch = during.findLast(({ action }) => action === "launch");
  const message = during.find(({ action, event }) => action === "notify" && event === "stopped");
  return [
    ...(message ? [`${capitalise(message.says)} at ${when.at(message.at)}`] : []),
    ...(refusal ? [`Revive refused from ${when.at(refusal.at)}: ${refusal.reason ?? "no reason given"}`] : []),
    ...(launch ? [`${capitalise(launch.says)} at ${when.at(launch.at)}`] : []),
  ];
}

export function subjectOf(gap: Gap, report: Findings): string {
  const timeline = timelineOf(gap, report);
  const [{ basis }, label] = [timeline, shortLabel(timeline, report)];
  if (report.session) return basis === "log" && /\D/.test(label) ? label : `session ${report.session}`;
  const isPlaced = report.timelines.length === 1 || gap.subject === label || gap.subject?.startsWith(`${label}/`);
  const where = isPlaced ? "" : ` ${basis === "ticks" ? "on" : "in"} ${label}`;
  return `${gap.subject ?? "the fleet"}${where}`;
}

export function tellStop(stop: Stop, when: Narrator): string {
  if (isAgentStop(stop)) return tellAgentStop(stop, when);
  return `${labelOf(stop)} ${tellDowntime(stop, when)}: ${stop.why}`;
}

const tellDowntime = ({ from, to, durationMs }: Stop | BridgeOutage, when: Narrator) =>
  to === null
    ? `has been down since ${when.at(from)}${soFar(durationMs)}`
    : `was down for ${sayLength(durationMs)}, ${tellSpan(from, to, when)}`;

export function tellBridge(outage: BridgeOutage, { timelines }: Findings, when: Narrator): string {
  const { detail } = outage;
  const where = timelines.length > 1 ? ` on ${timelines[outage.timeline]?.label}` : "";
  return `The bridge${where} ${tellDowntime(outage, when)}${detail ? `; the tick says: ${detail}` : ""}`;
}
