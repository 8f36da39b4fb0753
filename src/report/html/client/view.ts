import { MINUTE, SECOND } from "../../../util/duration.js";
import { framed } from "../chart/address.js";
import type { Range } from "../chart/data.js";
import { clamp } from "./dom.js";

const SHORTEST = 2 * SECOND;

/** The stretch of time on show, which never leaves the report's window. It sends `zoom` or `pan` when the reader moves it. */
export class View extends EventTarget implements Range {
  from: number;
  to: number;
  private readonly whole: Range;

  constructor(
    window: Range,
    private readonly onChange: () => void,
  ) {
    super();
    // A single tick has no length, so it is shown in the middle of a few minutes.
    const margin = window.to - window.from < SHORTEST ? 5 * MINUTE : 0;
    this.whole = { from: window.from - margin, to: window.to + margin };
    this.from = this.whole.from;
    this.to = this.whole.to;
  }

  get range(): Range {
    return { from: this.from, to: this.to };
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

  /** Goes back to a view that the reader has had. */
  restore({ from, to }: Range): void {
    const length = Math.round(clamp(to - from, SHORTEST, this.whole.to - this.whole.from));
    this.from = clamp(Math.round((from + to - length) / 2), this.whole.from, this.whole.to - length);
    this.to = this.from + length;
    this.onChange();
  }

  show(range: Range, move: "zoom" | "pan" = "zoom"): void {
    const { from, to } = this;
    this.restore(range);
    if (this.from !== from || this.to !== to) this.dispatchEvent(new Event(move));
  }

  frame(gap: Range): void {
    this.show(framed(gap));
  }

  /** Keeps `pivot` where it is on the screen. */
  zoom(factor: number, pivot = this.middle): void {
    this.show({ from: pivot - (pivot - this.from) / factor, to: pivot + (this.to - pivot) / factor });
  }

  pan(share: number): void {
    this.show({ from: this.from + share * this.length, to: this.to + share * this.length }, "pan");
  }

  reset(): void {
    this.show(this.whole);
  }
}
