import type { DaemonEvent, EventKind, Events, Rule, SessionKey } from "../../model/event.js";
import type { Who } from "../../model/report.js";
import { UNKNOWN } from "../../model/tick.js";
import { sumBy } from "../../util/collections.js";
import { parseDuration, SECOND } from "../../util/duration.js";
import { SCOPE_MARK } from "../format.js";
import { type EventTable, GROUP, LINE, NAME, RULE, SESSION, STATUS } from "../scan/event-table.js";
import type { TextId, TextPool } from "../scan/text-pool.js";

/** A log with more sessions than this names each only a few times. */
const IDS_KEPT = 2 ** 16;

/** The analysis reads a rule for each row, which is several times faster if all have the same properties. */
function inOneShape(rule: Rule): Rule {
  const { name, kind, cause, by, isUp, overlaps, exit, status, neverAnswers, routine, says, handsOver, daemon } = rule;
  return {
    name,
    kind,
    cause,
    by,
    isUp,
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
  /** By rule: how many rows have it, and its statuses by their own part. */
  private readonly counts: Int32Array;
  private readonly statuses: Map<TextId, string>[];
  /** The columns that every pass reads, at first hand. */
  private readonly times: Float64Array;
  private readonly ruleNumbers: Int32Array;
  private readonly sessions: Int32Array;

  constructor(
    private readonly table: EventTable,
    private readonly files: readonly string[],
  ) {
    const byKey = () => new Int32Array(Math.min(table.texts.size, table.length + 1));
    [this.idTexts, this.nameTexts, this.groupTexts] = [byKey(), byKey(), byKey()];
    [this.times, this.ruleNumbers, this.sessions] = [table.at, table.column(RULE), table.column(SESSION)];
    this.rules = table.rules.map(inOneShape);
    this.counts = new Int32Array(this.rules.length);
    this.statuses = this.rules.map(() => new Map());
    this.sessionCount = this.numberSessions();
    this.texts = table.texts;
    this.length = table.length;
    this.isInOrder = table.isInOrder;
    this.ids = new Array(Math.min(this.sessionCount, IDS_KEPT));
  }

  countOf(kind: EventKind): number {
    return sumBy(this.rules.entries(), ([number, rule]) => (rule.kind === kind ? (this.counts[number] ?? 0) : 0));
  }

  rule(row: number): Rule {
    return this.rules[this.ruleNumbers[row] as number] as Rule;
  }

  ruleNumber(row: number): number {
    return this.ruleNumbers[row] as number;
  }

  time(row: number): number {
    return this.times[row] as number;
  }

  file(row: number): string {
    return this.files[this.table.file(row)] ?? "";
  }

  line(row: number): number {
    return this.table.get(row, LINE);
  }

  session(row: number): SessionKey {
    return this.sessions[row] as number;
  }

  status(row: number): string | null {
    const { status } = this.rule(row);
    const own = this.table.get(row, STATUS);
    if (own === 0 || !status) return this.text(own) ?? status ?? null;
    const known = this.statuses[this.ruleNumber(row)] as Map<TextId, string>;
    return known.get(own) ?? known.set(own, status + this.texts.decode(own)).get(own) ?? null;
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

  groupOf(session: SessionKey): string | null {
    return this.text(this.groupTexts[session]);
  }

  who(session: SessionKey): Who {
    return {
      session: this.id(session),
      name: this.text(this.nameTexts[session]),
      group: this.groupOf(session),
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
      case "daemon-failed":
        return { kind, ...mark, reason: this.status(row) };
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

  /** Counts the rules too. Returns one more than the highest key. */
  private numberSessions(): number {
    const { table, idTexts, nameTexts, groupTexts, sessions, ruleNumbers, counts } = this;
    const names = table.column(NAME);
    const groups = table.column(GROUP);
    const keyOfText = new Int32Array(table.texts.size);
    let count = 1;
    for (let row = 0; row < sessions.length; row++) {
      (counts[ruleNumbers[row] as number] as number)++;
      const text = sessions[row] as number;
      if (text === 0) continue;
      keyOfText[text] ||= count++;
      const key = keyOfText[text];
      sessions[row] = key;
      idTexts[key] = text;
      if (names[row]) nameTexts[key] = names[row] as number;
      if (groups[row]) groupTexts[key] = groups[row] as number;
    }
    return count;
  }

  private text(id: TextId | undefined): string | null {
    return id ? this.texts.text(id) : null;
  }
}
