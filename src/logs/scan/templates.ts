import type { FormatRule, RuleTree } from "../format.js";
import { type StampStyle, textAt } from "../time/stamp-reader.js";
import { COLON, isDigit, SPACE, seek } from "./ascii.js";
import { COLUMNS, HOST, SESSION } from "./event-table.js";
import { Literal, PrefixIndex } from "./literal.js";
import type { RangeSummary } from "./range-summary.js";

const IGNORED = -1;
const TIME = -2;
const FIELDS: Record<string, number> = { ...COLUMNS, _: IGNORED, time: TIME, host: HOST };
const BLANK = new Literal(" ");

interface Step {
  column: number;
  until: Literal;
  runsToEnd: boolean;
  /** Where the field lay in the last match. */
  start: number;
  end: number;
}

/**
 * Matches a line's bytes without making a string of them. A `{field}` runs to the next fixed text, or to the end of
 * the line, and `{_}` is passed over. `{time}` is a stamp and `{host}` one word. A final `$` allows nothing after it.
 */
export class Template {
  readonly prefix: Literal;
  private readonly steps: Step[] = [];
  private readonly isAnchored: boolean;
  private readonly readsSyslog: boolean;

  /** ISO stamps are always read; `stamps` adds to them. */
  constructor(
    source: string,
    private readonly stamps: readonly StampStyle[] = [],
  ) {
    this.isAnchored = source.endsWith("$");
    this.readsSyslog = stamps.includes("syslog");
    const [prefix = "", ...rest] = source.replace(/\$$/, "").split(/\{(\w+)\}/);
    this.prefix = new Literal(prefix);
    for (let index = 0; index < rest.length; index += 2) {
      const [column, until] = [FIELDS[rest[index] ?? ""], new Literal(rest[index + 1] ?? "")];
      if (column === undefined) throw new Error(`unknown field in the template ${source}`);
      const runsToEnd = until.length === 0 || (this.isAnchored && index === rest.length - 2);
      this.steps.push({ column, until, runsToEnd, start: 0, end: 0 });
    }
  }

  /** Where a match that begins at `start` ends, or -1. It leaves the line's time and host in `summary`. */
  match(summary: RangeSummary, view: DataView, start: number, end: number): number {
    const { prefix, steps } = this;
    if (prefix.length > 0 && !prefix.isAt(view, start, end)) return -1;
    let at = start + prefix.length;
    let newHost: Step | undefined;
    for (let index = 0; index < steps.length; index++) {
      const step = steps[index] as Step;
      const { column, until } = step;
      let fieldEnd: number;
      if (column === TIME) fieldEnd = this.readStamp(summary, view, at, end);
      else if (column !== HOST) fieldEnd = step.runsToEnd ? end - until.length : until.find(view, at, end);
      else if (summary.host?.word.isAt(view, at, end)) fieldEnd = at + summary.host.word.length - 1;
      else {
        fieldEnd = seek(view, SPACE, at, end);
        if (view.getUint8(fieldEnd - 1) === COLON) return -1;
        newHost = step;
      }
      if (fieldEnd < at || !until.isAt(view, fieldEnd, end)) return -1;
      step.start = at;
      step.end = fieldEnd;
      at = fieldEnd + until.length;
    }
    if (newHost) summary.setHost(summary.texts.idOfBytes(view, newHost.start, newHost.end));
    return this.isAnchored && at !== end ? -1 : at;
  }

  /** Whether it matches anywhere. Its first field is as short as can be: one word, if the template begins with it. */
  search(summary: RangeSummary, view: DataView, start: number, end: number): boolean {
    const { prefix, steps } = this;
    const [first] = steps;
    let at = prefix.length > 0 ? prefix.find(view, start, end) : start;
    if (at >= 0 && !first && this.isAnchored) at = end - prefix.length;
    if (at < 0 || this.match(summary, view, at, end) < 0) return false;
    for (const opener = prefix.length > 0 ? prefix : BLANK; first; first.start = at + opener.length) {
      at = opener.find(view, first.start, first.end);
      if (at < 0) break;
    }
    return true;
  }

  /** Puts the fields of the last match into an event's row. */
  record({ events, texts }: RangeSummary, view: DataView, row: number): void {
    for (const { column, start, end } of this.steps) {
      if (column >= 0 && column !== HOST) events.set(row, column, texts.idOfBytes(view, start, end));
    }
  }

  /** The first field of the last match, however long. */
  firstField(view: DataView): string {
    return textAt(view, this.steps[0]?.start ?? 0, this.steps[0]?.end ?? 0);
  }

  private readStamp({ stamp }: RangeSummary, view: DataView, at: number, end: number): number {
    const isNumber = isDigit(view.getUint8(at));
    const stampEnd = isNumber ? stamp.iso(view, at, end) : this.readsSyslog ? stamp.syslog(view, at, end) : -1;
    const rarer = isNumber ? "epoch" : "weekday";
    return stampEnd < 0 && this.stamps.includes(rarer) ? stamp[rarer](view, at, end) : stampEnd;
  }
}

export const flatten = (tree: RuleTree): FormatRule[] =>
  tree.flatMap((node) => ("after" in node ? flatten(node.rules) : node.also ? [node, node.also] : node));

interface Branch {
  template: Template;
  /** A rule's place in its format's list, or the rules for what follows the template. */
  leadsTo: number | Templates;
}

/** Matches a message against rules, in their order. */
export class Templates {
  private readonly branches: Branch[];
  private readonly index: PrefixIndex<Branch>;

  /** `all` is the format's whole list, of which `tree` may hold a part. */
  constructor(tree: RuleTree, all: readonly FormatRule[]) {
    this.branches = tree.flatMap((node) => {
      const [sources, leadsTo] =
        "after" in node ? [node.after, new Templates(node.rules, all)] : [node.match ?? [], all.indexOf(node)];
      return [sources].flat().map((source) => ({ template: new Template(source), leadsTo }));
    });
    this.index = new PrefixIndex(this.branches, ({ template }) => template.prefix);
  }

  /** Adds the event of the first rule that matches the start of the message, and returns its row, or -1. */
  apply(summary: RangeSummary, view: DataView, start: number, end: number): number {
    const candidates = this.index.candidates(view, start);
    for (let index = 0; index < candidates.length; index++) {
      const { template, leadsTo } = candidates[index] as Branch;
      const rest = template.match(summary, view, start, end);
      if (rest < 0) continue;
      if (typeof leadsTo === "number") return addEvents(summary, view, template, leadsTo);
      const row = leadsTo.apply(summary, view, rest, end);
      if (row < 0) continue;
      template.record(summary, view, row);
      return row;
    }
    return -1;
  }

  /** The same, for rules that may match anywhere in a line. */
  search(summary: RangeSummary, view: DataView, start: number, end: number): void {
    const found = this.branches.find(({ template }) => template.search(summary, view, start, end));
    if (typeof found?.leadsTo === "number") addEvents(summary, view, found.template, found.leadsTo);
  }
}

function addEvents(summary: RangeSummary, view: DataView, template: Template, rule: number): number {
  const { separator, also, fields } = summary.rules[rule] as FormatRule;
  if (also) summary.eventWith(also, {});
  if (separator === undefined) {
    const row = summary.event(rule);
    template.record(summary, view, row);
    if (fields) summary.events.setFields(row, fields);
    return row;
  }
  const sessions = template.firstField(view).split(separator);
  for (const session of sessions) summary.events.set(summary.event(rule), SESSION, summary.texts.idOf(session));
  return summary.events.length - 1;
}

/** Makes a value on first use, so that a run pays only for what it meets. */
export function lazily<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
