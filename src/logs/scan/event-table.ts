import type { Draft, FormatRule } from "../format.js";
import type { TextId, TextPool } from "./text-pool.js";

/** The columns of an event. From SESSION on they hold ids in a TextPool. */
export const LINE = 0;
export const RULE = 1;
export const FILE = 2;
export const SESSION = 3;
export const NAME = 4;
export const GROUP = 5;
export const STATUS = 6;
export const PID = 7;
export const HOST = 8;
const WIDTH = 9;

/** What a line can tell, and where it is kept. Fields that no kind of event has together share a column. */
export const COLUMNS = {
  ...{ session: SESSION, name: NAME, group: GROUP, status: STATUS, pid: PID, id: PID },
  ...{ alive: NAME, respawned: GROUP, dead: PID, duration: PID, boot: GROUP, seconds: PID },
};
export type Field = keyof typeof COLUMNS;
export type Fields = Partial<Record<Field, string>>;

export interface PackedEvents {
  at: Float64Array;
  /** Null for a column that holds only 0. */
  columns: (Int32Array | null)[];
  isInOrder: boolean;
  used: Uint8Array;
}

const DROPPED: FormatRule = { kind: "hint" };

/**
 * Events as numbers: small enough to hold by the million, and free to pass between threads.
 * They lie column after column, so that one which a log never fills costs no memory.
 */
export class EventTable implements Draft {
  length = 0;
  at: Float64Array;
  private cells: Int32Array;
  /** A bit for each column that may hold more than 0. */
  private filled = (1 << LINE) | (1 << RULE);
  /** True only if no row is dated before the one above it. It and `mayHold` let whole passes be skipped. */
  isInOrder = true;
  readonly rules: readonly FormatRule[];
  /** For each rule, whether a row has ever had it. */
  private readonly used: Uint8Array;

  constructor(
    rules: readonly FormatRule[],
    readonly texts: TextPool,
    private capacity: number,
  ) {
    this.rules = [...rules, DROPPED];
    this.used = new Uint8Array(this.rules.length);
    this.at = new Float64Array(capacity);
    this.cells = new Int32Array(capacity * WIDTH);
  }

  /** Adds a row with its other columns at 0, and returns its index. */
  add(at: number, line: number, rule: number): number {
    if (this.length === this.capacity) this.reserve(2 * this.length + 1);
    const row = this.length++;
    if (!(at >= (row > 0 ? this.time(row - 1) : at))) this.isInOrder = false;
    this.used[rule] = 1;
    this.at[row] = at;
    this.cells[LINE * this.capacity + row] = line;
    this.cells[RULE * this.capacity + row] = rule;
    return row;
  }

  removeLast(): void {
    this.length--;
    for (let column = SESSION; column < WIDTH; column++) this.set(this.length, column, 0);
  }

  append({ at, columns, isInOrder, used }: PackedEvents): void {
    const first = this.length;
    if (first + at.length > this.capacity) this.reserve(2 * (first + at.length));
    this.at.set(at, first);
    this.fillFrom(first, columns);
    this.length += at.length;
    this.isInOrder &&= isInOrder && (first === 0 || at.length === 0 || this.time(first - 1) <= this.time(first));
    for (const [rule, isUsed] of used.entries()) this.used[rule] ||= isUsed;
  }

  mayHold(isWanted: (rule: FormatRule) => boolean): boolean {
    return this.rules.some((rule, index) => this.used[index] === 1 && isWanted(rule));
  }

  time(row: number): number {
    return this.at[row] as number;
  }

  get(row: number, column: number): number {
    return this.cells[column * this.capacity + row] as number;
  }

  /** A column's cells themselves, until the table grows. Only a cell that holds more than 0 may be changed. */
  column(column: number): Int32Array {
    return this.cells.subarray(column * this.capacity, column * this.capacity + this.length);
  }

  set(row: number, column: number, value: number): void {
    if (value !== 0) this.filled |= 1 << column;
    if (this.filled & (1 << column)) this.cells[column * this.capacity + row] = value;
  }

  field(row: number, field: Field): string | null {
    const id = this.get(row, COLUMNS[field]);
    return id === 0 ? null : this.texts.text(id);
  }

  setField(row: number, field: Field, text: string | null | undefined): void {
    this.set(row, COLUMNS[field], this.texts.idOf(text));
  }

  setFields(row: number, fields: Fields): void {
    for (const field in fields) this.setField(row, field as Field, fields[field as Field]);
  }

  oncePer<Value>(fields: readonly Field[], make: (row: number) => Value): (row: number) => Value {
    const columns = fields.map((field) => COLUMNS[field]);
    const root: Known<Value> = { next: undefined, made: undefined };
    return (row) => {
      let known = root;
      for (let index = 0; index < columns.length; index++)
        known = follow(known, this.get(row, columns[index] as number));
      known.made ??= { value: make(row) };
      return known.made.value;
    };
  }

  setterOf(fields: Partial<Record<Field, string | null>>): (row: number) => void {
    const cells = Object.entries(fields).map(([field, text]) => ({
      column: COLUMNS[field as Field],
      id: this.texts.idOf(text),
    }));
    return (row) => {
      for (let index = 0; index < cells.length; index++) {
        const { column, id } = cells[index] as (typeof cells)[number];
        this.set(row, column, id);
      }
    };
  }

