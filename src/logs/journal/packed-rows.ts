// Rows as numbers, which cost the garbage collector nothing, and cross threads many times faster than objects.

import type { Interim, Rosters, TickFacts, TickRow } from "../../model/records.js";
import { HOUR } from "../../util/duration.js";
import { comesAfter, isInTime } from "./streaks.js";

/** The places of a row's numbers, and the flags that one of them holds. */
const FACTS = 0;
const FLAGS = 1;
const AT = 2;
const LINE = 3;
const ROSTER = 4;
const OPEN = 5;
const UPTIME = 6;
const AWAKE = 7;
const STEP = 8;
export const ROW_WIDTH = 9;
const IDLE = 1;
const STILL = 2;
const STEADY = 4;
const UNEVENTFUL = 8;

/** An interim has too many rows to be taken for a few stray ones, and is too short to be taken for a jump. */
const SHORTEST_INTERIM = 6;
const LONGEST_INTERIM = 12 * HOUR;

/** Writes a row at `at`. `before` is the row that was packed last, and `facts` the number of this one's facts. */
export function packRow(
  numbers: Float64Array,
  at: number,
  row: TickRow,
  before: TickRow | undefined,
  facts: number,
): void {
  const flags = (row.progress ? IDLE : 0) | (row.still ? STILL : 0) | (row.steady ? STEADY : 0);
  numbers[at + FACTS] = facts;
  numbers[at + FLAGS] = before && isUneventful(before, row) ? flags | UNEVENTFUL : flags;
  numbers[at + AT] = row.at;
  numbers[at + LINE] = row.line;
  numbers[at + ROSTER] = row.roster;
  numbers[at + OPEN] = row.open;
  numbers[at + UPTIME] = row.uptime;
  numbers[at + AWAKE] = row.awake;
  numbers[at + STEP] = row.stepMs;
}

/** A fleet at work went on working, on time, and no more changed than who is in it and how much is open. */
function isUneventful(before: TickRow, row: TickRow): boolean {
  const { facts, rosters } = row;
  if (before.facts !== facts || facts.everyMs === null || before.progress || row.progress) return false;
  const isOnTime = row.steady || (comesAfter(before, row) && isInTime(before, row));
  return isOnTime && rosters.alive(before.roster) > 0 && rosters.alive(row.roster) > 0;
}

/** What the numbers of one range's rows refer to. */
export interface RowSource {
  file: string;
  linesBefore: number;
  rosters: Rosters;
  facts: TickFacts[];
  /** That of the idle rows, in turn. */
  progress: Iterator<TickRow["progress"], undefined>;
}

export function unpackRows(numbers: Float64Array, source: RowSource, rows: TickRow[]): void {
  for (let at = 0; at < numbers.length; at += ROW_WIDTH) rows.push(rowAt(numbers, at, source));
}

/** The same, but each run of uneventful rows stays numbers, as the interim of its last. */
export function unpackOutline(numbers: Float64Array, source: RowSource, rows: TickRow[]): void {
  for (let at = 0; at < numbers.length; at += ROW_WIDTH) {
    const last = lastUneventful(numbers, at);
    if (last - at < SHORTEST_INTERIM * ROW_WIDTH) {
      rows.push(rowAt(numbers, at, source));
      continue;
    }
    const row = rowAt(numbers, last, source);
    row.steady = true;
    row.interim = new PackedInterim(numbers, at, last, source);
    rows.push(row);
    at = last;
  }
}

function lastUneventful(numbers: Float64Array, from: number): number {
  const until = (numbers[from + AT] as number) + LONGEST_INTERIM;
  let at = from;
  while (at < numbers.length && (numbers[at + FLAGS] as number) & UNEVENTFUL && (numbers[at + AT] as number) < until)
    at += ROW_WIDTH;
  return at - ROW_WIDTH;
}

/** V8 keeps a small whole number inside its row only if it did not come as a float. */
const wholeAt = (numbers: Float64Array, place: number) => (numbers[place] as number) | 0;

function rowAt(numbers: Float64Array, at: number, source: RowSource): TickRow {
  const flags = wholeAt(numbers, at + FLAGS);
  return {
    at: numbers[at + AT] as number,
    file: source.file,
    line: wholeAt(numbers, at + LINE) + source.linesBefore,
    facts: source.facts[wholeAt(numbers, at + FACTS)] as TickFacts,
    rosters: source.rosters,
    roster: wholeAt(numbers, at + ROSTER),
    open: numbers[at + OPEN] as number,
    uptime: numbers[at + UPTIME] as number,
    awake: numbers[at + AWAKE] as number,
    progress: flags & IDLE ? (source.progress.next().value ?? null) : null,
    still: (flags & STILL) !== 0,
    steady: (flags & STEADY) !== 0,
    // It is nearly always 0, which must not come as a float either.
    stepMs: (numbers[at + STEP] as number) || 0,
    interim: undefined,
  };
}

class PackedInterim implements Interim {
  readonly length: number;

  constructor(
    private readonly numbers: Float64Array,
    private readonly first: number,
    private readonly last: number,
    private readonly source: RowSource,
  ) {
    this.length = (last - first) / ROW_WIDTH;
  }

  // Times count back from the row's own, which is moved where a step of the clock is undone.
  time(index: number, { at }: TickRow): number {
    return at - (this.numbers[this.last + AT] as number) + this.number(index, AT);
  }

  line(index: number): number {
    return this.number(index, LINE) + this.source.linesBefore;
  }

  roster(index: number): number {
    return this.number(index, ROSTER) | 0;
  }

  open(index: number): number {
    return this.number(index, OPEN);
  }

  rowsUpTo(row: TickRow): TickRow[] {
    const rows: TickRow[] = [];
    unpackRows(this.numbers.subarray(this.first, this.last + ROW_WIDTH), this.source, rows);
    for (const [index, own] of rows.entries()) own.at = this.time(index, row);
    return rows;
  }

  private number(index: number, place: number): number {
    return this.numbers[this.first + index * ROW_WIDTH + place] as number;
  }
}
