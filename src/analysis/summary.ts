import type { ClockFace } from "../model/clock-face.js";
import { maxBy } from "../model/collections.js";
import { formatDuration } from "../model/duration.js";
import { capitalise, describeKicks, describePairs, explainGap, groupNoun, labelOf } from "../model/phrases.js";
import type { Gap, Report, Timeline } from "../model/report.js";
import { plural } from "../model/text.js";

export type Findings = Omit<Report, "summary" | "unknowns">;

const WEIGHTS: Record<Gap["state"], number> = { quiet: 2, stalled: 2, unknown: 1, unobserved: 1, silent: 0 };

/** The gap to tell of: one that is still going on, else the longest of the gravest kind. */
export function leadingGap(gaps: readonly Gap[]): number | null {
  const rank = (gap: Gap) => {
    const isOngoing = gap.backAt === null && (gap.finding || gap.cause === "shutdown");
    return (isOngoing ? 8 : 0) + (gap.finding ? 4 : 0) + (gap.finding ? WEIGHTS[gap.state] : 0);
  };
  return maxBy(gaps.entries(), ([, gap]) => rank(gap) * 2 ** 44 + gap.durationMs)?.[0] ?? null;
}

/** The answer, in sentences that a person could paste into a postmortem. */
export function summarise(report: Findings, face: ClockFace, minSilenceMs: number): string {
  const gap = report.gaps[report.lead ?? -1];
  const story = gap ? tellGap(gap, report, face) : tellCalm(report, face, minSilenceMs);
  const events = [...tellKicks(report), ...tellCrashLoop(report, face)];
  const hasNews = report.pairing.kicks > report.pairing.routine || report.crashLoops.length > 0;
  const gapLeads = gap !== undefined && (gap.finding || (gap.backAt === null && gap.cause === "shutdown"));
  const sentences = hasNews && !gapLeads ? [...events, ...story] : [...story, ...events];
  return [...sentences, ...tellUnmatched(report)].map((sentence) => `${capitalise(sentence)}.`).join(" ");
}

function tellGap(gap: Gap, report: Findings, face: ClockFace): string[] {
  const why = explainGap(gap);
  const isUnexplained = gap.cause === null && why !== undefined;
  const sentences = [tellOnset(gap, report, face), ...(why ? [isUnexplained ? `the tick says: ${why}` : why] : [])];
  if (gap.state === "silent" && gap.cause === null) sentences.push("silence is not proof of downtime");
  if (gap.state !== "silent" && !gap.finding) sentences.push("no open work is on record, so this is routine");
  const [from, to] = [gap.lastSeen ?? report.window.from, gap.backAt ?? report.window.to];
  const during = report.actions.filter(({ at }) => at >= from && at <= to);
  const refusal = during.find(({ action }) => action === "refuse");
  const launch = during.findLast(({ action }) => action === "launch");
  if (refusal) sentences.push(`revive refused from ${face.time(refusal.at)}: ${refusal.reason ?? "no reason given"}`);
  if (launch) sentences.push(`${launch.says.replace(/:.*/s, "")} at ${face.time(launch.at)}`);
  const others = report.gaps.length - 1;
  if (others > 0) sentences.push(`there ${others === 1 ? "is" : "are"} ${plural(others, "other gap")}`);
  return sentences;
}

