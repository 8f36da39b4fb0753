import { basename, dirname, resolve } from "node:path";
import { compareText, groupBy } from "../../util/collections.js";
import { RULE, SESSION } from "../scan/event-table.js";
import type { DatedFile } from "./date-files.js";
import type { ScannedFile } from "./scanned-file.js";

/**
 * Sorts files into stories, each one daemon's log. Files of one format belong together,
 * unless they have other names, ran side by side and share no line: then a busy one would hide the other's silence.
 */
export function storiesOf(files: readonly DatedFile[]): DatedFile[][] {
  const inOrder = files.toSorted((a, b) => a.first - b.first || compareText(a.file.input.file, b.file.input.file));
  const stories: DatedFile[][] = [];
  for (const set of groupBy(inOrder, ({ file }) => setOf(file)).values()) {
    const [head] = set;
    const story = stories.find(
      (other) => other[0]?.file.format === head?.file.format && (!ranSideBySide(other, set) || shareLines(other, set)),
    );
    if (story) story.push(...set);
    else stories.push(set);
  }
  return stories.map((story) => story.sort((a, b) => a.first - b.first));
}

/** What the rotations of one log have in common. */
export function setOf({ format, input }: ScannedFile): string {
  // `worker-1.log` is no rotation of `worker.log`, as `worker.log.1` and `worker-20260828.log` are.
  const stem = basename(input.file)
    .replace(/\.gz$/, "")
    .replace(/\.(?:\d+|old)$|[._-]+\d{4}-?\d\d-?\d\d[\d_T-]*/, "");
  return [format.name, resolve(dirname(input.file)), format.oneStoryPerFolder ? "" : stem].join("\n");
}

function extentOf(files: DatedFile[]) {
  const first = files.reduce((least, file) => Math.min(least, file.first), Number.POSITIVE_INFINITY);
  return { first, last: files.reduce((most, file) => Math.max(most, file.last), first) };
}

function ranSideBySide(these: DatedFile[], those: DatedFile[]): boolean {
  const [a, b] = [extentOf(these), extentOf(those)];
  const overlap = Math.min(a.last, b.last) - Math.max(a.first, b.first);
  // Files of one name in two folders are two hosts' as soon as they overlap at all.
  const names = new Set(these.map(({ file }) => basename(file.input.file)));
  if (those.some(({ file }) => names.has(basename(file.input.file)))) return overlap > 0;
  return overlap > Math.min(a.last - a.first, b.last - b.first) / 2;
}

function shareLines(these: DatedFile[], those: DatedFile[]): boolean {
  const keys = ({ file: { events } }: DatedFile) =>
    Array.from({ length: events.length }, (_, row) => row)
      .filter((row) => events.get(row, SESSION) !== 0)
      .map((row) => `${events.time(row)} ${events.get(row, RULE)} ${events.get(row, SESSION)}`);
  const known = new Set(these.flatMap(keys));
  return those.flatMap(keys).some((key) => known.has(key));
}
