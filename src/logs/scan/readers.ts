import type { FormatRule, LineReader, LogFormat, RuleTree } from "../format.js";
import { type StampStyle, ZONED } from "../time/stamp-reader.js";
import { CLOSE_BRACE, OPEN_BRACE, QUOTE, readDigits, seek } from "./ascii.js";
import { type Fields, RULE } from "./event-table.js";
import { Finder, Literal } from "./literal.js";
import { isDaemonKind, type RangeSummary } from "./range-summary.js";
import { flatten, lazily, Template, Templates } from "./templates.js";

type Described = Omit<LogFormat, "rules" | "reader"> & { rules: RuleTree };

interface TextTable extends Described {
  /** What can stand before a message, as templates with a `{time}`. The first that matches counts. */
  heads: string[];
  /** The stamps that it may have besides ISO ones. */
  stamps?: StampStyle[];
  /** Lines with no stamp, which take the time of the next line. */
  markers?: FormatRule[];
}

/** Makes a format of a table. */
export function textFormat({ heads, stamps, markers = [], ...table }: TextTable): LogFormat {
  const rules = [...flatten(table.rules), ...markers];
  const compiled = lazily(() => ({
    heads: heads.map((head) => new Template(head, stamps)),
    messages: new Templates(table.rules, rules),
    markers: new Templates(markers, rules),
  }));
  const reader = (summary: RangeSummary) => new TextReader(summary, compiled(), table.runsAgents === true);
  return { ...table, rules, reader };
}

class TextReader implements LineReader {
  /** By rule, since looking into rules of many shapes is slow. */
  private readonly showsWork: boolean[];
  private readonly countsSessions: boolean[];
  private readonly isFirstOnly: boolean[];

  constructor(
    private readonly summary: RangeSummary,
    private readonly table: { heads: Template[]; messages: Templates; markers: Templates },
    runsAgents: boolean,
  ) {
    const { rules } = summary;
    this.showsWork = rules.map(
      ({ kind, showsWork }) => runsAgents && (showsWork ?? ["start", "kick", "exit"].includes(kind)),
    );
    this.countsSessions = rules.map(({ kind }) => runsAgents && isDaemonKind(kind));
    this.isFirstOnly = rules.map(({ firstOnly }) => firstOnly === true);
  }

  read(_block: Buffer, view: DataView, start: number, end: number): boolean {
    const { summary } = this;
    const { heads, messages, markers } = this.table;
    for (let index = 0; index < heads.length; index++) {
      const head = heads[index] as Template;
      const message = head.match(summary, view, start, end);
      if (message < 0) continue;
      const row = messages.apply(summary, view, message, end);
      summary.markDated();
      if (row >= 0) this.finish(head, view, row);
      return true;
    }
    summary.setHost(0);
    summary.stamp.at = Number.NaN;
    return markers.apply(summary, view, start, end) >= 0;
  }

  private finish(head: Template, view: DataView, row: number): void {
    const { summary } = this;
    const rule = summary.events.get(row, RULE);
    head.record(summary, view, row);
    // A daemon's line that counts live sessions is proof of life too.
    if (this.showsWork[rule] || (this.countsSessions[rule] && summary.events.count(row, "alive")))
      summary.markActivity();
    if (this.isFirstOnly[rule]) summary.forgetIfRepeated(row);
    else summary.allowRepeat(row);
  }
}

/** One line of JSON, of which only what is asked for is read. */
export interface JsonRecord {
  /** The string under a key, which must hold no escapes. */
  text(key: string): string | undefined;
  /** The whole number that such a string holds, or NaN. */
  number(key: string): number;
  whole(): string;
}

/** What a record comes to. Its time and host are told before its events. */
export interface RecordSink {
  date(at: number): void;
  host(name: string | undefined): void;
  event(rule: FormatRule, fields: Fields): void;
  /** Puts a text to the format's rules. `session` is whose the event is, if the record says so apart. */
  message(text: string, session?: string): void;
}

interface JsonTable extends Described {
  /** Gives the function that reads the records of one range in turn. That returns false for a damaged one. */
  records(sink: RecordSink): (record: JsonRecord) => boolean;
}

/** Makes a format of a function from a record to its events. */
export function jsonLinesFormat({ records, ...table }: JsonTable): LogFormat {
  const rules = flatten(table.rules);
  const messages = lazily(() => new Templates(table.rules, rules));
  const reader = (summary: RangeSummary) => new JsonReader(summary, records(sinkOf(summary, messages())));
  return { ...table, rules, reader };
}

/** Room for a template to look past the end of a message. */
const PADDING = 16;

const sinkOf = (summary: RangeSummary, messages: Templates): RecordSink => ({
  date(at) {
    summary.stamp.at = at;
    summary.stamp.clock = ZONED;
  },
  host(name) {
    if (name !== summary.host?.text) summary.setHost(summary.texts.idOf(name));
  },
  event: (rule, fields) => summary.eventWith(rule, fields),
  message(text, session) {
    const message = Buffer.from(text);
    const { buffer, byteOffset, length } = Buffer.concat([message], message.length + PADDING);
    const row = messages.apply(summary, new DataView(buffer, byteOffset, length), 0, message.length);
    if (row >= 0 && session) summary.events.setField(row, "session", session);
  },
});

class JsonReader implements LineReader, JsonRecord {
  private readonly keys = new Map<string, JsonKey>();
  private block: Buffer = Buffer.alloc(0);
  private view: DataView = new DataView(new ArrayBuffer(0));
  private start = 0;
  private end = 0;

  constructor(
    private readonly summary: RangeSummary,
    private readonly take: (record: JsonRecord) => boolean,
  ) {}

  read(block: Buffer, view: DataView, start: number, end: number): boolean {
    this.block = block;
    this.view = view;
    this.start = start;
    this.end = end;
    const isRead = view.getUint8(start) === OPEN_BRACE && view.getUint8(end - 1) === CLOSE_BRACE && this.take(this);
    if (isRead) this.summary.markDated();
    return isRead;
  }

  text(name: string): string | undefined {
    const { view, end } = this;
    const key = this.keys.get(name) ?? this.addKey(name);
    const at = key.find(this.block, view, this.start, end);
    const { texts } = this.summary;
    return at < 0 ? undefined : texts.text(texts.idOfBytes(view, at, seek(view, QUOTE, at, end)));
  }

  number(name: string): number {
    const at = (this.keys.get(name) ?? this.addKey(name)).find(this.block, this.view, this.start, this.end);
    return at < 0 ? Number.NaN : readDigits(this.view, at, this.end);
  }

  whole(): string {
    return this.block.toString("utf8", this.start, this.end);
  }

  private addKey(name: string): JsonKey {
    const key = new JsonKey(name);
    this.keys.set(name, key);
    return key;
  }
}

/** A key between its quotes can occur only as a key, since a quote inside a value is escaped. */
class JsonKey {
  private readonly written: Literal;
  private readonly finder: Finder;
  /** Where in its line it last stood. Neighbouring records are often laid out alike. */
  private offset = 0;

  constructor(name: string) {
    this.written = new Literal(`"${name}"`);
    // A search for a text that begins with a quote would stop at every quote.
    this.finder = new Finder(`${name}"`);
  }

  /** Where the text of its value begins, or -1. */
  find(block: Buffer, view: DataView, start: number, end: number): number {
    const { written } = this;
    let at = start + this.offset;
    for (let from = start; !written.isAt(view, at, end); from = at + 2) {
      at = this.finder.find(block, from, end) - 1;
      if (at < 0) return -1;
    }
    this.offset = at - start;
    return seek(view, QUOTE, at + written.length, end) + 1;
  }
}
