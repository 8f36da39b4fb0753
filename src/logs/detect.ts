import { maxBy } from "../model/collections.js";
import { known, type Measured, unknown } from "../model/measured.js";
import { stripColours } from "./bytes/colours.js";
import type { Dialect, LogFormat, Patterns } from "./format.js";
import { actions } from "./formats/actions.js";
import { STAMP_STYLES, type StampStyle } from "./formats/dated/stamps.js";
import { dated } from "./formats/dated.js";
import { journal } from "./formats/journal.js";
import { FORMATS } from "./formats.js";
import { whyMisshapen, whyUnreadable } from "./refusals.js";
import { StampReader } from "./time/stamp-reader.js";

const LINES_FROM_EACH_END = 100;
const LONGEST_SAMPLED_LINE = 32 * 1024;
const MARGIN = /^[ \t>]+/;
const DATE_ORDERS: StampStyle[] = ["day-first", "month-first"];

/** The values of `--format`. The last two settle a date such as 01/02/2026. */
export const FORMAT_CHOICES = [...FORMATS.map(({ name }) => name), ...DATE_ORDERS];

export interface Wishes {
  format?: string;
  patterns?: Patterns;
}

export type Detected = Pick<Dialect, "format" | "margin" | "stamps" | "patterns">;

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
  const stamps = order ? known(order) : guessStamps(lines);
  if (!stamps.known) return stamps;
  if (!stamps.value) return unknown(whyUnreadable(samples[0] ?? Buffer.alloc(0)));
  return known({
    format: dated.name,
    margin: plain.every((line) => MARGIN.test(line)),
    stamps: stamps.value,
    patterns: wishes.patterns,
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

function guessStamps(lines: string[]): Measured<StampStyle | undefined> {
  const few = ends(lines);
  const counts = new Map<StampStyle, number>();
  for (const style of Object.keys(STAMP_STYLES) as StampStyle[]) {
    counts.set(style, countDated(few, style));
    if (style === "calendar" && counts.get(style) === few.length) break;
  }
  const [best, most = 0] = maxBy(counts, ([, lineCount]) => lineCount) ?? [];
  if (most === 0) return known(undefined);
  if (best !== "day-first" || counts.get("month-first") !== most) return known(best);
  const [dayFirst = 0, monthFirst = 0] = DATE_ORDERS.map((style) => countDated(lines, style));
  if (dayFirst !== monthFirst) return known(dayFirst > monthFirst ? "day-first" : "month-first");
  const example = /\d\d?[/-]\d\d?[/-]\d{4}/.exec(lines.join("\n"))?.[0];
  return unknown(`the date ${example} could be read either way; pass --format day-first or --format month-first`);
}

function countDated(lines: string[], style: StampStyle): number {
  const find = STAMP_STYLES[style]();
  const stamp = new StampReader();
  const block = Buffer.from(`${lines.join("\n")}${"\n".repeat(64)}`);
  const view = new DataView(block.buffer, block.byteOffset, block.length);
  let found = 0;
  for (let start = 0, line = 0; line < lines.length; line++) {
    const end = block.indexOf("\n", start);
    found += Number(find(stamp, block, view, start, end));
    start = end + 1;
  }
  return found;
}
