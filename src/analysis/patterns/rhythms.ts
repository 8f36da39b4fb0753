// Finds what recurs in a series of instants: at one time of day, or at a steady interval.

import { firstPassing, median } from "../../util/collections.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { type Crowd, findCrowd, rarest } from "./crowding.js";

export const LEAST_OCCURRENCES = 4;
const MOST_RHYTHMS = 3;

const DAILY_WIDTHS = [1, 3, 8, 20, 60].map((minutes) => minutes * MINUTE);
const DAILY_SIDE = 4 * HOUR;

/** Intervals are compared by their logarithms, so these are shares of the interval. */
const INTERVAL_WIDTHS = [0.002, 0.02, 0.07, 0.2];
const INTERVAL_SIDE = 0.5;
/** So many intervals, taken evenly, are enough to tell the usual one. */
const INTERVALS_SAMPLED = 2000;
/** A run of occurrences ends when more than this many in a row fail to come. */
const MOST_MISSED = 3;
const LEAST_RUN = 3;

export interface Rhythm {
  /** The places in the series of all that belongs to it, in order. */
  members: number[];
  /** How many days, or beats, had any. */
  occurrences: number;
  everyMs: number;
  /** For a daily one: the earliest and the latest, as the time since local midnight. */
  timeOfDay?: { from: number; to: number };
}

export interface Search {
  /** The greatest chance of finding a rhythm in a series that has none. */
  allowed: number;
  /** The finest step that the instants can show. */
  grainMs: number;
  /** Instants that follow each other this closely are one occurrence. */
  burstMs: number;
  timeOfDay(at: number): number;
}

/** The rhythms of instants in time order, the one that explains most first. No instant belongs to two. */
export function findRhythms(times: Float64Array, search: Search): Rhythm[] {
  const rhythms: Rhythm[] = [];
  let [rest, places]: [Float64Array, number[] | undefined] = [times, undefined];
  while (rhythms.length < MOST_RHYTHMS && rest.length >= LEAST_OCCURRENCES) {
    const rhythm = better(findDaily(rest, search), findInterval(rest, search));
    if (!rhythm) break;
    const all: number[] = places ?? [...times.keys()];
    rhythms.push({ ...rhythm, members: rhythm.members.map((member) => all[member] as number) });
    // What lies close to a time of day is its stragglers, and not a rhythm of its own.
    const { timeOfDay: taken } = rhythm;
    const isTaken = new Uint8Array(rest.length);
    for (const member of rhythm.members) isTaken[member] = 1;
    const isNear = (at: number) =>
      taken && wrap(search.timeOfDay(at) - taken.from + HOUR) <= wrap(taken.to - taken.from) + 2 * HOUR;
    places = all.filter((place, index) => !isTaken[index] && !isNear(times[place] as number));
    rest = Float64Array.from(places, (place) => times[place] as number);
  }
  return rhythms;
}

/** Whichever explains more. Where they explain the same, "each week" says more than a time of day, and "each day" less. */
function better(daily: Rhythm | undefined, interval: Rhythm | undefined): Rhythm | undefined {
  if (!daily || !interval) return daily ?? interval;
  const lead = interval.members.length - daily.members.length;
  return lead > 0 || (lead === 0 && interval.everyMs > 1.5 * DAY) ? interval : daily;
}

export const wrap = (ms: number): number => ms - Math.floor(ms / DAY) * DAY;

function findDaily(times: Float64Array, { allowed, grainMs, timeOfDay }: Search): Rhythm | undefined {
  const spanMs = (times.at(-1) as number) - (times[0] as number);
  if (spanMs < (LEAST_OCCURRENCES - 1) * DAY - 2 * HOUR) return undefined;
  const inDay = timesInDay(times, timeOfDay);
  const crowds = DAILY_WIDTHS.filter((width) => width >= grainMs).map((width) => {
    const thinned = oneToAWidth(times, inDay, width);
    // Where half of all windows have one, none can stand out.
    if (thinned.length * width > spanMs / 2) return undefined;
    return findCrowd(aroundMidnight(thinned.sort(), width), { width, side: DAILY_SIDE, least: 0, most: DAY, allowed });
  });
  const crowd = rarest(crowds, allowed / 2);
  return crowd && dailyRhythmOf(crowd, times, inDay);
}

function timesInDay(times: Float64Array, timeOfDay: Search["timeOfDay"]): Int32Array {
  const inDay = new Int32Array(times.length);
  for (let place = 0; place < times.length; place++) inDay[place] = timeOfDay(times[place] as number);
  return inDay;
}

function dailyRhythmOf(crowd: Crowd, times: Float64Array, inDay: Int32Array): Rhythm | undefined {
  // It takes in what lies just outside, as far as a stranger is unlikely to.
  const reach = Math.min(crowd.width, DAILY_SIDE / (10 * crowd.beside));
  const [start, length] = [crowd.from - reach, crowd.width + 2 * reach];
  const members: number[] = [];
  let [earliest, latest, occurrences, last] = [length, 0, 0, Number.NEGATIVE_INFINITY];
  for (const [place, at] of times.entries()) {
    const offset = wrap((inDay[place] as number) - start);
    if (offset >= length) continue;
    members.push(place);
    [earliest, latest] = [Math.min(earliest, offset), Math.max(latest, offset)];
    if (at - last > DAY / 2) occurrences++;
    last = at;
  }
  const bounds = { from: wrap(start + earliest), to: wrap(start + latest) };
  return occurrences >= LEAST_OCCURRENCES ? { members, occurrences, everyMs: DAY, timeOfDay: bounds } : undefined;
}

