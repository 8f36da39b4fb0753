import { FILE, GROUP, LINE, NAME, RULE, SESSION, STATUS } from "../../model/event-table.js";
import type { LogRecords, Records } from "../../model/records.js";
import type { CrashLoop, Exit, Kick, Pairing, TimeWindow } from "../../model/report.js";
import type { TextId } from "../../model/text-pool.js";
import { sortByTime } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import type { Census } from "../sessions/census.js";
import { pairsByChance } from "./chance.js";
import { CrashLoops } from "./crash-loops.js";
import { CLAIMED, ESCALATED, FOLDED, NO_OP, NONE, type Pairs, pair, WITH_MESSAGE } from "./pair.js";

export interface LogKicks {
  /** Both are in time order. The exits are those that answer no kick. */
  kicks: Kick[];
  exits: Exit[];
  crashLoops: CrashLoop[];
  bySession: Pairing["bySession"];
  byChance: number;
  /** For each session, by its text id, within the window. */
  kicksOf: Int32Array;
  crashesOf: Int32Array;
}

export interface KickScope {
  window: TimeWindow;
  withinMs?: number;
  /** Flags by text id, when only some sessions are wanted. */
  only?: Uint8Array;
}

/** Pairs a whole log, and lists what lies in the window. */
export function kicksOfLog(log: LogRecords, census: Census, records: Records, scope: KickScope): LogKicks {
  const { events, format } = log;
  const policy = { ...format.pairing, afterMs: scope.withinMs ?? format.pairing.afterMs };
  const listing = new Listing(log, census, records, pair(events, records.texts.size, policy, log.keyless));
  listing.addAll(scope);
  const { kicks, exits, kicked, kicksOf, pairedOf, crashesOf } = listing;
  // With no limit on the wait, an exit was within reach for as long as any took.
  const reachMs = policy.beforeMs + (Number.isFinite(policy.afterMs) ? policy.afterMs : listing.slowestMs);
  return {
    kicks: events.isInOrder ? kicks : sortByTime(kicks),
    exits: events.isInOrder ? exits : sortByTime(exits),
    crashLoops: listing.crashLoops.found,
    bySession: kicked.map((id) => ({
      session: census.id(id),
      name: census.name(id, 0),
      group: census.group(id, 0),
      kicks: kicksOf[id] as number,
      paired: pairedOf[id] as number,
    })),
    byChance: pairsByChance(log, census, kicked, kicksOf, reachMs),
    kicksOf,
    crashesOf,
  };
}

/** Turns rows into the report's kicks and exits, and counts them by session on the way. */
class Listing {
  readonly kicks: Kick[] = [];
  readonly exits: Exit[] = [];
  readonly kicked: TextId[] = [];
  readonly kicksOf: Int32Array;
  readonly pairedOf: Int32Array;
  readonly crashesOf: Int32Array;
  readonly crashLoops: CrashLoops;
  slowestMs = SECOND;
  private readonly files: string[];
  /** For each rule, its whole statuses by the id of the line's own part. */
  private readonly statuses: Map<TextId, string>[];

  constructor(
    private readonly log: LogRecords,
    private readonly census: Census,
    private readonly records: Records,
    private readonly pairs: Pairs,
  ) {
    const { size } = records.texts;
    this.kicksOf = new Int32Array(size);
    this.pairedOf = new Int32Array(size);
    this.crashesOf = new Int32Array(size);
    this.crashLoops = new CrashLoops(this.exits, size);
    this.files = records.inputs.map(({ file }) => file);
    this.statuses = log.format.rules.map(() => new Map());
  }

  addAll({ window: { from, to }, only }: KickScope): void {
    const { events } = this.log;
    const { flags } = this.pairs;
    for (let row = 0; row < events.length; row++) {
      const { kind } = events.rule(row);
      if ((kind !== "kick" && kind !== "exit") || (flags[row] as number) & (FOLDED | CLAIMED)) continue;
      const id = events.get(row, SESSION);
      if (events.time(row) < from || events.time(row) > to || (only && !only[id])) continue;
      if (kind === "kick") this.addKick(row, id);
      else this.addExit(row, id);
    }
  }

  private addExit(row: number, id: TextId): void {
    const { events } = this.log;
    const kind = events.rule(row).exit ?? "unclear";
    this.exits.push({
      session: this.census.id(id),
      name: this.census.name(id, events.get(row, NAME)),
      group: this.census.group(id, events.get(row, GROUP)),
      at: events.time(row),
      status: this.statusAt(row),
      kind,
      file: this.files[events.get(row, FILE)] as string,
      line: events.get(row, LINE),
    });
    if (kind === "crashed") this.crashesOf[id] = (this.crashesOf[id] as number) + 1;
    // Exits that name no session may each be another's.
    if ((kind === "crashed" || kind === "unclear") && id !== 0) this.crashLoops.addNewest(id);
  }

  private addKick(row: number, id: TextId): void {
    const { events } = this.log;
    const answer = this.pairs.exitOf[row] as number;
    const flag = this.pairs.flags[row] as number;
    let exit: Kick["exit"] = null;
    if (answer !== NONE) {
      const file = this.files[events.get(answer, FILE)] as string;
      exit = { at: events.time(answer), status: this.statusAt(answer), file, line: events.get(answer, LINE) };
      this.slowestMs = Math.max(this.slowestMs, exit.at - events.time(row));
      this.pairedOf[id] = (this.pairedOf[id] as number) + 1;
    }
    if (this.kicksOf[id] === 0) this.kicked.push(id);
    this.kicksOf[id] = (this.kicksOf[id] as number) + 1;
    this.kicks.push({
      session: this.census.id(id),
      name: this.census.name(id, events.get(row, NAME)),
      group: this.census.group(id, events.get(row, GROUP)),
      at: events.time(row),
      file: this.files[events.get(row, FILE)] as string,
      line: events.get(row, LINE),
      reason: this.statusAt(row),
      routine: events.rule(row).routine === true,
      escalated: (flag & ESCALATED) !== 0,
      noOp: (flag & NO_OP) !== 0,
      withMessage: (flag & WITH_MESSAGE) !== 0,
      exit,
    });
  }

  private statusAt(row: number): string | null {
    const { events } = this.log;
    const own = events.get(row, STATUS);
    const { status } = events.rule(row);
    if (own === 0) return status ?? null;
    const known = this.statuses[events.get(row, RULE)] as Map<TextId, string>;
    let whole = known.get(own);
    if (whole === undefined) {
      whole = `${status ?? ""}${this.records.texts.decode(own)}`;
      known.set(own, whole);
    }
    return whole;
  }
}
