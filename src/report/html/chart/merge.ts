// Merges what is too close to tell apart: in the renderer to bound the page, and in the browser to fit pixels.
import { DAY, HOUR, MINUTE, SECOND } from "../../../util/duration.js";
import type { Level, Mark, Span, Track } from "./data.js";

// Each divides the next, so that marks counted by one grain can be counted again by a coarser one.
const GRAINS = [
  ...[1, 5, 15, 30].map((count) => count * SECOND),
  ...[1, 5, 15, 30].map((count) => count * MINUTE),
  ...[1, 3, 6, 12].map((count) => count * HOUR),
  ...[1, 7].map((count) => count * DAY),
];

/** The finest round length that is no shorter than `ms`. */
export const roundGrain = (ms: number): number =>
  GRAINS.find((grain) => grain >= ms) ?? 7 * DAY * 2 ** Math.ceil(Math.log2(ms / (7 * DAY)));

export interface Grid {
  origin: number;
  grain: number;
}

const cellOf = (at: number, { origin, grain }: Grid) => origin + Math.floor((at - origin) / grain) * grain;

export function countMarks(marks: readonly Mark[], grid: Grid): Required<Omit<Mark, "says">>[] {
  const cells: { at: number; count: number }[] = [];
  for (const { at, count = 1 } of marks) {
    const [cell, last] = [cellOf(at, grid), cells.at(-1)];
    if (last?.at === cell) last.count += count;
    else cells.push({ at: cell, count });
  }
  return cells;
}

/** Joins spans that lie less than a grain apart. Whatever was covered stays covered. */
export function joinSpans(spans: readonly Span[], { grain }: Pick<Grid, "grain">): Span[] {
  const partsOf = ({ from, to, joined }: Span) => joined ?? { count: 1, ms: to - from };
  const result: Span[] = [];
  for (const span of spans) {
    const last = result.at(-1);
    if (last && span.from - last.to < grain) {
      const [before, added] = [partsOf(last), partsOf(span)];
      const joined = { count: before.count + added.count, ms: before.ms + added.ms };
      result[result.length - 1] = { from: last.from, to: Math.max(last.to, span.to), joined };
    } else result.push(span);
  }
  return result;
}

/** Leaves two levels to a cell: the range of all but the last, and the last, which holds beyond the cell. */
export function mergeLevels(levels: readonly Level[], grid: Grid): Level[] {
  const result: Level[] = [];
  for (const [index, level] of levels.entries()) {
    const [last, next, cell] = [result.at(-1), levels[index + 1], cellOf(level.at, grid)];
    const isInner = last && next && cellOf(last.at, grid) === cell && cellOf(next.at, grid) === cell;
    if (isInner) result[result.length - 1] = rangeOf(last, level);
    else result.push(level);
  }
  return result;
}

export function rangeOf(first: Level, second: Level): Level {
  const known = [first.value, first.low, second.value, second.low].filter((value) => typeof value === "number");
  if (known.length === 0) return first;
  const range: Level = { at: first.at, value: Math.max(...known), low: Math.min(...known) };
  if (isUnknown(first) || isUnknown(second)) range.hole = true;
  return range;
}

const isUnknown = ({ value, hole }: Level): boolean => value === null || hole === true;

type Merge<Item> = (items: readonly Item[], grid: Grid) => Item[];

/** A number of items that some tracks share. Short tracks stay exact, and long ones split the rest evenly. */
export class Budget<Item> {
  private readonly tracks: Track<Item>[] = [];

  constructor(
    private readonly size: number,
    private readonly merge: Merge<Item>,
  ) {}

  /** The track is final only after `fit`. */
  track(items: Item[]): Track<Item> {
    const track = { items, grain: 0 };
    this.tracks.push(track);
    return track;
  }

  /** Merges each track that is over its share, by the finest grain that fits. Returns the coarsest grain, or 0 if all are exact. */
  fit(origin: number): number {
    let left = this.size;
    let coarsest = 0;
    const shortestFirst = this.tracks.toSorted((a, b) => a.items.length - b.items.length);
    for (const [index, track] of shortestFirst.entries()) {
      const share = Math.max(4, left / (shortestFirst.length - index));
      while (track.items.length > share) {
        track.grain = roundGrain(track.grain + 1);
        track.items = this.merge(track.items, { origin, grain: track.grain });
      }
      left -= track.items.length;
      coarsest = Math.max(coarsest, track.grain);
    }
    return coarsest;
  }
}
