import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../util/failure.js";
import { describeError, errorCode } from "./errors.js";
import { readEnd } from "./read-file.js";

/** What logrotate adds to a name: a count or a date, and perhaps a compressor's ending. */
const ROTATION = /^[.-]\d/;
const COUNTED = /^\.\d{1,4}(?:\.|$)/;
const END_LENGTH = 64 * 1024;

/** The files that a journal has now, newest first: its own, then its rotations. */
export function journalFiles(journal: string): string[] {
  try {
    const [folder, name] = [dirname(journal), basename(journal)];
    const statsOf = (path: string) => statSync(path, { throwIfNoEntry: false });
    const rotations = readdirSync(folder).flatMap((entry) => {
      const [path, suffix] = [join(folder, entry), entry.slice(name.length)];
      const stats = entry.startsWith(name) && ROTATION.test(suffix) ? statsOf(path) : undefined;
      return stats?.isFile() ? { path, suffix, isCounted: COUNTED.test(suffix), modifiedAt: stats.mtimeMs } : [];
    });
    rotations.sort((a, b) => {
      if (a.isCounted !== b.isCounted) return b.modifiedAt - a.modifiedAt;
      return (a.isCounted ? 1 : -1) * a.suffix.localeCompare(b.suffix, "en", { numeric: true });
    });
    return [...(statsOf(journal) ? [journal] : []), ...rotations.map(({ path }) => path)];
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw new Failure("unreadable", `cannot read ${journal}: ${describeError(error)}`);
  }
}

/** The last few lines of a journal's newest file that has any. It is empty if they cannot be read. */
export function lastLinesOf(journal: string, count = 3): string[] {
  try {
    const path = journalFiles(journal).find((file) => statSync(file).size > 0) ?? journal;
    return readEnd(path, END_LENGTH).split("\n").slice(-count);
  } catch {
    return [];
  }
}
