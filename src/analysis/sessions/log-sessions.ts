import type { EventKind, SessionKey } from "../../model/event.js";
import type { LogRecords } from "../../model/records.js";
import type { Who } from "../../model/report.js";
import { MINUTE } from "../../util/duration.js";
import { rowsWhere } from "../../util/rows.js";
import type { Endings } from "../kicks/endings.js";
import type { Incident } from "../timeline/stretch.js";

/** One life of a session. An end that is not on record is absent. */
export interface Run {
  /** Rows of the log. */
  start?: number;
  exit?: number;
  /** With no exit: the reboot, shutdown or death after which it was not known to run. */
  cutOff?: Incident;
}

/** Hands out the incidents that end every run, as a walk through the log reaches them. */
export class CutOffs {
  private readonly waiting: Incident[];

  constructor(incidents: readonly Incident[]) {
    const rowOf = ({ endsRunsAt = 0 }: Incident) => Math.min(endsRunsAt, Number.MAX_SAFE_INTEGER);
    this.waiting = incidents
      .filter(({ endsRunsAt }) => endsRunsAt !== undefined)
      .sort((a, b) => rowOf(a) - rowOf(b) || a.from - b.from)
      .reverse();
  }

  /** A daemon can announce its shutdown before it stops its sessions, so none is due until something begins anew. */
  due(row: number, kind: EventKind): Incident[] | undefined {
    if (!this.isDue(row) || !BEGINNINGS.includes(kind)) return undefined;
    const due: Incident[] = [];
    while (this.isDue(row)) due.push(this.waiting.pop() as Incident);
    return due;
  }

  private isDue(row: number): boolean {
    const { waiting } = this;
    return waiting.length > 0 && (waiting[waiting.length - 1]?.endsRunsAt ?? 0) <= row;
  }

  rest(): Incident[] {
    return this.waiting.splice(0).reverse();
  }
}

/** A failure to start comes this soon after the attempt. */
export const LONGEST_START = 10 * MINUTE;
const BEGINNINGS: EventKind[] = ["start", "no-start", "daemon-start", "adopt", "reboot"];

/** What a whole log says of each of its sessions. */
export class LogSessions {
  /** The sessions that the report is about: all that started, were kicked or exited, unless `focusOn` says otherwise. */
  keys: Int32Array;
  private focus: Set<SessionKey> | undefined;
  private readonly exits: Int32Array;
  private readonly firstRows: Int32Array;
  private readonly lastRows: Int32Array;

  constructor(
    readonly log: LogRecords,
    /** What journals and transcripts call the sessions, by their ids. It fills in what the log leaves out. */
    private readonly otherNames: ReadonlyMap<string, Who>,
  ) {
    const { events } = log;
    this.exits = new Int32Array(events.sessionCount);
    this.firstRows = new Int32Array(events.sessionCount).fill(-1);
    this.lastRows = new Int32Array(events.sessionCount);
    const keys = new Int32Array(events.sessionCount);
    let count = 0;
    for (let row = 0; row < events.length; row++) {
      const key = events.session(row);
      const { kind } = events.rule(row);
      if (kind === "exit") (this.exits[key] as number)++;
      if (key === 0 || kind === "hint" || kind === "label") continue;
      if ((this.firstRows[key] as number) < 0) {
        this.firstRows[key] = row;
        keys[count++] = key;
      }
      this.lastRows[key] = row;
    }
    this.keys = keys.subarray(0, count);
  }

  focusOn(ids: ReadonlySet<string>): void {
    this.keys = rowsWhere(this.keys, (key) => ids.has(this.log.events.id(key)));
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
    return this.filledIn(this.log.events.who(key));
  }

  groupOf(key: SessionKey): string | null {
    return this.otherNames.size > 0 ? this.who(key).group : this.log.events.groupOf(key);
  }

  groupAt(row: number): string | null {
    return this.log.events.group(row) ?? this.groupOf(this.log.events.session(row));
  }

  whoAt(row: number): Who {
    const { events } = this.log;
    return this.filledIn({ session: events.id(events.session(row)), name: events.name(row), group: events.group(row) });
  }

  private filledIn(who: Who): Who {
    const other = this.otherNames.size > 0 ? this.otherNames.get(who.session) : undefined;
    return other ? { session: who.session, name: who.name ?? other.name, group: who.group ?? other.group } : who;
  }

  /** The runs of the given sessions, in their order. Each is known by one key, or by several in succession. */
  runsOf(sessions: readonly SessionKey[][], endings: Endings, incidents: readonly Incident[]): Run[][] {
    const { events } = this.log;
    const places = new Int32Array(events.sessionCount).fill(-1);
    for (const [place, keys] of sessions.entries()) for (const key of keys) places[key] = place;
    const runs = sessions.map((): Run[] => []);
    const cutOffs = new CutOffs(incidents);
    const cutOffAll = ([incident]: Incident[]) => {
      for (const last of runs.map((own) => own.at(-1))) if (last && last.exit === undefined) last.cutOff ??= incident;
    };
    for (let row = 0; row < events.length; row++) {
      const { kind } = events.rule(row);
      const due = cutOffs.due(row, kind);
      if (due) cutOffAll(due);
      const place = places[events.session(row)] ?? -1;
      const own = place < 0 ? undefined : runs[place];
      if (!own || (kind === "exit" && endings.leavesItUp(row))) continue;
      const last = own.at(-1);
      const isRunning = last !== undefined && last.exit === undefined && !last.cutOff;
      // A start that fails does not end the time down.
      if (
        kind === "no-start" &&
        own.length > 1 &&
        last?.start !== undefined &&
        events.time(row) - events.time(last.start) < LONGEST_START
      )
        own.pop();
      else if ((kind === "exit" || kind === "no-start") && isRunning) last.exit = row;
      else if (kind === "exit") own.push({ exit: row });
      else if (kind === "start" && !isRunning) own.push({ start: row });
      else if (kind === "kick" && !last) own.push({});
    }
    cutOffAll(cutOffs.rest());
    return runs;
  }
}
