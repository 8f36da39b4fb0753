import { CAUSES } from "../model/causes.js";
import type { CrashLoop, EventGroup, Findings, Headline, Place, Stop, Who } from "../model/report.js";
import { firstPassing, groupBy, maxBy } from "../util/collections.js";
import { HOUR, MINUTE } from "../util/duration.js";
import { isAgentStop, missedFor } from "./agents.js";
import { FAILED_START } from "./evidence.js";
import { moreOfGap, outlasts, tellBridge, tellGap, tellStop } from "./gaps.js";
import { moreOfGroup, tellGroup, tellLoop } from "./kicks.js";
import type { Narrator } from "./narrator.js";
import { keyEvidence } from "./select.js";

export const SENTENCES = 3;

/** From the most harmful down: outages, then crashes and kicks, then brief outages, then what is no finding. */
const [OUTAGE, EVENTS, BRIEF_OUTAGE, UNEXPLAINED, SILENCE, ROUTINE] = [0, 1, 2, 3, 4, 5];

/** A headline before its sentence is written, since that depends on the sentences before it. */
export interface Ranked extends Pick<Headline, "kind" | "index" | "finding" | "from" | "to"> {
  tier: number;
  /** Within a tier, the heavier comes first. */
  weight: number;
  place: Place | undefined;
  /** Of a group of kicks. */
  cause?: EventGroup["cause"];
  tell(when: Narrator): string;
  /** What else the summary says when this one leads. */
  more?(when: Narrator): string[];
}

export interface RankingOptions {
  minSilenceMs: number;
  leadsWithLatest?: boolean;
}

export function rankHeadlines(report: Findings, groups: EventGroup[], options: RankingOptions): Ranked[] {
  const { gaps, stops, bridgeOutages, crashLoops, pairing } = report;
  const outage = (finding: boolean, from: number, to: number | null, durationMs: number) => {
    const isBrief = to !== null && durationMs < options.minSilenceMs;
    // Of two that are ongoing, the older comes first.
    const weight = finding && to === null ? Math.max(durationMs, HOUR + durationMs / HOUR) : durationMs;
    return { finding, from, to, weight, tier: !finding ? ROUTINE : isBrief ? BRIEF_OUTAGE : OUTAGE };
  };
  const isToldByItsGap = (stop: Stop) => {
    const gap = gaps[stop.gap ?? -1];
    if (isAgentStop(stop)) return gap?.cause === stop.cause;
    return (
      gap !== undefined &&
      (!outlasts(stop, gap) || !stop.cause || Boolean(CAUSES[stop.cause].explains?.includes("quiet")))
    );
  };
  const stopsOf = groupBy(
    stops.filter(({ finding }) => finding),
    ({ session }) => session,
  );
  /** A stop's sentence tells of the crashes or the kick that led to it. */
  const stopAfter = ({ session }: Who, at: number, withinMs: number) => {
    const own = stopsOf.get(session) ?? [];
    const next = own[firstPassing(own, ({ from }) => from >= at)];
    return next && next.from - at <= withinMs ? next : undefined;
  };
  const isLong = (stop: Stop | undefined) => stop && (stop.to === null || stop.durationMs >= options.minSilenceMs);
  const endOfLoop = (loop: CrashLoop) => {
    const stop = stopAfter(loop, loop.to, MINUTE);
    return stop?.cause === "gave-up" || stop?.cause === "crash" ? stop : undefined;
  };
  const loopBefore = new Map(crashLoops.map((loop) => [endOfLoop(loop), loop]));

  const ranked: Ranked[] = [
    ...gaps.map(
      (gap, index): Ranked => ({
        kind: "gap",
        index,
        ...outage(gap.finding, gap.from, gap.backAt, gap.durationMs),
        ...(gap.state === "silent" && { tier: SILENCE }),
        place: keyEvidence(gap),
        tell: (when) => tellGap(gap, report, when),
        more: (when) => moreOfGap(gap, report, when),
      }),
    ),
    ...stops.flatMap((stop, index): Ranked[] => {
      const loop = loopBefore.get(stop);
      if (stop.finding ? isToldByItsGap(stop) && (!loop || isLong(stop)) : !stop.why.includes(FAILED_START)) return [];
      return [
        {
          kind: "stop",
          index,
          ...outage(true, stop.from, stop.to, missedFor(stop)),
          ...(loop && !isLong(stop) && { tier: EVENTS, weight: loop.crashes }),
          ...(!stop.finding && { finding: false, tier: UNEXPLAINED }),
          place: stop,
          tell: (when) => tellStop(stop, when),
        },
      ];
    }),
    ...bridgeOutages.map(
      (own, index): Ranked => ({
        kind: "bridge",
        index,
        ...outage(true, own.from, own.to, own.durationMs),
        place: own,
        tell: (when) => tellBridge(own, report, when),
      }),
    ),
    ...crashLoops.flatMap((loop, index): Ranked[] => {
      const { from, to, crashes: weight } = loop;
      if (endOfLoop(loop)) return [];
      return [
        {
          kind: "crash-loop",
          index,
          finding: true,
          from,
          to,
          tier: EVENTS,
          weight,
          place: loop,
          tell: (when) => tellLoop(loop, when),
        },
      ];
    }),
    ...groups.flatMap((group): Ranked[] => {
      const { exitKind, routine, cause, count, from, to } = group;
      if (cause === "shutdown" || (count === 1 && isLong(stopAfter(group.worst, from, 2 * MINUTE)))) return [];
      const tier = routine ? ROUTINE : exitKind && exitKind !== "crashed" ? UNEXPLAINED : EVENTS;
      return [
        {
          kind: exitKind ? "exits" : "kicks",
          ...{ index: null, finding: tier === EVENTS, from, to, tier, weight: count, place: group.first, cause },
          tell: (when) => tellGroup(group, !pairing.notKnown.includes("exits"), when),
          more: () => moreOfGroup(group),
        },
      ];
    }),
  ];
  return withLatestInView(
    ranked.sort((a, b) => a.tier - b.tier || b.weight - a.weight),
    options,
  );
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
