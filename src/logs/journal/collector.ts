import type { TickFacts, TickRow } from "../../model/records.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import { hostKey } from "../../model/tick.js";
import { CLOCK_SLACK, clockStep } from "./clock-faults.js";
import { areSameFacts, type TickDigest } from "./digest.js";

/** The ticks of one host and fleet, in the order of their lines. */
export interface TickTrack {
  rows: TickRow[];
  /** Of every tick, folded or not, in one list for each range. They tell a copy of a journal from its twin. */
  instants: number[][];
}

export type PackedTicks = Map<string, TickTrack>;

const NO_PROGRESS: TickRow["progress"] = [];

/** Folds ticks into rows. Joining the rows of several ranges gives just what one pass would have. */
export class TickCollector {
  private readonly tracks: PackedTicks = new Map();
  private lastFacts: TickFacts | undefined;
  private lastTrack: TickTrack | undefined;
  /** A row that was folded away, to be filled again. */
  private spare: TickRow | undefined;

  add(digest: TickDigest, line: number): void {
    const { rows, instants } = this.trackOf(digest.facts);
    const row = rowOf(digest, line, this.spare);
    instants[0]?.push(row.at);
    link(rows[rows.length - 1], row);
    this.spare = push(rows, row);
  }

  /** Takes in the ticks of the next range, whose lines come after `linesBefore` others. */
  join(next: PackedTicks, linesBefore: number, file: string): void {
    for (const { rows, instants } of next.values()) {
      const first = rows[0] as TickRow;
      const track = this.trackOf(first.facts);
      link(track.rows.at(-1), first);
      track.instants.push(...instants);
      for (const row of rows) {
        row.line += linesBefore;
        row.file = file;
        push(track.rows, row);
      }
    }
  }

  pack(): PackedTicks {
    return this.tracks;
  }

  private trackOf(facts: TickFacts): TickTrack {
    const { lastFacts, lastTrack } = this;
    if (lastTrack && facts.host === lastFacts?.host && facts.fleet === lastFacts.fleet) return lastTrack;
    const key = JSON.stringify([facts.host && hostKey(facts.host), facts.fleet ?? "default"]);
    const track = this.tracks.get(key) ?? { rows: [], instants: [[]] };
    this.tracks.set(key, track);
    this.lastFacts = facts;
    this.lastTrack = track;
    return track;
  }
}

export function rowOf(digest: TickDigest, line: number, spare?: TickRow): TickRow {
  const { facts, at, open, uptime, awake, idle } = digest;
  const progress = idle ? digest.progress.slice() : NO_PROGRESS;
  if (!spare) return { at, file: "", line, facts, open, uptime, awake, idle, progress, still: false, steady: false };
  spare.at = at;
  spare.line = line;
  spare.facts = facts;
  spare.open = open;
  spare.uptime = uptime;
  spare.awake = awake;
  spare.idle = idle;
  spare.progress = progress;
  spare.still = spare.steady = false;
  return spare;
}

export const areAlike = (a: TickRow, b: TickRow): boolean =>
  a.idle === b.idle && Object.is(a.open, b.open) && areSameFacts(a.facts, b.facts);

/** Sets what `row` has in common with the tick before it. */
export function link(before: TickRow | undefined, row: TickRow): void {
  if (!before) return;
  row.still = before.idle && row.idle && !hasMoved(before, row);
  const step = row.at - before.at;
  const isOnTime = step > 0 && step <= OVERDUE_FACTOR * (row.facts.everyMs ?? 0);
  row.steady = isOnTime && areAlike(before, row) && !(Math.abs(clockStep(before, row)) > CLOCK_SLACK);
}

/** Returns the row that `row` takes the place of, if it does. */
function push(rows: TickRow[], row: TickRow): TickRow | undefined {
  const last = rows[rows.length - 1];
  const isFolded = last?.steady && row.steady && last.still === row.still;
  if (!isFolded || !row.idle || row.still) {
    rows[isFolded ? rows.length - 1 : rows.length] = row;
    return isFolded ? last : undefined;
  }
  // A stall can begin at the last tick that shows progress, so the one before it is kept too: it bounds the onset.
  const earlier = rows[rows.length - 2];
  const folded = earlier?.steady && !earlier.still ? rows.splice(-2, 1)[0] : undefined;
  rows.push(row);
  return folded;
}

// A session that leaves is no sign of work. One that arrives, or is replaced, is.
function hasMoved({ facts: before, progress: was }: TickRow, { facts: now, progress: is }: TickRow): boolean {
  if (before === now) return is.some((progress, index) => progress !== was[index]);
  const places = new Map(before.sessions?.map((id, index) => [id, index]));
  return (now.sessions ?? []).some((id, index) => {
    if (is[index] === null) return false;
    const place = places.get(id);
    return place === undefined || was[place] !== is[index] || before.started[place] !== now.started[index];
  });
}
