import { SCOPE_MARK } from "../../model/event.js";
import { GROUP, NAME, SESSION } from "../../model/event-table.js";
import type { LogRecords } from "../../model/records.js";
import type { Who } from "../../model/report.js";
import type { TextId, TextPool } from "../../model/text-pool.js";
import { UNKNOWN } from "../../model/tick.js";

export const shownId = (text: string): string => text.slice(text.indexOf(SCOPE_MARK) + 1) || UNKNOWN;

/** Names a log's sessions. A line that gives only an id takes the name from another line, or from the journal. */
export class Identities {
  private readonly names: Int32Array;
  private readonly groups: Int32Array;
  private readonly ids: (string | undefined)[];

  constructor(
    private readonly log: LogRecords,
    private readonly texts: TextPool,
    private readonly journalNames: ReadonlyMap<string, string>,
  ) {
    const { events } = log;
    this.names = new Int32Array(texts.size);
    this.groups = new Int32Array(texts.size);
    this.ids = new Array(texts.size);
    for (let row = 0; row < events.length; row++) {
      const session = events.get(row, SESSION);
      if (session === 0) continue;
      this.names[session] = events.get(row, NAME) || (this.names[session] as number);
      this.groups[session] = events.get(row, GROUP) || (this.groups[session] as number);
    }
  }

  of(session: TextId): Who {
    return { session: this.id(session), name: this.name(session, 0), group: this.group(session, 0) };
  }

  id(session: TextId): string {
    this.ids[session] ??= shownId(this.texts.decode(session));
    return this.ids[session];
  }

  /** `own` is the name on the line itself, which comes first. */
  name(session: TextId, own: TextId): string | null {
    const name = own || (this.names[session] as number);
    if (name !== 0) return this.texts.text(name);
    return this.journalNames.size === 0 ? null : (this.journalNames.get(this.id(session)) ?? null);
  }

  group(session: TextId, own: TextId): string | null {
    const group = own || (this.groups[session] as number);
    return group === 0 ? null : this.texts.text(group);
  }

  /** Each session that started, was kicked or exited, once. */
  all(): TextId[] {
    const { events } = this.log;
    const seen = new Uint8Array(this.names.length);
    const sessions: TextId[] = [];
    for (let row = 0; row < events.length; row++) {
      const session = events.get(row, SESSION);
      const { kind } = events.rule(row);
      if (session === 0 || seen[session] || kind === "hint" || kind === "label") continue;
      seen[session] = 1;
      sessions.push(session);
    }
    return sessions;
  }
}
