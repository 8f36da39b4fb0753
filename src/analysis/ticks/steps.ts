import type { Cause } from "../../model/causes.js";
import type { TickRow } from "../../model/records.js";
import { OVERDUE_FACTOR, STEPS_OF_A_CADENCE } from "../../model/state.js";
import { median } from "../../util/collections.js";
import { MINUTE, SECOND } from "../../util/duration.js";

/** For a lone tick that states no cadence: the recorder's default. */
const ASSUMED_CADENCE = 5 * MINUTE;
const JITTER = 1.25;

const known = new WeakMap<readonly TickRow[], TickSteps>();

/** Judges the step from one tick to the next. The earlier tick's cadence says when the later is due. */
export class TickSteps {
  private readonly usualMs: number;
  /** For the ticks whose neighbours say more of their cadence than they do. */
  private readonly cadences = new Map<TickRow, number>();

  /** Several parts of the analysis ask, and working it out takes a pass over every row. */
  static of(ticks: readonly TickRow[]): TickSteps {
    const steps = known.get(ticks) ?? new TickSteps(ticks);
    known.set(ticks, steps);
    return steps;
  }

  private constructor(ticks: readonly TickRow[]) {
    const steps: number[] = [];
    for (let index = 1; index < ticks.length; index++) {
      const row = ticks[index] as TickRow;
      const span = row.facts.everyMs === null ? row.at - (ticks[index - 1] as TickRow).at : 0;
      const step = row.steady ? row.stepMs : span;
      for (let left = span; left > step / 2; left -= step) steps.push(Math.round(step));
    }
    const stated = ticks.findLast(({ facts }) => facts.everyMs !== null)?.facts.everyMs;
    this.usualMs = median(Float64Array.from(steps)) ?? stated ?? ASSUMED_CADENCE;
    if (steps.length > 0) this.followSlowerCadences(ticks);
    if (ticks.some(({ facts }) => (facts.everyMs ?? stated) !== stated)) this.keepFasterDeadlines(ticks);
  }

  private followSlowerCadences(ticks: readonly TickRow[]): void {
    const stepAfter = (index: number) => {
      const next = ticks[index + 1];
      return (next?.steady && next.stepMs) || (next?.at ?? Number.NaN) - (ticks[index]?.at ?? 0);
    };
    const isStreakAfter = (index: number) => Boolean(ticks[index + 1]?.steady && ticks[index + 1]?.stepMs);
    let cadence = this.usualMs;
    for (const [index, row] of ticks.entries()) {
      let [least, most] = [Number.POSITIVE_INFINITY, 0];
      // A streak has enough like steps by itself.
      for (let next = index + Number(!isStreakAfter(index)); next <= index + STEPS_OF_A_CADENCE; next++) {
        least = Math.min(least, stepAfter(next));
        most = Math.max(most, stepAfter(next));
        if (isStreakAfter(next)) break;
      }
      if (Math.max(most, stepAfter(index)) <= JITTER * least) cadence = Math.round(least);
      if (row.facts.everyMs === null && cadence > JITTER * this.usualMs) this.cadences.set(row, cadence);
    }
  }

  /** Where two recorders share a journal, the slower one's ticks do not excuse the faster one's absence. */
  private keepFasterDeadlines(ticks: readonly TickRow[]): void {
    const everyAt = (index: number) => ticks[index]?.facts.everyMs ?? 0;
    const lastAt = new Map<number, number>();
    const visits: { from: number; to: number; pair: string }[] = [];
    for (let to = 0; to < ticks.length; to++) {
      const from = lastAt.get(everyAt(to)) ?? to;
      lastAt.set(everyAt(to), to);
      if (from < to - 1 && everyAt(to) > 0) visits.push({ from, to, pair: `${everyAt(from)} ${everyAt(from + 1)}` });
    }
    // A lone tick between two of another cadence shows two recorders, and not one whose cadence was changed.
    const interleaved = new Set(visits.filter(({ from, to }) => to - from === 2).map(({ pair }) => pair));
    const from = ticks.length - 2;
    for (const visit of [...visits, { from, to: from + 2, pair: `${everyAt(from)} ${everyAt(from + 1)}` }]) {
      const faster = everyAt(visit.from);
      if (!interleaved.has(visit.pair) || faster >= everyAt(visit.from + 1)) continue;
      for (const row of ticks.slice(visit.from + 1, visit.to))
        if (faster < this.cadenceAt(row)) this.cadences.set(row, faster);
    }
  }

  cadenceAt(row: TickRow): number {
    const own = this.cadences.size > 0 ? this.cadences.get(row) : undefined;
    return own ?? row.facts.everyMs ?? this.usualMs;
  }

  isOverdue(last: TickRow, now: number): boolean {
    return now - last.at > OVERDUE_FACTOR * this.cadenceAt(last);
  }

  /** The time that the host went through, whatever was done to the wall clock. */
  elapsed(before: TickRow, row: TickRow): number {
    return row.at - before.at - (row.clockStep ?? 0);
  }

  isHole(before: TickRow, row: TickRow): boolean {
    const cadence = this.cadenceAt(before);
    if (row.steady && cadence === (before.facts.everyMs ?? cadence)) return false;
    const longer = Math.max(row.at - before.at, this.elapsed(before, row));
    return longer > (OVERDUE_FACTOR + (row.setAsideBefore ?? 0)) * cadence;
  }

  causeOfHole(before: TickRow, row: TickRow): Cause | undefined {
    if (row.followsMissingRotation) return undefined;
    if (hasRebooted(before, row)) return "reboot";
    const elapsed = this.elapsed(before, row);
    const explains = (part: number, whole: number) =>
      part >= whole / 2 || whole - part <= OVERDUE_FACTOR * this.cadenceAt(before);
    if (row.clockStep && row.clockStep > 0 && explains(row.clockStep, row.at - before.at)) return "clock";
    const slept = sleptBetween(before, row);
    if (Number.isNaN(slept)) return undefined;
    return explains(slept, elapsed) ? "sleep" : "recorder";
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
