import { firstPassing } from "../../model/collections.js";
import { formatDuration, MINUTE, SECOND } from "../../model/duration.js";
import type { Kick } from "../../model/report.js";
import { formatCount } from "../../model/text.js";
import type { Table } from "../tables.js";

const EDGES = [0, 100, 250, 500, ...[1, 2, 5, 10, 30].map((count) => count * SECOND), MINUTE, 5 * MINUTE];

function nameOfBand(band: number): string {
  const [from, to] = [EDGES[band - 1], EDGES[band]];
  if (from === undefined) return "logged before the kick";
  if (to === undefined) return `${formatDuration(from)} or more`;
  return from === 0 ? `under ${formatDuration(to)}` : `${formatDuration(from)} to under ${formatDuration(to)}`;
}

/** The kicks by how long their exit took, from the quickest band to the slowest. An item is a band's count. */
export function delayTable(kicks: readonly Kick[]): Table<number> {
  const counts = new Array<number>(EDGES.length + 1).fill(0);
  let unconfirmed = 0;
  for (const { at, exit } of kicks) {
    if (exit) (counts[firstPassing(EDGES, (edge) => edge > exit.at - at)] as number)++;
    else unconfirmed++;
  }
  const bands = counts
    .map((count, band) => ({ name: nameOfBand(band), count }))
    .slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1);
  if (unconfirmed > 0) bands.push({ name: "unconfirmed", count: unconfirmed });
  return {
    headers: ["Delay", "Kicks"],
    rows: bands.map(({ name, count }) => [name, formatCount(count)]),
    items: bands.map(({ count }) => count),
    omitted: 0,
  };
}
