// A view of the chart as part of the page's address, so that it can be linked to.
import { SECOND } from "../../../util/duration.js";
import type { Range } from "./data.js";

/** A time with what led to it and what followed. */
export function framed({ from, to }: Range): Range {
  const margin = Math.max((to - from) / 6, 5 * SECOND);
  return { from: from - margin, to: to + margin };
}

/** `#from=2026-08-28T00:10:02.000Z&to=2026-08-28T16:57:46.000Z` */
export const addressOf = ({ from, to }: Range): string =>
  `#from=${new Date(from).toISOString()}&to=${new Date(to).toISOString()}`;

/** Any other address, such as that of a table's row, names no view. */
export function rangeIn(address: string): Range | undefined {
  // A query would read the sign of an offset as a space.
  const fields = new URLSearchParams(address.slice(1).replaceAll("+", "%2B"));
  const [from, to] = [Date.parse(fields.get("from") ?? ""), Date.parse(fields.get("to") ?? "")];
  return from <= to ? { from, to } : undefined;
}
