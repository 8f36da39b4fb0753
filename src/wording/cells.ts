// What a table is made of, as plain text for each form to escape and lay out.

import type { Place, TimeWindow } from "../model/report.js";
import type { State } from "../model/state.js";
import { formatDuration } from "../util/duration.js";
import { formatCount } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { placeOf } from "./sentences.js";

/** Only the page uses more than the text. */
export interface Cell {
  text: string;
  /** What it sorts by, if not by its text. */
  key?: number;
  /** The line that it cites, the time that it links to, and the state that it names. */
  place?: Place;
  range?: TimeWindow;
  state?: State;
}

export interface Column {
  header: string;
  /** A `kind` is a word or two. A `tally` is an amount worth a bar. */
  type: "text" | "kind" | "code" | "stamp" | "amount" | "tally";
  cells: Cell[];
}

export interface Table {
  /** None is empty, so a table with no rows has no columns. */
  columns: Column[];
  rowCount: number;
  /** The rows that were cut. The form must say so. */
  omitted: number;
  /** How much each row matters, for a form that folds some away. */
  weights?: number[];
}

export type ColumnOf<Item> = (items: Item[]) => Omit<Column, "header">;

export function table<Item>(
  items: Item[],
  total: number,
  byHeader: Record<string, ColumnOf<Item>>,
  weigh?: (item: Item) => number,
): Table {
  const columns = Object.entries(byHeader).map(([header, columnOf]) => ({ header, ...columnOf(items) }));
  const filled = columns.filter(({ cells }) => cells.some(({ text }) => text !== ""));
  return { columns: filled, rowCount: items.length, omitted: total - items.length, weights: weigh && items.map(weigh) };
}

const columnOf =
  (type: Column["type"]) =>
  <Item>(cellOf: (item: Item) => Cell | string | null | undefined): ColumnOf<Item> =>
  (items) => ({
    type,
    cells: items.map(cellOf).map((cell) => (cell && typeof cell === "object" ? cell : { text: cell ?? "" })),
  });

export const [text, kind, code] = [columnOf("text"), columnOf("kind"), columnOf("code")];
export const [stamp, amount, tally] = [columnOf("stamp"), columnOf("amount"), columnOf("tally")];

export const counted = (count: number): Cell => ({ text: formatCount(count), key: count });
export const lasting = (ms: number): Cell => ({ text: formatDuration(ms), key: ms });
export const cited = (place: Place | null | undefined): Cell | undefined =>
  place ? { text: placeOf(place), place } : undefined;
export const moment = (at: number, face: ClockFace): Cell => ({ text: face.stamp(at, true), key: at });

/** One of a row's instants, which is written to be read after the others. `null` is an end that has not come. */
export function momentAmong(instants: (number | null)[], index: number, face: ClockFace, otherwise = "ongoing"): Cell {
  return { text: face.stamps(instants, true)[index] ?? otherwise, key: instants[index] ?? undefined };
}

export interface Section {
  id: string;
  title: string;
  intro?: string;
  table: Table;
}
