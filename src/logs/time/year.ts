import { maxBy } from "../../util/collections.js";
import { DAY, HOUR, MINUTE } from "../../util/duration.js";
import type { Dating } from "./dating.js";
import { calendarDay, LEAP_YEAR, YEARLESS } from "./stamp-reader.js";
import type { Streak } from "./streaks.js";

const LEAP_DAY = Date.UTC(LEAP_YEAR, 1, 29);
/** A header and a year-less line can be an hour apart around a change of the clocks. */
const HEADER_SLACK = 2 * HOUR;

/** What a log's first line tells of the rest. Times are the wall clock's, as if it were UTC. */
export interface LogHeader {
  begins: number;
  ends?: number;
  /** Absent when its abbreviation could mean several zones. */
  zone?: string;
}

export interface YearClues {
  header?: LogHeader;
  modifiedAt: number;
  now: number;
}

/** Finds the year of a year-less log's first line. `dateFrom` dates the log as if it began in a given year. */
export function findYear(dateFrom: (year: number) => Dating, { header, modifiedAt, now }: YearClues) {
  const yearOf = (at: number) => new Date(at).getUTCFullYear();
  const kept = (year: number) => dateFrom(year).placed.filter(({ stray }) => !stray);
  if (header) {
    // The header describes the whole journal, of which the file may be only a late part.
    const year = yearOf(header.begins);
    const first = kept(year)[0]?.first ?? 0;
    const beginsThere = Math.abs(first - header.begins) < DAY;
    if (beginsThere || header.ends === undefined) {
      return { year: first < header.begins - DAY ? year + 1 : year, source: "from its header" };
    }
  }

  const limit = header?.ends ? header.ends + DAY + HEADER_SLACK : Math.min(modifiedAt + DAY, now + 5 * MINUTE);
  const source = header ? "from its header" : "the latest that the file's date allows";
  const trial = kept(yearOf(limit));
  let year = yearOf(limit) - Math.max(0, yearOf(trial.at(-1)?.last ?? 0) - yearOf(trial[0]?.first ?? 0));
  if (kept(year).some(({ last }) => last > limit)) year--;
  const hasNoLeapDay = (from: number) =>
    kept(from).some(
      ({ streak, year: inYear }) =>
        streak.clock === YEARLESS &&
        streak.latest >= LEAP_DAY &&
        streak.earliest < LEAP_DAY + DAY &&
        Number.isNaN(calendarDay(inYear, 2, 29)),
    );
  return { year: [0, 1, 2, 3].map((back) => year - back).find((from) => !hasNoLeapDay(from)) ?? year, source };
}

/** For files of one set, in any order: how many years after the set's first line each begins, 0 or 1. */
export function yearsIntoSet(streaksByFile: readonly Streak[][]): number[] {
  const files = streaksByFile.map((streaks) => ({ first: streaks[0]?.first ?? 0, last: streaks.at(-1)?.latest ?? 0 }));
  // Raw times lie on a circle of one year, and the set begins after the widest stretch that no file covers.
  const YEAR = 366 * DAY;
  const inOrder = files.toSorted((a, b) => a.first - b.first);
  const ends = inOrder.map(({ first, last }) => (last < first ? last + YEAR : last));
  let reach = ends.reduce((most, end) => Math.max(most, end), Number.NEGATIVE_INFINITY);
  const lengths = inOrder.map(({ first }, index) => {
    const length = reach - first;
    // For every later start, this file lies in the next year.
    reach = Math.max(reach, (ends[index] ?? 0) + YEAR);
    return { first, length };
  });
  const start = maxBy(lengths, ({ length }) => -length)?.first ?? 0;
  return files.map(({ first }) => Number(first < start));
}
