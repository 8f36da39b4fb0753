import { maxBy } from "../util/collections.js";
import { known, type Measured, unknown } from "../util/measured.js";
import type { Dialect, LogFormat, Patterns } from "./format.js";
import { actions } from "./formats/actions.js";
import { dated } from "./formats/dated.js";
import { FORMATS } from "./formats.js";
import { journal } from "./journal/format.js";
import { whyMisshapen, whyUnreadable } from "./refusals.js";
import { stripColours } from "./scan/colours.js";
import { countDated, ends, guessStamps, MARGIN } from "./time/guess-stamps.js";
import { DATE_ORDERS } from "./time/spellings.js";
import type { LogHeader } from "./time/year.js";

const LONGEST_SAMPLED_LINE = 32 * 1024;

/** The values of `--format`. The last three settle a date such as 01/02/2026. */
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
  const likeliest = guessFormat(lines);
  const guess = asked ?? (order ? dated : likeliest);
  // quietgap's own files are what they are, whatever is asked of the logs beside them.
  const isOwn = likeliest === journal || likeliest === actions;
  const format = isOwn ? likeliest : wishes.patterns ? dated : guess;
  if (format !== dated) {
    const shape = format.shape ?? format.signature;
    // Indented lines under unindented ones continue a message, and may quote anything.
    const margin = count(plain, shape) < count(lines, shape) / 2;
    return known({ format: format.name, margin });
  }
  const guessed = guessStamps(plain, order);
  if (!guessed.known) return guessed;
  if (!guessed.value) return unknown(whyUnreadable(samples[0] ?? Buffer.alloc(0)));
  return known({ format: dated.name, ...guessed.value, patterns: wishes.patterns, promptMark: guess.promptMark });
}

/** Every format is asked, since a log keeps its header when it is read by the user's own rules. */
export const headerOf = (head: string): LogHeader | undefined =>
  FORMATS.map((format) => format.header?.(head)).find((header) => header !== undefined);

function cleaned(line: string): string {
  const start = Math.max(line.lastIndexOf("\0"), line.startsWith("\uFEFF") ? 0 : -1) + 1;
  return line.slice(start, start + LONGEST_SAMPLED_LINE).trimEnd();
}

const count = (lines: string[], pattern: RegExp) => lines.reduce((sum, line) => sum + Number(pattern.test(line)), 0);

function guessFormat(lines: string[]): LogFormat {
  const few = ends(lines);
  const shapeCount = (format: LogFormat) => count(few, format.shape ?? format.signature);
  const isSigned = ({ signature }: LogFormat) => lines.some((line) => signature.test(line));
  const shaped = FORMATS.filter((format) => format !== dated && shapeCount(format) > 0);
  const best =
    maxBy(shaped.filter(isSigned), shapeCount) ?? shaped.find(({ shapeSuffices }) => shapeSuffices && !isSigned(dated));
  if (!best) return dated;
  // A few quoted lines of a known format do not make some other program's log one of its kind.
  const isMost = shapeCount(best) >= few.length / 2 || shapeCount(best) >= countDated(few) / 2;
  return isMost ? best : dated;
}
