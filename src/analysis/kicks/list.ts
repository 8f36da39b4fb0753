import type { SessionKey } from "../../model/event.js";
import type { CrashLoop, EventGroup, Exit, Kick, SessionTally, TimeWindow } from "../../model/report.js";
import { SECOND } from "../../util/duration.js";
import type { Unmade } from "../../util/list.js";
import { rowsWhere } from "../../util/rows.js";
import type { LogSessions } from "../sessions/log-sessions.js";
import type { Endings } from "./endings.js";
import { findLoops, groupsOf } from "./groups.js";
import { CLAIMED, ESCALATED, FOLDED, NO_OP, NONE, WITH_MESSAGE } from "./pair.js";

/** A log's kicks, and the exits that answer none, within the window. They stay rows until a report shows them. */
export class LogKicks {
  readonly kickRows: Int32Array;
  readonly exitRows: Int32Array;
  /** The first two are ranked by time, and the last by the most kicks. */
  readonly kicks: Unmade<Kick>;
  readonly exits: Unmade<Exit>;
  readonly bySession: Unmade<SessionTally>;
  readonly crashLoops: CrashLoop[];
  /** Those are findings by themselves. In the others, each crash is one. */
  readonly loopsWithNoCrash: number;
  readonly kickGroups: EventGroup[];
  /** The crashes and unexplained exits that are in no loop. */
  readonly exitGroups: EventGroup[];
  readonly byChance: number;
  /** By session. */
  readonly kicksOf: Int32Array;
  readonly crashesOf: Int32Array;
  private readonly pairedOf: Int32Array;
  private slowestMs = SECOND;

  constructor(
    readonly sessions: LogSessions,
    private readonly endings: Endings,
    window: TimeWindow,
  ) {
    const { events } = sessions.log;
    this.kicksOf = new Int32Array(events.sessionCount);
    this.pairedOf = new Int32Array(events.sessionCount);
    this.crashesOf = new Int32Array(events.sessionCount);
    this.kickRows = this.rowsOf("kick", window);
    this.exitRows = this.rowsOf("exit", window);
    const kicked = this.countBySession();
    const time = (row: number) => events.time(row);
    this.kicks = { numbers: this.kickRows, rank: time, make: (row) => this.kickAt(row) };
    this.exits = { numbers: this.exitRows, rank: time, make: (row) => this.exitAt(row) };
    this.bySession = { numbers: kicked, rank: (key) => -(this.kicksOf[key] ?? 0), make: (key) => this.tallyOf(key) };
    const { loops, withCrash, loneRows } = findLoops(this.exitRows, sessions, endings);
    this.crashLoops = loops;
    this.loopsWithNoCrash = loops.length - withCrash;
    this.kickGroups = groupsOf(this.kickRows, sessions, endings);
    this.exitGroups = groupsOf(loneRows, sessions, endings);
    // With no limit on the wait, an exit was within reach for as long as any took.
    const { beforeMs, afterMs } = endings.policy;
    this.byChance = this.pairsByChance(kicked, beforeMs + (Number.isFinite(afterMs) ? afterMs : this.slowestMs));
  }

  private rowsOf(kind: "kick" | "exit", { from, to }: TimeWindow): Int32Array {
    const { sessions, endings } = this;
    const { events } = sessions.log;
    return rowsWhere(events.length, (row) => {
      if (events.rule(row).kind !== kind || endings.has(row, FOLDED | CLAIMED)) return false;
      return events.time(row) >= from && events.time(row) <= to && sessions.includes(events.session(row));
    });
  }

  /** Returns the sessions that were kicked, in the order of their first kicks. */
  private countBySession(): Int32Array {
    const { endings, kickRows, exitRows } = this;
    const { events } = this.sessions.log;
    const kicked = new Int32Array(kickRows.length);
    let count = 0;
    for (const row of kickRows) {
      const key = events.session(row);
      if (increment(this.kicksOf, key) === 1) kicked[count++] = key;
      if (endings.partner(row) === NONE) continue;
      increment(this.pairedOf, key);
      this.slowestMs = Math.max(this.slowestMs, events.time(endings.partner(row)) - events.time(row));
    }
    for (const row of exitRows) if (endings.exitKind(row) === "crashed") increment(this.crashesOf, events.session(row));
    return kicked.subarray(0, count);
  }

  private exitAt(row: number): Exit {
    const { events } = this.sessions.log;
    const { session, name, group } = this.sessions.whoAt(row);
    return {
      session,
      name,
      group,
      at: events.time(row),
      status: events.status(row),
      kind: this.endings.exitKind(row),
      cause: this.endings.cause(row),
      file: events.file(row),
      line: events.line(row),
    };
  }

  private kickAt(row: number): Kick {
    const { endings } = this;
    const { events } = this.sessions.log;
    const answer = endings.partner(row);
    let exit: Kick["exit"] = null;
    if (answer !== NONE) {
      const status = events.rule(answer).kind === "start" ? "started again" : events.status(answer);
      exit = { at: events.time(answer), status, file: events.file(answer), line: events.line(answer) };
    }
    const { session, name, group } = this.sessions.whoAt(row);
    return {
      session,
      name,
      group,
      at: events.time(row),
      file: events.file(row),
      line: events.line(row),
      cause: endings.cause(row),
      reason: events.status(row),
      routine: endings.isRoutine(row),
      escalated: endings.has(row, ESCALATED),
      noOp: endings.has(row, NO_OP),
      withMessage: endings.has(row, WITH_MESSAGE),
      exit,
    };
  }

  private tallyOf(key: SessionKey): SessionTally {
    const { session, name, group } = this.sessions.who(key);
    return { session, name, group, kicks: this.kicksOf[key] ?? 0, paired: this.pairedOf[key] ?? 0 };
  }

  /** If each session's exits fell at random over its time on record, this many kicks would have one within reach. */
  private pairsByChance(kicked: Int32Array, reachMs: number): number {
    const { sessions } = this;
    const { events, dated, keyless } = sessions.log;
    const logStart = dated[0]?.first.at ?? 0;
    const logEnd = dated.reduce((latest, { last }) => Math.max(latest, last.at), logStart);
    let expected = 0;
    for (const key of kicked) {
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
