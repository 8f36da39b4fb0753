import type { Rule } from "../../model/event.js";

/** The columns of an event. From SESSION to DETAIL they hold ids in a TextPool. */
export const LINE = 0;
export const RULE = 1;
export const FILE = 2;
export const NUMBER = 3;
export const SESSION = 4;
export const NAME = 5;
export const GROUP = 6;
export const STATUS = 7;
export const DETAIL = 8;
export const WIDTH = 9;

export interface PackedEvents {
  at: Float64Array;
  cells: Int32Array;
  isInOrder: boolean;
  used: Uint8Array;
}

const DROPPED: Rule = { name: "dropped", kind: "hint" };

/** Events as rows of numbers: small enough to hold by the million, and free to pass between threads. */
export class EventTable {
  length = 0;
  at: Float64Array;
  cells: Int32Array;
  /** True only if no row is dated before the one above it. It and `mayHold` let whole passes be skipped. */
  isInOrder = true;
  private readonly rules: readonly Rule[];
  /** For each rule, whether a row has ever had it. */
  private readonly used: Uint8Array;

  constructor(rules: readonly Rule[], capacity = 64) {
    this.rules = [...rules, DROPPED];
    this.used = new Uint8Array(this.rules.length);
    this.at = new Float64Array(capacity);
    this.cells = new Int32Array(capacity * WIDTH);
  }

  /** Adds a row with its other columns at 0, and returns its index. */
  add(at: number, line: number, rule: number): number {
    if (this.length === this.at.length) this.reserve(2 * this.length + 1);
    const row = this.length++;
    if (!(at >= (row > 0 ? this.time(row - 1) : at))) this.isInOrder = false;
    this.used[rule] = 1;
    this.at[row] = at;
    this.cells[row * WIDTH + LINE] = line;
    this.cells[row * WIDTH + RULE] = rule;
    return row;
  }

  append({ at, cells, isInOrder, used }: PackedEvents): void {
    const first = this.length;
    if (first + at.length > this.at.length) this.reserve(2 * (first + at.length));
    this.at.set(at, first);
    this.cells.set(cells, first * WIDTH);
    this.length += at.length;
    this.isInOrder &&= isInOrder && (first === 0 || at.length === 0 || this.time(first - 1) <= this.time(first));
    for (const [rule, isUsed] of used.entries()) this.used[rule] ||= isUsed;
  }

  mayHold(rule: Rule): boolean {
    return this.used[this.rules.indexOf(rule)] === 1;
  }

  time(row: number): number {
    return this.at[row] as number;
  }

  get(row: number, column: number): number {
    return this.cells[row * WIDTH + column] as number;
  }

  set(row: number, column: number, value: number): void {
    this.cells[row * WIDTH + column] = value;
  }

  rule(row: number): Rule {
    return this.rules[this.get(row, RULE)] as Rule;
  }

  setRule(row: number, rule: Rule): void {
    const index = this.rules.indexOf(rule);
    this.used[index] = 1;
    this.set(row, RULE, index);
  }

  /** The row stays in place, and means nothing from now on. */
  drop(row: number): void {
    this.used[this.rules.length - 1] = 1;
    this.set(row, RULE, this.rules.length - 1);
  }

  removeDropped(): void {
    if (!this.mayHold(DROPPED)) return;
    const dropped = this.rules.length - 1;
    let kept = 0;
    for (let row = 0; row < this.length; row++) {
      if (this.get(row, RULE) === dropped) continue;
      if (kept < row) {
        this.at[kept] = this.time(row);
        this.cells.copyWithin(kept * WIDTH, row * WIDTH, (row + 1) * WIDTH);
      }
      kept++;
    }
    this.length = kept;
  }

  /** Keeps these rows, in this order. */
  reorder(rows: ArrayLike<number>): void {
    const { at, cells } = this;
    this.length = rows.length;
    this.isInOrder = false;
    this.at = new Float64Array(rows.length);
    this.cells = new Int32Array(rows.length * WIDTH);
    for (let to = 0; to < rows.length; to++) {
      const from = rows[to] as number;
      this.at[to] = at[from] as number;
      for (let column = 0; column < WIDTH; column++) this.set(to, column, cells[from * WIDTH + column] as number);
    }
  }

  pack(): PackedEvents {
    const { length, isInOrder, used } = this;
    return { at: this.at.subarray(0, length), cells: this.cells.subarray(0, length * WIDTH), isInOrder, used };
  }

  /** Room that is never filled costs no memory. */
  reserve(capacity: number): void {
    const { at, cells } = this.pack();
    this.at = new Float64Array(capacity);
    this.cells = new Int32Array(capacity * WIDTH);
    this.at.set(at);
    this.cells.set(cells);
  }
}

/** Fits a range's rows to its file, in which `linesBefore` lines precede it, and to the texts of the whole run. */
export function rebase({ cells }: PackedEvents, linesBefore: number, textIds: Int32Array): void {
  for (let row = 0; row < cells.length; row += WIDTH) {
    cells[row + LINE] = (cells[row + LINE] as number) + linesBefore;
    for (let cell = row + SESSION; cell <= row + DETAIL; cell++) cells[cell] = textIds[cells[cell] as number] as number;
  }
}
