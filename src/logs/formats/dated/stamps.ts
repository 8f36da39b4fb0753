import { HOUR, MINUTE, SECOND } from "../../../util/duration.js";
import { MONTHS } from "../../../util/time.js";
import {
  DOT,
  isDigit,
  isLetter,
  OPEN_BRACKET,
  readDigits,
  SPACE,
  skipDigits,
  UPPER_A,
  UPPER_T,
} from "../../scan/ascii.js";
import { calendarDay, LEAP_YEAR, LOCAL } from "../../time/clock.js";
import type { StampReader } from "../../time/stamp-reader.js";

/** A stamp must begin within this many characters of the line's start. */
const REACH = 64;
const HALVES = [" AM", " PM"].map((text) => Buffer.from(text).readUIntLE(0, 3));

/** Looks for a stamp in a line, and leaves its time in `stamp`. */
export type StampFinder = (stamp: StampReader, block: Buffer, view: DataView, start: number, end: number) => boolean;

function anywhere(readAt: (stamp: StampReader, view: DataView, at: number, end: number) => boolean): StampFinder {
  return (stamp, _block, view, start, end) => {
    let before = SPACE;
    for (let at = start, characters = 0; at < end && characters < REACH; at++) {
      const byte = view.getUint8(at);
      const beginsWord = isDigit(byte) ? !isDigit(before) : isLetter(byte) && !isLetter(before);
      if (beginsWord && readAt(stamp, view, at, end)) return true;
      if (byte >> 6 !== 2) characters++;
      before = byte;
    }
    return false;
  };
}

const calendar = anywhere((stamp, view, at, end) => {
  if (isDigit(view.getUint8(at))) return isWholeStamp(view, stamp.iso(view, at, end));
  const stampEnd = stamp.syslog(view, at, end);
  if (stampEnd >= 0) readTrailingYear(stamp, view, stampEnd, end);
  return stampEnd >= 0;
});

// A twelve-hour time is left to the styles that know its half.
function isWholeStamp(view: DataView, stampEnd: number): boolean {
  if (stampEnd < 0) return false;
  const next = view.getInt32(stampEnd, true);
  return !HALVES.includes(next & 0xffffff) || isLetter(next >>> 24);
}

// `date` and ctime put the year last: `Mon Nov  2 09:00:00 UTC 2026`.
function readTrailingYear(stamp: StampReader, view: DataView, stampEnd: number, end: number): void {
  const { at, clock } = stamp;
  let zoneEnd = stamp.readZone(view, stampEnd, end);
  // An abbreviation such as CEST or IST names no one zone, so it is passed over and the time is taken as local.
  let wordEnd = zoneEnd + 1;
  while (zoneEnd === stampEnd && (view.getUint8(wordEnd) - UPPER_A) >>> 0 < 26) wordEnd++;
  if (wordEnd - zoneEnd > 3 && wordEnd - zoneEnd < 7 && view.getUint8(wordEnd - 1) === UPPER_T) zoneEnd = wordEnd;
  const year = skipDigits(view, zoneEnd + 1, end) === zoneEnd + 5 ? readDigits(view, zoneEnd + 1, end) : 0;
  const date = new Date(at);
  const dayIn = (inYear: number) => calendarDay(inYear, date.getUTCMonth() + 1, date.getUTCDate());
  const shift =
    view.getUint8(zoneEnd) === SPACE && year >= 2000 && year < 2040 ? dayIn(year) - dayIn(LEAP_YEAR) : Number.NaN;
  if (Number.isNaN(shift)) Object.assign(stamp, { at, clock });
  else stamp.at += shift;
}

const epoch = anywhere((stamp, view, at, end) => {
  // Digits that belong to a name, a hash or a fraction are no time.
  const before = at > 0 ? view.getUint8(at - 1) : SPACE;
  const stampEnd = isLetter(before) || before === DOT ? -1 : stamp.epoch(view, at, end);
  return stampEnd >= 0 && !isLetter(view.getUint8(stampEnd));
});

const TIME = String.raw`(?<hour>\d\d?):(?<minute>\d\d)(?::(?<second>\d\d)(?:[.,](?<fraction>\d+))?)?(?: ?(?<half>[AP])M\b)?`;

/** For the rarer spellings, which are read through a string. */
function spelled(date: string): StampFinder {
  const pattern = new RegExp(String.raw`(?<!\d)${date}(?:T|,? |:)${TIME}`, "i");
  return (stamp, block, view, start, end) => {
    const match = pattern.exec(block.toString("latin1", start, Math.min(end, start + 2 * REACH)));
    if (!match?.groups || match.index >= REACH) return false;
    const { year, month = "", day, hour, minute, second = 0, fraction = 0, half } = match.groups;
    const monthNumber = Number(month) || MONTHS.findIndex((name) => name.toLowerCase() === month.toLowerCase()) + 1;
    const hours = half ? (Number(hour) % 12) + (half.toUpperCase() === "P" ? 12 : 0) : Number(hour);
    const time = hours * HOUR + Number(minute) * MINUTE + Math.floor(Number(`${second}.${fraction}`) * SECOND + 1e-6);
    stamp.at = calendarDay(Number(year), monthNumber, Number(day)) + time;
    stamp.clock = LOCAL;
    stamp.readZone(view, start + match.index + match[0].length, end);
    return !Number.isNaN(stamp.at) && hours < 24 && Number(minute) < 60 && Number(second) < 60;
  };
}

const TIME_KEY = /(?<![\w.-])@?(?:timestamp|time|ts|datetime)(?:"\s*:\s*|=)"?/;

/** JSON and logfmt name their time, which may come after a long message or after other dates. */
const keyed: StampFinder = (stamp, block, view, start, end) => {
  const match = TIME_KEY.exec(block.toString("latin1", start, end));
  const at = match ? start + match.index + match[0].length : end;
  return stamp.iso(view, at, end) >= 0 || stamp.epoch(view, at, end) >= 0;
};

const leadingEpoch: StampFinder = (stamp, _block, view, start, end) =>
  stamp.epoch(view, view.getUint8(start) === OPEN_BRACKET ? start + 1 : start, end) >= 0;

const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;

/** The ways to write a time. A file is read in the one that dates most of its lines; the first wins a tie. */
export const STAMP_STYLES = {
  calendar: () => calendar,
  "day-first": () => spelled(String.raw`(?<day>\d\d?)[/.-](?<month>\d\d?)[/.-]${YEAR}`),
  "month-first": () => spelled(String.raw`(?<month>\d\d?)[/-](?<day>\d\d?)[/-]${YEAR}`),
  "year-first": () => spelled(String.raw`${YEAR}[/.-](?<month>\d\d?)[/.-](?<day>\d\d?)`),
  "day-month-name": () => spelled(String.raw`(?<day>\d\d?)[ /-](?<month>[a-z]{3})[a-z]*[ /-]${YEAR}`),
  "month-name-day": () => spelled(String.raw`(?<month>[a-z]{3})[a-z]* (?<day>\d\d?),? ${YEAR}`),
  epoch: () => epoch,
  "leading-epoch": () => leadingEpoch,
  keyed: () => keyed,
} satisfies Record<string, () => StampFinder>;

export type StampStyle = keyof typeof STAMP_STYLES;
