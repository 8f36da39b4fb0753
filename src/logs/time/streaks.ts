import { DAY, MINUTE } from "../../util/duration.js";
import { type Clock, type Stamp, YEARLESS } from "./stamp-reader.js";

/** Lines written side by side can be this far out of order and still belong together. */
export const DISORDER = 2 * MINUTE;

/** Lines with no long step between their raw times. A whole log is a short list of these. */
export interface Streak {
  clock: Clock;
  /** Something happened just before it that keeps it apart from the streak before. */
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

export interface PackedStreaks {
  streaks: Streak[];
  cutAtEnd: boolean;
}

/** Folds dated lines into streaks. Joining the streaks of several ranges gives just what one pass would have. */
export class StreakTracker {
  readonly streaks: Streak[] = [];
  private open: Streak | undefined = undefined;
  private cutPending = false;
  private readonly longestStepBack: number;

  constructor(private readonly longestStep: number) {
    this.longestStepBack = Math.min(DISORDER, longestStep);
  }

  /** This runs for every line, and is kept short so that it is inlined. */
  add(stamp: Stamp, line: number): void {
    const streak = this.open;
    const { at } = stamp;
    if (
      streak === undefined ||
      at < streak.latest ||
      at - streak.last >= this.longestStep ||
      stamp.clock !== streak.clock
    ) {
      this.addOutOfStep(stamp, line);
      return;
    }
    streak.count++;
    streak.last = at;
    streak.latest = at;
    streak.latestLine = line;
  }

  cut(): void {
    this.open = undefined;
    this.cutPending = true;
  }

  /** Takes in the streaks of the next range, whose lines come after `linesBefore` others. */
  join({ streaks, cutAtEnd }: PackedStreaks, linesBefore: number): void {
    for (const next of streaks) {
      next.firstLine += linesBefore;
      next.earliestLine += linesBefore;
      next.latestLine += linesBefore;
      const streak = this.open;
      if (streak === undefined || next.cut || !this.continues(streak, next.first, next.clock)) {
        this.push(next);
        continue;
      }
      streak.count += next.count;
      streak.last = next.last;
      if (next.latest >= streak.latest) Object.assign(streak, { latest: next.latest, latestLine: next.latestLine });
      if (next.earliest < streak.earliest)
        Object.assign(streak, { earliest: next.earliest, earliestLine: next.earliestLine });
    }
    if (cutAtEnd) this.cut();
  }

  pack(): PackedStreaks {
    return { streaks: this.streaks, cutAtEnd: this.cutPending };
  }

  private continues(streak: Streak, at: number, clock: Clock): boolean {
    const step = at - streak.last;
    return step < this.longestStep && -step < this.longestStepBack && clock === streak.clock;
  }

  private addOutOfStep({ at, clock }: Stamp, line: number): void {
    const streak = this.open;
    if (streak === undefined || !this.continues(streak, at, clock)) {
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
    streak.count++;
    streak.last = at;
    if (at >= streak.earliest) return;
    streak.earliest = at;
    streak.earliestLine = line;
  }

  private push(streak: Streak): void {
    streak.cut ||= this.cutPending;
    this.cutPending = false;
    this.streaks.push(streak);
    this.open = streak;
  }
}

/** Whether the lines mostly go back in time, as `journalctl -r` and `tac` print them. */
export function isNewestFirst(streaks: readonly Streak[]): boolean {
  let [back, forward] = [0, 0];
  const count = (step: number, weight: number) => {
    if (step < 0) back += weight;
    else if (step > 0) forward += weight;
  };
  for (const [index, streak] of streaks.entries()) {
    count(streak.last - streak.first, streak.count - 1);
    const step = streak.first - (streaks[index - 1]?.last ?? streak.first);
    // With no year, a step of over half a year is a shorter one the other way.
    count(streak.clock === YEARLESS && Math.abs(step) > 183 * DAY ? -step : step, 1);
  }
  return back >= 2 && back > 4 * forward;
}
