// The lists of gaps, kicks and crashes in which patterns are looked for.

import type { Cause } from "../../model/causes.js";
import type { Events } from "../../model/event.js";
import type { Findings, FoundPattern, Gap, Place, TimeWindow, Who } from "../../model/report.js";
import { groupBy, maxBy } from "../../util/collections.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { groupRows, rowsWhere } from "../../util/rows.js";
import type { ReadLog } from "../lay-out.js";
import { LEAST_OCCURRENCES, wrap } from "./rhythms.js";

/** Sessions are searched one by one until they have this many items between them. */
const MOST_SEARCHED = 30_000;

/** Things of one kind, in time order. An item is a row of a log's events, or an index into the gaps. */
export interface Series extends Pick<FoundPattern, "of" | "cause" | "files"> {
  items: Int32Array;
  /** For each of the items. A session of 0 is not known. */
  times: Float64Array;
  sessions: Int32Array;
  /** By session: it has no more items than this. */
  atMost: Int32Array;
  grainMs: number;
  who(session: number): Who;
  place(item: number): Place | undefined;
  /** For how long after this instant the records could have shown another. */
  watchedSince(at: number): number;
}

/** One series for each timeline and kind of gap. A gap that the record or the window begins in has no onset. */
export function gapSeries({ gaps, timelines, window, session }: Findings): Series[] {
  const gapAt = (index: number) => gaps[index] as Gap;
  const dated = [...gaps.keys()].filter((index) => gapAt(index).lastSeen !== null && gapAt(index).from >= window.from);
  const kinds = groupBy(dated, (index) => [gapAt(index).timeline, gapAt(index).state, gapAt(index).finding].join());
  const gapsOf = groupBy(gaps, ({ timeline }) => timeline);
  return [...kinds.values()].map((items): Series => {
    const { timeline, cause } = gapAt(items[0] as number);
    const { everyMs, lastRecord } = timelines[timeline] ?? {};
    const end = Math.min(window.to, lastRecord ?? window.to);
    return {
      ...{ of: "gaps", files: [], atMost: Int32Array.of(0, items.length), grainMs: everyMs ?? SECOND },
      cause: items.every((index) => gapAt(index).cause === cause) ? cause : null,
      items: Int32Array.from(items.sort((a, b) => gapAt(a).from - gapAt(b).from)),
      times: Float64Array.from(items, (index) => gapAt(index).from),
      sessions: new Int32Array(items.length).fill(session === null ? 0 : 1),
      who: () => ({ session: session ?? "", name: null, group: null }),
      place: (index) => gapAt(index).evidence.find(({ key }) => key),
      // No gap can begin inside another.
      watchedSince: (at) =>
        (gapsOf.get(timeline) ?? [])
          .filter((gap) => gap.from >= at)
          .reduce((left, gap) => left - gap.durationMs, end - at),
    };
  });
}

/** A log's crashes, and its kicks of each cause. Those of a shutdown recur only if its gap does. */
export function eventSeries({ sessions, endings, found }: ReadLog, window: TimeWindow): Series[] {
  const { events, files, dated } = sessions.log;
  const end = Math.min(window.to, maxBy(dated, ({ last }) => last.at)?.last.at ?? window.to);
  const seriesOf = (of: Series["of"], cause: Cause | null, rows: Int32Array): Series => {
    const items = events.isInOrder ? rows : rows.toSorted((a, b) => events.time(a) - events.time(b));
    const { times, keys } = columnsOf(events, items);
    return {
      ...{ of, cause, files, items, times, sessions: keys, atMost: of === "kicks" ? found.kicksOf : found.crashesOf },
      grainMs: times.every((at) => at % MINUTE === 0) ? MINUTE : SECOND,
      who: (key) => sessions.who(key),
      place: (row) => ({ file: events.file(row), line: events.line(row) }),
      watchedSince: (at) => end - at,
    };
  };
  const crashes = rowsWhere(found.exitRows, (row) => endings.exitKind(row) === "crashed");
  return [
    ...[...groupRows(found.kickRows, endings.sortOf, (row) => endings.cause(row))].flatMap(([cause, rows]) =>
      cause === "shutdown" ? [] : seriesOf("kicks", cause, rows),
    ),
    seriesOf("crashes", null, crashes),
  ];
}

function columnsOf(events: Events, rows: Int32Array) {
  const times = new Float64Array(rows.length);
  const keys = new Int32Array(rows.length);
  for (let place = 0; place < rows.length; place++) {
    times[place] = events.time(rows[place] as number);
    keys[place] = events.session(rows[place] as number);
  }
  return { times, keys };
}

/**
 * The places in the series of each session that has enough. Where they are too many to search, one pass picks the
 * sessions that look most regular. `tried` counts the others too, since chance had as many tries.
 */
export function splitBySession({ times, sessions, atMost }: Series): { parts: Int32Array[]; tried: number } {
  if (!atMost.some((count) => count >= LEAST_OCCURRENCES)) return { parts: [], tried: 0 };
  const counts = countsOf(sessions, atMost.length);
  const enough = rowsWhere(counts.length, (key) => key !== 0 && (counts[key] as number) >= LEAST_OCCURRENCES);
  const regular = regularSteps(times, sessions, counts);
  const regularity = (key: number) => (regular[key] as number) / ((counts[key] as number) + LEAST_OCCURRENCES);
  const chosen: number[] = [];
  let searched = 0;
  for (const key of enough.sort((a, b) => regularity(b) - regularity(a))) {
    if (searched >= MOST_SEARCHED) break;
    searched += counts[key] as number;
    chosen.push(key);
  }
  const parts = chosen.sort((a, b) => a - b).map((key) => new Int32Array(counts[key] as number));
  fillParts(sessions, new Map(chosen.map((key, index) => [key, { places: parts[index] as Int32Array, count: 0 }])));
  return { parts, tried: enough.length };
}

function fillParts(sessions: Int32Array, parts: Map<number, { places: Int32Array; count: number }>): void {
  for (let place = 0; place < sessions.length; place++) {
    const part = parts.get(sessions[place] as number);
    if (part) part.places[part.count++] = place;
  }
}

function countsOf(keys: Int32Array, length: number): Int32Array {
  const counts = new Int32Array(length);
  for (let place = 0; place < keys.length; place++) (counts[keys[place] as number] as number)++;
  return counts;
}

/** By session: how many of its steps were like the one before, or came to about whole days. */
function regularSteps(times: Float64Array, sessions: Int32Array, counts: Int32Array): Int32Array {
  const regular = new Int32Array(counts.length);
  const lastTimes = new Float64Array(counts.length);
  const lastSteps = new Float64Array(counts.length);
  for (let place = 0; place < times.length; place++) {
    const key = sessions[place] as number;
    if ((counts[key] as number) < LEAST_OCCURRENCES) continue;
    const step = (times[place] as number) - (lastTimes[key] as number);
    const isLikeLast = Math.abs(step - (lastSteps[key] as number)) < step / 10;
    if (isLikeLast || (step > DAY / 2 && wrap(step + HOUR / 2) < HOUR)) (regular[key] as number)++;
    lastTimes[key] = times[place] as number;
    lastSteps[key] = step;
  }
  return regular;
}
