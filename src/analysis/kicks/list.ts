import type { SessionKey } from "../../model/event.js";
import type { CrashLoop, EventGroup, Exit, Kick, Pairing, TimeWindow } from "../../model/report.js";
import { sortByTime } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import type { LogSessions } from "../sessions/log-sessions.js";
import type { Ends } from "./ends.js";
import { findLoops, groupsOf } from "./groups.js";
import { CLAIMED, ESCALATED, FOLDED, NO_OP, NONE, WITH_MESSAGE } from "./pair.js";

/** A log's kicks, and the exits that answer none, within the window and in time order. */
export class LogKicks {
  readonly kicks: Kick[] = [];
  readonly exits: Exit[] = [];
  /** The rows of both among the log's events. */
  readonly kickRows: number[];
  readonly exitRows: number[];
  readonly crashLoops: CrashLoop[];
  readonly kickGroups: EventGroup[];
  /** The crashes and unexplained exits that are in no loop. */
  readonly exitGroups: EventGroup[];
  readonly bySession: Pairing["bySession"];
  readonly byChance: number;
  /** By session. */
  readonly kicksOf: Int32Array;
  readonly crashesOf: Int32Array;
  private readonly pairedOf: Int32Array;
  private readonly kicked: SessionKey[] = [];
  private slowestMs = SECOND;

  constructor(
    readonly sessions: LogSessions,
    private readonly ends: Ends,
    window: TimeWindow,
  ) {
    const { events } = sessions.log;
    this.kicksOf = new Int32Array(events.sessionCount);
    this.pairedOf = new Int32Array(events.sessionCount);
    this.crashesOf = new Int32Array(events.sessionCount);
    const { kickRows, exitRows } = this.addAll(window);
    [this.kickRows, this.exitRows] = [kickRows, exitRows];
    if (!events.isInOrder) for (const list of [this.kicks, this.exits]) sortByTime<Kick | Exit>(list);
    const { loops, loneRows } = findLoops(exitRows, sessions, ends);
    this.crashLoops = loops;
    this.kickGroups = groupsOf(kickRows, sessions, ends);
    this.exitGroups = groupsOf(loneRows, sessions, ends);
    this.bySession = this.kicked.map((key) => {
      const { session, name, group } = sessions.who(key);
      return { session, name, group, kicks: this.kicksOf[key] ?? 0, paired: this.pairedOf[key] ?? 0 };
    });
    // With no limit on the wait, an exit was within reach for as long as any took.
    const { beforeMs, afterMs } = ends.policy;
    this.byChance = this.pairsByChance(beforeMs + (Number.isFinite(afterMs) ? afterMs : this.slowestMs));
  }

  private addAll({ from, to }: TimeWindow) {
    const { sessions, ends } = this;
    const { events } = sessions.log;
    const [kickRows, exitRows]: [number[], number[]] = [[], []];
    for (let row = 0; row < events.length; row++) {
      const { kind } = events.rule(row);
      if ((kind !== "kick" && kind !== "exit") || ends.has(row, FOLDED | CLAIMED)) continue;
      const key = events.session(row);
      if (events.time(row) < from || events.time(row) > to || !sessions.includes(key)) continue;
      (kind === "kick" ? kickRows : exitRows).push(row);
      if (kind === "kick") this.addKick(row, key);
      else this.addExit(row, key);
    }
    return { kickRows, exitRows };
  }

  private addExit(row: number, key: SessionKey): void {
    const { events } = this.sessions.log;
    const kind = this.ends.exitKind(row);
    this.exits.push({
      session: events.id(key),
      name: this.sessions.nameAt(row),
      group: events.group(row),
      at: events.time(row),
      status: events.status(row),
      kind,
      cause: this.ends.cause(row),
      file: events.file(row),
      line: events.line(row),
    });
    if (kind === "crashed") increment(this.crashesOf, key);
  }

  private addKick(row: number, key: SessionKey): void {
    const { ends } = this;
    const { events } = this.sessions.log;
    const answer = ends.partner(row);
    let exit: Kick["exit"] = null;
    if (answer !== NONE) {
      const status = events.rule(answer).kind === "start" ? "started again" : events.status(answer);
      exit = { at: events.time(answer), status, file: events.file(answer), line: events.line(answer) };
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
      cause: ends.cause(row),
      reason: events.status(row),
      routine: ends.isRoutine(row),
      escalated: ends.has(row, ESCALATED),
      noOp: ends.has(row, NO_OP),
      withMessage: ends.has(row, WITH_MESSAGE),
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
