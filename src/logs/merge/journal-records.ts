import { compareText, firstPassing, groupBy } from "../../model/collections.js";
import type { JournalRecords, TickRow } from "../../model/records.js";
import { passesOf } from "../ticks/clock-faults.js";
import { link, type TickTrack } from "../ticks/collector.js";
import type { Notes } from "./notes.js";
import type { ScannedFile } from "./scanned-file.js";

/** Gathers the ticks of each host and fleet from all the journals, in time order, with shared ticks counted once. */
export function journalRecordsOf(files: readonly ScannedFile[], now: number, notes: Notes): JournalRecords[] {
  const tracks = groupBy(
    files.flatMap((file) => [...file.ticks.pack()]),
    ([key]) => key,
  );
  return [...tracks]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, entries]) => {
      const inOrder = entries.map(([, track]) => track).sort((a, b) => byStart(a.rows, b.rows));
      linkAcrossFiles(inOrder);
      const passes = inOrder.flatMap(({ rows }) => passesOf(rows, now, notes)).sort(byStart);
      const ticks = passes.reduce(fillIn, []);
      const facts = ticks[0]?.facts;
      return facts ? { host: facts.host, fleet: facts.fleet, ticks } : [];
    });
}

function byStart([a]: TickRow[], [b]: TickRow[]): number {
  return a && b ? a.at - b.at || compareText(a.file, b.file) : 0;
}

function linkAcrossFiles(tracks: TickTrack[]): void {
  for (const [index, { rows, firstProgress }] of tracks.entries()) {
    const before = tracks[index - 1];
    const [first] = rows;
    if (before && first && first.at > (before.rows.at(-1)?.at ?? 0)) link(before, first, firstProgress);
  }
}

/** Adds a pass's ticks wherever the ticks so far leave room: after them, or in their holes. */
function fillIn(ticks: TickRow[], pass: TickRow[]): TickRow[] {
  const last = ticks.at(-1);
  if (!last) return pass;
  const inHoles: TickRow[] = [];
  const later = firstPassing(pass, ({ at }) => at > last.at);
  for (const row of pass.slice(0, later)) {
    const next = ticks[firstPassing(ticks, ({ at }) => at >= row.at)];
    if (next && next.at !== row.at && !next.steady) inHoles.push(row);
  }
  for (let index = later; index < pass.length; index++) ticks.push(pass[index] as TickRow);
  if (inHoles.length === 0) return ticks;
  const merged = [...ticks, ...inHoles].sort((a, b) => a.at - b.at);
  return merged.map((row, index) => {
    // A steady run of this pass that began before the hole covers it too.
    const before = merged[index - 1];
    const covering = pass[firstPassing(pass, ({ at }) => at >= row.at)];
    const isCovered = before && covering?.steady && pass[firstPassing(pass, ({ at }) => at > before.at)] === covering;
    return isCovered && !row.steady ? { ...row, steady: true, still: covering.still } : row;
  });
}
