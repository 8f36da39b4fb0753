import type { Findings, FoundPattern, Report, Timeline } from "../model/report.js";
import { OVERDUE_FACTOR } from "../model/state.js";
import { formatDuration } from "../util/duration.js";
import { plural } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { tellAgentCalm, tellLostJobs } from "./agents.js";
import { afterLastLine } from "./caveats.js";
import { isRoutine, type Ranked, SENTENCES } from "./headlines.js";
import { Narrator } from "./narrator.js";
import { PatternTeller } from "./patterns.js";
import { shortLabel } from "./select.js";

export const MOST_HEADLINES = 100;

/** The answer, in sentences that a person could paste into a postmortem, and the headlines that it is made of. */
export function summarise(
  ranked: Ranked[],
  patterns: FoundPattern[],
  report: Findings,
  face: ClockFace,
  minSilenceMs: number,
): Pick<Report, "summary" | "headlines"> {
  const when = new Narrator(face);
  const teller = new PatternTeller(patterns, report);
  const headlines = ranked.slice(0, MOST_HEADLINES).map(({ kind, index, finding, from, to, place, tell }) => {
    const says = `${tell(new Narrator(face))}.`;
    return { kind, index, says, finding, from, to, file: place?.file ?? null, line: place?.line ?? null };
  });
  // The instances of one service can have the very same story.
  const isFirstToSay = (index: number) =>
    index >= headlines.length || headlines.findIndex(({ says }) => says === headlines[index]?.says) === index;
  const findings = teller.withoutRepeats(ranked.filter(({ finding }, index) => finding && isFirstToSay(index)));
  // What is no finding fills the room that is left, once of each kind; routine life only if there is nothing else.
  const isLife = (own: Ranked) => isRoutine(own) || own.isCommon;
  const lesser = ranked.filter((own) => !own.finding && (findings.length === 0 || !isLife(own)));
  const firstOfKind = lesser.filter(
    (own, index) => index < SENTENCES && lesser.findIndex(({ kind }) => kind === own.kind) === index,
  );
  const told = [...findings, ...firstOfKind].slice(0, SENTENCES);
  const hasOutage = report.gaps.length > 0 || findings.some(({ kind }) => kind === "stop" || kind === "bridge");
  const calm = () =>
    hasOutage || told.length === SENTENCES
      ? []
      : tellCalm(
          report,
          when,
          minSilenceMs,
          told.some((own) => !isRoutine(own)),
        );
  const tell = (list: Ranked[]) =>
    list.flatMap((own, index) => [
      own.tell(when, own.gist !== undefined && own.gist === list[index - 1]?.gist),
      ...((own === told[0] && own.more?.(when)) || []),
      ...teller.after(own, when),
    ]);
  const sentences = told.every(isRoutine) ? [...calm(), ...tell(told)] : [...tell(told), ...calm()];

  sentences.push(...tellLostJobs(report));
  const untold = findings.length - SENTENCES;
  const otherGaps = told.some(({ kind, finding }) => kind === "gap" && !finding)
    ? report.gaps.filter(({ finding }) => !finding).length - 1 - teller.lesserGapsTold(told)
    : 0;
  if (untold > 0) sentences.push(`There ${untold === 1 ? "is" : "are"} ${plural(untold, "more finding")}`);
  else if (otherGaps > 0) sentences.push(`There ${otherGaps === 1 ? "is" : "are"} ${plural(otherGaps, "other gap")}`);
  const isDownStill = told.some(({ kind, to }) => (kind === "gap" || kind === "stop") && to === null);
  return {
    summary: [...sentences, ...tellLogsEnd(report, when, minSilenceMs, isDownStill), ...tellDamage(report)]
      .map((sentence) => `${sentence}.`)
      .join(" "),
    headlines,
  };
}

