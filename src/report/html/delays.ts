import type { Kick } from "../../model/report.js";
import { firstPassing } from "../../util/collections.js";
import { formatDuration, MINUTE, SECOND } from "../../util/duration.js";
import { formatCount } from "../../util/text.js";
import type { Table } from "../../wording/tables.js";

/** Tenths of a second when all exits were prompt, else bands that widen. */
const FINE_EDGES = Array.from({ length: 16 }, (_, tenths) => tenths * 100);
const WIDE_EDGES = [0, 100, 500, ...[1, 2, 5, 10, 30].map((count) => count * SECOND), MINUTE, 5 * MINUTE];

function nameOfBand(from: number | undefined, to: number | undefined): string {
  if (from === undefined) return "logged before the kick";
  if (to === undefined) return `${formatDuration(from)} or more`;
  return from === 0 ? `under ${formatDuration(to)}` : `${formatDuration(from)} to under ${formatDuration(to)}`;
}

/** The kicks by how long their exit took, from the quickest band to the slowest. An item is a band's count. */
export function delayTable(kicks: readonly Kick[]): Table<number> {
  const isPrompt = kicks.every(({ at, exit }) => !exit || exit.at - at < (FINE_EDGES.at(-1) as number));
  const edges = isPrompt ? FINE_EDGES : WIDE_EDGES;
  const counts = new Array<number>(edges.length + 1).fill(0);
  let unconfirmed = 0;
  for (const { at, exit, noOp } of kicks) {
    if (exit) (counts[firstPassing(edges, (edge) => edge > exit.at - at)] as number)++;
    else if (!noOp) unconfirmed++;
  }
  const bands = counts
    .map((count, band) => ({ name: nameOfBand(edges[band - 1], edges[band]), count }))
    .slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1);
  if (unconfirmed > 0) bands.push({ name: "unconfirmed", count: unconfirmed });
  return {
    headers: ["Delay", "Kicks"],
    rows: bands.map(({ name, count }) => [name, formatCount(count)]),
    items: bands.map(({ count }) => count),
    omitted: 0,
  };
}
