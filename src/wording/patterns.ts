// The sentences about what recurs, without their full stops, and their place in the summary.

import { CAUSES } from "../model/causes.js";
import type { Findings, FoundPattern, Gap, Pattern } from "../model/report.js";
import { groupBy } from "../util/collections.js";
import { DAY, formatDuration, HOUR, MINUTE, SECOND } from "../util/duration.js";
import { formatCount } from "../util/text.js";
import { ClockFace } from "../util/time.js";
import { subjectOf } from "./gaps.js";
import type { Ranked } from "./headlines.js";
import { Narrator, opening } from "./narrator.js";
import { labelOf } from "./phrases.js";
import { shortLabel, timelineOf } from "./select.js";

const MOST_TOLD = 2;
const DIAL = new ClockFace("UTC");

/** `02:55` and `03:00`: whole minutes that hold all of it. */
function boundsOf({ from, to }: NonNullable<FoundPattern["timeOfDay"]>) {
  const isOneMinute = DIAL.time(from) === DIAL.time(to);
  return { from: DIAL.time(from), to: DIAL.time(isOneMinute ? to : Math.ceil(to / MINUTE) * MINUTE) };
}

/** To about a hundredth, since the last digits of an average say nothing. */
function sayInterval(ms: number): string {
  const step = [HOUR, 10 * MINUTE, MINUTE, 10 * SECOND].find((own) => own <= ms / 50) ?? SECOND;
  return formatDuration(Math.round(ms / step) * step);
}

function whatHappened(pattern: FoundPattern, report: Findings): string {
  const { of, session, cause } = pattern;
  const gap = report.gaps[pattern.gaps[0] ?? -1];
  if (gap) return whatGapsWere(gap, report);
  const who = session === null ? undefined : labelOf({ ...pattern, session });
  if (of === "crashes") return `${who ?? "Sessions"} crashed`;
  const why = cause && CAUSES[cause].phrase;
  return `${who ? `${who} was` : "Sessions were"} stopped or restarted${why ? `, ${why},` : ""}`;
}

function whatGapsWere(gap: Gap, report: Findings): string {
  const label = report.timelines.length > 1 ? shortLabel(timelineOf(gap, report), report) : undefined;
  if (gap.state === "silent") return `The log ${label ? `${label} ` : ""}fell silent`;
  if (gap.state === "unobserved") return `Ticks ${label ? `from ${label} ` : ""}stopped arriving`;
  if (timelineOf(gap, report).basis === "transcripts") return `Your agents ${label ? `in ${label} ` : ""}stopped`;
  const became = { stalled: "stalled", quiet: gap.finding ? "went down" : "went idle", unknown: "dropped from sight" };
  return `${opening(subjectOf(gap, report))} ${became[gap.state]}`;
}

/** `between 02:55 and 03:00, on 5 days`, or `about every 6h`. */
function sayRhythm({ timeOfDay, everyMs, occurrences, count }: FoundPattern): string {
  if (!timeOfDay) return `about every ${sayInterval(everyMs)}`;
  const { from, to } = boundsOf(timeOfDay);
  const days = occurrences < count ? `, on ${formatCount(occurrences)} days` : "";
  return `${from === to ? `at ${from}` : `between ${from} and ${to}`}${days}`;
}

function sayLast({ to, stopped, count, outOf, everyMs }: FoundPattern, report: Findings, when: Narrator): string {
  const { face } = when;
  const isThisYear = face.date(to).slice(-4) === face.date(report.window.to).slice(-4);
  const day = isThisYear ? face.day(to) : face.date(to);
  const last = everyMs < DAY ? `at ${face.time(to)} on ${day}` : `on ${day}`;
  if (!stopped) return `the last was ${last}`;
  // "Not since" would deny the others.
  return count < outOf ? `that pattern ended ${last}` : `not since ${last.slice(3)}`;
}

/** `The log fell silent 7 times, each time between 02:55 and 03:00; not since 21 Aug` */
function tellPattern(pattern: FoundPattern, report: Findings, when: Narrator): string {
  const { count, outOf, timeOfDay } = pattern;
  const share = count < outOf ? `${formatCount(count)} of them ` : timeOfDay ? "each time " : "";
  const rhythm = `${share}${sayRhythm(pattern)}`;
  return `${whatHappened(pattern, report)} ${formatCount(outOf)} times, ${rhythm}; ${sayLast(pattern, report, when)}`;
}

