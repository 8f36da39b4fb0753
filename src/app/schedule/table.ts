import { type Entry, formatEntry, parseEntry } from "./entry.js";

// Latin-1 maps each byte to one character and back, so other people's lines survive in any encoding.
const linesOf = (crontab: Buffer) =>
  (crontab.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => Buffer.from(line, "latin1"));

export const entriesIn = (crontab: Buffer): Entry[] =>
  linesOf(crontab).flatMap((line) => parseEntry(line.toString()) ?? []);

/** Puts `entries` where the lines that they replace stood, else at the end. Every other byte stays. */
export function replaceEntries(crontab: Buffer, isReplaced: (entry: Entry) => boolean, entries: Entry[]): Buffer {
  const goes = (line: Buffer) => {
    const entry = parseEntry(line.toString());
    return entry !== undefined && isReplaced(entry);
  };
  const lines = linesOf(crontab);
  const kept = lines.filter((line) => !goes(line));
  const first = lines.findIndex(goes);
  // Going before a last line that has no newline saves giving it one that a removal could not take back.
  const end = kept.findLastIndex((line) => line.includes("\n")) + 1;
  const added = entries.map((entry) => Buffer.from(`${formatEntry(entry)}\n`));
  return Buffer.concat(kept.toSpliced(first < 0 ? end : first, 0, ...added));
}
