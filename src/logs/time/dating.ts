import { firstPassing, sumBy } from "../../util/collections.js";
import { DAY } from "../../util/duration.js";
import type { LocalTimes } from "./local-times.js";
import { LEAP_YEAR, YEARLESS, ZONED } from "./stamp-reader.js";
import { DISORDER, isNewestFirst, type Streak } from "./streaks.js";

/** A year-less stamp that goes back further than this belongs to the next year. */
const LONGEST_STEP_BACK = 7 * DAY;
const MARCH = Date.UTC(LEAP_YEAR, 2, 1);

/** This many lines in a row, at most, are taken for a wrong date and not for the truth. */
export const FEW_LINES = 3;

/** Whether a line's date contradicts the lines on both sides, which agree with each other. */
export function isOutOfPlace(before: number, at: number, after: number): boolean {
  return after > before - DAY && (at > after + DAY || at < before - DAY);
}

/** At either end of a file there is only one side to compare with, so the contradiction has to be gross. */
export function isLoneOutlier(earlier: number, later: number, now: number, isLast: boolean): boolean {
  const step = later - earlier;
  const leapsPastToday = isLast && later > now + DAY && earlier <= now && step > 7 * DAY;
  return leapsPastToday || step > 5 * 365 * DAY || step < -365 * DAY;
}

/** A streak with its year and its side of a repeated hour settled. */
export interface PlacedStreak {
  streak: Streak;
  year: number;
  /** The instants of its first and last lines. */
  first: number;
  last: number;
  stray: boolean;
}

/** Turns a file's raw times into instants, given the year of its first line. */
export class Dating {
  readonly placed: PlacedStreak[] = [];
  readonly isNewestFirst: boolean;
  private shiftedYear = Number.NaN;
  private shifts = { beforeMarch: 0, fromMarch: 0 };

  constructor(
    streaks: readonly Streak[],
    private readonly times: LocalTimes,
    private readonly firstYear: number,
    now: number,
  ) {
    this.isNewestFirst = isNewestFirst(streaks);
    const lines = sumBy(streaks, ({ count }) => count);
    let before: PlacedStreak | undefined;
    for (const [index, streak] of streaks.entries()) {
      const placed = this.place(streak, before);
      const next = streaks[index + 1];
      if (streak.count <= FEW_LINES && streak.count < lines / 2) {
        const after = next && this.place(next, before ?? placed);
        if (before && after) placed.stray = isOutOfPlace(before.last, placed.first, after.first);
        else if (before) placed.stray = isLoneOutlier(before.last, placed.first, now, true);
        // The second streak may itself be the stray one, so the third must agree with it.
        else if (after)
          placed.stray = isLoneOutlier(placed.last, after.first, now, false) && !this.isBetween(streaks, placed);
      }
      this.placed.push(placed);
      if (!placed.stray) before = placed;
    }
  }

  /** The index of the streak that holds a line; for an undated line, of the streak before it. */
  indexAt(line: number): number {
    return firstPassing(this.placed, ({ streak }) => streak.firstLine > line) - 1;
  }

  instant(raw: number, { streak, year, first }: Omit<PlacedStreak, "last" | "stray">): number {
    if (streak.clock === ZONED) return raw;
    const wall = this.wallClock(raw, streak, year);
    const offsets = this.times.offsets(wall);
    const earliest = wall - (offsets[0] as number);
    return offsets.length === 1 || earliest >= first - DISORDER ? earliest : wall - (offsets[1] as number);
  }

  private isBetween([, second, third]: readonly Streak[], first: PlacedStreak): boolean {
    if (!second || !third || second.count > FEW_LINES) return false;
    return isOutOfPlace(first.last, this.place(second, first).first, this.place(third, first).first);
  }

  private place(streak: Streak, before: PlacedStreak | undefined): PlacedStreak {
    const year = streak.clock === YEARLESS ? this.yearOf(streak, before) : 0;
    let first = this.instant(streak.first, { streak, year, first: before?.last ?? Number.NEGATIVE_INFINITY });
    if (streak.clock !== ZONED) {
      // Lines that run on out of the repeated hour, with no step back, were written in its second pass.
      const wall = this.wallClock(streak.first, streak, year);
      const [, secondPass] = this.times.offsets(wall);
      const runsOn = secondPass !== undefined && this.times.offsets(wall + streak.latest - streak.first).length === 1;
      if (runsOn) first = wall - secondPass;
    }
    return { streak, year, first, last: this.instant(streak.last, { streak, year, first }), stray: false };
  }

  private yearOf(streak: Streak, before: PlacedStreak | undefined): number {
    if (!before) return this.firstYear;
    let year = new Date(before.last).getUTCFullYear() - 1;
    const earliest = before.last - (this.isNewestFirst ? 365 * DAY - LONGEST_STEP_BACK : LONGEST_STEP_BACK);
    while (this.wallClock(streak.first, streak, year) < earliest) year++;
    return year;
  }

  private wallClock(raw: number, { clock }: Streak, year: number): number {
    if (clock !== YEARLESS) return raw;
    if (year !== this.shiftedYear) {
      this.shiftedYear = year;
      this.shifts = { beforeMarch: Date.UTC(year, 0) - Date.UTC(LEAP_YEAR, 0), fromMarch: Date.UTC(year, 2) - MARCH };
    }
    return raw + (raw < MARCH ? this.shifts.beforeMarch : this.shifts.fromMarch);
  }
}
