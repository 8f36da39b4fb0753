import { HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { DOT, isDigit, SPACE, skipDigits } from "../scan/ascii.js";
import { Literal } from "../scan/literal.js";
import { MONTH_NAME, monthNumber } from "./names.js";
import { type Clock, calendarDay, LEAP_YEAR, LOCAL, type StampReader, textAt, YEARLESS } from "./stamp-reader.js";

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
const bytesLike = (pattern: RegExp) =>
  Array.from({ length: 256 }, (_, byte) => pattern.test(String.fromCharCode(byte)));
const [MAY_GO_ON, IN_WORD] = [bytesLike(/[ap:\t-\r\x80-\xff]/i), bytesLike(/\w/)];

const SPELLINGS = [
  String.raw`${YEAR}[-/.年] ?(?<month>\d\d?|${MONTH_NAME})[-/.月] ?${DAY}日?${TIME}`,
  String.raw`${DAY}\.?[ /-]?${MONTH}[ /-]?(?<year>(?:19|20)\d\d|\d\d(?!:))${TIME}`,
  `${MONTH}[ /-]{1,2}${DAY}(?:st|nd|rd|th)?,?[ /-]${YEAR}${TIME}`,
  // syslog, and ctime with its year last
  String.raw`${MONTH} {1,2}${DAY}${TIME}(?=(?<tail>(?: [A-Z]{2,4}[TCK]| [+-]\d{2,4})? (?<year>20[0-3]\d)\b|))`,
  `${DAY}[ /-]${MONTH}${TIME}`,
  // klog and logcat
  String.raw`(?:[IWEF]|(?=\d\d-\d\d \S{8}\.\d{3}))(?<month>\d\d)-?(?<day>\d\d)${TIME}`,
  String.raw`[IWEF]?(?<year>(?:20)?\d\d)(?<month>\d\d)(?<day>\d\d)[T _-]{1,2}(?<hour>\d\d?):?(?<minute>\d\d):?${SECONDS}(?!\d)`,
  String.raw`(?<a>\d\d?)(?<mark>[-/.])(?<b>\d\d?)(?:\k<mark>(?<c>(?:19|20)?\d\d))?${TIME}`,
].map((spelling) => new RegExp(`^${WEEKDAY}${spelling}`));

type Parts = Record<string, string | undefined>;

/** The bytes of a stamp up to its hour, what they come to, and the year that followed its time, if one did. */
interface Hour {
  head: Literal;
  at: number;
  clock: Clock;
  tail: Literal;
}

/** Reads a date and a time in any spelling, and leaves it in `stamp`. Neighbouring lines nearly always share their hour. */
export class SpelledStamps {
  private last: Hour | undefined = undefined;

  constructor(
    private readonly stamp: StampReader,
    private readonly habits: Habits,
  ) {}

  /** Returns where the stamp ends, or -1. */
  read(view: DataView, start: number, end: number): number {
    let timeEnd = this.inLastHour(view, start, end);
    if (timeEnd < 0 && !isAddress(view, start, end)) timeEnd = this.afresh(view, start, end);
    return timeEnd >= 0 && this.stamp.clock === LOCAL ? this.stamp.readZone(view, timeEnd, end) : timeEnd;
  }

  private inLastHour(view: DataView, start: number, end: number): number {
    const { last, stamp } = this;
    if (!last?.head.isAt(view, start, end)) return -1;
    const timeEnd = stamp.readPastHour(view, start + last.head.length, end, last.at);
    if (timeEnd < 0 || timeEnd > end || !last.tail.isAt(view, timeEnd, end)) return -1;
    // Whatever might go on with the stamp is for the patterns to judge: a fraction, AM or PM, or a longer number.
    const after = timeEnd + last.tail.length;
    const next = view.getUint8(view.getUint8(after) === SPACE && after === timeEnd ? after + 1 : after);
    if (after < end && (after === timeEnd ? MAY_GO_ON[next] : IN_WORD[next])) return -1;
    stamp.clock = last.clock;
    return timeEnd;
  }

  private afresh(view: DataView, start: number, end: number): number {
    const { stamp, habits } = this;
    const text = textAt(view, start, Math.min(end, start + LONGEST_STAMP));
    for (const spelling of SPELLINGS) {
      const match = spelling.exec(text);
      if (!match?.groups) continue;
      const { hour, minute, second = 0, fraction = "", early, year, c, tail } = match.groups;
      const half = halfAfter(text.slice(match[0].length), Number(hour), habits);
      const isLate = /p|[下後후]/i.test(half ?? early ?? "");
      const hours = half || early ? (Number(hour) % 12) + (isLate ? 12 : 0) : Number(hour);
      const day = hours < 24 && Number(minute) < 60 && Number(second) < 60 ? dayOf(match.groups, habits) : Number.NaN;
      if (Number.isNaN(day)) continue;
      const millis = Number(fraction.slice(0, 3).padEnd(3, "0"));
      stamp.at = day + hours * HOUR + Number(minute) * MINUTE + Number(second) * SECOND + millis;
      stamp.clock = (year ?? c) ? LOCAL : YEARLESS;
      const colon = match[0].length - ":MM:SS".length - (fraction ? fraction.length + 1 : 0);
      const isPlain = match[0].startsWith(`:${minute}:${second}`, colon) && !half && tail !== "";
      const head = isPlain && match[0].slice(0, colon);
      this.last = head
        ? { head: new Literal(head), at: day + hours * HOUR, clock: stamp.clock, tail: new Literal(tail ?? "") }
        : undefined;
      return start + Buffer.byteLength(match[0] + (half ?? ""));
    }
    return -1;
  }
}

/** Four numbers with dots between them begin every line of an access log, and no stamp. */
function isAddress(view: DataView, start: number, end: number): boolean {
  let at = start;
  for (let dots = 0; dots < 3; dots++) {
    const dot = skipDigits(view, at, end);
    if (dot === at || view.getUint8(dot) !== DOT) return false;
    at = dot + 1;
  }
  return at < end && isDigit(view.getUint8(at));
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
