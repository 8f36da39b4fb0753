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
  const start = pass[0]?.at ?? 0;
  const shared = ticks.splice(firstPassing(ticks, ({ at }) => at >= start));
  const from = (rows: TickRow[], at: number) => rows[firstPassing(rows, (row) => row.at >= at)];
  const isNew = ({ at }: TickRow) => {
    const next = from(shared, at);
    return !next || (next.at !== at && !next.steady);
  };
  const merged = shared.length === 0 ? pass : [...shared, ...pass.filter(isNew)].sort((a, b) => a.at - b.at);
  for (const row of merged) {
    // Of a steady run only the ends are kept, so the pass can cover a hole without having a row in it.
    const before = ticks.at(-1);
    const run = shared.length > 0 && before && !row.steady ? from(pass, row.at) : undefined;
    const isCovered = before && run?.steady && before.at < row.at && from(pass, before.at + 1) === run;
    ticks.push(isCovered ? { ...row, steady: true, still: run.still } : row);
  }
  return ticks;
}
