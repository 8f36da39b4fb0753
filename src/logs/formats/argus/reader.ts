import { MINUTE } from "../../../util/duration.js";
import type { LineReader } from "../../format.js";
import { EQUALS, SPACE, seek } from "../../scan/ascii.js";
import { COLUMNS, GROUP, NAME, SESSION, STATUS } from "../../scan/event-table.js";
import { eightBytes, fourBytes, Literal, PrefixIndex } from "../../scan/literal.js";
import type { RangeSummary } from "../../scan/range-summary.js";
import { lazily, Templates } from "../../scan/templates.js";
import { LogfmtFields } from "./logfmt.js";
import { type ArgusRule, EXITS, KICK, MESSAGE, MESSAGE_WINDOW, RESTART, RULES, SLEPT } from "./rules.js";

const TIME = fourBytes("time");
const INFO_HEAD = eightBytes(" level=I");
const INFO_TAIL = eightBytes("NFO msg=");
const LEVEL = new Literal(" level=");
const PLAIN_INFO = new Literal(" INFO ");
const PLAIN_HERA = new Literal("[hera] ");
const MSG = new Literal(" msg=");
const HERA = '"[hera] ';
const HERA_BYTES = eightBytes(HERA);
const TRUE = new Literal("true");
const FALSE = new Literal("false");
const NIL = new Literal("<nil>");
const KICKED = new Literal("kicked_stuck");
const RESTARTED = new Literal("restarted_dead");
const SKIPPED_BUSY = new Literal(" outcome=skipped_busy");

const KEYS = [
  "task",
  "task_id",
  "orch",
  "role",
  "outcome",
  "to_role",
  "pid",
  "stopped",
  "err",
  "streamLost",
  "pending",
  "gap",
];
const [TASK, TASK_ID, ORCH, ROLE, OUTCOME, TO_ROLE, PID, STOPPED, ERR, STREAM_LOST, PENDING, GAP] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
] as const;

interface Message {
  text: Literal;
  rule: ArgusRule;
  index: number;
}

const tables = lazily(() => {
  // slog quotes a message only if it holds a space. The closing quote, or the space, makes each match a whole one.
  const written = RULES.flatMap((rule, index) =>
    (rule.messages ?? []).map((message) => ({
      text: message.includes(" ") ? `"${message}"` : `${message} `,
      plain: message,
      rule,
      index,
    })),
  );
  const indexOf = (isHera: boolean) => {
    const messages = written
      .filter(({ text }) => text.startsWith(HERA) === isHera)
      .map((message) => ({ ...message, text: new Literal(message.text.slice(isHera ? HERA.length : 0)) }));
    return new PrefixIndex<Message>(messages, ({ text }) => text);
  };
  const unquoted = written.map((message) => ({ ...message, text: new Literal(message.plain) }));
  return {
    april: new PrefixIndex<Message>(unquoted, ({ text }) => text),
    hera: indexOf(true),
    others: indexOf(false),
    old: new Templates(RULES, RULES),
    fields: new LogfmtFields(KEYS),
  };
});

export class ArgusReader implements LineReader {
  private readonly hera = tables().hera;
  private readonly others = tables().others;
  private readonly fields = tables().fields;
  /** Messages are many, and matter only just after a kick, which may lie in the range before. */
  private messagesMatterUntil = Number.NaN;

  constructor(private readonly summary: RangeSummary) {}

  /** This runs for every line, so all but the usual cases are left to other methods. */
  read(_block: Buffer, view: DataView, start: number, end: number): boolean {
    if (view.getInt32(start, true) !== TIME || view.getUint8(start + 4) !== EQUALS) {
      return this.readOldGrammar(view, start, end);
    }
    const { summary } = this;
    const stampEnd = summary.stamp.iso(view, start + 5, end);
    if (stampEnd < 0) return false;
    const isInfo = view.getFloat64(stampEnd, true) === INFO_HEAD && view.getFloat64(stampEnd + 8, true) === INFO_TAIL;
    const message = isInfo ? stampEnd + 16 : afterOtherLevel(view, stampEnd, end);
    if (message < 0) return false;
    const isHera = view.getFloat64(message, true) === HERA_BYTES;
    const text = isHera ? message + 8 : message;
    const candidates = (isHera ? this.hera : this.others).candidates(view, text);
    if (candidates.length > 0 && !this.readMessage(candidates, view, text, end)) return false;
    if (isHera && isInfo) summary.markActivity();
    summary.markDated();
    return true;
  }

  private readMessage(candidates: Message[], view: DataView, start: number, end: number): boolean {
    for (let index = 0; index < candidates.length; index++) {
      const known = candidates[index] as Message;
      if (!this.matters(known.rule, view, end) || !known.text.isAt(view, start, end)) continue;
      return this.readFields(known, view, start + known.text.length, end);
    }
    return true;
  }

