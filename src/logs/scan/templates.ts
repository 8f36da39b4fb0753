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
  /** The field ends at the first `until`. Other fields know their own end, or run to the line's. */
  isSought: boolean;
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
  /** The steps whose texts an event keeps. */
  private readonly kept: Step[];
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
      this.steps.push({ column, until, isSought: !runsToEnd && column !== TIME && column !== HOST, start: 0, end: 0 });
    }
    this.kept = this.steps.filter(({ column }) => column >= 0 && column !== HOST);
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
      if (step.isSought) {
        fieldEnd = until.find(view, at, end);
        if (fieldEnd < 0) return -1;
      } else if (column === HOST && summary.host?.word.isAt(view, at, end)) {
        fieldEnd = at + summary.host.word.length - 1;
        if (until.length > 1 && !until.isAt(view, fieldEnd, end)) return -1;
      } else {
        if (column === TIME) fieldEnd = this.readStamp(summary, view, at, end);
        else fieldEnd = column === HOST ? endOfHost(view, at, end) : end - until.length;
        if (fieldEnd < at || !until.isAt(view, fieldEnd, end)) return -1;
        if (column === HOST) newHost = step;
      }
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
    const { kept } = this;
    for (let index = 0; index < kept.length; index++) {
      const { column, start, end } = kept[index] as Step;
      events.set(row, column, texts.idOfBytes(view, start, end));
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

/** A word that ends in a colon is a program's name, on a line with no host. */
function endOfHost(view: DataView, start: number, end: number): number {
  const wordEnd = seek(view, SPACE, start, end);
  return view.getUint8(wordEnd - 1) === COLON ? -1 : wordEnd;
}

export const flatten = (tree: RuleTree): FormatRule[] =>
  tree.flatMap((node) => ("after" in node ? flatten(node.rules) : node.also ? [node, node.also] : node));

interface Branch {
  template: Template;
  /** A rule's place in its format's list, or the rules for what follows the template. */
  leadsTo: number | Templates;
  /** The line is one event, with only the template's fields. */
  isPlain: boolean;
}

/** Matches a message against rules, in their order. */
export class Templates {
  private branches: Branch[] = [];
  private index: PrefixIndex<Branch> | undefined = undefined;

  /** `all` is the format's whole list, of which `tree` may hold a part. */
  constructor(
    private readonly tree: RuleTree,
    private readonly all: readonly FormatRule[],
  ) {}

  /** Most logs never reach most branches, so each is compiled when it is first needed. */
  private compile(): PrefixIndex<Branch> {
    const { tree, all } = this;
    this.branches = tree.flatMap((node) => {
      const [sources, leadsTo] =
        "after" in node ? [node.after, new Templates(node.rules, all)] : [node.match ?? [], all.indexOf(node)];
      const isPlain = !("after" in node || node.also || node.fields || node.separator);
      return [sources].flat().map((source) => ({ template: new Template(source), leadsTo, isPlain }));
    });
    this.index = new PrefixIndex(this.branches, ({ template }) => template.prefix);
    return this.index;
  }

  /** Adds the event of the first rule that matches the start of the message, and returns its row, or -1. */
  apply(summary: RangeSummary, view: DataView, start: number, end: number): number {
    const candidates = (this.index ?? this.compile()).candidates(view, start);
    for (let index = 0; index < candidates.length; index++) {
      const { template, leadsTo, isPlain } = candidates[index] as Branch;
      const rest = template.match(summary, view, start, end);
      if (rest < 0) continue;
      if (typeof leadsTo === "number" && !isPlain) return addEvents(summary, view, template, leadsTo);
      const row = typeof leadsTo === "number" ? summary.event(leadsTo) : leadsTo.apply(summary, view, rest, end);
      if (row < 0) continue;
      template.record(summary, view, row);
      return row;
    }
    return -1;
  }

  /** The same, for rules that may match anywhere in a line. */
  search(summary: RangeSummary, view: DataView, start: number, end: number): void {
    if (!this.index) this.compile();
    const found = this.branches.find(({ template }) => template.search(summary, view, start, end));
    if (typeof found?.leadsTo === "number") addEvents(summary, view, found.template, found.leadsTo);
  }
}

function addEvents(summary: RangeSummary, view: DataView, template: Template, rule: number): number {
  const { separator, also, fields } = summary.rules[rule] as FormatRule;
  if (also) summary.eventWith(also, {});
  const sessions = separator === undefined ? [] : template.firstField(view).split(separator);
  for (const session of sessions) summary.events.set(summary.event(rule), SESSION, summary.texts.idOf(session));
  if (sessions.length === 0) template.record(summary, view, summary.event(rule));
  const row = summary.events.length - 1;
  if (fields) summary.events.setFields(row, fields);
  return row;
}

/** Makes a value on first use, so that a run pays only for what it meets. */
export function lazily<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
