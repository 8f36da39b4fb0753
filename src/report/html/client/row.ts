import { formatDuration } from "../../../util/duration.js";
import { formatCount } from "../../../util/text.js";
import type { ClockFace } from "../../../util/time.js";
import type { ChartData, ChartGap, Range, Span } from "../chart/data.js";
import type { Scale } from "./scale.js";

/** What a row holds at an instant: a value, and any lines of detail. */
export interface Reading {
  value: string;
  details?: string[];
}

/** One row of the chart. */
export interface Row {
  draw(scale: Scale): void;
  read(at: number, scale: Scale): Reading;
  /** The instants at which something changes, in any order, for the keyboard to step through. */
  stops(): number[];
  /** The gap that a click at this point of the track is meant for, and whether the point is on its label. */
  gapAt?(x: number, y: number, scale: Scale, reach?: number): { gap: ChartGap; isOnLabel: boolean } | undefined;
}

export interface Setting extends Pick<ChartData, "window" | "origin"> {
  face: ClockFace;
}

export const endsOf = (spans: readonly Range[]): number[] => spans.flatMap(({ from, to }) => [from, to]);

export const describeRange = ({ from, to }: Range, face: ClockFace): string =>
  face.stamps([from, to], true).join(" to ");

export const describeLength = ({ from, to, joined }: Span): string =>
  joined ? `${formatCount(joined.count)} times, ${formatDuration(joined.ms)} in all` : formatDuration(to - from);
