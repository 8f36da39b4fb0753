import type { Findings, FoundPattern } from "../../model/report.js";
import { maxBy, sumBy } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import { offsetsOf } from "../../util/time.js";
import { LONGEST_PAUSE_IN_LOOP } from "../kicks/groups.js";
import type { ReadLog } from "../lay-out.js";
import { findRhythms, hasStopped, LEAST_OCCURRENCES, type Rhythm, wrap } from "./rhythms.js";
import { eventSeries, gapSeries, type Series, splitBySession } from "./series.js";

/** The greatest chance that a report on records with no pattern claims one. */
const ALLOWED = 0.01;
/** A supervisor can kick one session on a short beat, so only kicks this close are one occurrence. */
const KICK_BURST = 10 * SECOND;
/** One pattern stands for another that it shares this much with. */
const MOSTLY = 0.75;

/** The gaps, kicks and crashes that recur, among all sessions or in one. Those with the most occurrences come first. */
export function findPatterns(report: Findings, logs: readonly ReadLog[]): FoundPattern[] {
  const all = [...gapSeries(report), ...logs.flatMap((log) => eventSeries(log, report.window))]
    .filter(({ items }) => items.length >= LEAST_OCCURRENCES)
    .map((series) => ({ series, ...splitBySession(series) }));
  // Half of the allowance goes to the whole series, so that thousands of sessions do not drown them.
  const forWhole = ALLOWED / 2 / all.length;
  const forSession = ALLOWED / 2 / sumBy(all, ({ tried }) => tried);
  const timeOfDay = timesOfDay(report.zone);

  const found = all.flatMap(({ series, parts }) => {
    /** `among` are the places of one session's items, if not all are searched. */
    const search = (allowed: number, among?: Int32Array) => {
      const burstMs = series.of === "kicks" && among ? KICK_BURST : LONGEST_PAUSE_IN_LOOP;
      const times = among ? timesAt(series.times, among) : series.times;
      return findRhythms(times, { allowed, burstMs, grainMs: series.grainMs, timeOfDay }).map((rhythm) => ({
        rhythm,
        places: among ? rhythm.members.map((member) => among[member] as number) : rhythm.members,
        outOf: among?.length,
      }));
    };
    const isOneSession = parts[0]?.length === series.items.length;
    const own = parts.flatMap((places) => search(isOneSession ? forWhole : forSession, places));
    const shared = isOneSession ? [] : search(forWhole);
    return withoutEchoes(shared, own).map((one) => describe(one, series));
  });
  return found.sort((a, b) => b.occurrences - a.occurrences || a.from - b.from);
}

function timesAt(times: Float64Array, places: Int32Array): Float64Array {
  const own = new Float64Array(places.length);
  for (let index = 0; index < places.length; index++) own[index] = times[places[index] as number] as number;
  return own;
}

interface Found {
  rhythm: Rhythm;
  places: number[];
  /** How many items its session has, where that was searched alone. */
  outOf: number | undefined;
}

/** One session's pattern shows among all sessions too, and one that all share shows in each. */
function withoutEchoes(shared: Found[], own: Found[]): Found[] {
  const kept: Found[] = [];
  let rest = own;
  for (const whole of shared) {
    const places = new Set(rest.length > 0 ? whole.places : []);
    const common = new Map(rest.map((one) => [one, one.places.filter((place) => places.has(place)).length]));
    if ((maxBy(common.values(), (count) => count) ?? 0) >= MOSTLY * whole.places.length) continue;
    kept.push(whole);
    rest = rest.filter((one) => (common.get(one) ?? 0) < MOSTLY * one.places.length);
  }
  return [...kept, ...rest];
}

function describe({ rhythm, places, outOf }: Found, series: Series): FoundPattern {
  const { of, cause, files, items, times, sessions } = series;
  const [first, last] = [places[0] as number, places.at(-1) as number];
  const [from, to] = [times[first] as number, times[last] as number];
  const session = sessions[first] as number;
  const isOneSession = session !== 0 && places.every((place) => sessions[place] === session);
  const gaps = of === "gaps" ? places.map((place) => items[place] as number) : [];
  const { everyMs, occurrences, timeOfDay } = rhythm;
  const { file = null, line = null } = series.place(items[last] as number) ?? {};
  return {
    ...{ of, kind: timeOfDay ? "daily" : "interval", cause },
    ...(isOneSession ? series.who(session) : { session: null, name: null, group: null }),
    count: places.length,
    outOf: outOf ?? (isOneSession ? sessions.filter((key) => key === session) : sessions).length,
    ...{ occurrences, from, to, everyMs, timeOfDay, file, line, files, gaps },
    stopped: hasStopped(rhythm, to - from, series.watchedSince(to)),
  };
}

/** Gives an instant's time since local midnight. */
function timesOfDay(zone: string): (at: number) => number {
  const offsets = offsetsOf(zone);
  return (at) => wrap(at + offsets.at(at));
}
