import { groupBy, maxBy } from "../../util/collections.js";
import { DAY } from "../../util/duration.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { DATE_ORDERS, type DateOrder } from "./spellings.js";
import { type Place, REACH, StampFinder, type StampLayout } from "./stamp-finder.js";
import { StampReader } from "./stamp-reader.js";

const LINES_FROM_EACH_END = 100;
const LINES_JUDGED = 31;
const MOST_WORDS = 12;
const MOST_CANDIDATES = 64;
/** What loggers call a line's time. Where a line has several, the earlier in this list counts. */
const TIME_KEYS = ["@timestamp", "timestamp", "time", "ts", "t", "@t", "datetime", "asctime", "at", "date"];
const TIME_LIKE = /time|date|^ts|_at$|created/i;
const LEADING_EPOCH = /^((?:[A-Z]+:?|\[\w+\]) )?\W{0,2}\d{10}/;
export const MARGIN = /^[ \t>]+/;

/** Reads whatever could be a stamp, before anything is known of the log. */
const ANY: StampLayout = {
  place: { kind: "text", words: MOST_WORDS },
  orders: DATE_ORDERS,
  epoch: false,
  usual: false,
  namesZone: false,
  gluedHalves: false,
};

export const ends = (lines: string[]): string[] =>
  lines.length <= 2 * LINES_FROM_EACH_END
    ? lines
    : [...lines.slice(0, LINES_FROM_EACH_END), ...lines.slice(-LINES_FROM_EACH_END)];

/** How many of these lines have a time of their own, in any layout. */
export const countDated = (lines: string[]): number => stampsIn(lines, bestPlace(lines)).length;

/** How sample lines write their times, and whether the log is indented or quoted. Undefined if none has a time. */
export function guessStamps(
  lines: string[],
  order?: DateOrder,
): Measured<{ margin: boolean; stamps: StampLayout } | undefined> {
  const flush = lines.filter((line) => !MARGIN.test(line));
  const trimmed = lines.map((line) => line.replace(MARGIN, ""));
  // Only where the lines at the edge hold no log, bar the first line of a paste, are the indented ones the log.
  const isPaste = flush.length === 1 && trimmed.every((line) => /^\W?\d/.test(line));
  const atEdge = isPaste && lines.length > 1 ? [] : fewOf(flush);
  const margin = flush.length < lines.length && countDated(atEdge) === 0;
  const all = margin ? trimmed : flush;
  const few = margin ? fewOf(trimmed) : atEdge;
  const layout = withHabits(few, bestPlace(few));
  if (stampsIn(few, layout).length === 0) return known(undefined);
  const orders = order ? known([order]) : ordersOf(all, few, layout);
  return orders.known ? known({ margin, stamps: { ...layout, orders: orders.value } }) : orders;
}

/** A few lines from all over a sample are enough to judge by, unless most of them hold no time. */
function fewOf(lines: string[]): string[] {
  // An irrational step cannot fall in with a log that writes its lines in pairs.
  const isPicked = (index: number) => ((index * Math.SQRT2) % 1) * lines.length < LINES_JUDGED;
  const spread = lines.filter((_, index) => index < 4 || isPicked(index) || index === lines.length - 1);
  const hasTime = (line: string) => /\d:\d\d|\d{6}/.test(line);
  if (spread.filter(hasTime).length > spread.length / 2) return spread;
  return ends(lines).some(hasTime) ? ends(lines) : [...spread, ...lines.filter(hasTime).slice(0, LINES_JUDGED)];
}

