import type { Findings, Recurrence } from "../../model/report.js";
import { maxBy } from "../../util/collections.js";
import { DAY, MINUTE, SECOND } from "../../util/duration.js";
import { findZone } from "../../util/time.js";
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
const QUARTER = 15 * MINUTE;
const QUARTERS_A_DAY = DAY / QUARTER;

/** The gaps, kicks and crashes that recur, among all sessions or in one. Those with the most occurrences come first. */
export function findPatterns(report: Findings, logs: readonly ReadLog[]): Recurrence[] {
  const all = [...gapSeries(report), ...logs.flatMap((log) => eventSeries(log, report.window))]
    .filter(({ items }) => items.length >= LEAST_OCCURRENCES)
    .map((series) => ({ series, ...splitBySession(series) }));
  // Half of the allowance goes to the whole series, so that thousands of sessions do not drown them.
  const forWhole = ALLOWED / 2 / all.length;
  const forSession = ALLOWED / 2 / all.reduce((sum, { tried }) => sum + tried, 0);
  const timeOfDay = timesOfDay(report.zone);

  const found = all.flatMap(({ series, sessions }) => {
    const search = (items: Int32Array, allowed: number, isOneSession: boolean) => {
      const burstMs = series.of === "kicks" && isOneSession ? KICK_BURST : LONGEST_PAUSE_IN_LOOP;
      const times = new Float64Array(items.length).map((_, place) => series.time(items[place] as number));
      return findRhythms(times, { allowed, burstMs, grainMs: series.grainMs, timeOfDay }).map((rhythm) => ({
        rhythm,
        among: items,
        items: rhythm.members.map((member) => items[member] as number),
      }));
    };
    const isOneSession = sessions[0]?.length === series.items.length;
    const own = sessions.flatMap((items) => search(items, isOneSession ? forWhole : forSession, true));
    const shared = isOneSession ? [] : search(series.items, forWhole, false);
    return withoutEchoes(shared, own).map((one) => describe(one, series));
  });
  return found.sort((a, b) => b.occurrences - a.occurrences || a.from - b.from);
}

interface Found {
  rhythm: Rhythm;
  items: number[];
  among: Int32Array;
}

/** One session's pattern shows among all sessions too, and one that all share shows in each. */
function withoutEchoes(shared: Found[], own: Found[]): Found[] {
  const kept: Found[] = [];
  let rest = own;
  for (const whole of shared) {
    const items = new Set(rest.length > 0 ? whole.items : []);
    const common = new Map(rest.map((one) => [one, one.items.filter((item) => items.has(item)).length]));
    if ((maxBy(common.values(), (count) => count) ?? 0) >= MOSTLY * whole.items.length) continue;
    kept.push(whole);
    rest = rest.filter((one) => (common.get(one) ?? 0) < MOSTLY * one.items.length);
  }
  return [...kept, ...rest];
}

function describe({ rhythm, items, among }: Found, series: Series): Recurrence {
  const { of, cause, files, sessionOf, time } = series;
  const [first, last] = [items[0] as number, items.at(-1) as number];
  const [from, to] = [time(first), time(last)];
  const session = sessionOf(first);
  const isOneSession = session !== 0 && items.every((item) => sessionOf(item) === session);
  const { everyMs, occurrences, timeOfDay } = rhythm;
  const { file = null, line = null } = series.place(last) ?? {};
  return {
    ...{ of, kind: timeOfDay ? "daily" : "interval", cause },
    ...(isOneSession ? series.who(session) : { session: null, name: null, group: null }),
    count: items.length,
    outOf: isOneSession ? among.filter((item) => sessionOf(item) === session).length : among.length,
    ...{ occurrences, from, to, everyMs, timeOfDay, file, line, files, gaps: of === "gaps" ? items : [] },
    stopped: hasStopped(rhythm, to - from, series.watchedSince(to)),
  };
}

/** Gives an instant's time since local midnight. A zone is slow to ask, so it is asked once a day, and more at a change. */
function timesOfDay(name: string): (at: number) => number {
  const zone = findZone(name);
  if (!zone || zone.isUniversal) {
    const offset = (zone?.offset(0) ?? 0) * MINUTE;
    return (at) => wrap(at + offset);
  }
  const known = new Map<number, number>();
  /** At the start of a quarter of an hour, which is when clocks change. */
  const offsetIn = (quarter: number) => {
    let offset = known.get(quarter);
    if (offset === undefined) {
      offset = zone.offset(quarter * QUARTER) * MINUTE;
      known.set(quarter, offset);
    }
    return offset;
  };
  return (at) => {
    const midnight = Math.floor(at / DAY) * QUARTERS_A_DAY;
    const offset = offsetIn(midnight);
    return wrap(at + (offset === offsetIn(midnight + QUARTERS_A_DAY) ? offset : offsetIn(Math.floor(at / QUARTER))));
  };
}