/** The times of day of one instant to a width, so that a burst counts once in its window. */
function oneToAWidth(times: Float64Array, inDay: Int32Array, width: number): Int32Array {
  const kept = new Int32Array(times.length);
  let count = 0;
  for (let place = 0, next = Number.NEGATIVE_INFINITY; place < times.length; place++) {
    if ((times[place] as number) < next) continue;
    kept[count++] = inDay[place] as number;
    next = (times[place] as number) + width;
  }
  return kept.subarray(0, count);
}

/** Sorted times of day, of which those near midnight stand on both sides of it. */
function aroundMidnight(sorted: Int32Array, width: number): Float64Array {
  const early = firstPassing(sorted, (own) => own >= DAILY_SIDE + width);
  const late = firstPassing(sorted, (own) => own >= DAY - DAILY_SIDE);
  const all = new Float64Array(2 * sorted.length - late + early);
  const before = sorted.length - late;
  all.set(sorted, before);
  for (let place = 0; place < before; place++) all[place] = (sorted[late + place] as number) - DAY;
  for (let place = 0; place < early; place++) all[all.length - early + place] = (sorted[place] as number) + DAY;
  return all;
}

function findInterval(times: Float64Array, { allowed, grainMs, burstMs }: Search): Rhythm | undefined {
  const bursts = burstsIn(times, burstMs);
  if (bursts.length < LEAST_OCCURRENCES) return undefined;
  const logs = logsOfIntervals(times, bursts).sort();
  const crowds = INTERVAL_WIDTHS.map((width) =>
    findCrowd(logs, {
      width,
      side: INTERVAL_SIDE,
      least: Math.log((2 * grainMs) / width),
      most: Number.MAX_VALUE,
      allowed,
    }),
  );
  const crowd = rarest(crowds, allowed / 2);
  if (!crowd) return undefined;
  const usual = Math.exp(median(logs.filter((log) => log >= crowd.from && log <= crowd.to)) as number);
  return followBeat(times, bursts, usual, Math.min(2 * crowd.width, 0.15) * usual);
}

/** The place of each burst's first instant. */
function burstsIn(times: Float64Array, burstMs: number): Int32Array {
  const bursts = new Int32Array(times.length);
  let count = 1;
  for (let place = 1; place < times.length; place++)
    if ((times[place] as number) - (times[place - 1] as number) > burstMs) bursts[count++] = place;
  return bursts.subarray(0, count);
}

function logsOfIntervals(times: Float64Array, bursts: Int32Array): Float64Array {
  const stride = Math.ceil(bursts.length / INTERVALS_SAMPLED);
  const logs = new Float64Array(Math.floor((bursts.length - 1) / stride));
  for (let index = 0, burst = 0; index < logs.length; index++, burst += stride)
    logs[index] = Math.log((times[bursts[burst + 1] as number] as number) - (times[bursts[burst] as number] as number));
  return logs;
}

/** The runs of bursts that come at the usual interval, give or take the slack, if they are most of what it could explain. */
function followBeat(times: Float64Array, bursts: Int32Array, usual: number, slack: number): Rhythm | undefined {
  const onset = (burst: number) => times[bursts[burst] as number] as number;
  const endOf = (burst: number) => bursts[burst + 1] ?? times.length;
  // A long spell of trouble, such as a working day, is no beat.
  const isBrief = (burst: number) => (times[endOf(burst) - 1] as number) - onset(burst) <= usual / 5;
  const beatsBetween = (earlier: number, later: number) => {
    const beats = Math.round((onset(later) - onset(earlier)) / usual);
    const isOnTime = Math.abs(onset(later) - onset(earlier) - beats * usual) <= slack * Math.sqrt(beats);
    return isOnTime && isBrief(earlier) && isBrief(later) ? beats : 0;
  };

  const kept: number[] = [];
  let [strays, beats, elapsed] = [0, 0, 0];
  for (let first = 0; first + 1 < bursts.length; first++) {
    const opening = beatsBetween(first, first + 1);
    if (opening === 0 || opening > MOST_MISSED + 1) continue;
    const run = [first];
    let [last, ownBeats] = [first, 0];
    for (
      let next = first + 1;
      next < bursts.length && onset(next) - onset(last) < (MOST_MISSED + 1.5) * usual;
      next++
    ) {
      const step = beatsBetween(last, next);
      if (step === 0) continue;
      run.push(next);
      [last, ownBeats] = [next, ownBeats + step];
    }
    if (run.length < LEAST_RUN) continue;
    for (const burst of run) kept.push(burst);
    strays += last - first + 1 - run.length;
    [beats, elapsed, first] = [beats + ownBeats, elapsed + onset(last) - onset(first), last];
  }
  if (kept.length < Math.max(LEAST_OCCURRENCES, 2 * strays, beats / 2)) return undefined;
  const members: number[] = [];
  for (const burst of kept)
    for (let place = bursts[burst] as number; place < endOf(burst); place++) members.push(place);
  return { members, occurrences: kept.length, everyMs: Math.round(elapsed / beats / SECOND) * SECOND };
}

/** Whether so many have failed to come that one as faithful as this would rarely miss them all. */
export function hasStopped({ occurrences, everyMs }: Rhythm, spanMs: number, watchedSinceMs: number): boolean {
  const missed = Math.floor(watchedSinceMs / everyMs - 0.1);
  const faithfulness = Math.min(occurrences, spanMs / everyMs + 1) / (spanMs / everyMs + 2);
  return missed >= 2 && (1 - faithfulness) ** missed < 0.05;
}
