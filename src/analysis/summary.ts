import { maxBy } from "../util/collections.js";
import { formatDuration } from "../util/duration.js";
import { plural } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { capitalise, describeKicks, describePairs, groupNoun, isKickRuleUntried, labelOf } from "../wording/phrases.js";
import { type Findings, isOngoingAlarm, tellGap } from "./gap-story.js";

/** The answer, in sentences that a person could paste into a postmortem. */
export function summarise(report: Findings, face: ClockFace, minSilenceMs: number): string {
  const gap = report.gaps[report.lead ?? -1];
  const story = gap ? tellGap(gap, report, face) : tellCalm(report, face, minSilenceMs);
  const events = [...tellKicks(report), ...tellCrashLoop(report, face)];
  const hasNews = report.pairing.kicks > report.pairing.routine || report.crashLoops.length > 0;
  const gapLeads = gap !== undefined && (gap.finding || isOngoingAlarm(gap));
  const sentences = hasNews && !gapLeads ? [...events, ...story] : [...story, ...events];
  return [...sentences, ...tellUnmatched(report)].map((sentence) => `${capitalise(sentence)}.`).join(" ");
}

function tellCalm(report: Findings, face: ClockFace, minSilenceMs: number): string[] {
  const { timelines, window } = report;
  const span =
    face.stamp(window.from, true) === face.stamp(window.to, true)
      ? `at ${face.moment(window.to)}`
      : `from ${face.range(window.from, "to", window.to)}`;
  const when = `${span} (${face.zone})`;
  const states = [...new Set(timelines.flatMap(({ segments }) => segments.map(({ state }) => state)))];
  const seen = states.filter((state) => state !== "unobserved");
  if (timelines.length === 0) return [`there is no journal or log to find gaps in, only actions ${when}`];
  if (seen.length === 0 && timelines.some(({ basis }) => basis === "ticks")) return [`no tick is on record ${when}`];
  if (seen.length === 0) return [`no session activity is on record ${when}, so nothing can be said of gaps`];
  if (report.session) return [`session ${report.session} has no downtime on record ${when}`];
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
  if (matchedNothing) return ["no rule matched any line, so kicks and exits are unknown, not absent"];
  return isKickRuleUntried(inputs) ? ["no line matched the kick rule, so kicks are unknown, not absent"] : [];
}
