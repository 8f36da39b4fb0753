import type { Rosters, TickFacts, TickRow } from "../../model/records.js";
import { hostKey } from "../../model/tick.js";
import { TextPool } from "../scan/text-pool.js";
import type { TickDigest } from "./digest.js";
import { RosterTable, type RosterTexts } from "./rosters.js";
import { fold, link } from "./streaks.js";

/** The ticks of one host and fleet, in the order of their lines. */
export interface TickTrack<Instants = Float64Array[]> {
  rows: TickRow[];
  /** Of every tick, folded or not. They tell a copy of a journal from its twin. */
  instants: Instants;
}

/** By host and fleet. */
export type TickTracks = Map<string, TickTrack>;
export type PackedTicks = ReturnType<TickCollector["pack"]>;

/** Folds the ticks of one range into rows. */
export class TickCollector {
  readonly texts: RosterTexts;
  private readonly rosters: RosterTable;
  private readonly tracks = new Map<string, TickTrack<number[]>>();
  private readonly trackByFacts = new Map<TickFacts, TickTrack<number[]>>();

  constructor(ids: TextPool) {
    this.texts = { ids, details: new TextPool() };
    this.rosters = new RosterTable(this.texts);
  }

  add(digest: TickDigest, progress: TickRow["progress"], line: number): TickRow {
    const { facts, at, open, uptime, awake } = digest;
    const { rosters } = this;
    const { rows, instants } = this.trackByFacts.get(facts) ?? this.trackOf(facts);
    const before = rows.length > 0 ? rows[rows.length - 1] : undefined;
    const roster = rosters.add(digest, before?.roster);
    const row = rowOf("", facts, rosters, progress, at, line, roster, open, uptime, awake, 0);
    instants.push(at);
    link(before, row);
    fold(rows, row);
    return row;
  }

  /** Rows go to another thread as numbers, which are copied many times faster than objects. */
  pack() {
    const tracks = [...this.tracks].map(([owner, { rows, instants }]) => {
      const facts = new Map<TickFacts, number>();
      const numbers = new Float64Array(NUMBERS * rows.length);
      const progress: TickRow["progress"][] = [];
      let [at, place] = [0, 0];
      let last: TickFacts | undefined;
      for (const row of rows) {
        if (row.facts !== last) {
          last = row.facts;
          place = facts.get(last) ?? facts.size;
          facts.set(last, place);
        }
        if (row.progress) progress.push(row.progress);
        numbers[at++] = place;
        numbers[at++] = (row.progress ? IDLE : 0) | (row.still ? STILL : 0) | (row.steady ? STEADY : 0);
        numbers[at++] = row.at;
        numbers[at++] = row.line;
        numbers[at++] = row.roster;
        numbers[at++] = row.open;
        numbers[at++] = row.uptime;
        numbers[at++] = row.awake;
        numbers[at++] = row.stepMs;
      }
      return { owner, facts: [...facts.keys()], numbers, progress, instants: new Float64Array(instants) };
    });
    return { tracks, rosters: this.rosters.pack() };
  }

  private trackOf(facts: TickFacts): TickTrack<number[]> {
    const owner = JSON.stringify([facts.host && hostKey(facts.host), facts.fleet ?? "default"]);
    const track = this.tracks.get(owner) ?? { rows: [], instants: [] };
    this.tracks.set(owner, track);
    this.trackByFacts.set(facts, track);
    return track;
  }
}

const NUMBERS = 9;
const IDLE = 1;
const STILL = 2;
const STEADY = 4;

/** Where a range lies, and what its texts are numbered in the pool that all journals share. */
export interface RangePlace {
  file: string;
  linesBefore: number;
  texts: TextPool;
  textIds: Int32Array;
}

/** Takes in the ticks of a file's next range. Joining several ranges gives just what one pass would have. */
export function joinTicks(tracks: TickTracks, packed: PackedTicks, place: RangePlace): void {
  const { file, linesBefore } = place;
  const rosters = RosterTable.unpack(packed.rosters, place.texts, place.textIds);
  for (const { owner, facts, numbers, progress, instants } of packed.tracks) {
    const track = tracks.get(owner) ?? { rows: [], instants: [] };
    tracks.set(owner, track);
    track.instants.push(instants);
    let [at, idle] = [0, 0];
    const next = () => numbers[at++] as number;
    while (at < numbers.length) {
      const own = facts[next()] as TickFacts;
      const flags = next();
      const waiting = flags & IDLE ? (progress[idle++] ?? null) : null;
      const row = rowOf(
        file,
        own,
        rosters,
        waiting,
        next(),
        (next() + linesBefore) | 0,
        next() | 0,
        next(),
        next(),
        next(),
        next() || 0,
      );
      row.still = (flags & STILL) !== 0;
      row.steady = (flags & STEADY) !== 0;
      if (at === NUMBERS) link(track.rows.at(-1), row);
      fold(track.rows, row);
    }
  }
}

function rowOf(
  file: string,
  facts: TickFacts,
  rosters: Rosters,
  progress: TickRow["progress"],
  at: number,
  line: number,
  roster: number,
  open: number,
  uptime: number,
  awake: number,
  stepMs: number,
): TickRow {
  return { at, file, line, facts, rosters, roster, open, uptime, awake, progress, still: false, steady: false, stepMs };
}
