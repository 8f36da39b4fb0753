import type { TickRow } from "../../model/records.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import { firstPassing } from "../../util/collections.js";
import { DAY, formatDuration, MINUTE, SECOND } from "../../util/duration.js";
import type { Notes } from "../assemble/notes.js";
import { FEW_LINES, isLoneOutlier, isOutOfPlace } from "../time/dating.js";
import { isSameRoster } from "./digest.js";

type Neighbour = TickRow | undefined;

/** The wall clock and the uptime may disagree by this much between two ticks before it counts as a step. */
export const CLOCK_SLACK = MINUTE;

/** By how much the wall clock was moved between two ticks, or NaN if their uptimes cannot tell. */
export function clockStep(before: TickRow, row: TickRow): number {
  if (before.facts.boot !== row.facts.boot || row.uptime < before.uptime) return Number.NaN;
  return row.at - before.at - (row.uptime - before.uptime) * SECOND;
}

const placeOf = ({ file, line }: TickRow) => `${file}:${line}`;

/** Cuts a file's ticks into passes, in each of which time never goes back. */
export function passesOf(written: TickRow[], now: number, notes: Notes): TickRow[][] {
  const rows = withoutStrays(written, now, notes);
  undoExcursions(rows, notes);
  const passes: TickRow[][] = [];
  let pass: TickRow[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] as TickRow;
    const before = index > 0 ? rows[index - 1] : undefined;
    if (!before || (row.at < before.at && !isClockSetBack(before, row, rows[index + 1], pass))) {
      pass = [row];
      passes.push(pass);
      continue;
    }
    if (before.at - row.at > CLOCK_SLACK) {
      if (Number.isNaN(clockStep(before, row))) {
        notes.add("step back", `The time steps back by ${formatDuration(before.at - row.at)} at ${placeOf(row)}.`);
      }
      makeRoom(pass, row);
    }
    // Where no room could be made, ticks keep their order and wait for the clock to catch up.
    const reached = (pass[pass.length - 1] as TickRow).at;
    pass.push(row.at < reached ? { ...row, at: reached } : row);
  }
  return passes;
}

/** Otherwise the file repeats itself, or was put together out of order. */
function isClockSetBack(before: TickRow, row: TickRow, after: Neighbour, pass: TickRow[]): boolean {
  if (before.at - row.at > DAY) return false;
  if (row.facts.boot === before.facts.boot && !Number.isNaN(row.uptime)) return row.uptime > before.uptime;
  const place = firstPassing(pass, ({ at }) => at >= row.at);
  const [previous, next] = [pass[place - 1], pass[place]];
  if (!previous || !next) return next === undefined;
  // Of a steady streak only the ends are kept, so a repeated tick is known by its facts.
  const isRepeat = (next.at === row.at || next.steady) && next.facts.key === row.facts.key && isSameRoster(next, row);
  const cadence = row.facts.everyMs ?? (after?.stepMs || Math.abs((after?.at ?? before.at) - row.at));
  const fillsHole = !next.steady && next.at > row.at && next.at - previous.at > OVERDUE_FACTOR * cadence;
  return !isRepeat && !fillsHole;
}

/** Two stretches of ticks claim the same time. If the earlier has nothing to report, the later keeps its instants. */
function makeRoom(pass: TickRow[], next: TickRow): void {
  const from = firstPassing(pass, ({ at }) => at >= next.at);
  const overtaken = pass.slice(from);
  if (!overtaken.every(({ rosters, roster, still }) => rosters.alive(roster) > 0 && !still)) return;
  const cadence = next.facts.everyMs ?? (Math.round(overtaken[0]?.stepMs ?? 0) || DAY);
  const at = Math.max(pass[from - 1]?.at ?? next.at, next.at - cadence);
  for (const [index, row] of overtaken.entries()) pass[from + index] = { ...row, at };
}

const isFar = (row: TickRow, other: Neighbour) => other !== undefined && Math.abs(other.at - row.at) > DAY;

function withoutStrays(rows: TickRow[], now: number, notes: Notes): TickRow[] {
  const kept: TickRow[] = [];
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] as TickRow;
    const before = kept.length > 0 ? kept[kept.length - 1] : undefined;
    if (row.steady || !isFar(row, before ?? rows[index + 1])) {
      kept.push(row);
      continue;
    }
    let end = index + 1;
    while (end < rows.length && end - index <= FEW_LINES && !isFar(row, rows[end])) end++;
    const after = rows[end];
    const isFew = (rows[end - 1] as TickRow).line - row.line < FEW_LINES && rows.length > 2 * (end - index);
    if (!isFew || !isStray(before, row, after, rows[end + 1], now)) {
      kept.push(row);
      continue;
    }
    const date = new Date(row.at).toISOString().slice(0, 10);
    notes.add("stray", `Set aside a tick dated ${date}, far from the ticks around (${placeOf(row)}).`);
    if (after) after.setAsideBefore = end - index;
    index = end - 1;
  }
  return kept;
}

function isStray(before: Neighbour, row: TickRow, after: Neighbour, next: Neighbour, now: number): boolean {
  if (before && after) return isOutOfPlace(before.at, row.at, after.at);
  if (after) return isLoneOutlier(row.at, after.at, now, false) && !isOutOfPlace(row.at, after.at, (next ?? after).at);
  // Where the uptime shows a step of the clock, the last tick is believed unless it is years out.
  if (!before || (!Number.isNaN(clockStep(before, row)) && Math.abs(row.at - before.at) < 365 * DAY)) return false;
  return isLoneOutlier(before.at, row.at, now, true);
}

/** Notes each step of the wall clock. One that is later taken back is undone, by the uptime. */
function undoExcursions(rows: TickRow[], notes: Notes): void {
  let excursion: { from: number; step: number } | undefined;
  for (let index = 1; index < rows.length; index++) {
    const row = rows[index] as TickRow;
    const step = row.steady ? 0 : clockStep(rows[index - 1] as TickRow, row);
    if (!(Math.abs(step) > CLOCK_SLACK)) continue;
    const by = `by ${formatDuration(Math.abs(step))} at ${placeOf(row)}`;
    const how = step > 0 ? `forward ${by}, or the machine was paused for that long` : `back ${by}`;
    notes.add("clock step", `The wall clock stepped ${how}.`);
    if (excursion && Math.abs(excursion.step + step) <= CLOCK_SLACK) {
      for (const moved of rows.slice(excursion.from, index)) moved.at -= excursion.step;
      excursion = undefined;
    } else {
      excursion = { from: index, step };
    }
  }
}
