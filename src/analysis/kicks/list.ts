import type { SessionKey } from "../../model/event.js";
import type { CrashLoop, EventGroup, Exit, Kick, Pairing, SessionTally, TimeWindow } from "../../model/report.js";
import { SECOND } from "../../util/duration.js";
import type { Unmade } from "../../util/list.js";
import type { LogSessions } from "../sessions/log-sessions.js";
import type { Endings } from "./endings.js";
import { findLoops, groupsOf } from "./groups.js";
import { CLAIMED, ESCALATED, FOLDED, NO_OP, NONE, WITH_MESSAGE } from "./pair.js";
import type { KickCounter } from "./tally.js";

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
  readonly exitCounts: Pairing["exits"] = { crashed: 0, stopped: 0, ended: 0, unclear: 0 };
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
    [this.kickRows, this.exitRows] = this.rowsIn(window);
    const kicked = this.countKicksBySession();
    this.countExits();
    const at = (row: number) => events.time(row);
    const session = (row: number) => events.id(events.session(row));
    const group = (row: number) => sessions.groupAt(row);
    this.kicks = {
      ...{ numbers: this.kickRows, rank: at, make: (row) => this.kickAt(row) },
      fields: { at, session, group, exit: (row) => this.answerTo(row) },
    };
    this.exits = {
      ...{ numbers: this.exitRows, rank: at, make: (row) => this.exitAt(row) },
      fields: { at, session, group, kind: (row) => endings.exitKind(row) },
    };
    this.bySession = {
      ...{ numbers: kicked, rank: (key) => -(this.kicksOf[key] ?? 0), make: (key) => this.tallyOf(key) },
      fields: { group: (key) => sessions.groupOf(key) },
    };
    const { loops, withCrash, loneRows } = findLoops(this.exitRows, sessions, endings);
    this.crashLoops = loops;
    this.loopsWithNoCrash = loops.length - withCrash;
    this.kickGroups = groupsOf(this.kickRows, sessions, endings);
    this.exitGroups = groupsOf(loneRows, sessions, endings);
    // With no limit on the wait, an exit was within reach for as long as any took.
    const { beforeMs, afterMs } = endings.policy;
    this.byChance = this.pairsByChance(kicked, beforeMs + (Number.isFinite(afterMs) ? afterMs : this.slowestMs));
  }

  countKicks(counter: KickCounter): void {
    const { endings, kickRows } = this;
    const { events } = this.sessions.log;
    for (let place = 0; place < kickRows.length; place++) {
      const row = kickRows[place] as number;
      const answer = endings.partner(row);
      if (answer === NONE) counter.addUnpaired(events.time(row), endings.has(row, NO_OP));
      else counter.addPaired(events.time(row), events.time(answer), this.statusOfAnswer(answer));
      if (endings.isRoutine(row)) counter.routine++;
      if (endings.has(row, ESCALATED)) counter.escalated++;
      if (endings.has(row, WITH_MESSAGE)) counter.withMessage++;
    }
  }

  private rowsIn({ from, to }: TimeWindow): [kicks: Int32Array, exits: Int32Array] {
    const { sessions, endings } = this;
    const { events } = sessions.log;
    const kicks = new Int32Array(events.countOf("kick"));
    const exits = new Int32Array(events.countOf("exit"));
    let kickCount = 0;
    let exitCount = 0;
    for (let row = 0; row < events.length; row++) {
      const { kind } = events.rule(row);
      if ((kind !== "kick" && kind !== "exit") || endings.has(row, FOLDED | CLAIMED)) continue;
      const at = events.time(row);
      if (at < from || at > to || !sessions.includes(events.session(row))) continue;
      if (kind === "kick") kicks[kickCount++] = row;
      else exits[exitCount++] = row;
    }
    return [kicks.subarray(0, kickCount), exits.subarray(0, exitCount)];
  }

  /** Returns the sessions that were kicked, in the order of their first kicks. */
  private countKicksBySession(): Int32Array {
    const { endings, kickRows } = this;
    const { events } = this.sessions.log;
    const kicked = new Int32Array(kickRows.length);
    let count = 0;
    for (let place = 0; place < kickRows.length; place++) {
      const row = kickRows[place] as number;
      const key = events.session(row);
      if ((this.kicksOf[key] as number)++ === 0) kicked[count++] = key;
      const answer = endings.partner(row);
      if (answer === NONE) continue;
      (this.pairedOf[key] as number)++;
      this.slowestMs = Math.max(this.slowestMs, events.time(answer) - events.time(row));
    }
    return kicked.subarray(0, count);
  }

  private countExits(): void {
    const { endings, exitRows, exitCounts } = this;
    const { events } = this.sessions.log;
    for (let place = 0; place < exitRows.length; place++) {
      const row = exitRows[place] as number;
      const kind = endings.exitKind(row);
      exitCounts[kind]++;
      if (kind === "crashed") (this.crashesOf[events.session(row)] as number)++;
    }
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
      exit: this.answerTo(row),
    };
  }

  private answerTo(kick: number): Kick["exit"] {
    const { events } = this.sessions.log;
    const row = this.endings.partner(kick);
    if (row === NONE) return null;
    return { at: events.time(row), status: this.statusOfAnswer(row), file: events.file(row), line: events.line(row) };
  }

  private statusOfAnswer(row: number): string | null {
    const { events } = this.sessions.log;
    return events.rule(row).kind === "start" ? "started again" : events.status(row);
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
    const allExits = events.countOf("exit");
    let expected = 0;
    for (const key of kicked) {
      if (key === 0 && !keyless) continue;
      const first = sessions.firstRow(key);
      const last = sessions.lastRow(key);
      // A session that did not begin with a start, or end with an exit, may have lived as long as the log.
      const from = !keyless && events.rule(first).kind === "start" ? events.time(first) : logStart;
      const to = !keyless && events.rule(last).kind === "exit" ? events.time(last) : logEnd;
      const rate = (keyless ? allExits : sessions.exitsOf(key)) / Math.max(SECOND, to - from);
      expected += (this.kicksOf[key] ?? 0) * (1 - Math.exp(-rate * reachMs));
    }
    return expected;
  }
}
