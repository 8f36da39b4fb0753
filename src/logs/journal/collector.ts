import { hostKey } from "../../domain/ticks.js";
import type { TickFacts, TickRow } from "../../model/records.js";
import { objectList } from "../../util/collections.js";
import { TextPool } from "../scan/text-pool.js";
import type { TickDigest } from "./digest.js";
import { factsWithKey } from "./facts.js";
import { packRow, ROW_WIDTH, type RowSource, unpackOutline, unpackRows } from "./packed-rows.js";
import { RosterTable, type RosterTexts } from "./rosters.js";
import { fold, link } from "./streaks.js";

/** The ticks of one host and fleet, in the order of their lines. */
export interface TickTrack {
  rows: TickRow[];
  /** Of every tick, folded or not, in one list for each range. They tell a copy of a journal from its twin. */
  instants: Float64Array[];
}

/** By host and fleet. */
export type TickTracks = Map<string, TickTrack>;
export type PackedTicks = ReturnType<TickCollector["pack"]>;

/** Folds the ticks of one range into rows. */
export class TickCollector {
  readonly texts: RosterTexts;
  private readonly rosters: RosterTable;
  private readonly tracks = new Map<string, TrackPacker>();
  private readonly trackByFacts = new Map<TickFacts, TrackPacker>();
  /** That of the last tick. */
  private track: TrackPacker | undefined = undefined;

  constructor(ids: TextPool) {
    this.texts = { ids, details: new TextPool() };
    this.rosters = new RosterTable(this.texts);
  }

  add(digest: TickDigest, progress: TickRow["progress"], line: number): TickRow {
    const { facts } = digest;
    const { rosters } = this;
    const track =
      this.track?.last?.facts === facts ? this.track : (this.trackByFacts.get(facts) ?? this.trackOf(facts));
    const row = track.spare ?? blankRow(facts, rosters);
    row.at = digest.at;
    row.line = line;
    row.facts = facts;
    row.roster = rosters.add(digest, track.last?.roster);
    row.open = digest.open;
    row.uptime = digest.uptime;
    row.awake = digest.awake;
    row.progress = progress;
    track.add(row);
    this.track = track;
    return row;
  }

  pack() {
    return {
      tracks: [...this.tracks].map(([owner, track]) => ({ owner, ...track.pack() })),
      rosters: this.rosters.pack(),
    };
  }

  private trackOf(facts: TickFacts): TrackPacker {
    const owner = JSON.stringify([facts.host && hostKey(facts.host), facts.fleet ?? "default"]);
    const track = this.tracks.get(owner) ?? new TrackPacker();
    this.tracks.set(owner, track);
    this.trackByFacts.set(facts, track);
    return track;
  }
}

const blankRow = (facts: TickFacts, rosters: RosterTable): TickRow => ({
  at: Number.NaN,
  file: "",
  line: 0,
  facts,
  rosters,
  roster: 0,
  open: Number.NaN,
  uptime: Number.NaN,
  awake: Number.NaN,
  progress: null,
  still: false,
  steady: false,
  stepMs: 0,
  interim: undefined,
});

/** No streak keeps this many rows, so only these at either end of a range can be folded any further. */
const OPEN_ROWS = 12;
const LARGEST_BATCH = 256;

/** Folds one track's rows, and packs those that can be folded no further. */
class TrackPacker {
  last: TickRow | undefined = undefined;
  /** A row that was folded away, to be filled again. */
  spare: TickRow | undefined = undefined;
  private lastPacked: TickRow | undefined = undefined;
  private readonly rows = objectList<TickRow>();
  private instants = new Float64Array(8);
  private tickCount = 0;
  private readonly batches = objectList<Float64Array>();
  /** It starts small, so that V8 has seen a batch packed by the time that it optimises `add`. */
  private batchSize = OPEN_ROWS;
  private readonly facts = new Map<TickFacts, number>();
  private readonly progress = objectList<TickRow["progress"]>();

  add(row: TickRow): void {
    if (this.tickCount === this.instants.length) {
      const larger = new Float64Array(4 * this.tickCount);
      larger.set(this.instants);
      this.instants = larger;
    }
    this.instants[this.tickCount++] = row.at;
    link(this.last, row);
    this.spare = fold(this.rows, row);
    this.last = row;
    if (this.rows.length < this.batchSize + OPEN_ROWS) return;
    this.packRows(this.batchSize);
    this.batchSize = Math.min(LARGEST_BATCH, 2 * this.batchSize);
  }

  pack() {
    this.packRows(this.rows.length);
    const { batches, progress } = this;
    return {
      batches,
      progress,
      factKeys: Array.from(this.facts.keys(), ({ key }) => key),
      instants: this.instants.slice(0, this.tickCount),
    };
  }

  private packRows(count: number): void {
    const { facts } = this;
    const numbers = new Float64Array(ROW_WIDTH * count);
    for (let index = 0, factsNumber = 0; index < count; index++) {
      const row = this.rows[index] as TickRow;
      if (index === 0 || row.facts !== this.lastPacked?.facts) {
        factsNumber = facts.get(row.facts) ?? facts.size;
        facts.set(row.facts, factsNumber);
      }
      if (row.progress) this.progress.push(row.progress);
      packRow(numbers, index * ROW_WIDTH, row, this.lastPacked, factsNumber);
      this.lastPacked = row;
    }
    this.batches.push(numbers);
    this.rows.splice(0, count);
  }
}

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
  for (const { owner, factKeys, batches, progress, instants } of packed.tracks) {
    const track = tracks.get(owner) ?? { rows: objectList<TickRow>(), instants: [] };
    tracks.set(owner, track);
    track.instants.push(instants);
    const { rows } = track;
    const source = { file, linesBefore, rosters, facts: factKeys.map(factsWithKey), progress: progress.values() };
    const ends = ROW_WIDTH * OPEN_ROWS;
    for (const [index, batch] of batches.entries()) {
      // The rows at a range's ends may yet be folded with its neighbours', so they are never part of an interim.
      const from = index === 0 ? ends : 0;
      const to = index === batches.length - 1 ? Math.max(from, batch.length - ends) : batch.length;
      if (index === 0) foldIn(rows, batch.subarray(0, from), source);
      unpackOutline(batch.subarray(from, to), source, rows);
      unpackRows(batch.subarray(to), source, rows);
    }
  }
}

function foldIn(rows: TickRow[], numbers: Float64Array, source: RowSource): void {
  const head = objectList<TickRow>();
  unpackRows(numbers, source, head);
  link(rows.at(-1), head[0] as TickRow);
  for (const row of head) fold(rows, row);
}
