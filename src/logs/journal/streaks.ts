import type { TickRow } from "../../model/records.js";
import { OVERDUE_FACTOR, STEPS_OF_A_CADENCE } from "../../model/state.js";
import { MINUTE } from "../../util/duration.js";
import { CLOCK_SLACK, clockStep } from "./clock-faults.js";
import { isSameRoster } from "./digest.js";

/** Steps of one pace differ by less than this factor, so none of them is overdue by the cadence that they set. */
const PACE_WIDTH = Math.log(1.2);
const paceOf = ({ stepMs }: TickRow) => Math.round(Math.log(stepMs / MINUTE) / PACE_WIDTH);

export const areAlike = (a: TickRow, b: TickRow): boolean =>
  !a.progress === !b.progress && Object.is(a.open, b.open) && a.facts.key === b.facts.key && isSameRoster(a, b);

/** Later, and with no step of the clock between. */
export const comesAfter = (before: TickRow, row: TickRow): boolean =>
  row.at > before.at && !(Math.abs(clockStep(before, row)) > CLOCK_SLACK);

/** Not overdue by the cadence that it states. */
export const isInTime = (before: TickRow, row: TickRow): boolean =>
  row.at - before.at <= OVERDUE_FACTOR * (row.facts.everyMs ?? 0);

/** Sets what `row` has in common with the tick before it. */
export function link(before: TickRow | undefined, row: TickRow): void {
  if (!before) return;
  const goesOn = comesAfter(before, row) && areAlike(before, row);
  row.still = row.progress !== null && isStill(before, row);
  row.steady = goesOn && isInTime(before, row);
  row.stepMs = goesOn && row.facts.everyMs === null ? row.at - before.at : 0;
}

// A session that leaves is no sign of work. One that arrives, or is replaced, is.
function isStill(before: TickRow, row: TickRow): boolean {
  const was = before.progress;
  const is = row.progress;
  if (!was || !is) return false;
  const { rosters, roster } = row;
  for (let place = 0, old = -1; place < is.length; place++) {
    if (is[place] === null) continue;
    // Sessions mostly keep their order, so the search goes on from the last that was found.
    let tried = 0;
    do {
      if (tried++ === was.length) return false;
      old = (old + 1) % was.length;
    } while (before.rosters.id(before.roster, old) !== rosters.id(roster, place));
    const started = before.rosters.started(before.roster, old);
    if (was[old] !== is[place] || !rosters.isSameDetail(rosters.started(roster, place), before.rosters, started))
      return false;
  }
  return true;
}

const isSameStreak = (a: TickRow, b: TickRow) =>
  a.still === b.still && (b.stepMs > 0 ? a.stepMs > 0 && paceOf(a) === paceOf(b) : a.steady && b.steady);

/**
 * Adds a row that was linked to the last, and keeps only the ends of a steady streak.
 * Ticks that state no cadence are steady once they have set one. Returns a row that is no longer kept, if any.
 */
export function fold(rows: TickRow[], row: TickRow): TickRow | undefined {
  let last = rows.push(row) - 1;
  let from = last;
  while (from > 1 && isSameStreak(rows[from - 1] as TickRow, row)) from--;
  // The first idle tick that shows progress can end a stall. The last can begin one, and the one before bounds that.
  if (row.progress && !row.still) {
    from++;
    last--;
  }
  if (last <= from || (row.stepMs > 0 && !setCadence(rows, from, last))) return undefined;
  const freed = rows[from];
  rows[from] = rows[last] as TickRow;
  if (rows[last] !== row) rows[++from] = row;
  while (rows.length > from + 1) rows.pop();
  return freed;
}

/** Gives the last of these rows the mean step of them all, if they are enough to set a cadence. */
function setCadence(rows: TickRow[], from: number, last: number): boolean {
  let steps = 0;
  for (let index = from; index <= last; index++) {
    const { at, stepMs } = rows[index] as TickRow;
    steps += Math.round((at - (rows[index - 1] as TickRow).at) / stepMs);
  }
  if (steps <= STEPS_OF_A_CADENCE) return false;
  const row = rows[last] as TickRow;
  row.stepMs = (row.at - (rows[from - 1] as TickRow).at) / steps;
  row.steady = true;
  return true;
}
