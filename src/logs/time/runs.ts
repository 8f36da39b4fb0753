import { DAY, MINUTE } from "../../util/duration.js";
import { type Clock, YEARLESS } from "./clock.js";

/** Lines written side by side can be this far out of order and still belong together. */
export const DISORDER = 2 * MINUTE;

/** Lines with no long step between their raw times. A whole log is a short list of these. */
export interface Run {
  clock: Clock;
  /** Something happened just before it that keeps it apart from the run before. */
  cut: boolean;
  count: number;
  firstLine: number;
  first: number;
  last: number;
  earliestLine: number;
  earliest: number;
  latestLine: number;
  latest: number;
}

interface Stamp {
  at: number;
  clock: Clock;
}

export interface PackedRuns {
  runs: Run[];
  cutAtEnd: boolean;
}

/** Folds dated lines into runs. Joining the runs of several ranges gives just what one pass would have. */
export class RunTracker {
  readonly runs: Run[] = [];
  private open: Run | undefined;
  private cutPending = false;
  private readonly longestStepBack: number;

  constructor(private readonly longestStep: number) {
    this.longestStepBack = Math.min(DISORDER, longestStep);
  }

  /** This runs for every line, and is kept short so that it is inlined. */
  add(stamp: Stamp, line: number): void {
    const run = this.open;
    const { at } = stamp;
    if (run === undefined || at < run.latest || at - run.last >= this.longestStep || stamp.clock !== run.clock) {
      this.addOutOfStep(stamp, line);
      return;
    }
    run.count++;
    run.last = at;
    run.latest = at;
    run.latestLine = line;
  }

  cut(): void {
    this.open = undefined;
    this.cutPending = true;
  }

  /** Takes in the runs of the next range, whose lines come after `linesBefore` others. */
  join({ runs, cutAtEnd }: PackedRuns, linesBefore: number): void {
    for (const next of runs) {
      next.firstLine += linesBefore;
      next.earliestLine += linesBefore;
      next.latestLine += linesBefore;
      const run = this.open;
      if (run === undefined || next.cut || !this.continues(run, next.first, next.clock)) {
        this.push(next);
        continue;
      }
      run.count += next.count;
      run.last = next.last;
      if (next.latest >= run.latest) Object.assign(run, { latest: next.latest, latestLine: next.latestLine });
      if (next.earliest < run.earliest)
        Object.assign(run, { earliest: next.earliest, earliestLine: next.earliestLine });
    }
    if (cutAtEnd) this.cut();
  }

  pack(): PackedRuns {
    return { runs: this.runs, cutAtEnd: this.cutPending };
  }

  private continues(run: Run, at: number, clock: Clock): boolean {
    const step = at - run.last;
    return step < this.longestStep && -step < this.longestStepBack && clock === run.clock;
  }

  private addOutOfStep({ at, clock }: Stamp, line: number): void {
    const run = this.open;
    if (run === undefined || !this.continues(run, at, clock)) {
      this.push({
        clock,
        cut: false,
        count: 1,
        firstLine: line,
        first: at,
        last: at,
        earliestLine: line,
        earliest: at,
        latestLine: line,
        latest: at,
      });
      return;
    }
    run.count++;
    run.last = at;
    if (at >= run.earliest) return;
    run.earliest = at;
    run.earliestLine = line;
  }

  private push(run: Run): void {
    run.cut ||= this.cutPending;
    this.cutPending = false;
    this.runs.push(run);
    this.open = run;
  }
}

/** Whether the lines mostly go back in time, as `journalctl -r` and `tac` print them. */
export function isNewestFirst(runs: readonly Run[]): boolean {
  let [back, forward] = [0, 0];
  const count = (step: number, weight: number) => {
    if (step < 0) back += weight;
    else if (step > 0) forward += weight;
  };
  for (const [index, run] of runs.entries()) {
    count(run.last - run.first, run.count - 1);
    const step = run.first - (runs[index - 1]?.last ?? run.first);
    // With no year, a step of over half a year is a shorter one the other way.
    count(run.clock === YEARLESS && Math.abs(step) > 183 * DAY ? -step : step, 1);
  }
  return back >= 2 && back > 4 * forward;
}
