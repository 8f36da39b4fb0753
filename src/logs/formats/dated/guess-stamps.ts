import { maxBy } from "../../../util/collections.js";
import { known, type Measured, unknown } from "../../../util/measured.js";
import { StampReader } from "../../time/stamp-reader.js";
import { STAMP_STYLES, type StampStyle } from "./stamps.js";

export const DATE_ORDERS: StampStyle[] = ["day-first", "month-first"];
/** These find the line's own time for sure, where the others take the first thing that looks like one. */
const SURE_STYLES: StampStyle[] = ["leading-epoch", "keyed"];
const LEADING_DATE = /^\W?(?:\d{1,4}[-/.]|[A-Z][a-z]{2} )/;

/** How a log writes its times, judged on `few` lines. All of them are looked at to tell day from month. */
export function guessStamps(few: string[], all: string[]): Measured<StampStyle | undefined> {
  const styles = Object.keys(STAMP_STYLES) as StampStyle[];
  const calendar = countDated(few, "calendar");
  const counts = new Map(calendar === few.length ? [] : styles.map((style) => [style, countDated(few, style)]));
  const [best = "calendar", most = calendar] = maxBy(counts, ([, count]) => count) ?? [];
  if (most === 0) return known(undefined);

  const unled = few.filter((line) => !LEADING_DATE.test(line));
  const usual = timesIn(unled, best).join();
  const sure = SURE_STYLES.find(
    (style) => countDated(unled, style) > most / 2 && timesIn(unled, style).join() !== usual,
  );
  if (sure || best !== "day-first" || counts.get("month-first") !== most) return known(sure ?? best);
  const [dayFirst = 0, monthFirst = 0] = DATE_ORDERS.map((style) => countDated(all, style));
  if (dayFirst !== monthFirst) return known(dayFirst > monthFirst ? "day-first" : "month-first");
  const example = /\d\d?[/-]\d\d?[/-]\d{4}/.exec(all.join("\n"))?.[0];
  return unknown(`the date ${example} could be read either way; pass --format day-first or --format month-first`);
}

export const countDated = (lines: string[], style: StampStyle): number =>
  timesIn(lines, style).filter((at) => at !== undefined).length;

function timesIn(lines: string[], style: StampStyle): (number | undefined)[] {
  const find = STAMP_STYLES[style]();
  const stamp = new StampReader();
  const block = Buffer.from(`${lines.join("\n")}${"\n".repeat(64)}`);
  const view = new DataView(block.buffer, block.byteOffset, block.length);
  let end = -1;
  return lines.map(() => {
    const start = end + 1;
    end = block.indexOf("\n", start);
    return find(stamp, block, view, start, end) ? stamp.at : undefined;
  });
}
