import { formatDuration } from "../../../util/duration.js";
import { formatCount } from "../../../util/text.js";
import type { ClockFace } from "../../../util/time.js";
import type { ChartData, Range, Span } from "../chart/data.js";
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
}

export interface Setting extends Pick<ChartData, "window" | "origin"> {
  face: ClockFace;
}

export const endsOf = (spans: readonly Range[]): number[] => spans.flatMap(({ from, to }) => [from, to]);

export function describeRange({ from, to }: Range, face: ClockFace): string {
  const isOneDay = face.date(from) === face.date(to);
  return `${face.stamp(from, true)} to ${isOneDay ? face.time(to, true) : face.stamp(to, true)}`;
}

export const describeLength = ({ from, to, joined }: Span): string =>
  joined ? `${formatCount(joined.count)} times, ${formatDuration(joined.ms)} in all` : formatDuration(to - from);
