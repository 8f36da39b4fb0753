import type { Cause } from "../../model/causes.js";
import type { Findings, Gap, Place, Recurrence, TimeWindow, Who } from "../../model/report.js";
import { groupBy, maxBy } from "../../util/collections.js";
import { DAY, MINUTE, SECOND } from "../../util/duration.js";
import { findZone } from "../../util/time.js";
import { LONGEST_PAUSE_IN_LOOP } from "../kicks/groups.js";
import type { ReadLog } from "../lay-out.js";
import { findRhythms, hasStopped, LEAST_OCCURRENCES, type Rhythm, wrap } from "./rhythms.js";

/** The greatest chance that a report on records with no pattern claims one. */
const ALLOWED = 0.01;
/** A supervisor can kick one session on a short beat, so only kicks this close are one occurrence. */
const KICK_BURST = 10 * SECOND;
/** One pattern stands for another that it shares this much with. */
const MOSTLY = 0.75;

/** Things of one kind, in time order. An item is a row of a log's events, or an index into the gaps. */
interface Series extends Pick<Recurrence, "of" | "cause" | "files"> {
  items: number[];
  grainMs: number;
  /** 0 where it is not known. */
  sessionOf(item: number): number;
  who(session: number): Who;
  time(item: number): number;
  place(item: number): Place | undefined;
  /** For how long after this instant the records could have shown another. */
  watchedSince(at: number): number;
}

/** The gaps, kicks and crashes that recur, among all sessions or in one. Those with the most occurrences come first. */
export function findPatterns(report: Findings, logs: readonly ReadLog[]): Recurrence[] {
  const all = [...gapSeries(report), ...logs.flatMap((log) => eventSeries(log, report.window))]
    .filter(({ items }) => items.length >= LEAST_OCCURRENCES)
    .map((series) => ({ series, sessions: bySession(series) }));
  // Half of the allowance goes to the whole series, so that thousands of sessions do not drown them.
  const forWhole = ALLOWED / 2 / all.length;
  const forSession = ALLOWED / 2 / all.reduce((sum, { sessions }) => sum + sessions.length, 0);
  const timeOfDay = timesOfDay(report.zone);

  const found = all.flatMap(({ series, sessions }) => {
    const search = (items: number[], allowed: number, isOneSession: boolean) => {
      const burstMs = series.of === "kicks" && isOneSession ? KICK_BURST : LONGEST_PAUSE_IN_LOOP;
      return findRhythms(items.map(series.time), { allowed, burstMs, grainMs: series.grainMs, timeOfDay }).map(
        (rhythm) => ({ rhythm, among: items, items: rhythm.members.map((member) => items[member] as number) }),
      );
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
  among: number[];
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

/** The items of each session that has enough. There can be a million sessions with one item each. */
function bySession({ items, sessionOf }: Series): number[][] {
  const keys = new Int32Array(items.length).map((_, index) => sessionOf(items[index] as number));
  const counts = new Int32Array(keys.reduce((most, key) => Math.max(most, key), 0) + 1);
  for (const key of keys) (counts[key] as number)++;
  const isEnough = (key: number) => key !== 0 && (counts[key] as number) >= LEAST_OCCURRENCES;
  const enough = items.filter((_, index) => isEnough(keys[index] as number));
  return [...groupBy(enough, sessionOf).values()];
}

/** One series for each timeline and kind of gap. A gap that the record or the window begins in has no onset. */
function gapSeries({ gaps, timelines, window, session }: Findings): Series[] {
  const gapAt = (index: number) => gaps[index] as Gap;
  const dated = [...gaps.keys()].filter((index) => gapAt(index).lastSeen !== null && gapAt(index).from >= window.from);
  const kinds = groupBy(dated, (index) => [gapAt(index).timeline, gapAt(index).state, gapAt(index).finding].join());
  return [...kinds.values()].map((items): Series => {
    const { timeline, cause } = gapAt(items[0] as number);
    const { everyMs, lastRecord } = timelines[timeline] ?? {};
    const end = Math.min(window.to, lastRecord ?? window.to);
    return {
      ...{ of: "gaps", files: [], grainMs: everyMs ?? SECOND },
      cause: items.every((index) => gapAt(index).cause === cause) ? cause : null,
      items: items.sort((a, b) => gapAt(a).from - gapAt(b).from),
      sessionOf: () => (session === null ? 0 : 1),
      who: () => ({ session: session ?? "", name: null, group: null }),
      time: (index) => gapAt(index).from,
      place: (index) => gapAt(index).evidence.find(({ key }) => key),
      // No gap can begin inside another.
      watchedSince: (at) =>
        gaps
          .filter((gap) => gap.timeline === timeline && gap.from >= at)
          .reduce((left, gap) => left - gap.durationMs, end - at),
    };
  });
}

/** A log's crashes, and its kicks of each cause. Those of a shutdown recur only if its gap does. */
function eventSeries({ sessions, ends, found }: ReadLog, window: TimeWindow): Series[] {
  const { events, files, dated } = sessions.log;
  const end = Math.min(window.to, maxBy(dated, ({ last }) => last.at)?.last.at ?? window.to);
  const time = (row: number) => events.time(row);
  const seriesOf = (of: Series["of"], cause: Cause | null, rows: number[]): Series => ({
    ...{ of, cause, files, time },
    items: events.isInOrder ? rows : rows.toSorted((a, b) => time(a) - time(b)),
    grainMs: rows.every((row) => time(row) % MINUTE === 0) ? MINUTE : SECOND,
    sessionOf: (row) => events.session(row),
    who: (key) => sessions.who(key),
    place: (row) => ({ file: events.file(row), line: events.line(row) }),
    watchedSince: (at) => end - at,
  });
  const crashes = found.exitRows.filter((row) => ends.exitKind(row) === "crashed");
  return [
    ...[...groupBy(found.kickRows, (row) => ends.cause(row))].flatMap(([cause, rows]) =>
      cause === "shutdown" ? [] : seriesOf("kicks", cause, rows),
    ),
    seriesOf("crashes", null, crashes),
  ];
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
const QUARTER = 15 * MINUTE;
const QUARTERS_A_DAY = DAY / QUARTER;
