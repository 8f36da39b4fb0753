import { isGapState } from "../../domain/kinds.js";
import type { Segment, Series, TimeWindow } from "../../model/report.js";
import type { State } from "../../model/state.js";
import { maxBy } from "../../util/collections.js";
import { fieldOf, type List } from "../../util/list.js";

export type Cell = State | "interrupted";

/** A true time axis, cut into columns of equal length. */
export class Columns {
  readonly columnMs: number;

  constructor(
    readonly window: TimeWindow,
    readonly count: number,
  ) {
    this.columnMs = Math.max(1, window.to - window.from) / count;
  }

  of(at: number): number {
    return Math.max(0, Math.min(this.count - 1, Math.floor((at - this.window.from) / this.columnMs)));
  }

  /** Calls back for each column that a time touches, with how much of it lies there. */
  spread(from: number, to: number, visit: (column: number, ms: number) => void): void {
    const last = this.of(Math.max(from, to - 1));
    for (let column = this.of(from); column <= last; column++) {
      const start = this.window.from + column * this.columnMs;
      visit(column, Math.max(0, Math.min(to, start + this.columnMs) - Math.max(from, start)));
    }
  }

  /** The state that fills most of each column. A gap that fills none is never hidden: its column is `interrupted`. */
  states(segments: readonly Segment[]): Cell[] {
    const shares = Array.from({ length: this.count }, () => new Map<State, number>());
    for (const { state, from, to } of segments) {
      this.spread(from, to, (column, ms) => shares[column]?.set(state, (shares[column].get(state) ?? 0) + ms));
    }
    const cells = shares.map((share): Cell => maxBy(share, ([, ms]) => ms)?.[0] ?? "unobserved");
    const showsGap = (cell: Cell) => cell === "interrupted" || isGapState(cell);
    for (const [index, { state, from, to }] of segments.entries()) {
      // The time before a record begins is no gap.
      if (!isGapState(state) || (index === 0 && state === "unobserved")) continue;
      if (!cells.slice(this.of(from), this.of(to) + 1).some(showsGap)) cells[this.of((from + to) / 2)] = "interrupted";
    }
    return cells;
  }

  /** The value that holds for most of each column, or null where that is unknown. */
  values(series: Series): (number | null)[] {
    const best = Array.from({ length: this.count }, () => ({ value: null as number | null, ms: -1, unknownMs: 0 }));
    let value: number | null = null;
    const weigh = (column: number, ms: number) => {
      const cell = best[column] as (typeof best)[number];
      if (value === null) cell.unknownMs += ms;
      else if (ms > cell.ms) Object.assign(cell, { value, ms });
    };
    for (let index = 0; index < series.length; index++) {
      const point = series[index] as Series[number];
      value = point.value;
      this.spread(point.at, series[index + 1]?.at ?? this.window.to, weigh);
    }
    return best.map(({ value, unknownMs }) => (unknownMs > this.columnMs / 2 ? null : value));
  }

  /** How many items fall in the interval that each column shows. An interval is no shorter than a column. */
  tally(items: List<{ at: number }>, origin: number, intervalMs: number): number[] {
    const intervalOf = (at: number) => Math.floor((at - origin) / intervalMs);
    const first = intervalOf(this.window.from);
    const counts = new Array<number>(intervalOf(this.window.to) - first + 1).fill(0);
    const timeAt = fieldOf(items, "at");
    for (let index = 0; index < items.length; index++) (counts[intervalOf(timeAt(index)) - first] as number)++;
    const cells = new Array<number>(this.count).fill(0);
    for (const [index, count] of counts.entries()) {
      const from = origin + (first + index) * intervalMs;
      const [left, right] = [
        this.of(from),
        from + intervalMs > this.window.to ? this.count : this.of(from + intervalMs),
      ];
      // The first interval can end in the column where it begins.
      cells.fill(count, left + 1, right)[left] = Math.max(count, cells[left] ?? 0);
    }
    return cells;
  }
}
