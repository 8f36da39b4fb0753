import { styleText } from "node:util";
import measure from "fast-string-width";
import { printable } from "../../util/text.js";

export const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : measure(text));

export const padEnd = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - widthOf(text)));

/** Cuts characters into pieces that each fit. */
function piecesOf(characters: Iterable<string>, width: number): string[][] {
  const pieces: string[][] = [[]];
  let used = 0;
  for (const character of characters) {
    const own = widthOf(character);
    if (used > 0 && used + own > width) {
      pieces.push([]);
      used = 0;
    }
    pieces.at(-1)?.push(character);
    used += own;
  }
  return pieces;
}

/** Shortens a text in the middle, since names and ids tend to differ at their ends. */
export function shorten(raw: string, width: number): string {
  const text = printable(raw);
  if (widthOf(text) <= width) return text;
  const head = piecesOf(text, Math.floor((width - 1) / 2))[0]?.join("") ?? "";
  const [tail = []] = piecesOf([...text].reverse(), width - 1 - widthOf(head));
  return `${head}…${tail.reverse().join("")}`;
}

/** Breaks a text into lines at its spaces. A word longer than a line is broken too. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  // A duration such as "12h 36m" stays on one line.
  for (const word of printable(text).split(/(?<!\d[dhm]) | (?!\d+[hms]\b)/)) {
    if (line !== "" && widthOf(line) + 1 + widthOf(word) <= width) {
      line += ` ${word}`;
      continue;
    }
    if (line !== "") lines.push(line);
    const pieces = widthOf(word) > width ? piecesOf(word, width).map((piece) => piece.join("")) : [word];
    line = pieces.pop() ?? "";
    for (const piece of pieces) lines.push(piece);
  }
  return [...lines, line];
}

export type Format = Parameters<typeof styleText>[0];
export type Style = (format: Format, text: string) => string;

export const PLAIN: Style = (_format, text) => text;

/** The caller has already decided that its stream takes colour. */
export const COLOURED: Style = (format, text) => styleText(format, text, { validateStream: false });
