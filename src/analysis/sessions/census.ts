import { SCOPE_MARK } from "../../model/event.js";
import { GROUP, NAME, SESSION } from "../../model/event-table.js";
import type { LogRecords } from "../../model/records.js";
import type { Who } from "../../model/report.js";
import type { TextId, TextPool } from "../../model/text-pool.js";
import { UNKNOWN } from "../../model/tick.js";

export const shownId = (text: string): string => text.slice(text.indexOf(SCOPE_MARK) + 1) || UNKNOWN;

/** What a whole log says of each of its sessions. The arrays are indexed by the session's text id. */
export class Census {
  /** Each session that started, was kicked or exited, once. */
  readonly sessions: TextId[] = [];
  readonly exits: Int32Array;
  /** The rows of its first and last events, counted from 1. */
  readonly firstRow: Int32Array;
  readonly lastRow: Int32Array;
  private readonly names: Int32Array;
  private readonly groups: Int32Array;
  private readonly ids: (string | undefined)[];

  constructor(
    { events }: LogRecords,
    private readonly texts: TextPool,
    private readonly journalNames: ReadonlyMap<string, string | null>,
  ) {
    const column = () => new Int32Array(texts.size);
    const [exits, firstRow, lastRow, names, groups] = [column(), column(), column(), column(), column()];
    this.exits = exits;
    this.firstRow = firstRow;
    this.lastRow = lastRow;
    this.names = names;
    this.groups = groups;
    this.ids = new Array(texts.size);
    for (let row = 0; row < events.length; row++) {
      const session = events.get(row, SESSION);
      const { kind } = events.rule(row);
      if (kind === "exit") exits[session] = (exits[session] as number) + 1;
      if (session === 0) continue;
      names[session] = events.get(row, NAME) || (names[session] as number);
      groups[session] = events.get(row, GROUP) || (groups[session] as number);
      if (kind === "hint" || kind === "label") continue;
      if (firstRow[session] === 0) {
        firstRow[session] = row + 1;
        this.sessions.push(session);
      }
      lastRow[session] = row + 1;
    }
  }

  who(session: TextId): Who {
    return { session: this.id(session), name: this.name(session, 0), group: this.group(session, 0) };
  }

  id(session: TextId): string {
    this.ids[session] ??= shownId(this.texts.decode(session));
    return this.ids[session];
  }

  /** `own` is the name on the line itself. Without one it comes from another line, or from the journal. */
  name(session: TextId, own: TextId): string | null {
    const name = own || (this.names[session] as number);
    if (name !== 0) return this.texts.text(name);
    return this.journalNames.size === 0 ? null : (this.journalNames.get(this.id(session)) ?? null);
  }

  group(session: TextId, own: TextId): string | null {
    const group = own || (this.groups[session] as number);
    return group === 0 ? null : this.texts.text(group);
  }
}
