import { HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { MONTH_NAME, monthNumber } from "./names.js";
import { calendarDay, LEAP_YEAR, LOCAL, type StampReader, textAt, YEARLESS } from "./stamp-reader.js";

/** The ways to read a date such as 01/02/03. */
export const DATE_ORDERS = ["day-first", "month-first", "year-first"] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** What no single line can tell about its stamp. */
export interface Habits {
  /** The first of these that gives a real day is taken. */
  orders: readonly DateOrder[];
  /** The message follows AM or PM with no space. In other logs, `PM2` and `AMQP` are words. */
  gluedHalves: boolean;
}

const LONGEST_STAMP = 64;
const WEEKDAY = "(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?";
const DAY = String.raw`(?<day>\d\d?)`;
const MONTH = `(?<month>${MONTH_NAME})`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const JOINT = String.raw`(?:[Tt_:@-]|\.?,?[ \u00a0]{1,2}(?:at |- |@ )?|"?[,;\t|]"?)`;
const SECONDS = String.raw`(?<second>\d\d)(?:(?:[.:]|,(?=\d{3}))(?<fraction>\d+))?`;
const TIME = String.raw`${JOINT}(?:(?<early>[上下]午|午[前後]|오[전후]) ?)?(?<hour>\d\d?):(?<minute>\d\d)(?::${SECONDS}|(?![:\d]))`;
const HALF = /^\s?[ap](?:\.\s?m\.?|m)/i;

const SPELLINGS = [
  String.raw`${YEAR}[-/.年] ?(?<month>\d\d?|${MONTH_NAME})[-/.月] ?${DAY}日?${TIME}`,
  String.raw`${DAY}\.?[ /-]?${MONTH}[ /-]?(?<year>(?:19|20)\d\d|\d\d(?!:))${TIME}`,
  `${MONTH}[ /-]{1,2}${DAY}(?:st|nd|rd|th)?,?[ /-]${YEAR}${TIME}`,
  // syslog, and ctime with its year last
  String.raw`${MONTH} {1,2}${DAY}${TIME}(?=(?: [A-Z]{2,4}[TCK]| [+-]\d{2,4})? (?<year>20[0-3]\d)\b|)`,
  `${DAY}[ /-]${MONTH}${TIME}`,
  // klog and logcat
  String.raw`(?:[IWEF]|(?=\d\d-\d\d \S{8}\.\d{3}))(?<month>\d\d)-?(?<day>\d\d)${TIME}`,
  String.raw`[IWEF]?(?<year>(?:20)?\d\d)(?<month>\d\d)(?<day>\d\d)[T _-]{1,2}(?<hour>\d\d?):?(?<minute>\d\d):?${SECONDS}(?!\d)`,
  String.raw`(?<a>\d\d?)(?<mark>[-/.])(?<b>\d\d?)(?:\k<mark>(?<c>(?:19|20)?\d\d))?${TIME}`,
].map((spelling) => new RegExp(`^${WEEKDAY}${spelling}`));

type Parts = Record<string, string | undefined>;

/** Reads a date and a time in any spelling, more slowly than `stamp` reads the usual ones. Returns its end, or -1. */
export function readSpelled(stamp: StampReader, view: DataView, start: number, end: number, habits: Habits): number {
  const text = textAt(view, start, Math.min(end, start + LONGEST_STAMP));
  for (const spelling of SPELLINGS) {
    const match = spelling.exec(text);
    if (!match?.groups) continue;
    const { hour, minute, second = 0, fraction = "", early, year, c } = match.groups;
    const half = halfAfter(text.slice(match[0].length), Number(hour), habits);
    const isLate = /p|[下後후]/i.test(half ?? early ?? "");
    const hours = half || early ? (Number(hour) % 12) + (isLate ? 12 : 0) : Number(hour);
    const day = hours < 24 && Number(minute) < 60 && Number(second) < 60 ? dayOf(match.groups, habits) : Number.NaN;
    if (Number.isNaN(day)) continue;
    const millis = Number(fraction.slice(0, 3).padEnd(3, "0"));
    stamp.at = day + hours * HOUR + Number(minute) * MINUTE + Number(second) * SECOND + millis;
    stamp.clock = (year ?? c) ? LOCAL : YEARLESS;
    const timeEnd = start + Buffer.byteLength(match[0] + (half ?? ""));
    return stamp.clock === LOCAL ? stamp.readZone(view, timeEnd, end) : timeEnd;
  }
  return -1;
}

function halfAfter(rest: string, hour: number, { gluedHalves }: Habits): string | undefined {
  const half = hour <= 12 ? HALF.exec(rest)?.[0] : undefined;
  return half && (gluedHalves || !/\w/.test(rest.charAt(half.length))) ? half : undefined;
}

function dayOf({ year, month, day, a, b, c, mark }: Parts, { orders }: Habits): number {
  if (month) return midnight(year, month, day);
  const days = orders.map((order) => {
    if (order === "day-first") return midnight(c, b, a);
    if (order === "month-first") return mark === "." && c ? Number.NaN : midnight(c, a, b);
    return a?.length === 2 && c?.length === 2 ? midnight(a, b, c) : Number.NaN;
  });
  return days.find((found) => !Number.isNaN(found)) ?? Number.NaN;
}

function midnight(year: string | undefined, month = "", day = ""): number {
  const century = year?.length !== 2 ? 0 : Number(year) < 70 ? 2000 : 1900;
  return calendarDay(year ? century + Number(year) : LEAP_YEAR, Number(month) || monthNumber(month), Number(day));
}