/** The same, after a sentence that has said what happened, and how often. */
function tellAfterGroup(pattern: FoundPattern, report: Findings, when: Narrator): string {
  const { count, outOf, timeOfDay } = pattern;
  const share = count < outOf ? `Of those, ${formatCount(count)}` : timeOfDay ? "Each" : "They";
  return `${share} came ${sayRhythm(pattern)}; ${sayLast(pattern, report, when)}`;
}

/** The patterns as the report lists them. */
export function listPatterns(found: FoundPattern[], report: Findings, face: ClockFace): Pattern[] {
  return found.map((pattern) => {
    const { files, gaps, timeOfDay, ...listed } = pattern;
    const says = `${tellPattern(pattern, report, new Narrator(face))}.`;
    return { ...listed, timeOfDay: timeOfDay ? boundsOf(timeOfDay) : null, says };
  });
}

/** Which patterns a summary tells, and after which of its headlines. Each is told once. */
export class PatternTeller {
  private readonly told = new Set<FoundPattern>();
  private readonly ofGap = new Map<number | null, FoundPattern>();
  /** The patterns that hold all the crashes of one session, or of a whole log. */
  private readonly ofCrashes: Map<string | null, FoundPattern[]>;

  constructor(
    private readonly patterns: FoundPattern[],
    private readonly report: Findings,
  ) {
    for (const pattern of patterns) for (const gap of pattern.gaps) this.ofGap.set(gap, pattern);
    const whole = patterns.filter(({ of, count, outOf }) => of === "crashes" && count === outOf);
    this.ofCrashes = groupBy(whole, ({ session }) => session);
  }

  /** Of the headlines that one pattern covers, the gravest stands for all, with the last if it is an outage. */
  withoutRepeats(ranked: Ranked[]): Ranked[] {
    const seen = new Set<FoundPattern>();
    return ranked.filter((own) => {
      const pattern = own.kind === "gap" ? this.ofGap.get(own.index) : this.coveringLoop(own);
      if (!pattern) return true;
      const isRepeat = seen.has(pattern) && !(own.finding && own.kind === "gap" && own.from === pattern.to);
      seen.add(pattern);
      return !isRepeat;
    });
  }

  /** The sentences that follow a headline. */
  after(own: Ranked, when: Narrator): string[] {
    const fresh = this.patterns.filter((pattern) => !this.told.has(pattern) && this.concerns(pattern, own));
    return fresh.slice(0, this.told.size < MOST_TOLD ? 1 : 0).map((pattern) => {
      this.told.add(pattern);
      const isWholeGroup = (own.kind === "kicks" || own.kind === "exits") && own.weight === pattern.outOf;
      const isSame = isWholeGroup && own.from <= pattern.from && (own.to ?? 0) >= pattern.to;
      return (isSame ? tellAfterGroup : tellPattern)(pattern, this.report, when);
    });
  }

  /** How many gaps that are no finding the patterns told so far have counted, besides those of these headlines. */
  lesserGapsTold(headlines: Ranked[]): number {
    const named = new Set(headlines.flatMap(({ kind, index }) => (kind === "gap" ? [index] : [])));
    const gaps = [...this.told].flatMap((pattern) => pattern.gaps);
    return gaps.filter((gap) => !named.has(gap) && !this.report.gaps[gap]?.finding).length;
  }

  private coveringLoop(own: Ranked): FoundPattern | undefined {
    const loop = own.kind === "crash-loop" ? this.report.crashLoops[own.index ?? -1] : undefined;
    const covering = (session: string | null) =>
      this.ofCrashes.get(session)?.find((pattern) => this.concerns(pattern, own));
    return loop && (covering(loop.session) ?? covering(null));
  }

  private concerns(pattern: FoundPattern, own: Ranked): boolean {
    const { gaps, stops, crashLoops } = this.report;
    const { kind, index, place } = own;
    if (kind === "gap") {
      const [gap, member] = [gaps[index ?? -1], gaps[pattern.gaps[0] ?? -1]];
      return member !== undefined && member.timeline === gap?.timeline && member.finding === gap.finding;
    }
    if (!place || !pattern.files.includes(place.file)) return false;
    if (kind === "kicks") return pattern.of === "kicks" && pattern.cause === own.cause;
    if (kind === "exits") return pattern.of === "crashes" && own.finding;
    if (kind === "stop") return pattern.session === stops[index ?? -1]?.session;
    const loop = kind === "crash-loop" ? crashLoops[index ?? -1] : undefined;
    return loop?.clean === false && pattern.of === "crashes" && [null, loop.session].includes(pattern.session);
  }
}
