import type { TickRow } from "../../model/records.js";
import { type Cause, OVERDUE_FACTOR } from "../../model/state.js";
import { CLOCK_SLACK, clockStep } from "../../model/tick-clock.js";
import { median } from "../../util/collections.js";
import { MINUTE, SECOND } from "../../util/duration.js";

/** For a lone tick that states no cadence: the recorder's default. */
const ASSUMED_CADENCE = 5 * MINUTE;

/** Judges the step from one tick to the next. */
export class TickSteps {
  private readonly usualMs: number;

  constructor(ticks: readonly TickRow[]) {
    const steps: number[] = [];
    for (let index = 1; index < ticks.length; index++) {
      const row = ticks[index] as TickRow;
      const step = row.facts.everyMs === null ? row.at - (ticks[index - 1] as TickRow).at : 0;
      if (step > 0) steps.push(step);
    }
    const stated = ticks.findLast(({ facts }) => facts.everyMs !== null)?.facts.everyMs;
    this.usualMs = median(Float64Array.from(steps)) ?? stated ?? ASSUMED_CADENCE;
  }

  cadenceAt(row: TickRow): number {
    return row.facts.everyMs ?? this.usualMs;
  }

  isOverdue(last: TickRow, now: number): boolean {
    return now - last.at > OVERDUE_FACTOR * this.cadenceAt(last);
  }

  /** The time that really passed, whatever was done to the wall clock. */
  elapsed(before: TickRow, row: TickRow): number {
    const step = row.steady ? 0 : clockStep(before, row);
    return row.at - before.at - (Math.abs(step) > CLOCK_SLACK ? step : 0);
  }

  isHole(before: TickRow, row: TickRow): boolean {
    if (row.steady) return false;
    const cadence = Math.max(this.cadenceAt(before), this.cadenceAt(row));
    return this.elapsed(before, row) > (OVERDUE_FACTOR + (row.setAsideBefore ?? 0)) * cadence;
  }

  causeOfHole(before: TickRow, row: TickRow): Cause | undefined {
    if (hasRebooted(before, row)) return "reboot";
    const slept = sleptBetween(before, row);
    if (Number.isNaN(slept)) return undefined;
    const elapsed = this.elapsed(before, row);
    const explainsIt = slept >= elapsed / 2 || elapsed - slept <= OVERDUE_FACTOR * this.cadenceAt(row);
    return explainsIt ? "sleep" : "recorder";
  }
}

export function hasRebooted(before: TickRow, row: TickRow): boolean {
  const [was, is] = [before.facts.boot, row.facts.boot];
  return was !== null && is !== null ? was !== is : row.uptime < before.uptime;
}

/** For how long the host slept between two ticks of one boot, or NaN if they cannot tell. */
export function sleptBetween(before: TickRow, row: TickRow): number {
  if (hasRebooted(before, row)) return Number.NaN;
  const asleep = (row.uptime - before.uptime - (row.awake - before.awake)) * SECOND;
  if (!Number.isNaN(asleep)) return Math.max(0, asleep);
  if (row.facts.woke === null || before.facts.woke === null) return Number.NaN;
  if (row.facts.woke === before.facts.woke) return 0;
  // macOS tells only its last sleep, and naps many times a night, so a missed tick's time is put down to sleep.
  const lastSleep = row.facts.woke - (row.facts.slept ?? row.facts.woke);
  const missed = row.at - before.at - OVERDUE_FACTOR * (row.facts.everyMs ?? ASSUMED_CADENCE);
  return Math.min(row.at - before.at, Math.max(lastSleep, missed, 0));
}