/** The place that dates most lines. One that is named as the time counts double, and order settles a tie. */
function bestPlace(sample: string[]): StampLayout {
  const lines = withoutDumps(sample);
  const first = stampsIn(lines, ANY);
  const words = first.map((stamp) => stamp.words).sort((a, b) => a - b)[(first.length - 1) >> 1] ?? 0;
  // Behind a stamp that is no value of a key or a column, all the rest of the line is message.
  const isLed = new Set(first.filter(({ before }) => !/[=,;|\t]|^\W*\d{10}/.test(before)).map(({ line }) => line));
  const records = lines.filter((line) => !isLed.has(line));
  const inText = { layout: { ...ANY, place: { kind: "text", words } }, weight: 1 } as const;
  if (records.length === 0) return inText.layout;
  const scored = [inText, ...candidatesIn(records)].map(({ layout, weight }) => {
    const times = stampsIn(layout === inText.layout ? lines : records, layout).map(({ at }) => at);
    const steps = times.reduce((sum, at, index) => sum + Math.sign(at - (times[index - 1] ?? at)), 0);
    const isProse = layout === inText.layout && isMessageText(lines, layout);
    return { layout, score: isProse ? 0 : times.length * weight + Math.abs(steps) / lines.length };
  });
  const best = maxBy(scored, ({ score }) => score);
  return best?.score ? best.layout : { ...ANY, place: { kind: "text", words: 0 } };
}

/** A message can hold more dates than the log has lines. They stand further in, and far from the times around them. */
function withoutDumps(lines: string[]): string[] {
  const stamps = stampsIn(lines, ANY);
  const own = stamps.filter(({ words }) => words <= (stamps[0]?.words ?? 0));
  const [from = 0, to = 0] = [own[0]?.at, own.at(-1)?.at].sort((a = 0, b = 0) => a - b);
  const between = stamps.slice(0, stamps.lastIndexOf(own.at(-1) as (typeof own)[number]));
  const dumped = between.filter(({ words, at }) => words > (own[0]?.words ?? 0) && (at < from - DAY || at > to + DAY));
  const leftOut = new Set(dumped.map(({ line }) => line));
  return lines.filter((line) => !leftOut.has(line));
}

