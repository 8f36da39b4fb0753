// Which files are the rotations of one log.

import { basename, dirname, resolve } from "node:path";
import type { JournalRecords, TickRow } from "../../model/records.js";
import { groupBy } from "../../util/collections.js";
import type { LogFormat } from "../format.js";
import { isInTime } from "../journal/streaks.js";
import { RULE, SESSION } from "../scan/event-table.js";
import type { DatedFile, LineSpans } from "./date-files.js";
import type { LeftOut } from "./left-out.js";
import type { Notes } from "./notes.js";

type Extent = Pick<LineSpans, "first" | "last">;

const PACKED = /(?:\.(?:gz|zst|xz|bz2|lz4|br|zip|Z))+$/;
const DATE = /(?:^|[._-]+)((?:19|20)\d\d-?\d\d-?\d\d[\d_T:-]*|1\d{9}\b)/;
// `worker-1.log` is no rotation of `worker.log`, as `worker.log.1` and `worker-20260828.log` are.
const COUNT = /\.(\d+|old|bak)(?=$|\.[a-z]+$)/;
/** Other numbers are process ids, hours and the like. */
const COUNTED = /^(?:0|[1-9]\d{0,2})$/;
const CURRENT = -1;

/** A file's name, parted from what its rotation added. */
function partsOf(path: string) {
  const name = basename(path).replace(PACKED, "");
  const undated = name.replace(DATE, "");
  const [date, suffix] = [DATE.exec(name)?.[1], COUNT.exec(undated)?.[1]];
  return {
    stem: resolve(dirname(path), undated.replace(COUNT, "") || "_"),
    date,
    /** The date with any number that follows it. Dated names go up with time, and counted ones mostly down. */
    sortKey: date && `${date}.${suffix ?? ""}`,
    count: suffix === undefined ? CURRENT : COUNTED.test(suffix) ? Number(suffix) : Number.NaN,
  };
}

/** The same for files that lie in one folder and share a format, and a name but for its dates and rotation suffixes. */
export function familyOf(path: string, { name, companions, isOneFamily }: LogFormat): string {
  if (isOneFamily) return name;
  const { stem } = partsOf(path);
  return [name, dirname(stem), companions ? basename(stem).replace(companions, "/") : basename(stem)].join("\n");
}

/** Files that tell one unbroken history. */
export interface Rotations {
  files: DatedFile[];
  /** The next rotation is missing, and later ones are a log of their own. */
  isCutShort: boolean;
}

/** `files` are in time order. */
export function rotationsOf(files: DatedFile[], leftOut: LeftOut, notes: Notes): Rotations[] {
  const isMissingOne = holeFinder(files.map(nameOf), leftOut);
  return [...groupBy(files, ({ file }) => file.family).values()].flatMap((family) => {
    const sets: Rotations[] = [];
    const lastOfStem = new Map<string, string>();
    let furthest: { file: DatedFile; set: Rotations } | undefined;
    for (const file of family) {
      const { format, facts } = file.file;
      const { stem } = partsOf(facts.name);
      const before = lastOfStem.get(stem);
      lastOfStem.set(stem, facts.name);
      const isApart = furthest && file.first - furthest.file.last >= facts.dialect.longestStep;
      if (furthest && isApart && before && isMissingOne(before, facts.name)) {
        notes.add(
          "rotation",
          `A rotation between ${before} and ${facts.name} is missing, so they are read as two logs.`,
        );
        furthest.set.isCutShort = true;
        furthest = undefined;
      }
      const isCompanion = format.companions?.test(basename(facts.name));
      const set: Rotations =
        furthest && (isCompanion || !ranSideBySide(furthest.file, file))
          ? furthest.set
          : { files: [], isCutShort: false };
      if (set.files.push(file) === 1) sets.push(set);
      if (!furthest || file.last > furthest.file.last) furthest = { file, set };
    }
    return sets;
  });
}

/** A journal stays one timeline, since its ticks show the hole. They cannot show what happened in it. */
export function markMissingRotations(journals: JournalRecords[], read: string[], leftOut: LeftOut, notes: Notes): void {
  if (read.length < 2) return;
  const isMissingOne = holeFinder(read, leftOut);
  for (const { ticks } of journals) {
    for (let index = 1; index < ticks.length; index++) {
      const [before, row] = [ticks[index - 1] as TickRow, ticks[index] as TickRow];
      if (before.file === row.file || isInTime(before, row) || !isMissingOne(before.file, row.file)) continue;
      row.followsMissingRotation = true;
      notes.add("rotation", `A rotation between ${before.file} and ${row.file} is missing.`);
    }
  }
}

const nameOf = ({ file }: DatedFile) => file.facts.name;
const isEarlier = (sortKey: string, other: string) => sortKey.localeCompare(other, "en", { numeric: true }) < 0;

/** Tells by their names whether a file belongs between two of one stem: it was lost, or its count is skipped. */
function holeFinder(read: string[], { empty, lost }: LeftOut) {
  const byStem = (paths: string[]) => groupBy(paths.map(partsOf), ({ stem }) => stem);
  const [readOf, lostOf] = [byStem([...read, ...empty]), byStem(lost.map(({ file }) => file))];
  return (earlier: string, later: string): boolean => {
    const [from, to] = [partsOf(earlier), partsOf(later)];
    if (from.stem !== to.stem) return false;
    const isBetween = ({ sortKey, count }: typeof from) =>
      from.sortKey
        ? sortKey !== undefined && isEarlier(from.sortKey, sortKey) && (!to.sortKey || isEarlier(sortKey, to.sortKey))
        : !sortKey && (count - from.count) * (count - to.count) < 0;
    if (lostOf.get(from.stem)?.some(isBetween)) return true;
    // An hour or a day would have two digits.
    const goesUp = from.date === to.date && from.count >= 0 && from.count < Math.min(10, to.count);
    // Not every scheme has a number 0.
    const stepsDown = from.date || to.date ? 0 : from.count - Math.max(0, to.count);
    const skipped = (goesUp ? to.count - from.count : stepsDown) - 1;
    const found = skipped > 0 ? readOf.get(from.stem)?.filter((own) => own.count > 0 && isBetween(own)) : [];
    return new Set(found?.map(({ count }) => count)).size < skipped;
  };
}

function ranSideBySide(earlier: DatedFile, later: DatedFile): boolean {
  const end = Math.min(earlier.last, later.last);
  if (follows(earlier, later, later.file.facts.dialect.longestStep)) return false;
  // Two copies of the same lines overlap too.
  const keysOf = ({ file: { events } }: DatedFile) =>
    Array.from({ length: events.length }, (_, row) => row)
      .filter((row) => events.get(row, SESSION) !== 0 && events.time(row) >= later.first && events.time(row) <= end)
      .map((row) => `${events.time(row)} ${events.get(row, RULE)} ${events.get(row, SESSION)}`);
  const [these, those] = [keysOf(earlier), keysOf(later)];
  if (these.length + those.length === 0) return earlier.file.facts.firstLine !== later.file.facts.firstLine;
  const known = new Set(these);
  return those.filter((key) => known.has(key)).length <= Math.max(these.length, those.length) / 2;
}

/** Whether the one took over from the other, with no more overlap than a handover has. */
export function follows(earlier: Extent, later: Extent, slack: number): boolean {
  const overlap = earlier.last - later.first;
  return overlap <= 0 || overlap < Math.min(slack, (earlier.last - earlier.first) / 2, (later.last - later.first) / 2);
}
