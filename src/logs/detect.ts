import { maxBy, sumBy } from "../util/collections.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { type Dialect, type LogFormat, type Prefix, SYSLOG_STAMP } from "./format.js";
import { actions } from "./formats/actions.js";
import { dated } from "./formats/dated.js";
import { FORMATS } from "./formats.js";
import { journal } from "./journal/format.js";
import { whyEncoded, whyMisshapen } from "./refusals.js";
import { stripColours } from "./scan/ascii.js";
import { countDated, ends, guessStamps, MARGIN } from "./time/guess-stamps.js";
import { DATE_ORDERS } from "./time/spellings.js";
import type { LogHeader } from "./time/year.js";

const LONGEST_SAMPLED_LINE = 32 * 1024;

/** The values of `--format`. The last three settle a date such as 01/02/2026. */
export const FORMAT_CHOICES = [...FORMATS.map(({ name }) => name), ...DATE_ORDERS];

/** Each with what finds it in a sample. */
const PREFIXES: [RegExp, Prefix][] = [
  // `docker compose logs`, with and without `-t`, and `pm2 logs`.
  [/^\S+ +\| /, { match: "{host} {_}| ", namesService: true }],
  [/^\S+ +\| \d\S+Z /, { match: "{host} {_}| {time} ", namesService: true }],
  [/^PM2: /, { match: "PM2: " }],
  [new RegExp(String.raw`^${SYSLOG_STAMP}\S+ \S+: `), { match: "{time} {host} {_}: " }],
  // `docker logs -t`, and a Kubernetes node's own files.
  [/^\d\S+Z /, { match: "{time} " }],
  [/^\d\S+ std(?:out|err) F /, { match: "{time} std{_} F " }],
];

export interface Wishes extends Pick<Dialect, "patterns" | "rules"> {
  format?: string;
}

/** The ways to read a file: one, or two where a system's log carries a supervisor's. */
export type Detected = [Omit<Dialect, "longestStep">, ...Omit<Dialect, "longestStep">[]];

/** Tells a file's format from samples of its bytes, or why it cannot be read. A file that is no log has none. */
export function detect(samples: Buffer[], wishes: Wishes): Measured<Detected | undefined> {
  const text = samples.map((sample) => stripColours(Buffer.from(sample)).toString()).join("\n");
  // Some compressors leave the first lines legible.
  const why = whyEncoded(samples[0] ?? Buffer.alloc(0)) ?? whyMisshapen(text);
  if (why) return unknown(why);
  const plain = text
    .split("\n")
    .map(cleaned)
    .filter((line) => line !== "");
  const lines = plain.map((line) => line.replace(MARGIN, ""));

  const asked = FORMATS.find(({ name }) => name === wishes.format);
  const order = DATE_ORDERS.find((style) => style === wishes.format);
  const likeliest = guessFormat(lines, lines);
  // quietgap's own files are what they are, whatever is asked of the logs beside them.
  const isOwn = likeliest === journal || likeliest === actions;
  const wrapped = isOwn || order ? undefined : behindPrefix(lines, asked);
  const guess = asked ?? (order ? dated : (wrapped?.format ?? likeliest));
  const { patterns, rules } = wishes;
  const format = isOwn ? likeliest : patterns || rules ? dated : guess;
  if (format !== dated) {
    const fitting = (some: string[]) => count(wrapped ? strip(some, wrapped.pattern) : some, shapeOf(format));
    // Indented lines under unindented ones continue a message, and may quote anything.
    const inner = { format: format.name, margin: fitting(plain) < fitting(lines) / 2, prefix: wrapped?.prefix };
    const hasOuter = wrapped && !asked && likeliest.namesHost && isSigned(likeliest, lines);
    return known(
      hasOuter
        ? [
            { format: likeliest.name, margin: inner.margin },
            { ...inner, isExcerpt: true },
          ]
        : [inner],
    );
  }
  const guessed = guessStamps(plain, order);
  if (!guessed.known) return guessed;
  if (!guessed.value) return known(undefined);
  const { promptMark, namesHost } = guess;
  return known([{ format: rules?.name ?? dated.name, ...guessed.value, patterns, rules, promptMark, namesHost }]);
}

/** The format of the log that these lines carry behind a prefix, if they carry one. */
function behindPrefix(lines: string[], asked: LogFormat | undefined) {
  if (asked === dated) return undefined;
  const few = ends(lines);
  const found = PREFIXES.filter(([pattern]) => strip(few, pattern).some(isOfSomeLog)).map(([pattern, prefix]) => {
    const inner = strip(lines, pattern);
    const format = asked ?? guessFormat(inner, lines);
    const isLog = ![dated, journal, actions].includes(format);
    return { pattern, prefix, format, fitting: isLog ? count(inner, shapeOf(format)) : 0 };
  });
  const best = maxBy(found, ({ fitting }) => fitting);
  return best && best.fitting > (asked ? count(lines, shapeOf(asked)) : 0) ? best : undefined;
}

/** Every format is asked, since a log keeps its header when it is read by the user's own rules. */
export const headerOf = (head: string): LogHeader | undefined =>
  FORMATS.map((format) => format.header?.(head)).find((header) => header !== undefined);

function cleaned(line: string): string {
  const start = Math.max(line.lastIndexOf("\0"), line.startsWith("\uFEFF") ? 0 : -1) + 1;
  return line.slice(start, start + LONGEST_SAMPLED_LINE).trimEnd();
}

const count = (lines: string[], pattern: RegExp) => sumBy(lines, (line) => Number(pattern.test(line)));

/** What follows the prefix, in the lines that have it. */
const strip = (lines: string[], prefix: RegExp) =>
  lines.filter((line) => prefix.test(line)).map((line) => line.replace(prefix, ""));
/** Every known log begins its lines with a stamp or a record. */
const isOfSomeLog = (line: string) => /^(?:\[?\d{4}|time=|\{|\S+ +\d+[ -]\d\d)/.test(line);
const shapeOf = ({ shape, signature }: LogFormat) => shape ?? signature;
const isSigned = ({ signature }: LogFormat, lines: string[]) => lines.some((line) => signature.test(line));

/** `whole` is the same lines with any prefix still on. */
function guessFormat(lines: string[], whole: string[]): LogFormat {
  const few = ends(lines);
  const shaped = FORMATS.filter((format) => format !== dated && count(few, shapeOf(format)) > 0);
  const signed = shaped.filter((format) => isSigned(format, lines));
  // Where two formats have one shape, the one with more lines of its own is likelier.
  const best =
    (signed.length === 1 ? signed[0] : undefined) ??
    maxBy(signed, (format) => count(few, shapeOf(format)) + count(few, format.signature) / (few.length + 1)) ??
    shaped.find(({ sufficientShape }) => sufficientShape && !isSigned(dated, lines));
  if (!best) return dated;
  const fitting = count(few, (signed.length === 0 && best.sufficientShape) || shapeOf(best));
  // A few quoted lines of a known format do not make some other program's log one of its kind.
  const isMost = fitting >= few.length / 2 || (fitting > 0 && fitting >= countDated(ends(whole)) / 2);
  return isMost ? best : dated;
}
