import measure from "fast-string-width";
import { printable } from "../../model/text.js";

export const widthOf = (text: string): number => (/^[ -~]*$/.test(text) ? text.length : measure(text));

export const padEnd = (text: string, width: number): string => text + " ".repeat(Math.max(0, width - widthOf(text)));

/** The longest start of a text that fits. */
function fitting(characters: string[], width: number): string[] {
  let used = 0;
  const end = characters.findIndex((character) => {
    used += widthOf(character);
    return used > width;
  });
  return end < 0 ? characters : characters.slice(0, end);
}

/** Shortens a text in the middle, since names and ids tend to differ at their ends. */
export function shorten(raw: string, width: number): string {
  const text = printable(raw);
  if (widthOf(text) <= width) return text;
  const head = fitting([...text], Math.floor((width - 1) / 2)).join("");
  return `${head}…${fitting([...text].reverse(), width - 1 - widthOf(head))
    .reverse()
    .join("")}`;
}

/** Breaks a text into lines at its spaces. A word longer than a line is broken too. */
export function wrap(text: string, width: number): string[] {
  const lines: string[] = [];
  let line = "";
  // A duration such as "12h 36m" stays on one line.
  for (let word of printable(text).split(/(?<!\d[dhm]) | (?!\d+[hms]\b)/)) {
    if (line !== "" && widthOf(line) + 1 + widthOf(word) <= width) {
      line += ` ${word}`;
      continue;
    }
    if (line !== "") lines.push(line);
    while (widthOf(word) > width) {
      const head = fitting([...word], width).join("") || ([...word][0] ?? "");
      lines.push(head);
      word = word.slice(head.length);
    }
    line = word;
  }
  return [...lines, line];
}
