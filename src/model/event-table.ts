import type { Rule } from "./event.js";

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
}

const DROPPED: Rule = { name: "dropped", kind: "hint" };

/** Events as rows of numbers: small enough to hold by the million, and free to pass between threads. */
export class EventTable {
  length = 0;
  at: Float64Array;
  cells: Int32Array;
  private readonly rules: readonly Rule[];

  constructor(rules: readonly Rule[], capacity = 64) {
    this.rules = [...rules, DROPPED];
    this.at = new Float64Array(capacity);
    this.cells = new Int32Array(capacity * WIDTH);
  }

  /** Adds a row with its other columns at 0, and returns its index. */
  add(at: number, line: number, rule: number): number {
    if (this.length === this.at.length) this.reserve(2 * this.length + 1);
    const row = this.length++;
    this.at[row] = at;
    this.cells[row * WIDTH + LINE] = line;
    this.cells[row * WIDTH + RULE] = rule;
    return row;
  }

  append({ at, cells }: PackedEvents): void {
    if (this.length + at.length > this.at.length) this.reserve(2 * (this.length + at.length));
    this.at.set(at, this.length);
    this.cells.set(cells, this.length * WIDTH);
    this.length += at.length;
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
    this.set(row, RULE, this.rules.indexOf(rule));
  }

  /** The row stays in place, and means nothing from now on. */
  drop(row: number): void {
    this.set(row, RULE, this.rules.length - 1);
  }

  removeDropped(): void {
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
    this.at = new Float64Array(rows.length);
    this.cells = new Int32Array(rows.length * WIDTH);
    for (let to = 0; to < rows.length; to++) {
      const from = rows[to] as number;
      this.at[to] = at[from] as number;
      for (let column = 0; column < WIDTH; column++) this.set(to, column, cells[from * WIDTH + column] as number);
    }
  }

  pack(): PackedEvents {
    return { at: this.at.subarray(0, this.length), cells: this.cells.subarray(0, this.length * WIDTH) };
  }

  private reserve(capacity: number): void {
    const { at, cells } = this.pack();
    this.at = new Float64Array(capacity);
    this.cells = new Int32Array(capacity * WIDTH);
    this.at.set(at);
    this.cells.set(cells);
  }
}