  private matters(rule: ArgusRule, view: DataView, end: number): boolean {
    if (rule === KICK) return !SKIPPED_BUSY.isAt(view, end - SKIPPED_BUSY.length, end);
    if (rule !== MESSAGE) return true;
    const { at } = this.summary.stamp;
    if (Number.isNaN(this.messagesMatterUntil)) this.messagesMatterUntil = at + MINUTE;
    return at <= this.messagesMatterUntil;
  }

  private readFields({ rule, index }: Message, view: DataView, start: number, end: number): boolean {
    const { fields, summary } = this;
    // Most messages are not parsed at all, so none can count as damaged.
    if (!fields.parse(view, start, end)) return rule === MESSAGE;
    if (rule === KICK) return this.readRevive(view);
    if (rule.kind === "exit") return this.readExit(rule, view);
    if ((rule.kind === "start" || rule.kind === "kick") && !fields.has(TASK)) return false;
    const row = summary.event(index);
    if (rule === MESSAGE) this.copy(view, TO_ROLE, row, NAME);
    else if (rule === SLEPT) this.copy(view, GAP, row, COLUMNS.duration);
    else this.copySession(view, row);
    if (rule.kind === "start" || rule.kind === "kick") summary.markActivity();
    return true;
  }

  private readRevive(view: DataView): boolean {
    const { fields, summary } = this;
    const isKick = fields.is(view, OUTCOME, KICKED);
    if (isKick || fields.is(view, OUTCOME, RESTARTED)) {
      this.copySession(view, summary.event(RULES.indexOf(isKick ? KICK : RESTART)));
    }
    const until = summary.stamp.at + MESSAGE_WINDOW;
    if (isKick && !(this.messagesMatterUntil > until)) this.messagesMatterUntil = until;
    return fields.has(OUTCOME);
  }

  private readExit({ daemon }: ArgusRule, view: DataView): boolean {
    const { fields, summary } = this;
    const wasStopped = fields.is(view, STOPPED, TRUE);
    // A lost stream is no exit: the process may be alive.
    if (fields.is(view, STREAM_LOST, TRUE)) return true;
    if (!fields.has(TASK) || !(wasStopped || fields.is(view, STOPPED, FALSE))) return false;
    const error = fields.is(view, ERR, NIL) ? 0 : fields.textId(view, ERR, summary.texts);
    const rules = daemon === "daemon" ? EXITS.daemon : EXITS.supervisor;
    const stop = fields.is(view, PENDING, FALSE) ? rules.stoppedForGood : rules.stopped;
    const row = summary.event(RULES.indexOf(wasStopped ? stop : error === 0 ? rules.ended : rules.crashed));
    this.copySession(view, row);
    this.copy(view, PID, row, COLUMNS.pid);
    summary.events.set(row, STATUS, error === 0 && fields.has(ERR) ? summary.texts.idOf("exit status 0") : error);
    summary.markActivity();
    return true;
  }

  private copySession(view: DataView, row: number): void {
    this.copy(view, this.fields.has(TASK_ID) ? TASK_ID : TASK, row, SESSION);
    this.copy(view, ROLE, row, NAME);
    this.copy(view, ORCH, row, GROUP);
  }

  private copy(view: DataView, field: number, row: number, column: number): void {
    this.summary.events.set(row, column, this.fields.textId(view, field, this.summary.texts));
  }

  /** The message is not quoted, so it is whole where a `key=` or the end of the line follows. */
  private readAprilGrammar(view: DataView, start: number, end: number): boolean {
    const candidates = tables()
      .april.candidates(view, start)
      .filter(({ text }) => {
        const next = start + text.length;
        return (
          next === end ||
          (view.getUint8(next) === SPACE && seek(view, EQUALS, next, end) < seek(view, SPACE, next + 1, end))
        );
      });
    if (!this.readMessage(candidates, view, start, end)) return false;
    if (PLAIN_HERA.isAt(view, start, end)) this.summary.markActivity();
    this.summary.markDated();
    return true;
  }

  private readOldGrammar(view: DataView, start: number, end: number): boolean {
    const { summary } = this;
    const stampEnd = summary.stamp.iso(view, start, end);
    if (stampEnd < 0) return false;
    if (PLAIN_INFO.isAt(view, stampEnd, end)) return this.readAprilGrammar(view, stampEnd + PLAIN_INFO.length, end);
    const row = tables().old.apply(summary, view, stampEnd + 1, end);
    const kind = row < 0 ? undefined : summary.events.rule(row).kind;
    if (kind === "start" || kind === "exit") summary.markActivity();
    summary.markDated();
    return true;
  }
}

function afterOtherLevel(view: DataView, start: number, end: number): number {
  if (!LEVEL.isAt(view, start, end)) return -1;
  const levelEnd = seek(view, SPACE, start + LEVEL.length, end);
  return MSG.isAt(view, levelEnd, end) ? levelEnd + MSG.length : -1;
}
