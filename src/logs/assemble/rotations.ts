// Which files are the rotations of one log.

import { basename, dirname, resolve } from "node:path";
import { groupBy } from "../../util/collections.js";
import type { LogFormat } from "../format.js";
import { RULE, SESSION } from "../scan/event-table.js";
import type { DatedFile, LineSpans } from "./date-files.js";
import type { LeftOut } from "./left-out.js";
import type { Notes } from "./notes.js";

type Extent = Pick<LineSpans, "first" | "last">;

const PACKED = /(?:\.(?:gz|zst|xz|bz2|lz4|br|zip|Z))+$/;
const DATE = /(?:^|[._-]+)((?:19|20)\d\d-?\d\d-?\d\d[\d_T:-]*|1\d{9}\b)/;
// `worker-1.log` is no rotation of `worker.log`, as `worker.log.1` and `worker-20260828.log` are.
const COUNT = /\.(\d+|old|bak)(?=$|\.[a-z]+$)/;
/** A higher number is a process id, or the like. */
const HIGHEST_COUNT = 999;

/** A file's name, parted from what its rotation added. The count of the current file is 0. */
function partsOf(path: string) {
  const name = basename(path).replace(PACKED, "");
  const undated = name.replace(DATE, "");
  const [date, count = 0] = [DATE.exec(name)?.[1], COUNT.exec(undated)?.[1]];
  return { stem: resolve(dirname(path), undated.replace(COUNT, "") || "_"), date, count: Number(count) };
}

/** The same for files that lie in one folder and share a format, and a name but for its dates and rotation suffixes. */
export function familyOf(path: string, { name, companions, isOneFamily }: LogFormat): string {
  if (isOneFamily) return name;
  const { stem } = partsOf(path);
  return [name, dirname(stem), companions ? basename(stem).replace(companions, "/") : basename(stem)].join("\n");
}

/** Sorts files, which are in time order, into the sets that tell one unbroken history each. */
export function rotationsOf(files: DatedFile[], leftOut: LeftOut, notes: Notes): DatedFile[][] {
  const isMissingOne = holeFinder(
    [...files.map(nameOf), ...leftOut.empty],
    leftOut.lost.map(({ file }) => file),
  );
  const goesOn = (earlier: DatedFile, later: DatedFile) => {
    if (
      later.first - earlier.last >= later.file.facts.dialect.longestStep &&
      isMissingOne(nameOf(earlier), nameOf(later))
    ) {
      notes.add(
        "rotation",
        `A rotation between ${nameOf(earlier)} and ${nameOf(later)} is missing, so they are read as two logs.`,
      );
      return false;
    }
    return later.file.format.companions?.test(basename(nameOf(later))) || !ranSideBySide(earlier, later);
  };
  return [...groupBy(files, ({ file }) => file.family).values()].flatMap((family) => {
    const sets: DatedFile[][] = [];
    let furthest: { file: DatedFile; set: DatedFile[] } | undefined;
    for (const file of family) {
      const set = furthest && goesOn(furthest.file, file) ? furthest.set : [];
      if (set.push(file) === 1) sets.push(set);
      if (!furthest || file.last > furthest.file.last) furthest = { file, set };
    }
    return sets;
  });
}

const nameOf = ({ file }: DatedFile) => file.input.file;

/** Tells by their names whether a file belongs between two: a count is skipped, or one of a date between was lost. */
function holeFinder(read: string[], lost: string[]) {
  const [readOf, lostOf] = [read, lost].map((paths) => groupBy(paths.map(partsOf), ({ stem }) => stem));
  return (earlier: string, later: string): boolean => {
    const [from, to] = [partsOf(earlier), partsOf(later)];
    if (from.stem !== to.stem) return false;
    if (from.date !== to.date) {
      const isBetween = (date = "") => date > (from.date ?? date) && (to.date === undefined || date < to.date);
      return lostOf?.get(from.stem)?.some(({ date }) => isBetween(date)) ?? false;
    }
    const [low, high] = [Math.min(from.count, to.count), Math.max(from.count, to.count)];
    const between = readOf
      ?.get(from.stem)
      ?.filter(({ date, count }) => date === from.date && count > low && count < high);
    return high <= HIGHEST_COUNT && new Set(between?.map(({ count }) => count)).size < high - low - 1;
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
