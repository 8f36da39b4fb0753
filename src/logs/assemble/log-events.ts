import type { DaemonEvent, Events, Rule, SessionKey } from "../../model/event.js";
import type { Who } from "../../model/report.js";
import { UNKNOWN } from "../../model/tick.js";
import { parseDuration, SECOND } from "../../util/duration.js";
import { SCOPE_MARK } from "../format.js";
import { type EventTable, GROUP, LINE, NAME, RULE, SESSION, STATUS } from "../scan/event-table.js";
import type { TextId, TextPool } from "../scan/text-pool.js";

/** A log with more sessions than this names each only a few times. */
const IDS_KEPT = 2 ** 16;

/** The analysis reads a rule for each row, which is several times faster if all have the same properties. */
function inOneShape(rule: Rule): Rule {
  const { name, kind, cause, by, overlaps, exit, status, neverAnswers, routine, says, handsOver, daemon } = rule;
  return {
    name,
    kind,
    cause,
    by,
    overlaps,
    exit,
    status,
    neverAnswers,
    routine,
    says,
    handsOver,
    daemon,
  } satisfies Record<keyof Rule, unknown>;
}

/** The typed face of a log's columns. It takes the table over, and numbers the sessions afresh. */
export class LogEvents implements Events {
  readonly length: number;
  readonly sessionCount: number;
  readonly isInOrder: boolean;
  private readonly texts: TextPool;
  /** By key. */
  private readonly idTexts: Int32Array;
  private readonly nameTexts: Int32Array;
  private readonly groupTexts: Int32Array;
  private readonly rules: Rule[];
  private readonly ids: (string | undefined)[];
  private readonly statuses = new Map<Rule, Map<TextId, string>>();

  constructor(
    private readonly table: EventTable,
    private readonly files: readonly string[],
  ) {
    const byKey = () => new Int32Array(Math.min(table.texts.size, table.length + 1));
    [this.idTexts, this.nameTexts, this.groupTexts] = [byKey(), byKey(), byKey()];
    this.sessionCount = this.numberSessions();
    this.rules = table.rules.map(inOneShape);
    this.texts = table.texts;
    this.length = table.length;
    this.isInOrder = table.isInOrder;
    this.ids = new Array(Math.min(this.sessionCount, IDS_KEPT));
  }

  rule(row: number): Rule {
    return this.rules[this.table.get(row, RULE)] as Rule;
  }

  time(row: number): number {
    return this.table.time(row);
  }

  file(row: number): string {
    return this.files[this.table.file(row)] ?? "";
  }

  line(row: number): number {
    return this.table.get(row, LINE);
  }

  session(row: number): SessionKey {
    return this.table.get(row, SESSION);
  }

  status(row: number): string | null {
    const [rule, own] = [this.rule(row), this.table.get(row, STATUS)];
    if (own === 0 || !rule.status) return this.text(own) ?? rule.status ?? null;
    const known = this.statuses.get(rule) ?? new Map<TextId, string>();
    if (!known.has(own)) this.statuses.set(rule, known.set(own, rule.status + this.texts.decode(own)));
    return known.get(own) ?? null;
  }

  name(row: number): string | null {
    return this.text(this.table.get(row, NAME) || this.nameTexts[this.session(row)]);
  }

  group(row: number): string | null {
    return this.text(this.table.get(row, GROUP) || this.groupTexts[this.session(row)]);
  }

  id(session: SessionKey): string {
    const known = this.ids[session];
    if (known !== undefined) return known;
    const text = this.texts.decode(this.idTexts[session] ?? 0);
    const id = text.slice(text.indexOf(SCOPE_MARK) + 1) || UNKNOWN;
    if (session < IDS_KEPT) this.ids[session] = id;
    return id;
  }

  who(session: SessionKey): Who {
    return {
      session: this.id(session),
      name: this.text(this.nameTexts[session]),
      group: this.text(this.groupTexts[session]),
    };
  }

  /** What the row means for the daemon or its host, if anything. */
  daemonEvent(row: number): DaemonEvent | undefined {
    const { table } = this;
    const { kind, daemon = "daemon", says, routine, handsOver, stopsAll } = table.rule(row);
    const mark = { row, daemon, at: this.time(row), file: this.file(row), line: this.line(row) };
    const alive = stopsAll ? 0 : table.count(row, "alive");
    // The spread is not first, since Node 20 is ten times slower to add to a copy than to copy into an object.
    switch (kind) {
      case "daemon-stop":
        return { kind, ...mark, says, routine, handsOver, reason: this.status(row), alive };
      case "adopt":
        return { kind, ...mark, alive, respawned: table.count(row, "respawned"), dead: table.count(row, "dead") };
      case "host-stop":
      case "remark":
        return { kind, ...mark, says };
      case "slept": {
        const ms = parseDuration(table.field(row, "duration") ?? "");
        return ms === undefined ? undefined : { kind, ...mark, ms };
      }
      case "clock-step":
        return { kind, ...mark, ms: Number(table.field(row, "seconds")) * SECOND };
      case "daemon-start":
      case "daemon-refused":
      case "no-successor":
      case "login-lost":
      case "login-back":
      case "suspend":
      case "resume":
      case "reboot":
        return { kind, ...mark };
      default:
        return undefined;
    }
  }

  /** Returns one more than the highest key. */
  private numberSessions(): number {
    const { table, idTexts, nameTexts, groupTexts } = this;
    const keyOfText = new Int32Array(table.texts.size);
    let count = 1;
    for (let row = 0; row < table.length; row++) {
      const text = table.get(row, SESSION);
      if (text === 0) continue;
      keyOfText[text] ||= count++;
      const key = keyOfText[text];
      table.set(row, SESSION, key);
      idTexts[key] = text;
      if (table.get(row, NAME)) nameTexts[key] = table.get(row, NAME);
      if (table.get(row, GROUP)) groupTexts[key] = table.get(row, GROUP);
    }
    return count;
  }

  private text(id: TextId | undefined): string | null {
    return id ? this.texts.text(id) : null;
  }
}