function candidatesIn(lines: string[]): { layout: StampLayout; weight: number }[] {
  const found = new Map<string, { layout: StampLayout; weight: number }>();
  const offer = (line: string, place: Place, weight: number, epoch: boolean) => {
    const [id, layout] = [JSON.stringify(place), { ...ANY, place, epoch }];
    if (!found.has(id) && found.size < MOST_CANDIDATES && stampsIn([line], layout).length > 0)
      found.set(id, { layout, weight });
  };
  const usualKeys = TIME_KEYS.map((key) => `"${key}"`).filter((key) => lines.some((line) => line.includes(key)));
  const [header = ""] = lines;
  const delimiter = maxBy([",", ";", "\t", "|"], (mark) => header.split(mark).length) ?? ",";
  const titles = header.split(delimiter, MOST_CANDIDATES).map((title) => (/\d/.test(title) ? "" : title));
  for (const line of lines.filter((_, index) => index < 3 || index % 8 === 0 || index === lines.length - 1)) {
    const epoch = LEADING_EPOCH.exec(line);
    if (epoch) offer(line, { kind: "text", words: epoch[1] ? 1 : 0 }, 1.5, true);
    if (/\{\s?"/.test(line.slice(0, REACH))) {
      offer(line, { kind: "json", keys: usualKeys }, 2, true);
      for (const [key] of [...line.matchAll(/"[\w@.$-]{1,40}"(?= ?:)/g)].slice(0, MOST_CANDIDATES)) {
        const isTime = TIME_LIKE.test(key.slice(1, -1));
        offer(line, { kind: "json", keys: [key] }, TIME_KEYS.includes(key.slice(1, -1)) ? 2 : isTime ? 1.5 : 1, isTime);
      }
      continue;
    }
    for (const key of [...TIME_KEYS.map((name) => `${name}=`), "msg=audit("])
      if (line.includes(key)) offer(line, { kind: "logfmt", keys: [key] }, /^(?:at|date)=/.test(key) ? 1 : 2, true);
    for (const [index, title] of titles.entries()) {
      const weight = /time|^\W?(?:ts|date)\W?$/i.test(title) ? 2 : 1;
      if (index > 0) offer(line, { kind: "column", delimiter: delimiter.charCodeAt(0), index }, weight, weight > 1);
    }
  }
  return [...found.values()];
}

/** Whether the stamps follow words in some lines, while most lines that begin as those do have none. */
function isMessageText(lines: string[], layout: StampLayout): boolean {
  const lookOf = (line: string) => /^\W*\S*/.exec(line)?.[0].replace(/[\d ]+/g, "0");
  const stamps = stampsIn(lines, layout);
  const looks = new Set(stamps.map(({ line }) => lookOf(line)));
  const followWords = stamps.filter(({ before }) => /\S\s+[a-z]/i.test(before)).length > stamps.length / 2;
  return followWords && lines.filter((line) => looks.has(lookOf(line))).length > 2 * stamps.length;
}

/** A habit is the log's if most of its stamps show it. */
function withHabits(lines: string[], plain: StampLayout): StampLayout {
  const usualRests = new Set(stampsIn(lines, plain).map(({ line, after }) => `${after.length} ${line}`));
  const isChangedBy = (habit: Partial<StampLayout>) => {
    const stamps = stampsIn(lines, { ...plain, ...habit });
    return stamps.filter(({ line, after }) => !usualRests.has(`${after.length} ${line}`)).length > stamps.length / 2;
  };
  const glued = stampsIn(lines, { ...plain, gluedHalves: true });
  const halves = glued.flatMap(({ line, after }) => {
    const text = line.slice(Math.max(0, line.length - after.length - 2)).slice(0, 3);
    return /^[ap]m/i.test(text) ? [text] : [];
  });
  const isOneWord = new Set(halves).size === 1 && /[AP]M[A-Z\d]|[ap]m\w/.test(halves[0] ?? "");
  const gluedHalves = halves.length > 0.9 * glued.length && !isOneWord;
  const namesZone = isChangedBy({ namesZone: true });
  const years = stampsIn(lines, { ...plain, usual: true }).filter(({ at }, index) => at !== glued[index]?.at);
  const usual = !gluedHalves && !isChangedBy({ usual: true }) && years.length <= glued.length / 2;
  return { ...plain, gluedHalves, namesZone, usual };
}

/** Which way dates such as 01/02/03 are read: no way, if the log has none. */
function ordersOf(all: string[], few: string[], layout: StampLayout): Measured<DateOrder[]> {
  const orderless = new Set(stampsIn(few, { ...layout, orders: [] }).map(({ line }) => line));
  const example = stampsIn(few, layout).find(({ line }) => !orderless.has(line));
  if (!example) return known([]);
  const byCount = groupBy(DATE_ORDERS, (order) => stampsIn(all, { ...layout, orders: [order] }).length);
  const best = byCount.get(Math.max(...byCount.keys())) ?? [];
  if (best.length === 1) return known(best);
  const date = /\d+[-/.]\d+(?:[-/.]\d+)?/.exec(example.line.slice(example.before.length))?.[0];
  const flags = best.map((order) => `--format ${order}`).join(" or ");
  return unknown(`the date ${date} could be read ${best.length > 2 ? "three ways" : "either way"}; pass ${flags}`);
}

/** The lines that a layout dates, each with the text before and after its stamp. */
function stampsIn(lines: string[], layout: StampLayout) {
  const stamp = new StampReader();
  const finder = new StampFinder(layout, stamp);
  const block = Buffer.from(`${lines.join("\n")}${"\n".repeat(64)}`);
  const view = new DataView(block.buffer, block.byteOffset, block.length);
  let end = -1;
  return lines.flatMap((line) => {
    const start = end + 1;
    end = block.indexOf("\n", start);
    const stampEnd = finder.find(view, start, end);
    if (stampEnd < 0) return [];
    const [before, after] = [block.toString("utf8", start, finder.start), block.toString("utf8", stampEnd, end)];
    return [{ line, at: stamp.at, words: finder.words, before, after }];
  });
}
