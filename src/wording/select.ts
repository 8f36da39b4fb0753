// Picks out the parts of a report that matter most, by the same rules for every form of it.

import type {
  CrashLoop,
  Evidence,
  Exit,
  ExitKind,
  Findings,
  Gap,
  Headline,
  Kick,
  Lane,
  Place,
  Report,
  Stop,
  Timeline,
  TimeWindow,
  Who,
} from "../model/report.js";
import { GAP_STATES, LATE } from "../model/state.js";
import { groupBy, sumBy } from "../util/collections.js";
import { formatDuration } from "../util/duration.js";
import { fieldOf } from "../util/list.js";
import { missedFor } from "./agents.js";

/** The gap that matters most. */
export const leadGap = ({ gaps, lead }: Findings): Gap | undefined => (lead === null ? undefined : gaps[lead]);

export const timelineOf = (gap: Gap, { timelines }: Findings): Timeline => timelines[gap.timeline] as Timeline;

/** The folder is asked for each of what may be thousands of timelines. */
const commonFolders = new WeakMap<Findings["inputs"], string>();

/** The folder that all the inputs lie in, which can go unsaid. */
function commonFolder({ inputs }: Pick<Findings, "inputs">): string {
  const known = commonFolders.get(inputs);
  if (known !== undefined) return known;
  let folder = inputs[0]?.file.replace(/[^/]*$/, "") ?? "";
  for (const { file } of inputs) while (!file.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  commonFolders.set(inputs, folder);
  return folder;
}

/** A label begins with a path, or has one in brackets, or has none. */
export function shortLabel({ label }: Pick<Timeline, "label">, report: Pick<Findings, "inputs">): string {
  const folder = commonFolder(report);
  return label.startsWith(folder) ? label.slice(folder.length) : label.replace(`(${folder}`, "(");
}

export type Cite = (place: Place) => string;

/** Writes `daemon.log:11`, with as little of the file's folder as tells it from the others. */
export function citerOf(report: Findings): Cite {
  const nameOf = (file: string) => file.slice(file.lastIndexOf("/") + 1);
  const namesakes = groupBy(report.inputs, ({ file }) => nameOf(file));
  const folder = commonFolder(report);
  return ({ file, line }) => {
    const isPlain = (namesakes.get(nameOf(file))?.length ?? 1) === 1;
    return `${isPlain ? nameOf(file) : file.startsWith(folder) ? file.slice(folder.length) : file}:${line}`;
  };
}

export const placeIn = ({ file, line }: Pick<Headline, "file" | "line">): Place | undefined =>
  file === null || line === null ? undefined : { file, line };

/** The line behind the summary's first sentence. */
export const summaryPlace = ({ summary, headlines: [first] }: Report): Place | undefined =>
  first && summary.startsWith(first.says) ? placeIn(first) : undefined;

/** Where no tick counts open items, the report says so in words, and question marks would add nothing. */
export const countsOpenItems = ({ open }: Timeline): boolean => open.some(({ value }) => value !== null);

/** Most of the gap may have been anything: nothing was seen of it. */
const isPartlySeen = ({ provenMs, durationMs }: Gap): boolean => provenMs > 0 && provenMs < durationMs / 2;

/** `12h 36m`, or `up to 1m 21s`. An outage that begins where the record ends has no length. */
export const lengthOfGap = (gap: Gap): string =>
  gap.durationMs > 0 ? `${isPartlySeen(gap) ? "up to " : ""}${formatDuration(gap.durationMs)}` : "";

/** The part of a gap that lies in the window. */
export function extentOf({ segments, firstQuiet, lastSeen }: Gap, window: TimeWindow): TimeWindow {
  const from = segments[0]?.from ?? firstQuiet ?? lastSeen ?? window.to;
  return { from, to: segments.at(-1)?.to ?? from };
}

/** Up to this many kicks are better read one by one than charted or tallied. */
export const HANDFUL = 5;

/** Otherwise kicks have no section, and are among the things that are not known. */
export const canTellKicks = ({ pairing }: Findings): boolean => pairing.observable || pairing.kicks > 0;

export const hasManyKicks = ({ pairing }: Findings): boolean => pairing.kicks > HANDFUL;

export const keyEvidence = ({ evidence }: Gap): Evidence | undefined => evidence.find(({ key }) => key);

/** The items that weigh most, in the order they came in. */
function heaviest<Item>(items: readonly Item[], limit: number, weightOf: (item: Item) => number): Item[] {
  return items
    .map((item, index) => ({ item, index, weight: weightOf(item) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, limit)
    .sort((a, b) => a.index - b.index)
    .map(({ item }) => item);
}

const LONGER_THAN_ANY = 2 ** 44;

/** Findings, then the longest. */
export const outageWeight = ({ finding, durationMs }: Pick<Gap | Stop, "finding" | "durationMs">): number =>
  Number(finding) * LONGER_THAN_ANY + durationMs;

/** The same, with the leading gap above all. */
export function gapWeigher(report: Findings): (gap: Gap) => number {
  const lead = leadGap(report);
  return (gap) => (gap === lead ? 2 * LONGER_THAN_ANY : outageWeight(gap));
}

export const chiefGaps = (report: Findings, limit: number): Gap[] => heaviest(report.gaps, limit, gapWeigher(report));

/** The timeline of the leading gap, then those longest in gaps. */
export function chiefTimelines(report: Findings, limit: number, among = report.timelines): Timeline[] {
  const lead = leadGap(report);
  return heaviest(among, limit, (timeline) =>
    lead && timeline === timelineOf(lead, report)
      ? Number.MAX_SAFE_INTEGER
      : sumBy(GAP_STATES, (state) => timeline.totals[state]),
  );
}

export const EXIT_WEIGHTS: Record<ExitKind, number> = { crashed: 2, unclear: 1, stopped: 0, ended: 0 };

/** Crashes first. There can be millions of exits, so they are not ranked. */
export function chiefExits({ exits, pairing }: Findings, limit: number): Exit[] {
  const { crashed, unclear } = pairing.exits;
  const total = Math.min(limit, exits.length);
  /** By weight: how many are still wanted. */
  const wanted = [total - Math.min(limit, crashed + unclear), Math.min(limit - Math.min(limit, crashed), unclear)];
  wanted.push(Math.min(limit, crashed));
  const chosen: Exit[] = [];
  for (const exit of exits) {
    if (chosen.length >= total) break;
    if ((wanted[EXIT_WEIGHTS[exit.kind]] as number)-- > 0) chosen.push(exit);
  }
  return chosen.sort((a, b) => a.at - b.at || EXIT_WEIGHTS[b.kind] - EXIT_WEIGHTS[a.kind]);
}

export function slowestKick({ kicks, pairing: { slowestDelayMs } }: Findings): Kick | undefined {
  const [timeAt, exitAt] = [fieldOf(kicks, "at"), fieldOf(kicks, "exit")];
  for (let index = 0; slowestDelayMs !== null && index < kicks.length; index++)
    if (exitAt(index)?.at === timeAt(index) + slowestDelayMs) return kicks.at(index);
  return undefined;
}

/** Those that are findings first, and of too many the earliest and the latest. */
export function chiefKicks({ kicks, pairing }: Findings, limit: number): Kick[] {
  if (kicks.length <= limit) return kicks.slice();
  const ends = (routine: boolean, count: number) => {
    const take = (wanted: number, first: number, step: number) => {
      const taken: Kick[] = [];
      for (let index = first, kick = kicks.at(index); kick && taken.length < wanted; kick = kicks.at(index)) {
        if (kick.routine === routine) taken.push(kick);
        index += step;
      }
      return taken;
    };
    return [...take(Math.ceil(count / 2), 0, 1), ...take(Math.floor(count / 2), -1, -1).reverse()];
  };
  const findings = ends(false, Math.min(limit, kicks.length - pairing.routine));
  return [...findings, ...ends(true, limit - findings.length)].sort((a, b) => a.at - b.at);
}

/** Most of an agent's stops are turns that ended, which only its own history has room for. */
export const notableStops = ({ stops, session }: Findings): Stop[] =>
  session === null ? stops.filter(({ cause }) => cause !== "finished") : stops;

export const chiefStops = (report: Findings, limit: number): Stop[] =>
  heaviest(notableStops(report), limit, (stop) => outageWeight({ finding: stop.finding, durationMs: missedFor(stop) }));

/** The stops that are their gap's own story: they began with it, for its cause. */
export const stopsBehind = (gap: Gap | undefined, { gaps, stops }: Findings): Stop[] =>
  stops.filter((stop) => stop.finding && stop.gap !== null && gaps[stop.gap] === gap && stop.cause === gap?.cause);

export const stopsToldBy = (headlines: Pick<Headline, "kind" | "index">[], report: Findings): Stop[] =>
  headlines.flatMap(({ kind, index }) => {
    if (kind === "stop") return report.stops[index ?? -1] ?? [];
    return kind === "gap" ? stopsBehind(report.gaps[index ?? -1], report).slice(0, HANDFUL) : [];
  });

export const chiefLoops = ({ crashLoops }: Findings, limit: number): CrashLoop[] =>
  crashLoops.toSorted((a, b) => b.crashes - a.crashes).slice(0, limit);

/** Finds the lane of an event's session. Where an id recurs, as it can between hosts, the group decides. */
export function laneFinder(lanes: readonly Lane[]): (who: Pick<Who, "session" | "group">) => Lane | undefined {
  const bySession = groupBy(lanes, ({ session }) => session);
  return ({ session, group }) => {
    const namesakes = bySession.get(session);
    return namesakes?.length === 1 ? namesakes[0] : namesakes?.find((lane) => lane.group === group);
  };
}

/** Whether a stop went on well after the outage that it began with. */
export const outlasts = ({ to }: Pick<Stop, "to">, { backAt }: Gap): boolean =>
  backAt !== null && (to === null || to - backAt >= LATE);