/** What can be said of a window with no gap. An all-clear is a claim too, and needs evidence for all of it. */
function tellCalm(report: Findings, when: Narrator, minSilenceMs: number, hasNews: boolean): string[] {
  const { timelines, window, session } = report;
  const isInstant = when.face.stamp(window.from, true) === when.face.stamp(window.to, true);
  const span = (to = window.to) => (isInstant ? `at ${when.at(to)}` : `from ${when.range(window.from, "to", to)}`);
  const states = new Set(timelines.flatMap(({ segments }) => segments.map(({ state }) => state)));
  const seen = [...states].filter((state) => state !== "unobserved");
  if (timelines.length === 0) return [`There is no journal or log to find gaps in, only actions ${span()}`];
  if (timelines.every(({ isTerse }) => isTerse)) {
    const lastLine = timelines.reduce((latest, { lastRecord }) => Math.max(latest, lastRecord ?? 0), 0);
    if (hasNews || lastLine < window.from) return [];
    if (report.sessionCount === 0) return [`No session is named ${span()}, so nothing can be said of gaps`];
    if (seen.length > 0 && !session)
      return [`No crash, restart or outage is logged ${span(Math.min(lastLine, window.to))}`];
  }
  // Too short a time for any silence to show.
  if (hasNews && window.to - window.from < minSilenceMs) return [];
  if (seen.length === 0 && timelines.some(({ basis }) => basis === "ticks")) return [`No tick is on record ${span()}`];
  if (seen.length === 0) return [`No session activity is on record ${span()}, so nothing can be said of gaps`];
  if (timelines.every(({ basis }) => basis === "transcripts")) return hasNews ? [] : tellAgentCalm(report, span());
  if (session) {
    // It can have begun after the window did, which is no downtime.
    const seenUntil = timelines.flatMap(
      ({ segments }) => segments.findLast(({ state }) => state !== "unobserved")?.to ?? [],
    );
    return hasNews ? [] : [`Session ${session} has no downtime on record ${span(Math.max(...seenUntil))}`];
  }
  const partial = timelines.filter((timeline) => !coversWindow(timeline, minSilenceMs));
  if (partial.length > 0) {
    const labels =
      partial.length > 2
        ? plural(partial.length, "record")
        : partial.map((own) => shortLabel(own, report)).join(" and ");
    return [
      `What is on record shows no gap, but ${labels} ${partial.length === 1 ? "covers" : "cover"} only part of the time ${span()}`,
    ];
  }
  if (timelines.some(({ basis }) => basis === "ticks")) {
    return [
      `No gap: the fleet was ${seen.join(" or ")} at ${window.from < window.to ? "every tick" : "its only tick,"} ${span()}`,
    ];
  }
  return [
    timelines.some(({ isTerse }) => isTerse)
      ? `No gap is on record ${span()}`
      : `There is no silence of ${formatDuration(minSilenceMs)} or more ${span()}`,
  ];
}

function coversWindow({ segments, everyMs, isTerse }: Timeline, minSilenceMs: number): boolean {
  const slack = everyMs === null ? minSilenceMs - 1 : OVERDUE_FACTOR * everyMs;
  if (isTerse && segments.at(-1)?.state === "unobserved") return false;
  return segments.every(({ state, from, to }) => state !== "unobserved" || to - from <= slack);
}

function tellDamage({ inputs }: Findings): string[] {
  const [first, ...others] = inputs.filter(({ damage }) => damage);
  if (!first) return [];
  const more = others.length > 0 ? `, and ${plural(others.length, "more file")} could not be read whole` : "";
  return [`Nothing is known of ${first.file}${afterLastLine(first)}, since ${first.damage}${more}`];
}

/** A log that speaks only when something happens proves nothing after its last line. */
function tellLogsEnd(report: Findings, when: Narrator, minSilenceMs: number, isDownStill: boolean): string[] {
  const { timelines, window } = report;
  const least = timelines.length > 1 ? minSilenceMs : 1;
  const [first, ...others] = timelines.filter(
    ({ isTerse, lastRecord }) => isTerse && window.to - (lastRecord ?? 0) >= least,
  );
  if (!first?.lastRecord) return [];
  const more = others.length > 0 ? ` (and ${plural(others.length, "other log")} ended early)` : "";
  const where = timelines.length === 1 ? "" : ` in ${shortLabel(first, report)}${more}`;
  const rest = formatDuration(window.to - first.lastRecord);
  // A session's own timeline shows where a missing rotation ends the assumption.
  const isCutShort = report.session && first.segments.at(-1)?.state === "unobserved";
  const doubt =
    isDownStill && timelines.length === 1 && !isCutShort
      ? `the last ${rest} of that is assumed, not proven`
      : `nothing is proven of the ${rest} after that`;
  return [`There is nothing logged since ${when.at(first.lastRecord)}${where}, so ${doubt}`];
}
