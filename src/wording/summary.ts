import type { BridgeOutage, Findings, Timeline } from "../model/report.js";
import { OVERDUE_FACTOR } from "../model/state.js";
import { maxBy } from "../util/collections.js";
import { formatDuration } from "../util/duration.js";
import { plural } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { tellGap } from "./gaps.js";
import { capitalise, describeKicks, describePairs, labelOf } from "./phrases.js";

/** The answer, in sentences that a person could paste into a postmortem. */
export function summarise(report: Findings, face: ClockFace, minSilenceMs: number): string {
  const gap = report.gaps[report.lead ?? -1];
  const outage = maxBy(report.bridgeOutages, ({ durationMs }) => durationMs);
  const bridge = outage ? [tellBridge(outage, face)] : [];
  const ofGap = gap ? tellGap(gap, report, face) : outage ? [] : tellCalm(report, face, minSilenceMs);
  const story =
    gap?.finding && gap.durationMs >= (outage?.durationMs ?? 0) ? [...ofGap, ...bridge] : [...bridge, ...ofGap];
  const events = [...tellKicks(report), ...tellCrashLoop(report, face)];
  const hasNews = report.pairing.kicks > report.pairing.routine || report.crashLoops.length > 0;
  const gapLeads = gap?.finding || outage;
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
  const partial = timelines.filter((timeline) => !coversWindow(timeline, minSilenceMs));
  if (partial.length > 0 && !report.session) {
    const labels =
      partial.length > 2 ? plural(partial.length, "record") : partial.map(({ label }) => label).join(" and ");
    return [
      `what is on record shows no gap, but ${labels} ${partial.length === 1 ? "covers" : "cover"} only part of the time ${when}`,
    ];
  }
  if (report.session) return [`session ${report.session} has no downtime on record ${when}`];
  if (timelines.every(({ basis }) => basis === "log"))
    return [`there is no silence of ${formatDuration(minSilenceMs)} or more ${when}`];
  return [
    `no gap: the fleet was ${seen.join(" or ")} at ${window.from < window.to ? "every tick" : "its only tick,"} ${when}`,
  ];
}

function tellKicks({ pairing }: Findings): string[] {
  if (pairing.kicks === 0) return [];
  const routine = pairing.routine === pairing.kicks ? ", all routine retirements," : ",";
  return [`${describeKicks(pairing)}${routine} and ${describePairs(pairing)}`];
}

function tellCrashLoop({ crashLoops }: Findings, face: ClockFace): string[] {
  const worst = maxBy(crashLoops, ({ crashes }) => crashes);
  if (!worst) return [];
  const loop = `${plural(worst.crashes, "exit")} with no kick in ${formatDuration(worst.to - worst.from)}`;
  return [`there was a crash loop: ${labelOf(worst)} had ${loop}, from ${face.moment(worst.from)}`];
}

/** An all-clear is a claim too, and needs evidence for the whole window. */
function coversWindow({ segments, everyMs }: Timeline, minSilenceMs: number): boolean {
  const slack = everyMs === null ? minSilenceMs - 1 : OVERDUE_FACTOR * everyMs;
  return segments.every(({ state, from, to }) => state !== "unobserved" || to - from <= slack);
}

function tellBridge({ from, to, durationMs, detail }: BridgeOutage, face: ClockFace): string {
  const when =
    to === null
      ? `has been down since ${face.moment(from)}`
      : `was down for ${formatDuration(durationMs)}, from ${face.range(from, "to", to)}`;
  return `the bridge ${when} (${face.zone})${detail ? `: ${detail}` : ""}`;
}

function tellUnmatched({ pairing: { notKnown } }: Findings): string[] {
  if (notKnown.length > 1) return ["no rule matched any line, so kicks and exits are unknown, not absent"];
  return notKnown.includes("kicks") ? ["no line matched the kick rule, so kicks are unknown, not absent"] : [];
}
