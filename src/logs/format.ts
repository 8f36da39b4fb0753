import type { FormatTraits, PairingPolicy, Rule } from "../model/event.js";
import type { UserRules } from "../model/rules.js";
import { SECOND } from "../util/duration.js";
import type { ScannedFile } from "./assemble/scanned-file.js";
import type { Field, Fields } from "./scan/event-table.js";
import type { RangeSummary } from "./scan/range-summary.js";
import type { StampLayout } from "./time/stamp-finder.js";
import type { LogHeader } from "./time/year.js";

/** Under a process supervisor, a kick stays open until its session's exit, its next start, or a reboot. */
export const SUPERVISED: PairingPolicy = { beforeMs: 0, afterMs: Number.POSITIVE_INFINITY, supervised: true };
export const WITHIN_30S: PairingPolicy = { beforeMs: 0, afterMs: 30 * SECOND, supervised: false };

/** For a format that other programs write in too. A log with none of its events is read for its silences. */
export function plainIfEventless(events: Draft): Partial<FormatTraits> {
  for (let row = 0; row < events.length; row++) if (events.rule(row).kind !== "hint") return {};
  return { chatters: true, rulesMayNotFit: true };
}

/** For signatures: the stamp of syslog and of journalctl's short forms, and the space after it. */
export const SYSLOG_STAMP = String.raw`(?:[^\s\d]\S{1,11} +\d\d? [\d:.]{8,15}|\d{4}-\d\d-\d\dT[\d:.,+Z-]+|\S{2,11} \d{4}-\d\d-\d\d [\d:]{8} [A-Z+-]\w{1,4}|\d{10}\.\d{6}) `;

/** In a session's text, what comes before this mark tells it from its namesakes, and is not shown. */
export const SCOPE_MARK = "\0";

export interface FormatRule extends Rule {
  /** Templates for the start of a message. A rule without any is given to events by its format's code. */
  match?: string | readonly string[];
  /** The template's `{session}` is a list with this between its items, and the line is an event for each. */
  separator?: string;
  /** The line is an event of this rule too, which comes first and has none of its fields. */
  also?: FormatRule;
  /** Fields that the line does not spell out. */
  fields?: Fields;
  /** For a format that `runsAgents`: the line is activity, as starts, kicks and exits are. */
  showsWork?: boolean;
  /** Only a session's first such line after another event of its own or of the daemon matters, so the reader may leave out the rest. */
  firstOnly?: boolean;
  /** For a shutdown that leaves no session alive, and gives no count. */
  stopsAll?: boolean;
}

/** Rules in the order in which they are tried. Those of a branch match what follows one of its templates. */
export type RuleTree = readonly (FormatRule | { after: readonly string[]; rules: RuleTree })[];

/** What another program puts before each line of a log that passes through it. */
export interface Prefix {
  match: string;
  /** Its `{host}` is a container or an app, which tells logs apart but is no machine. */
  namesService?: boolean;
}

/** The user's own rules, as sources of regular expressions. */
export interface Patterns {
  kick?: string;
  exit?: string;
  start?: string;
}

/** How one file is to be read. It is plain data, so that it can be sent to another thread. */
export interface Dialect {
  format: string;
  /** The lines are indented or quoted, as in a ticket. */
  margin: boolean;
  prefix?: Prefix;
  /** The file is also read as another format, which accounts for the lines that this one skips. */
  isExcerpt?: boolean;
  /** How a log of no known format writes its times. */
  stamps?: StampLayout;
  /** In such a log, the word after the stamp is the host. */
  namesHost?: boolean;
  rules?: UserRules;
  patterns?: Patterns;
  /** The user's rules and patterns see nothing of a line from this text on. */
  promptMark?: string;
  /** The value of `--session`. */
  session?: string;
  /** The ids that the logs know by that name, which ticks may not. */
  sessionIds?: string[];
  /** Streaks of lines break at a step of this length. */
  longestStep: number;
}

/** Reads the lines of one range. It must give the same answer wherever a range happens to begin. */
export interface LineReader {
  /** Returns false for a line that cannot be dated or is damaged. `view` lies over the same bytes as `block`. */
  read(block: Buffer, view: DataView, start: number, end: number): boolean;
}

/** A log's events while its format may still change them. Rows are in the order of their logging. */
export interface Draft {
  readonly length: number;
  rule(row: number): FormatRule;
  time(row: number): number;
  /** A number that the rows of one file share. */
  file(row: number): number;
  field(row: number, field: Field): string | null;
  count(row: number, field: Field): number | null;
  setField(row: number, field: Field, text: string | null): void;
  /** Lines repeat, so `make` is asked only about the first row that has each set of values in these fields. */
  oncePer<Value>(fields: readonly Field[], make: (row: number) => Value): (row: number) => Value;
  /** A quick way to give many rows the same fields. */
  setterOf(fields: Partial<Record<Field, string | null>>): (row: number) => void;
  /** The rule must be one of the format's. */
  setRule(row: number, rule: FormatRule): void;
  drop(row: number): void;
  /** False if no row has such a rule. */
  mayHold(isWanted: (rule: FormatRule) => boolean): boolean;
  /** Remembers one row for each session. Each method is about the session of the row that it is given. */
  rowBySession(): { get(row: number): number | undefined; keep(row: number): void; forget(row: number): void };
}

/** What `--context` must keep back of a format's lines. */
export interface Quoting {
  /** What follows a match is private, with any lines that go on from it. */
  privateAfter?: readonly RegExp[];
  /** Gives a function that is shown each line in turn, and tells those inside private text of many lines. */
  passages?(): (line: string) => boolean;
  /** A record with private fields as a line of the others. Undefined for a line that is no such record. */
  asText?(line: string): string | undefined;
  /** Its lines are all that can explain its gaps, so a terminal shows a few without being asked. */
  unasked?: boolean;
}

export interface LogFormat extends FormatTraits {
  rules: readonly FormatRule[];
  /** A synthetic log: each line, after the kind, session and cause of the events that it comes to. A test runs them. */
  samples?: readonly (readonly [event: string, line: string])[];
  /** A line that only this format has. */
  signature: RegExp;
  /** The form that most of its lines have, if the signature is rarer. */
  shape?: RegExp;
  /** Lines of this form are this format's even when a sample holds no signature. */
  sufficientShape?: RegExp;
  /** What follows this in a line is a private prompt. */
  promptMark?: string;
  /** Without it, none of its text is ever shown. */
  quoting?: Quoting;
  /** Its lines name their host after their stamp. */
  namesHost?: boolean;
  /** Files in one folder are one log if their names differ only in this. */
  companions?: RegExp;
  /** All its files are one family, wherever they lie and whatever their names. */
  isOneFamily?: boolean;
  /** What is wrong with a line, for a file of which none could be read. */
  faultOf?(line: string): string | undefined;
  /** Reads what the start of a file tells of its year and zone. */
  header?(head: string): LogHeader | undefined;
  reader(summary: RangeSummary, dialect: Dialect): LineReader;
  /** Takes the place of `reader`, for files that are always small. */
  readWhole?(text: string, file: ScannedFile): Promise<void>;
  /** Runs on each file's events, in the order of its lines. */
  settleFile?(events: Draft): void;
  /** Runs once on a log's events, in order, for what no single line can tell, such as a repeated exit. */
  settle?(events: Draft): void;
  /** The traits that depend on what one log turned out to hold. It sees the settled events, hints included. */
  traitsOf?(events: Draft): Partial<FormatTraits>;
}
