import { firstPassing } from "../../util/collections.js";
import { DAY } from "../../util/duration.js";
import { LEAP_YEAR, YEARLESS, ZONED } from "./clock.js";
import type { LocalTimes } from "./local-times.js";
import { DISORDER, isNewestFirst, type Run } from "./runs.js";
import { FEW_LINES, isLoneOutlier, isOutOfPlace } from "./strays.js";

/** A year-less stamp that goes back further than this belongs to the next year. */
const LONGEST_STEP_BACK = 7 * DAY;
const MARCH = Date.UTC(LEAP_YEAR, 2, 1);

/** A run with its year and its side of a repeated hour settled. */
export interface PlacedRun {
  run: Run;
  year: number;
  /** The instants of its first and last lines. */
  first: number;
  last: number;
  stray: boolean;
}

/** Turns a file's raw times into instants, given the year of its first line. */
export class Dating {
  readonly placed: PlacedRun[] = [];
  readonly isNewestFirst: boolean;
  private shiftedYear = Number.NaN;
  private shifts = { beforeMarch: 0, fromMarch: 0 };

  constructor(
    runs: readonly Run[],
    private readonly times: LocalTimes,
    private readonly firstYear: number,
    now: number,
  ) {
    this.isNewestFirst = isNewestFirst(runs);
    const lines = runs.reduce((sum, { count }) => sum + count, 0);
    let before: PlacedRun | undefined;
    for (const [index, run] of runs.entries()) {
      const placed = this.place(run, before);
      const next = runs[index + 1];
      if (run.count <= FEW_LINES && run.count < lines / 2) {
        const after = next && this.place(next, before ?? placed);
        if (before && after) placed.stray = isOutOfPlace(before.last, placed.first, after.first);
        else if (before) placed.stray = isLoneOutlier(before.last, placed.first, now, true);
        // The second run may itself be the stray one, so the third must agree with it.
        else if (after)
          placed.stray = isLoneOutlier(placed.last, after.first, now, false) && !this.isBetween(runs, placed);
      }
      this.placed.push(placed);
      if (!placed.stray) before = placed;
    }
  }

  /** The index of the run that holds a line; for an undated line, of the run before it. */
  indexAt(line: number): number {
    return firstPassing(this.placed, ({ run }) => run.firstLine > line) - 1;
  }

  instant(raw: number, { run, year, first }: Omit<PlacedRun, "last" | "stray">): number {
    if (run.clock === ZONED) return raw;
    const wall = this.wallClock(raw, run, year);
    const offsets = this.times.offsets(wall);
    const earliest = wall - (offsets[0] as number);
    return offsets.length === 1 || earliest >= first - DISORDER ? earliest : wall - (offsets[1] as number);
  }

  private isBetween([, second, third]: readonly Run[], first: PlacedRun): boolean {
    if (!second || !third || second.count > FEW_LINES) return false;
    return isOutOfPlace(first.last, this.place(second, first).first, this.place(third, first).first);
  }

  private place(run: Run, before: PlacedRun | undefined): PlacedRun {
    const year = run.clock === YEARLESS ? this.yearOf(run, before) : 0;
    let first = this.instant(run.first, { run, year, first: before?.last ?? Number.NEGATIVE_INFINITY });
    if (run.clock !== ZONED) {
      // Lines that run on out of the repeated hour, with no step back, were written in its second pass.
      const wall = this.wallClock(run.first, run, year);
      const [, secondPass] = this.times.offsets(wall);
      const runsOn = secondPass !== undefined && this.times.offsets(wall + run.latest - run.first).length === 1;
      if (runsOn) first = wall - secondPass;
    }
    return { run, year, first, last: this.instant(run.last, { run, year, first }), stray: false };
  }

  private yearOf(run: Run, before: PlacedRun | undefined): number {
    if (!before) return this.firstYear;
    let year = new Date(before.last).getUTCFullYear() - 1;
    const earliest = before.last - (this.isNewestFirst ? 365 * DAY - LONGEST_STEP_BACK : LONGEST_STEP_BACK);
    while (this.wallClock(run.first, run, year) < earliest) year++;
    return year;
  }

  private wallClock(raw: number, { clock }: Run, year: number): number {
    if (clock !== YEARLESS) return raw;
    if (year !== this.shiftedYear) {
      this.shiftedYear = year;
      this.shifts = { beforeMarch: Date.UTC(year, 0) - Date.UTC(LEAP_YEAR, 0), fromMarch: Date.UTC(year, 2) - MARCH };
    }
    return raw + (raw < MARCH ? this.shifts.beforeMarch : this.shifts.fromMarch);
  }
}