  /** Null if the line lacks the count, or it cannot be read. */
  count(row: number, field: Field): number | null {
    const text = this.field(row, field);
    return text !== null && /^-?\d+$/.test(text) ? Number(text) : null;
  }

  file(row: number): number {
    return this.get(row, FILE);
  }

  rowBySession() {
    const rows = new Int32Array(this.texts.size);
    return {
      get: (row: number) => {
        const kept = rows[this.get(row, SESSION)];
        return kept ? kept - 1 : undefined;
      },
      keep: (row: number) => {
        rows[this.get(row, SESSION)] = row + 1;
      },
      forget: (row: number) => {
        rows[this.get(row, SESSION)] = 0;
      },
    };
  }

  rule(row: number): FormatRule {
    return this.rules[this.get(row, RULE)] as FormatRule;
  }

  setRule(row: number, rule: FormatRule): void {
    const index = this.rules.indexOf(rule);
    this.used[index] = 1;
    this.set(row, RULE, index);
  }

  /** The row stays in place, and means nothing from now on. */
  drop(row: number): void {
    this.used[this.rules.length - 1] = 1;
    this.set(row, RULE, this.rules.length - 1);
  }

  /** Removes the dropped rows and, if asked to, the hints. */
  compact(keepsHints: boolean): void {
    const goes = (rule: FormatRule) => (keepsHints ? rule === DROPPED : rule.kind === "hint");
    if (!this.mayHold(goes)) return;
    const isGone = this.rules.map(goes);
    const { at, columns } = this.pack();
    const rules = columns[RULE] as Int32Array;
    // The rules go last, since they tell which rows stay.
    for (const values of [at, ...columns.filter((column) => column !== rules), rules])
      if (values) this.length = squeeze(values, rules, isGone);
    for (const [rule, hasGone] of isGone.entries()) if (hasGone) this.used[rule] = 0;
  }

  /** Keeps only these rows, of this table or another, in this order. */
  reorder(rows: ArrayLike<number>, source: EventTable = this): void {
    const { at, columns, used } = source.pack();
    this.used.set(used);
    this.length = 0;
    this.reserve(rows.length);
    this.length = rows.length;
    this.isInOrder = false;
    for (let to = 0; to < rows.length; to++) this.at[to] = at[rows[to] as number] as number;
    for (const [column, values] of columns.entries())
      for (let to = 0; values && to < rows.length; to++) this.set(to, column, values[rows[to] as number] as number);
  }

  pack(): PackedEvents {
    const { length, isInOrder, used } = this;
    const columns: PackedEvents["columns"] = [];
    for (let column = 0; column < WIDTH; column++)
      columns.push(this.filled & (1 << column) ? this.column(column) : null);
    return { at: this.at.subarray(0, length), columns, isInOrder, used };
  }

  /** The same as copies, because a view would take the whole table with it to another thread. */
  packToSend(): PackedEvents {
    const { at, columns, ...rest } = this.pack();
    return { at: at.slice(), columns: columns.map((column) => column?.slice() ?? null), ...rest };
  }

  /** Room that is never filled costs no memory. */
  reserve(capacity: number): void {
    const { at, columns } = this.pack();
    this.capacity = capacity;
    this.at = new Float64Array(capacity);
    this.cells = new Int32Array(capacity * WIDTH);
    this.at.set(at);
    this.fillFrom(0, columns);
  }

  private fillFrom(row: number, columns: PackedEvents["columns"]): void {
    for (const [column, values] of columns.entries()) {
      if (!values) continue;
      this.cells.set(values, column * this.capacity + row);
      this.filled |= 1 << column;
    }
  }
}

/** What was made for some texts, and what is known for those with one more. */
interface Known<Value> {
  next: Map<TextId, Known<Value>> | undefined;
  made: { value: Value } | undefined;
}

function follow<Value>(known: Known<Value>, id: TextId): Known<Value> {
  known.next ??= new Map();
  let next = known.next.get(id);
  if (!next) {
    next = { next: undefined, made: undefined };
    known.next.set(id, next);
  }
  return next;
}

/** Moves the values of the rows that stay to the front, and returns how many there are. */
function squeeze(values: Int32Array | Float64Array, rules: Int32Array, isGone: boolean[]): number {
  let kept = 0;
  for (let row = 0; row < values.length; row++)
    if (!isGone[rules[row] as number]) values[kept++] = values[row] as number;
  values.fill(0, kept);
  return kept;
}

/** Fits a range's rows to its file, in which `linesBefore` lines precede it, and to the texts of the whole run. */
export function rebase({ columns }: PackedEvents, linesBefore: number, textIds: Int32Array): void {
  addTo(columns[LINE] as Int32Array, linesBefore);
  for (const ids of columns.slice(SESSION)) if (ids) translate(ids, textIds);
}

function addTo(numbers: Int32Array, amount: number): void {
  for (let row = 0; row < numbers.length; row++) (numbers[row] as number) += amount;
}

function translate(ids: Int32Array, newIds: Int32Array): void {
  for (let row = 0; row < ids.length; row++) ids[row] = newIds[ids[row] as number] as number;
}
