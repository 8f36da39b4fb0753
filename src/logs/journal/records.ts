import type { JournalRecords, TickRow } from "../../model/records.js";
import { compareText, firstPassing, groupBy } from "../../util/collections.js";
import type { Notes } from "../assemble/notes.js";
import type { ScannedFile } from "../assemble/scanned-file.js";
import { passesOf } from "./clock-faults.js";
import { link, type TickTrack } from "./collector.js";
import { areSameFacts } from "./reading.js";

/** Gathers the ticks of each host and fleet from all the journals, in time order, with shared ticks counted once. */
export function journalRecordsOf(files: readonly ScannedFile[], now: number, notes: Notes): JournalRecords[] {
  const tracks = groupBy(
    files.flatMap((file) => [...file.ticks.pack()]),
    ([key]) => key,
  );
  return [...tracks]
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([, entries]) => recordersOf(entries.map(([, track]) => track).sort((a, b) => byStart(a.rows, b.rows))))
    .flatMap((inOrder) => {
      linkAcrossFiles(inOrder);
      const passes = inOrder.flatMap(({ rows }) => passesOf(rows, now, notes)).sort(byStart);
      const ticks = passes.reduce(fillIn, []);
      const last = ticks.at(-1);
      if (!last) return [];
      const { host, fleet } = last.facts;
      const label = [host ?? last.file, ...(fleet === null || fleet === "default" ? [] : [fleet])].join("/");
      return { label, host, fleet, ticks };
    });
}

/** Ticks that name no host are one recorder's, unless their files ran side by side and tell different things. */
function recordersOf(tracks: TickTrack[]): TickTrack[][] {
  if (tracks[0]?.rows[0]?.facts.host !== null) return [tracks];
  const recorders: TickTrack[][] = [];
  for (const track of tracks) {
    const own = recorders.find((earlier) => agrees(earlier.at(-1)?.rows ?? [], track.rows));
    if (own) own.push(track);
    else recorders.push([track]);
  }
  return recorders;
}

/** Whether two files hold the same ticks wherever they overlap. */
function agrees(earlier: TickRow[], later: TickRow[]): boolean {
  const holds = (rows: TickRow[], { at, facts }: TickRow) => {
    const next = rows[firstPassing(rows, (row) => row.at >= at)];
    return !next || at < (rows[0]?.at ?? at) || ((next.steady || next.at === at) && areSameFacts(next.facts, facts));
  };
  return later.every((row) => holds(earlier, row)) && earlier.every((row) => holds(later, row));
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