function tellOnset(gap: Gap, report: Findings, face: ClockFace): string {
  const { state, lastSeen, firstQuiet, backAt } = gap;
  const timeline = report.timelines[gap.timeline] as Timeline;
  const subject = subjectOf(timeline, report);
  const end = backAt ?? report.window.to;
  const zone = ` (${face.zone})`;
  const length = formatDuration(gap.durationMs);
  if (firstQuiet === null) {
    const from = backAt === null ? (lastSeen ?? end - gap.durationMs) : backAt - gap.durationMs;
    const span = backAt === null ? `since ${face.moment(from)}${zone}` : `from ${face.range(from, "to", end)}${zone}`;
    const where = report.timelines.length > 1 ? ` from ${timeline.label}` : "";
    if (state === "silent")
      return `${report.timelines.length > 1 ? timeline.label : "the log"} shows no activity for ${length}, ${span}`;
    if (state === "unobserved")
      return backAt === null
        ? `no tick has arrived${where} for ${length}, ${span}`
        : `no tick arrived${where} for ${length}, ${span}`;
    if (backAt !== null) return `whether ${subject} was running is not known for ${length}, ${span}`;
    return `nothing shows ${subject} running ${span}${gap.durationMs > 0 ? `: the gap is ongoing after ${length}` : ", where the record ends: the gap is ongoing"}`;
  }

  const [became, was] =
    state === "stalled" ? ["stalled", "stalled"] : report.session ? ["went down", "down"] : ["went quiet", "quiet"];
  const isExact = lastSeen !== null && face.stamp(lastSeen, true) === face.stamp(firstQuiet, true);
  const onset =
    lastSeen === null
      ? `was already ${was} at ${face.moment(firstQuiet)}`
      : `${became} ${isExact ? `at ${face.moment(firstQuiet, true)}` : `between ${face.range(lastSeen, "and", firstQuiet)}`}`;
  const work = typeof gap.open === "number" ? `, with ${plural(gap.open, "item")} open` : "";
  // Where ticks are missing on a host that was awake, nobody saw that it stayed so.
  const wasWatched = gap.segments.every(
    (segment) => segment.to <= firstQuiet || segment.state === state || segment.cause === "sleep",
  );
  let course = wasWatched ? `stayed ${was} for ${length}` : `was not seen working again for ${length}`;
  if (backAt === null)
    course =
      end > firstQuiet
        ? `has not come back: the gap is ongoing after ${length}`
        : "the record ends there: the gap is ongoing";
  return `${subject} ${onset}${zone}${work}, and ${course}`;
}

function subjectOf(timeline: Timeline, { session, timelines }: Findings): string {
  if (session) return `session ${timeline.basis === "log" ? timeline.label : session}`;
  if (timelines.length === 1) return "the fleet";
  return `the fleet ${timeline.basis === "ticks" ? "on" : "in"} ${timeline.label}`;
}

function tellCalm(report: Findings, face: ClockFace, minSilenceMs: number): string[] {
  const { timelines, window } = report;
  const span =
    window.from === window.to ? `at ${face.moment(window.to)}` : `from ${face.range(window.from, "to", window.to)}`;
  const when = `${span} (${face.zone})`;
  const states = [...new Set(timelines.flatMap(({ segments }) => segments.map(({ state }) => state)))];
  const seen = states.filter((state) => state !== "unobserved");
  if (timelines.length === 0) return [`there is no journal or log to find gaps in, only actions ${when}`];
  if (seen.length === 0 && timelines.some(({ basis }) => basis === "ticks")) return [`no tick is on record ${when}`];
  if (seen.length === 0) return [`no session activity is on record ${when}, so nothing can be said of gaps`];
  if (report.session) return [`session ${report.session} was never seen down ${when}`];
  if (timelines.every(({ basis }) => basis === "log"))
    return [`there is no silence of ${formatDuration(minSilenceMs)} or more ${when}`];
  return [
    `no gap: the fleet was ${seen.join(" or ")} at ${window.from < window.to ? "every tick" : "its only tick,"} ${when}`,
  ];
}

function tellKicks({ pairing, inputs }: Findings): string[] {
  if (pairing.kicks === 0) return [];
  const routine = pairing.routine === pairing.kicks ? ", all routine retirements," : ",";
  return [`${describeKicks(pairing, groupNoun(inputs))}${routine} and ${describePairs(pairing)}`];
}

function tellCrashLoop({ crashLoops }: Findings, face: ClockFace): string[] {
  const worst = maxBy(crashLoops, ({ crashes }) => crashes);
  if (!worst) return [];
  const loop = `${plural(worst.crashes, "exit")} with no kick in ${formatDuration(worst.to - worst.from)}`;
  return [`there was a crash loop: ${labelOf(worst)} had ${loop}, from ${face.moment(worst.from)}`];
}

function tellUnmatched({ inputs }: Findings): string[] {
  const logs = inputs.filter(({ rules }) => "kick" in rules);
  const matchedNothing =
    logs.length > 0 && logs.every(({ rules }) => Object.values(rules).every((count) => count === 0));
  return matchedNothing ? ["no rule matched any line, so kicks and exits are unknown, not absent"] : [];
}
