import type { Rule } from "../../model/event.js";
import { readDigits } from "./ascii.js";
import { DETAIL, GROUP, NAME, NUMBER, SESSION, STATUS } from "./event-table.js";
import { Literal } from "./literal.js";
import { PrefixIndex } from "./prefix-index.js";
import type { RangeSummary } from "./range-summary.js";

/**
 * A rule that matches the start of a message. In `match`, a `{field}` runs to the next fixed text, or to the end
 * of the line, and fills the column of that name; `{_}` is passed over. A final `$` allows nothing after it.
 */
export interface TemplateRule extends Rule {
  match?: string;
}

const IGNORED = -1;
const COLUMNS: Record<string, number> = {
  session: SESSION,
  name: NAME,
  group: GROUP,
  status: STATUS,
  detail: DETAIL,
  number: NUMBER,
  _: IGNORED,
};

interface Template {
  rule: number;
  prefix: Literal;
  fields: { column: number; until: Literal }[];
  anchored: boolean;
}

function compile(match: string, rule: number): Template {
  const anchored = match.endsWith("$");
  const [prefix = "", ...rest] = (anchored ? match.slice(0, -1) : match).split(/\{(\w+)\}/);
  const fields: Template["fields"] = [];
  for (let index = 0; index < rest.length; index += 2) {
    const column = COLUMNS[rest[index] ?? ""];
    if (column === undefined) throw new Error(`unknown field in the template ${match}`);
    fields.push({ column, until: new Literal(rest[index + 1] ?? "") });
  }
  return { rule, prefix: new Literal(prefix), fields, anchored };
}

/** Matches a message against a format's rules, in their order, without making a string of it. */
export class Templates {
  private readonly index: PrefixIndex<Template>;
  private readonly bounds = new Int32Array(16);

  /** `rules` is the format's whole table, of which `only` can pick a part. */
  constructor(rules: readonly TemplateRule[], only: readonly TemplateRule[] = rules) {
    const templates = only.flatMap((rule) => (rule.match ? [compile(rule.match, rules.indexOf(rule))] : []));
    this.index = new PrefixIndex(templates, ({ prefix }) => prefix);
  }

  /** Adds the event of the first rule that matches, and returns its row, or -1. */
  apply(summary: RangeSummary, view: DataView, start: number, end: number): number {
    const candidates = this.index.candidates(view, start);
    for (let index = 0; index < candidates.length; index++) {
      const template = candidates[index] as Template;
      if (this.matches(template, view, start, end)) return this.record(template, summary, view);
    }
    return -1;
  }

  private matches({ prefix, fields, anchored }: Template, view: DataView, start: number, end: number): boolean {
    if (!prefix.isAt(view, start, end)) return false;
    let at = start + prefix.length;
    for (let index = 0; index < fields.length; index++) {
      const { until } = fields[index] as Template["fields"][number];
      const runsToEnd = until.length === 0 || (anchored && index === fields.length - 1);
      const fieldEnd = runsToEnd ? end - until.length : until.find(view, at, end);
      if (fieldEnd < at || (runsToEnd && !until.isAt(view, fieldEnd, end))) return false;
      this.bounds[2 * index] = at;
      this.bounds[2 * index + 1] = fieldEnd;
      at = fieldEnd + until.length;
    }
    return !anchored || at === end;
  }

  private record({ rule, fields }: Template, summary: RangeSummary, view: DataView): number {
    const row = summary.event(rule);
    for (let index = 0; index < fields.length; index++) {
      const { column } = fields[index] as Template["fields"][number];
      if (column === IGNORED) continue;
      const start = this.bounds[2 * index] as number;
      const end = this.bounds[2 * index + 1] as number;
      const value = column === NUMBER ? readDigits(view, start, end) : summary.texts.idOfBytes(view, start, end);
      summary.events.set(row, column, value);
    }
    return row;
  }
}

/** Compiles a format's tables on first use, so that a run pays only for the formats that it meets. */
export function lazily<Value>(make: () => Value): () => Value {
  let value: Value | undefined;
  return () => (value ??= make());
}
