import { CAUSES } from "../model/causes.js";
import type { EventGroup, Findings, Gap, Headline, Place, Stop, Who } from "../model/report.js";
import { firstPassing, groupBy, maxBy } from "../util/collections.js";
import { HOUR, MINUTE, SECOND } from "../util/duration.js";
import { isAgentStop, missedFor } from "./agents.js";
import { moreOfGap, tellBridge, tellGap, tellStop } from "./gaps.js";
import { moreOfGroup, tellGroup, tellLoop } from "./kicks.js";
import type { Narrator } from "./narrator.js";
import { labelOf } from "./phrases.js";
import { keyEvidence, outlasts, timelineOf } from "./select.js";

export const SENTENCES = 3;

/** From the most harmful down: outages, then crashes and kicks, then brief outages, then what is no finding. */
const [OUTAGE, EVENTS, BRIEF_OUTAGE, UNEXPLAINED, SILENCE, ROUTINE] = [0, 1, 2, 3, 4, 5];

/** A headline before its sentence is written, since that depends on the sentences before it. */
export interface Ranked extends Pick<Headline, "kind" | "index" | "finding" | "from" | "to"> {
  tier: number;
  /** Within a tier, the heavier comes first. */
  weight: number;
  /** No finding, and too common to be told beside one. */
  isCommon?: boolean;
  place: Place | undefined;
  cause?: EventGroup["cause"];
  /** Two with the same gist have one subject and one reason. The second is told as an echo of the first. */
  gist?: string;
  tell(when: Narrator, isEcho?: boolean): string;
  /** What else the summary says when this one leads. */
  more?(when: Narrator): string[];
}

/** `subject` is the one session that was down, if it was only one. */
type Outage = Ranked & { subject?: string | null };

export interface RankingOptions {
  minSilenceMs: number;
  leadsWithLatest?: boolean;
}

export function rankHeadlines(report: Findings, groups: EventGroup[], options: RankingOptions): Ranked[] {
  const outages = rankOutages(report, options);
  const outagesOf = groupBy(
    outages.toSorted((a, b) => a.from - b.from),
    ({ subject }) => subject,
  );
  const byPlace = new Map(outages.map((own) => [`${own.place?.line} ${own.place?.file}`, own]));
  /** An outage's sentence tells of the crashes or the kick that led to it, and takes their rank if that is higher. */
  const isTold = (events: Ranked, who: Who, withinMs: number, fits: (outage: Outage) => boolean) => {
    const at = events.to ?? events.from;
    const own = outagesOf.get(labelOf(who)) ?? [];
    const near = own.slice(
      firstPassing(own, ({ from }) => from >= at),
      firstPassing(own, ({ from }) => from > at + withinMs),
    );
    const cited =
      events.weight === 1 && events.cause ? byPlace.get(`${events.place?.line} ${events.place?.file}`) : undefined;
    const outage = near.find(fits) ?? (cited && fits(cited) ? cited : undefined);
    if (outage && outage.tier > events.tier)
      Object.assign(outage, { finding: events.finding, tier: events.tier, weight: events.weight });
    return outage !== undefined;
  };

  const loops = report.crashLoops.flatMap((loop, index) => {
    const { from, to, crashes: weight } = loop;
    const rank = { finding: true, from, to, tier: EVENTS, weight, place: loop };
    const own: Ranked = { kind: "crash-loop", index, ...rank, tell: (when) => tellLoop(loop, when) };
    const isItsEnd = ({ cause, tier }: Outage) => cause === "gave-up" || (cause === "crash" && tier === OUTAGE);
    return isTold(own, loop, MINUTE, isItsEnd) ? [] : own;
  });
  const events = groups.flatMap((group) => {
    const { exitKind, routine, cause, count, from, to, worst } = group;
    if (cause === "shutdown") return [];
    const tier = routine ? ROUTINE : exitKind && exitKind !== "crashed" ? UNEXPLAINED : EVENTS;
    const own: Ranked = {
      kind: exitKind ? "exits" : "kicks",
      ...{ index: null, finding: tier === EVENTS, from, to, tier, weight: count, place: group.first, cause },
      isCommon: exitKind === "stopped",
      tell: (when) => tellGroup(group, !report.pairing.notKnown.includes("exits"), when),
      more: () => moreOfGroup(group),
    };
    const isItsEnd = (outage: Outage) => outage.cause === cause || outage.cause === "gave-up";
    return count === 1 && isTold(own, worst, 2 * MINUTE, isItsEnd) ? [] : own;
  });
  const ranked = [...outages, ...loops, ...events].sort((a, b) => a.tier - b.tier || b.weight - a.weight);
  return withLatestInView(ranked, options);
}

