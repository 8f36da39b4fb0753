import type { Zone } from "luxon";
import { DAY, MINUTE } from "./duration.js";

/** No zone has changed its clocks twice within this time. */
const SPAN = 6 * DAY;

/** The offsets in one span: the first, and from `changeAt` on, the second. */
interface SpanOffsets {
  first: number;
  changeAt: number;
  second: number;
}

const known = new Map<string, ZoneOffsets>();

/** A zone's offsets in milliseconds. A zone is slow to ask, so it is asked once a span, and more around a change. */
export class ZoneOffsets {
  private readonly spans = new Map<number, SpanOffsets>();
  private index = Number.NaN;
  private span: SpanOffsets = { first: 0, changeAt: Number.POSITIVE_INFINITY, second: 0 };

  static of(zone: Zone): ZoneOffsets {
    const offsets = known.get(zone.name) ?? new ZoneOffsets(zone);
    known.set(zone.name, offsets);
    return offsets;
  }

  private constructor(private readonly zone: Zone) {}

  at(instant: number): number {
    const index = Math.floor(instant / SPAN);
    if (index !== this.index) {
      this.span = this.spans.get(index) ?? this.learn(index);
      this.index = index;
    }
    return instant < this.span.changeAt ? this.span.first : this.span.second;
  }

  private learn(index: number): SpanOffsets {
    const ask = (instant: number) => this.zone.offset(instant) * MINUTE;
    let [before, changeAt] = [index * SPAN, (index + 1) * SPAN];
    const first = this.spans.get(index - 1)?.second ?? ask(before);
    const second = ask(changeAt);
    while (first !== second && changeAt - before > MINUTE) {
      const middle = before + MINUTE * Math.floor((changeAt - before) / MINUTE / 2);
      if (ask(middle) === first) before = middle;
      else changeAt = middle;
    }
    const span = { first, changeAt, second };
    this.spans.set(index, span);
    return span;
  }
}
