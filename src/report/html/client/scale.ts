import { firstPassing } from "../../../util/collections.js";
import type { Range } from "../chart/data.js";
import { joinSpans } from "../chart/merge.js";
import { clamp } from "./dom.js";

/** In a narrower box a texture cannot be seen, so it is filled with a solid colour. */
export const LEAST_TEXTURED = 6;

export interface Box {
  left: number;
  width: number;
}

/** The time in view, laid over the width that all tracks share. */
export class Scale implements Range {
  readonly from: number;
  readonly to: number;
  readonly msPerPixel: number;

  constructor(
    { from, to }: Range,
    readonly width: number,
  ) {
    this.from = from;
    this.to = to;
    this.msPerPixel = (to - from) / width;
  }

  x(at: number): number {
    return (at - this.from) / this.msPerPixel;
  }

  at(x: number): number {
    return this.from + clamp(x, 0, this.width) * this.msPerPixel;
  }

  around(at: number, pixels: number): Range {
    return { from: at - pixels * this.msPerPixel, to: at + pixels * this.msPerPixel };
  }

  /** However short a span is, its box is wide enough to see. */
  box({ from, to }: Range, least = 1.5): Box {
    const left = Math.max(0, this.x(from));
    const width = Math.max(least, Math.min(this.width, this.x(to)) - left);
    return { left: Math.min(left, this.width - width), width };
  }

  /** The spans in view, of which those less than a pixel apart share a box. */
  boxes(spans: readonly Range[], least?: number): Box[] {
    return joinSpans(touching(spans, this), { grain: this.msPerPixel }).map((span) => this.box(span, least));
  }
}

export const touching = <Item extends Range>(spans: readonly Item[], { from, to }: Range): Item[] =>
  spans.slice(
    firstPassing(spans, (span) => span.to >= from),
    firstPassing(spans, (span) => span.from > to),
  );

export const within = <Item extends { at: number }>(items: readonly Item[], { from, to }: Range): Item[] =>
  items.slice(
    firstPassing(items, ({ at }) => at >= from),
    firstPassing(items, ({ at }) => at > to),
  );

/** The span that holds an instant, else the nearest of those within reach. */
export function nearest<Item extends Range>(spans: readonly Item[], at: number, reach: Range): Item | undefined {
  const distance = ({ from, to }: Range) => Math.max(0, from - at, at - to);
  return touching(spans, reach).sort((a, b) => distance(a) - distance(b))[0];
}

export const rectangle = ({ left, width }: Box, top: number, height: number): string =>
  `M${left.toFixed(1)} ${top}h${width.toFixed(1)}v${height}h${(-width).toFixed(1)}z`;
