// The lists of gaps, kicks and crashes in which patterns are looked for.

import type { Cause } from "../../model/causes.js";
import type { Findings, Gap, Place, Recurrence, TimeWindow, Who } from "../../model/report.js";
import { groupBy, maxBy } from "../../util/collections.js";
import { DAY, HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { groupRows, rowsWhere } from "../../util/rows.js";
import type { ReadLog } from "../lay-out.js";
import { LEAST_OCCURRENCES, wrap } from "./rhythms.js";

/** Sessions are searched one by one until they have this many items between them. */
const MOST_SEARCHED = 30_000;

/** Things of one kind, in time order. An item is a row of a log's events, or an index into the gaps. */
export interface Series extends Pick<Recurrence, "of" | "cause" | "files"> {
  items: Int32Array;
  grainMs: number;
  /** 0 where it is not known. */
  sessionOf(item: number): number;
  who(session: number): Who;
  time(item: number): number;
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
      ...{ of: "gaps", files: [], grainMs: everyMs ?? SECOND },
      cause: items.every((index) => gapAt(index).cause === cause) ? cause : null,
      items: Int32Array.from(items.sort((a, b) => gapAt(a).from - gapAt(b).from)),
      sessionOf: () => (session === null ? 0 : 1),
      who: () => ({ session: session ?? "", name: null, group: null }),
      time: (index) => gapAt(index).from,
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
export function eventSeries({ sessions, ends, found }: ReadLog, window: TimeWindow): Series[] {
  const { events, files, dated } = sessions.log;
  const end = Math.min(window.to, maxBy(dated, ({ last }) => last.at)?.last.at ?? window.to);
  const time = (row: number) => events.time(row);
  const seriesOf = (of: Series["of"], cause: Cause | null, rows: Int32Array): Series => ({
    ...{ of, cause, files, time },
    items: events.isInOrder ? rows : rows.toSorted((a, b) => time(a) - time(b)),
    grainMs: rows.every((row) => time(row) % MINUTE === 0) ? MINUTE : SECOND,
    sessionOf: (row) => events.session(row),
    who: (key) => sessions.who(key),
    place: (row) => ({ file: events.file(row), line: events.line(row) }),
    watchedSince: (at) => end - at,
  });
  const crashes = rowsWhere(found.exitRows, (row) => ends.exitKind(row) === "crashed");
  return [
    ...[...groupRows(found.kickRows, (row) => ends.cause(row))].flatMap(([cause, rows]) =>
      cause === "shutdown" ? [] : seriesOf("kicks", cause, rows),
    ),
    seriesOf("crashes", null, crashes),
  ];
}

/**
 * The items of each session that has enough. Where they are too many to search, one pass picks the sessions that
 * look most regular. `tried` counts the others too, since chance had as many tries.
 */
export function splitBySession({ items, sessionOf, time }: Series): { sessions: Int32Array[]; tried: number } {
  const size = items.reduce((most, item) => Math.max(most, sessionOf(item)), 0) + 1;
  const [counts, regular] = [new Int32Array(size), new Int32Array(size)];
  const [lastTimes, lastSteps] = [new Float64Array(size), new Float64Array(size)];
  for (const item of items) (counts[sessionOf(item)] as number)++;
  const isEnough = (key: number) => key !== 0 && (counts[key] as number) >= LEAST_OCCURRENCES;
  const candidates = rowsWhere(items, (item) => isEnough(sessionOf(item)));
  for (const item of candidates) {
    const key = sessionOf(item);
    const at = time(item);
    const step = at - (lastTimes[key] as number);
    const isLikeLast = Math.abs(step - (lastSteps[key] as number)) < step / 10;
    if (isLikeLast || (step > DAY / 2 && wrap(step + HOUR / 2) < HOUR)) (regular[key] as number)++;
    lastTimes[key] = at;
    lastSteps[key] = step;
  }
  const enough = rowsWhere(size, isEnough);
  const regularity = (key: number) => (regular[key] as number) / ((counts[key] as number) + LEAST_OCCURRENCES);
  const chosen = new Map<number, number[]>();
  let searched = 0;
  for (const key of enough.sort((a, b) => regularity(b) - regularity(a))) {
    if (searched >= MOST_SEARCHED) break;
    searched += counts[key] as number;
    chosen.set(key, []);
  }
  for (const item of candidates) chosen.get(sessionOf(item))?.push(item);
  const sessions = [...chosen].sort(([a], [b]) => a - b).map(([, own]) => new Int32Array(own));
  return { sessions, tried: enough.length };
}
