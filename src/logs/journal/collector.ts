import type { TickFacts, TickRow } from "../../model/records.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import { hostKey } from "../../model/tick.js";
import { CLOCK_SLACK, clockStep } from "../../model/tick-clock.js";
import { areSameFacts, type TickReading } from "./reading.js";

type Progress = TickReading["progress"];

/** The ticks of one host and fleet, in the order of their lines. */
export interface TickTrack {
  rows: TickRow[];
  /** Kept so that the ticks on either side of a range's edge can be compared. */
  firstProgress: Progress;
  lastProgress: Progress;
}

export type PackedTicks = Map<string, TickTrack>;

/** Folds ticks into rows. Joining the rows of several ranges gives just what one pass would have. */
export class TickCollector {
  private readonly tracks: PackedTicks = new Map();
  private lastFacts: TickFacts | undefined;
  private lastTrack: TickTrack | undefined;
  /** A row that was folded away, to be filled again. */
  private spare: TickRow | undefined;

  add(reading: TickReading, line: number): void {
    const { facts, idle, progress } = reading;
    const track = this.trackOf(facts, progress);
    const row = rowOf(reading, line, this.spare);
    link(track, row, progress);
    this.spare = push(track.rows, row);
    if (idle) track.lastProgress = progress.slice();
  }

  /** Takes in the ticks of the next range, whose lines come after `linesBefore` others. */
  join(next: PackedTicks, linesBefore: number, file: string): void {
    for (const { rows, firstProgress, lastProgress } of next.values()) {
      const [first] = rows;
      if (!first) continue;
      const track = this.trackOf(first.facts, firstProgress);
      for (const row of rows) {
        row.line += linesBefore;
        row.file = file;
        if (row === first) link(track, row, firstProgress);
        push(track.rows, row);
      }
      track.lastProgress = lastProgress;
    }
  }

  pack(): PackedTicks {
    return this.tracks;
  }

  private trackOf(facts: TickFacts, progress: Progress): TickTrack {
    const { lastFacts, lastTrack } = this;
    if (lastTrack && facts.host === lastFacts?.host && facts.fleet === lastFacts.fleet) return lastTrack;
    const key = JSON.stringify([facts.host && hostKey(facts.host), facts.fleet ?? "default"]);
    const track = this.tracks.get(key) ?? { rows: [], firstProgress: progress.slice(), lastProgress: [] };
    this.tracks.set(key, track);
    this.lastFacts = facts;
    this.lastTrack = track;
    return track;
  }
}

export function rowOf({ facts, at, open, uptime, awake, idle }: TickReading, line: number, spare?: TickRow): TickRow {
  if (!spare) return { at, file: "", line, facts, open, uptime, awake, idle, still: false, steady: false };
  spare.at = at;
  spare.line = line;
  spare.facts = facts;
  spare.open = open;
  spare.uptime = uptime;
  spare.awake = awake;
  spare.idle = idle;
  spare.still = spare.steady = false;
  return spare;
}

/** Sets what `row` has in common with the tick before it. */
export function link({ rows, lastProgress }: TickTrack, row: TickRow, progress: Progress): void {
  const before = rows[rows.length - 1];
  if (!before) return;
  row.still = before.idle && row.idle && !hasMoved(before.facts, lastProgress, row.facts, progress);
  const isAlike = before.idle === row.idle && Object.is(before.open, row.open) && areSameFacts(before.facts, row.facts);
  const step = row.at - before.at;
  const isOnTime = step > 0 && step <= OVERDUE_FACTOR * (row.facts.everyMs ?? 0);
  row.steady = isAlike && isOnTime && !(Math.abs(clockStep(before, row)) > CLOCK_SLACK);
}

/** Returns the row that `row` takes the place of, if it does. */
function push(rows: TickRow[], row: TickRow): TickRow | undefined {
  const last = rows[rows.length - 1];
  const isFolded = last?.steady && row.steady && last.still === row.still;
  rows[isFolded ? rows.length - 1 : rows.length] = row;
  return isFolded ? last : undefined;
}

// A session that leaves is no sign of work. One that arrives, or is replaced, is.
function hasMoved(before: TickFacts, was: Progress, now: TickFacts, is: Progress): boolean {
  if (before === now) return is.some((progress, index) => progress !== was[index]);
  const places = new Map(before.sessions?.map((id, index) => [id, index]));
  return (now.sessions ?? []).some((id, index) => {
    if (is[index] === null) return false;
    const place = places.get(id);
    return place === undefined || was[place] !== is[index] || before.started[place] !== now.started[index];
  });
}