function rankOutages(report: Findings, { minSilenceMs }: RankingOptions): Outage[] {
  const { gaps, stops, bridgeOutages } = report;
  const rank = (finding: boolean, from: number, to: number | null, durationMs: number) => {
    const isBrief = to !== null && durationMs < minSilenceMs;
    // Of two that are ongoing, the older comes first.
    const weight = finding && to === null ? Math.max(durationMs, HOUR + durationMs / HOUR) : durationMs;
    return { finding, from, to, weight, tier: !finding ? ROUTINE : isBrief ? BRIEF_OUTAGE : OUTAGE };
  };
  const ofGaps = gaps.map(
    (gap, index): Outage => ({
      kind: "gap",
      index,
      ...rank(gap.finding, gap.from, gap.backAt, gap.durationMs),
      ...tierOf(gap, report.session === null),
      place: keyEvidence(gap),
      cause: gap.cause,
      subject: report.session !== null && isDated(gap) ? timelineOf(gap, report).label : gap.subject,
      gist: `${gap.timeline} ${gap.subject} ${gap.why}`,
      tell: (when, isEcho) => tellGap(gap, report, when, isEcho),
      more: (when) => moreOfGap(gap, report, when),
    }),
  );
  const ofStops = stops.flatMap((stop, index): Outage | [] => {
    const [gap, headline] = [gaps[stop.gap ?? -1], ofGaps[stop.gap ?? -1]];
    const isFolded = isToldByItsGap(stop, gap);
    if (isFolded && gap && isDated(gap) && headline?.place?.line === stop.line) headline.subject ??= labelOf(stop);
    if (isFolded || !(stop.finding || stop.failedToStart)) return [];
    return {
      kind: "stop",
      index,
      ...rank(true, stop.from, stop.to, missedFor(stop)),
      ...(!stop.finding && { finding: false, tier: UNEXPLAINED, isCommon: true }),
      place: stop,
      cause: stop.cause,
      subject: labelOf(stop),
      tell: (when) => tellStop(stop, when),
    };
  });
  const ofBridges = bridgeOutages.map(
    (own, index): Outage => ({
      kind: "bridge",
      index,
      ...rank(true, own.from, own.to, own.durationMs),
      place: own,
      tell: (when) => tellBridge(own, report, when),
    }),
  );
  return [...ofGaps, ...ofStops, ...ofBridges];
}

/** A gap that one session's end opened is proven from its start. One that a daemon's death opened is not. */
const isDated = ({ provenMs, durationMs }: Gap) => provenMs >= durationMs;

/** The gaps whose length says little of their harm. */
function tierOf(
  { state, cause, finding, subject, backAt, durationMs }: Gap,
  isOfFleet: boolean,
): { tier: number } | undefined {
  if (state === "silent") return { tier: SILENCE };
  if (!finding) return undefined;
  // A daemon's death takes everything down at once, and a log that ends in an orderly shutdown shows no time down.
  if (cause === "crash" && subject === null && isOfFleet) return { tier: OUTAGE };
  return cause === "shutdown" && backAt === null && durationMs < SECOND ? { tier: BRIEF_OUTAGE } : undefined;
}

/** A service that failed by itself, and stayed down after the rest were back, needs a sentence of its own. */
function isToldByItsGap(stop: Stop, gap: Gap | undefined): boolean {
  if (!gap) return false;
  if (isAgentStop(stop)) return gap.cause === stop.cause;
  return !outlasts(stop, gap) || !stop.cause || Boolean(CAUSES[stop.cause].explains?.includes("quiet"));
}

/** The latest outage is always among those that the summary tells. A brief one never leads by that alone. */
function withLatestInView(ranked: Ranked[], { leadsWithLatest }: RankingOptions): Ranked[] {
  const moveUp = (list: Ranked[], among: Ranked[], to: number) => {
    const latest = maxBy(among, ({ from }) => from);
    const place = latest ? list.indexOf(latest) : -1;
    return latest && place > to ? list.toSpliced(place, 1).toSpliced(to, 0, latest) : list;
  };
  const outages = ranked.filter(({ kind, finding }) => finding && ["gap", "stop", "bridge"].includes(kind));
  const led = leadsWithLatest
    ? moveUp(
        ranked,
        outages.filter(({ tier }) => tier === OUTAGE),
        0,
      )
    : ranked;
  return moveUp(led, outages, SENTENCES - 1);
}

export const isRoutine = ({ tier }: Ranked): boolean => tier === ROUTINE;
