import type { Findings, Gap } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { plural } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { timelineOf } from "./select.js";

/** Sentences, without their capitals and full stops. */
export function tellGap(gap: Gap, report: Findings, face: ClockFace): string[] {
  const { why } = gap;
  const others = report.gaps.length - 1;
  return [
    gap.firstQuiet === null ? tellBlindSpot(gap, report, face) : tellOnset(gap, gap.firstQuiet, report, face),
    why && (gap.cause === null ? `the tick says: ${why}` : why),
    ...tellEmptying(gap, face),
    gap.state === "silent" && gap.cause === null && "silence is not proof of downtime",
    gap.state !== "silent" && !gap.finding && "no open work is on record, so this is routine",
    ...tellRevive(gap, report, face),
    others > 0 && `there ${others === 1 ? "is" : "are"} ${plural(others, "other gap")}`,
  ].filter((sentence) => typeof sentence === "string");
}

/** For a gap in which the fleet was never seen to be down. */
function tellBlindSpot(gap: Gap, report: Findings, face: ClockFace): string {
  const { state, lastSeen, backAt, durationMs } = gap;
  const { label } = timelineOf(gap, report);
  const isOneOfMany = report.timelines.length > 1;
  const length = formatDuration(durationMs);
  const span =
    backAt === null
      ? `since ${face.moment(lastSeen ?? report.window.to - durationMs)} (${face.zone})`
      : `from ${face.range(backAt - durationMs, "to", backAt)} (${face.zone})`;
  if (state === "silent") return `the log ${isOneOfMany ? `${label} ` : ""}shows no activity for ${length}, ${span}`;
  if (state === "unobserved") {
    return `no tick ${backAt === null ? "has " : ""}arrived${isOneOfMany ? ` from ${label}` : ""} for ${length}, ${span}`;
  }
  const subject = subjectOf(gap, report);
  if (backAt !== null) return `whether ${subject} was running is not known for ${length}, ${span}`;
  if (lastSeen === null) return `whether ${subject} is running has been unknown ${span}, where the record begins`;
  const course =
    durationMs > 0 ? `: the gap is ongoing after ${length}` : ", where the record ends: the gap is ongoing";
  return `nothing shows ${subject} running ${span}${course}`;
}

function tellOnset(gap: Gap, firstQuiet: number, report: Findings, face: ClockFace): string {
  const { lastSeen, backAt, durationMs, open, segments, provenMs } = gap;
  // A gap takes its gravest state, but its onset is that of the first one seen.
  const state =
    segments.find((segment) => segment.state === "quiet" || segment.state === "stalled")?.state ?? gap.state;
  const was = state === "stalled" ? "stalled" : report.session ? "down" : "quiet";
  const became = state === "stalled" ? "stalled" : `went ${was}`;
  let onset = `was already ${was} at ${face.moment(firstQuiet)}`;
  if (lastSeen !== null) {
    const isExact = face.stamp(lastSeen, true) === face.stamp(firstQuiet, true);
    onset = `${became} ${isExact ? `at ${face.moment(firstQuiet, true)}` : `between ${face.range(lastSeen, "and", firstQuiet)}`}`;
  }
  const work = typeof open === "number" ? `, with ${plural(open, "item")} open` : "";

  const length = formatDuration(durationMs);
  // Where ticks are missing on a host that was awake, nobody saw that it stayed so.
  const wasWatched = gap.segments.every(
    ({ to, cause, ...own }) => to <= firstQuiet || own.state === state || cause === "sleep",
  );
  let course = wasWatched ? `stayed ${was} for ${length}` : `was not seen working again for ${length}`;
  if (segments[0]?.state === "unknown" && provenMs < durationMs) course = `was out for up to ${length}`;
  if (backAt === null && durationMs > 0) course = `has not been seen working since: the gap is ongoing after ${length}`;
  else if (backAt === null) course = "the record ends there: the gap is ongoing";
  return `${subjectOf(gap, report)} ${onset} (${face.zone})${work}, and ${course}`;
}

function tellEmptying({ segments }: Gap, face: ClockFace): string[] {
  const quiet = segments.find(({ state }) => state === "quiet");
  const stall = segments.find(({ state }) => state === "stalled");
  return quiet && stall && stall.from < quiet.from ? [`by ${face.time(quiet.from)} no session was left`] : [];
}

function tellRevive({ lastSeen, backAt }: Gap, { actions, window }: Findings, face: ClockFace): string[] {
  const from = lastSeen ?? window.from;
  const during = actions.filter(({ at }) => at >= from && at <= (backAt ?? window.to));
  const refusal = during.find(({ action }) => action === "refuse");
  const launch = during.findLast(({ action }) => action === "launch");
  const when = (at: number) => (face.date(at) === face.date(from) ? face.time(at) : face.moment(at));
  return [
    ...(refusal ? [`revive refused from ${when(refusal.at)}: ${refusal.reason ?? "no reason given"}`] : []),
    ...(launch ? [`${launch.says} at ${when(launch.at)}`] : []),
  ];
}

function subjectOf(gap: Gap, report: Findings): string {
  const { basis, label } = timelineOf(gap, report);
  if (report.session) return `session ${basis === "log" ? label : report.session}`;
  return report.timelines.length === 1 ? "the fleet" : `the fleet ${basis === "ticks" ? "on" : "in"} ${label}`;
}
