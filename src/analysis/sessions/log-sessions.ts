import type { DaemonEvent, SessionKey } from "../../model/event.js";
import type { LogRecords } from "../../model/records.js";
import type { Who } from "../../model/report.js";

/** One life of a session. An end that is not on record is absent. */
export interface Run {
  /** Rows of the log. */
  start?: number;
  exit?: number;
  /** With no exit: the reboot, shutdown or discovery after which it was not known to run. */
  cutOff?: DaemonEvent;
}

export const leavesNone = (event: DaemonEvent): boolean =>
  event.kind === "reboot" || ("alive" in event && event.alive === 0);

/** What a whole log says of each of its sessions. */
export class LogSessions {
  /** The sessions that the report is about: all that started, were kicked or exited, unless `focusOn` says otherwise. */
  keys: SessionKey[] = [];
  exitCount = 0;
  private focus: Set<SessionKey> | undefined;
  private readonly exits: Int32Array;
  private readonly firstRows: Int32Array;
  private readonly lastRows: Int32Array;

  constructor(
    readonly log: LogRecords,
    /** What a journal calls the sessions, by their ids. */
    private readonly journalNames: ReadonlyMap<string, string | null>,
  ) {
    const { events } = log;
    this.exits = new Int32Array(events.sessionCount);
    this.firstRows = new Int32Array(events.sessionCount).fill(-1);
    this.lastRows = new Int32Array(events.sessionCount);
    for (let row = 0; row < events.length; row++) {
      const key = events.session(row);
      const { kind } = events.rule(row);
      if (kind === "exit") {
        this.exits[key] = this.exitsOf(key) + 1;
        this.exitCount++;
      }
      if (key === 0 || kind === "hint" || kind === "label") continue;
      if (this.firstRow(key) < 0) {
        this.firstRows[key] = row;
        this.keys.push(key);
      }
      this.lastRows[key] = row;
    }
  }

  focusOn(ids: ReadonlySet<string>): void {
    this.keys = this.keys.filter((key) => ids.has(this.log.events.id(key)));
    this.focus = new Set(this.keys);
  }

  includes(key: SessionKey): boolean {
    return this.focus?.has(key) ?? true;
  }

  exitsOf(key: SessionKey): number {
    return this.exits[key] ?? 0;
  }

  firstRow(key: SessionKey): number {
    return this.firstRows[key] ?? -1;
  }

  lastRow(key: SessionKey): number {
    return this.lastRows[key] ?? -1;
  }

  who(key: SessionKey): Who {
    const who = this.log.events.who(key);
    if (this.journalNames.size > 0) who.name ??= this.journalNames.get(who.session) ?? null;
    return who;
  }

  nameAt(row: number): string | null {
    const { events } = this.log;
    return events.name(row) ?? (this.journalNames.size > 0 ? this.who(events.session(row)).name : null);
  }

  /** The runs of the given sessions, in their order. Each is known by one key, or by several in succession. */
  runsOf(sessions: readonly SessionKey[][]): Run[][] {
    const { events, daemonEvents } = this.log;
    const places = new Int32Array(events.sessionCount).fill(-1);
    for (const [place, keys] of sessions.entries()) for (const key of keys) places[key] = place;
    const byRow = new Map(daemonEvents.map((event) => [event.row, event]));
    const runs = sessions.map((): Run[] => []);
    const cutOffAll = (event: DaemonEvent) => {
      for (const last of runs.map((own) => own.at(-1))) if (last && last.exit === undefined) last.cutOff ??= event;
    };
    let unansweredStop: DaemonEvent | undefined;
    for (let row = 0; row < events.length; row++) {
      const { kind } = events.rule(row);
      const key = events.session(row);
      const event = key === 0 ? byRow.get(row) : undefined;
      if (kind === "daemon-stop") unansweredStop = event;
      else if (kind === "daemon-start" || kind === "start" || kind === "kick") unansweredStop = undefined;
      if (event && leavesNone(event)) cutOffAll(event);
      const place = places[key] ?? -1;
      const own = place < 0 ? undefined : runs[place];
      if (!own) continue;
      const last = own.at(-1);
      const hasNoExit = last !== undefined && last.exit === undefined;
      // A daemon can announce its shutdown before it stops its sessions, and a respawn leaves no start.
      if (kind === "exit" && hasNoExit && last.cutOff?.kind !== "reboot")
        Object.assign(last, { exit: row, cutOff: undefined });
      else if (kind === "exit") own.push({ exit: row });
      else if (kind === "start" && (!hasNoExit || last.cutOff)) own.push({ start: row });
      else if (kind === "kick" && !last) own.push({});
    }
    if (unansweredStop) cutOffAll(unansweredStop);
    return runs;
  }
}
