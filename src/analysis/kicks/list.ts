import type { SessionKey } from "../../model/event.js";
import type { CrashLoop, Exit, Kick, Pairing, TimeWindow } from "../../model/report.js";
import { sortByTime } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import type { LogSessions } from "../sessions/log-sessions.js";
import { CrashLoops } from "./crash-loops.js";
import { CLAIMED, ESCALATED, FOLDED, NO_OP, NONE, type Pairs, pair, WITH_MESSAGE } from "./pair.js";

/** A log's kicks, and the exits that answer none, within the window and in time order. */
export class LogKicks {
  readonly kicks: Kick[] = [];
  readonly exits: Exit[] = [];
  readonly crashLoops: CrashLoop[];
  readonly bySession: Pairing["bySession"];
  readonly byChance: number;
  /** By session. */
  readonly kicksOf: Int32Array;
  readonly crashesOf: Int32Array;
  private readonly pairedOf: Int32Array;
  private readonly kicked: SessionKey[] = [];
  private readonly loops: CrashLoops;
  private readonly pairs: Pairs;
  private slowestMs = SECOND;

  constructor(
    readonly sessions: LogSessions,
    window: TimeWindow,
    withinMs: number | undefined,
  ) {
    const { events, format, keyless } = sessions.log;
    const policy = { ...format.pairing, afterMs: withinMs ?? format.pairing.afterMs };
    this.pairs = pair(events, policy, keyless);
    this.kicksOf = new Int32Array(events.sessionCount);
    this.pairedOf = new Int32Array(events.sessionCount);
    this.crashesOf = new Int32Array(events.sessionCount);
    this.loops = new CrashLoops(this.exits, events.sessionCount);
    this.addAll(window);
    if (!events.isInOrder) for (const list of [this.kicks, this.exits]) sortByTime<Kick | Exit>(list);
    this.crashLoops = this.loops.found;
    this.bySession = this.kicked.map((key) => {
      const { session, name, group } = sessions.who(key);
      return { session, name, group, kicks: this.kicksOf[key] ?? 0, paired: this.pairedOf[key] ?? 0 };
    });
    // With no limit on the wait, an exit was within reach for as long as any took.
    this.byChance = this.pairsByChance(
      policy.beforeMs + (Number.isFinite(policy.afterMs) ? policy.afterMs : this.slowestMs),
    );
  }

  private addAll({ from, to }: TimeWindow): void {
    const { sessions } = this;
    const { events } = sessions.log;
    for (let row = 0; row < events.length; row++) {
      const { kind } = events.rule(row);
      if ((kind !== "kick" && kind !== "exit") || (this.pairs.flags[row] ?? 0) & (FOLDED | CLAIMED)) continue;
      const key = events.session(row);
      if (events.time(row) < from || events.time(row) > to || !sessions.includes(key)) continue;
      if (kind === "kick") this.addKick(row, key);
      else this.addExit(row, key);
    }
  }

  private addExit(row: number, key: SessionKey): void {
    const { events } = this.sessions.log;
    const kind = events.rule(row).exit ?? "unclear";
    this.exits.push({
      session: events.id(key),
      name: this.sessions.nameAt(row),
      group: events.group(row),
      at: events.time(row),
      status: events.status(row),
      kind,
      file: events.file(row),
      line: events.line(row),
    });
    if (kind === "crashed") increment(this.crashesOf, key);
    // Exits that name no session may each be another's.
    if ((kind === "crashed" || kind === "unclear") && key !== 0) this.loops.addNewest(key);
  }

  private addKick(row: number, key: SessionKey): void {
    const { events } = this.sessions.log;
    const answer = this.pairs.exitOf[row] ?? NONE;
    const flags = this.pairs.flags[row] ?? 0;
    let exit: Kick["exit"] = null;
    if (answer !== NONE) {
      exit = {
        at: events.time(answer),
        status: events.status(answer),
        file: events.file(answer),
        line: events.line(answer),
      };
      this.slowestMs = Math.max(this.slowestMs, exit.at - events.time(row));
      increment(this.pairedOf, key);
    }
    if (increment(this.kicksOf, key) === 1) this.kicked.push(key);
    this.kicks.push({
      session: events.id(key),
      name: this.sessions.nameAt(row),
      group: events.group(row),
      at: events.time(row),
      file: events.file(row),
      line: events.line(row),
      reason: events.status(row),
      routine: events.rule(row).routine === true,
      escalated: (flags & ESCALATED) !== 0,
      noOp: (flags & NO_OP) !== 0,
      withMessage: (flags & WITH_MESSAGE) !== 0,
      exit,
    });
  }

  /** If each session's exits fell at random over its time on record, this many kicks would have one within reach. */
  private pairsByChance(reachMs: number): number {
    const { sessions } = this;
    const { events, dated, keyless } = sessions.log;
    const logStart = dated[0]?.first.at ?? 0;
    const logEnd = dated.reduce((latest, { last }) => Math.max(latest, last.at), logStart);
    let expected = 0;
    for (const key of this.kicked) {
      if (key === 0 && !keyless) continue;
      const [first, last] = [sessions.firstRow(key), sessions.lastRow(key)];
      // A session that did not begin with a start, or end with an exit, may have lived as long as the log.
      const from = !keyless && events.rule(first).kind === "start" ? events.time(first) : logStart;
      const to = !keyless && events.rule(last).kind === "exit" ? events.time(last) : logEnd;
      const rate = (keyless ? sessions.exitCount : sessions.exitsOf(key)) / Math.max(SECOND, to - from);
      expected += (this.kicksOf[key] ?? 0) * (1 - Math.exp(-rate * reachMs));
    }
    return expected;
  }
}

function increment(counts: Int32Array, key: SessionKey): number {
  counts[key] = (counts[key] ?? 0) + 1;
  return counts[key];
}
