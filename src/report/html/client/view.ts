import { MINUTE, SECOND } from "../../../util/duration.js";
import type { Range } from "../chart/data.js";
import { clamp } from "./dom.js";

const SHORTEST = 2 * SECOND;

/** The stretch of time on show, which never leaves the report's window. */
export class View implements Range {
  from: number;
  to: number;
  private readonly whole: Range;

  constructor(
    window: Range,
    private readonly onChange: () => void,
  ) {
    // A single tick has no length, so it is shown in the middle of a few minutes.
    const margin = window.to - window.from < SHORTEST ? 5 * MINUTE : 0;
    this.whole = { from: window.from - margin, to: window.to + margin };
    this.from = this.whole.from;
    this.to = this.whole.to;
  }

  get length(): number {
    return this.to - this.from;
  }

  get middle(): number {
    return (this.from + this.to) / 2;
  }

  get isWhole(): boolean {
    return this.from === this.whole.from && this.to === this.whole.to;
  }

  show({ from, to }: Range): void {
    const length = Math.round(clamp(to - from, SHORTEST, this.whole.to - this.whole.from));
    this.from = clamp(Math.round((from + to - length) / 2), this.whole.from, this.whole.to - length);
    this.to = this.from + length;
    this.onChange();
  }

  /** Shows a gap with what led to it and what followed. */
  frame({ from, to }: Range): void {
    const margin = Math.max((to - from) / 6, 5 * SECOND);
    this.show({ from: from - margin, to: to + margin });
  }

  /** Keeps `pivot` where it is on the screen. */
  zoom(factor: number, pivot = this.middle): void {
    this.show({ from: pivot - (pivot - this.from) / factor, to: pivot + (this.to - pivot) / factor });
  }

  pan(share: number): void {
    this.show({ from: this.from + share * this.length, to: this.to + share * this.length });
  }

  reset(): void {
    this.show(this.whole);
  }
}
