import { maxBy } from "../util/collections.js";
import { known, type Measured, unknown } from "../util/measured.js";
import type { Dialect, LogFormat, Patterns } from "./format.js";
import { actions } from "./formats/actions.js";
import { countDated, DATE_ORDERS, guessStamps } from "./formats/dated/guess-stamps.js";
import { dated } from "./formats/dated.js";
import { FORMATS } from "./formats.js";
import { journal } from "./journal/format.js";
import { whyMisshapen, whyUnreadable } from "./refusals.js";
import { stripColours } from "./scan/colours.js";

const LINES_FROM_EACH_END = 100;
const LONGEST_SAMPLED_LINE = 32 * 1024;
const MARGIN = /^[ \t>]+/;

/** The values of `--format`. The last two settle a date such as 01/02/2026. */
export const FORMAT_CHOICES = [...FORMATS.map(({ name }) => name), ...DATE_ORDERS];

export interface Wishes {
  format?: string;
  patterns?: Patterns;
}

export type Detected = Pick<Dialect, "format" | "margin" | "stamps" | "patterns" | "promptMark">;

/** Tells a file's format from samples of its bytes, or says why it has none. */
export function detect(samples: Buffer[], wishes: Wishes): Measured<Detected> {
  const text = samples.map((sample) => stripColours(Buffer.from(sample)).toString()).join("\n");
  const misshapen = whyMisshapen(text);
  if (misshapen) return unknown(misshapen);
  const plain = text
    .split("\n")
    .map(cleaned)
    .filter((line) => line !== "");
  const lines = plain.map((line) => line.replace(MARGIN, ""));

  const asked = FORMATS.find(({ name }) => name === wishes.format);
  const order = DATE_ORDERS.find((style) => style === wishes.format);
  const guess = asked ?? (order ? dated : guessFormat(lines));
  // quietgap's own files are what they are, whatever is asked of the logs beside them.
  const own = [journal, actions].find(({ signature }) => lines.some((line) => signature.test(line)));
  const format = own && (asked || order || wishes.patterns) ? own : wishes.patterns ? dated : guess;
  if (format !== dated) {
    const shape = format.shape ?? format.signature;
    // Indented lines under unindented ones continue a message, and may quote anything.
    const margin = count(plain, shape) < count(lines, shape) / 2;
    return known({ format: format.name, margin });
  }
  const flush = plain.filter((line) => !MARGIN.test(line));
  let stamps = order ? known(order) : guessStamps(ends(flush), flush);
  // Only where the lines at the edge hold no log, bar the first line of a paste, are the indented ones the log.
  const datedAtEdge = stamps.known && stamps.value ? countDated(flush.slice(0, 200), stamps.value) : 0;
  const isPaste =
    datedAtEdge === 0 ||
    (datedAtEdge === 1 && flush.length === 1 && lines.length > 1 && lines.every((line) => /^\W?\d/.test(line)));
  const margin = flush.length < plain.length && isPaste;
  if (margin && !order) stamps = guessStamps(ends(lines), lines);
  if (!stamps.known) return stamps;
  if (!stamps.value) return unknown(whyUnreadable(samples[0] ?? Buffer.alloc(0)));
  return known({
    format: dated.name,
    margin,
    stamps: stamps.value,
    patterns: wishes.patterns,
    promptMark: guess.promptMark,
  });
}

function cleaned(line: string): string {
  const start = Math.max(line.lastIndexOf("\0"), line.startsWith("\uFEFF") ? 0 : -1) + 1;
  return line.slice(start, start + LONGEST_SAMPLED_LINE).trimEnd();
}

const count = (lines: string[], pattern: RegExp) => lines.reduce((sum, line) => sum + Number(pattern.test(line)), 0);

const ends = (lines: string[]) =>
  lines.length <= 2 * LINES_FROM_EACH_END
    ? lines
    : [...lines.slice(0, LINES_FROM_EACH_END), ...lines.slice(-LINES_FROM_EACH_END)];

function guessFormat(lines: string[]): LogFormat {
  const few = ends(lines);
  const shapeCount = (format: LogFormat) => count(few, format.shape ?? format.signature);
  const isSigned = ({ signature }: LogFormat) => lines.some((line) => signature.test(line));
  const shaped = FORMATS.filter((format) => format !== dated && shapeCount(format) > 0);
  const best =
    maxBy(shaped.filter(isSigned), shapeCount) ?? shaped.find(({ shapeSuffices }) => shapeSuffices && !isSigned(dated));
  if (!best) return dated;
  // A few quoted lines of a known format do not make some other program's log one of its kind.
  const isMost = shapeCount(best) >= few.length / 2 || shapeCount(best) >= countDated(few, "calendar") / 2;
  return isMost ? best : dated;
}
