import { HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { MONTHS } from "../../util/time.js";
import {
  COLON,
  COMMA,
  DOT,
  isDigit,
  isLetter,
  MINUS,
  PLUS,
  readDigits,
  SLASH,
  SPACE,
  seek,
  skipDigits,
  UPPER_T,
  UPPER_Z,
  ZERO,
} from "../scan/ascii.js";
import { MONTH_NAME, monthNumber, UNCLEAR_ZONES, ZONE_OFFSETS } from "./names.js";
import { UsualStamp } from "./usual-stamp.js";

/**
 * How much a stamp says. While scanning, a time is "raw": a local one counts as if it were UTC,
 * and a year-less one as if it were in LEAP_YEAR too. Zones and years are settled at the merge.
 */
export const ZONED = 0;
export const LOCAL = 1;
export const YEARLESS = 2;
export type Clock = typeof ZONED | typeof LOCAL | typeof YEARLESS;

export interface Stamp {
  at: number;
  clock: Clock;
}

export const LEAP_YEAR = 2000;

/** Midnight UTC of a day, or NaN if the calendar has no such day. */
export function calendarDay(year: number, month: number, day: number): number {
  const midnight = Date.UTC(year, month - 1, day);
  return month >= 1 && month <= 12 && day >= 1 && midnight < Date.UTC(year, month, 1) ? midnight : Number.NaN;
}

const buffers = new WeakMap<DataView, Buffer>();

export function textAt(view: DataView, start: number, end: number): string {
  const buffer = buffers.get(view) ?? Buffer.from(view.buffer, view.byteOffset, view.byteLength);
  buffers.set(view, buffer);
  return buffer.toString("utf8", start, end);
}

/** The methods of StampReader that read a whole stamp. */
export type StampStyle = "iso" | "syslog" | "weekday" | "epoch";

const FOREIGN_MONTH = new RegExp(String.raw`^ ?(${MONTH_NAME}) (?=[ \d]?\d \d\d:)`);
const ZONE_NAMES = new Map(
  [...ZONE_OFFSETS.keys(), ...UNCLEAR_ZONES].map((name) => [Buffer.from(name).readUIntBE(0, name.length), name]),
);
const LOWER_CASE = 0x202020;
const MONTH_KEYS = MONTHS.map((name) => Buffer.from(name.toLowerCase()).readUIntLE(0, 3));
/** A number is taken for an epoch time only between 2001 and 2100. */
const EPOCH_RANGE = [1e12, 4.1e12] as const;

/** Reads timestamps from bytes. Each method returns where the stamp ends, or -1, and leaves the time in `at`. */
export class StampReader implements Stamp {
  at = 0.5;
  clock: Clock = ZONED;
  /** Whether a word such as `CET`, or a bare `+03`, after a time is its zone. `UTC` and `GMT` always are. */
  readsZoneNames = true;
  private readonly usualIso = new UsualStamp();
  private readonly usualSyslog = new UsualStamp();
  /** The first byte on which the last reading of a zone did not depend. */
  private lookedUntil = 0;
  private day = 0.5;
  private dayKey = -1;
  /** The last word after a time that was no zone, such as `INFO`. */
  private lastPlainWord = 0;

  /** `2026-04-03T09:15:02.204-07:00`, also with slashes, a space, a comma, and any or no zone. */
  iso(view: DataView, start: number, end: number): number {
    const stampEnd = this.usualIso.read(view, start, this);
    return stampEnd >= 0 && stampEnd <= end ? stampEnd : this.anyIso(view, start, end);
  }

  private anyIso(view: DataView, start: number, end: number): number {
    const hour = start + 19 > end ? Number.NaN : this.readHour(view, start);
    const zoneStart = Number.isNaN(hour) ? -1 : this.readPastHour(view, start + 13, end, hour);
    if (zoneStart < 0) return -1;
    const stampEnd = this.readZone(view, zoneStart, end);
    const shape = {
      colon: 13,
      timeEnd: zoneStart - start,
      length: stampEnd - start,
      lookedUntil: this.lookedUntil - start,
    };
    if (this.lookedUntil <= end) this.usualIso.learn(view, start, shape, this);
    return stampEnd;
  }

  /** `Mon 2026-11-02 09:01:00 UTC`, with the day's name in any language. */
  weekday(view: DataView, start: number, end: number): number {
    const space = seek(view, SPACE, start, Math.min(end, start + 12));
    return isDigit(view.getUint8(start)) ? -1 : this.iso(view, space + 1, end);
  }

  /** `Feb  4 09:34:04` or `févr. 04 09:34:04`, with or without a fraction. */
  syslog(view: DataView, start: number, end: number): number {
    const stampEnd = this.usualSyslog.read(view, start, this);
    return stampEnd >= 0 && stampEnd <= end ? stampEnd : this.anySyslog(view, start, end);
  }

  private anySyslog(view: DataView, start: number, end: number): number {
    if (start + 14 > end) return -1;
    const month = MONTH_KEYS.indexOf((view.getInt32(start, true) & 0xffffff) | LOWER_CASE) + 1;
    if (month > 0 && view.getUint8(start + 3) === SPACE) return this.readPastMonth(view, start, start + 4, end, month);
    // Most words that are tried are no month, and a day must follow one that is.
    const next = seek(view, SPACE, start + 1, Math.min(end, start + 24)) + 1;
    if (view.getUint8(next + 2) !== SPACE || view.getUint8(next + 5) !== COLON) return -1;
    const name = FOREIGN_MONTH.exec(textAt(view, start, Math.min(end, next + 6)))?.[1];
    return name ? this.readPastMonth(view, start, next, end, monthNumber(name)) : -1;
  }

  private readPastMonth(view: DataView, start: number, monthEnd: number, end: number, month: number): number {
    const dayStart = view.getUint8(monthEnd) === SPACE ? monthEnd + 1 : monthEnd;
    const dayEnd = skipDigits(view, dayStart, dayStart + 2);
    if (month === 0 || view.getUint8(dayEnd) !== SPACE) return -1;
    const hour = this.dayOf(LEAP_YEAR, month, readDigits(view, dayStart, dayEnd)) + hourOfDay(view, dayEnd + 1);
    this.clock = YEARLESS;
    const stampEnd = Number.isNaN(hour) ? -1 : this.readPastHour(view, dayEnd + 3, end, hour);
    const length = stampEnd - start;
    const shape = { colon: dayEnd + 3 - start, timeEnd: length, length, lookedUntil: length + 1 };
    if (stampEnd >= 0 && stampEnd < end) this.usualSyslog.learn(view, start, shape, this);
    return stampEnd;
  }

  /** Seconds since 1970 with an optional fraction, or milli-, micro- or nanoseconds. */
  epoch(view: DataView, start: number, end: number): number {
    const next = skipDigits(view, start, end);
    const digits = next - start;
    if (digits < 10 || digits > 19 || digits % 3 !== 1) return -1;
    this.clock = ZONED;
    this.at = digits === 10 ? readDigits(view, start, next) * SECOND : readDigits(view, start, start + 13);
    if (this.at < EPOCH_RANGE[0] || this.at > EPOCH_RANGE[1]) return -1;
    return digits === 10 ? this.readFraction(view, next, end) : next;
  }

  /** Reads the zone that may follow a local time, and returns where it ends. */
  readZone(view: DataView, start: number, end: number): number {
    this.clock = ZONED;
    this.lookedUntil = start + 1;
    if (view.getUint8(start) === UPPER_Z) return start + 1;
    const isApart = view.getUint8(start) === SPACE;
    const at = isApart ? start + 1 : start;
    const sign = view.getUint8(at);
    const isSigned = sign === PLUS || sign === MINUS;
    // Only `±hh:mm` ends where it does whatever follows it.
    if (isSigned) this.lookedUntil = at + (!isApart && view.getUint8(at + 3) === COLON ? 6 : 7);
    if (isSigned && at + 3 <= end) {
      const hours = twoDigits(view, at + 1);
      const minutesAt = view.getUint8(at + 3) === COLON ? at + 4 : at + 3;
      const minutes = minutesAt + 2 <= end ? twoDigits(view, minutesAt) : -1;
      const next = minutes < 0 ? at + 3 : minutesAt + 2;
      // Apart from the time, "-12" or "+1000ms" is more likely a message.
      const isOffset = isApart
        ? (minutes % 15 === 0 || (minutes < 0 && this.readsZoneNames)) && !isLetter(view.getUint8(next))
        : minutes < 60;
      if (isOffset && hours >= 0 && hours <= 14 && (next === at + 6 || !isDigit(view.getUint8(next)))) {
        this.at -= (sign === PLUS ? 1 : -1) * (hours * HOUR + Math.max(0, minutes) * MINUTE);
        return next;
      }
    }
    if (sign === UPPER_Z + 32 && !isApart) return at + 1;
    return this.readZoneName(view, start, at, end);
  }

  private readZoneName(view: DataView, timeEnd: number, start: number, end: number): number {
    this.clock = LOCAL;
    let at = start;
    let key = 0;
    for (; at < start + 4 && isLetter(view.getUint8(at)); at++) key = (key << 8) | view.getUint8(at);
    this.lookedUntil = Math.max(this.lookedUntil, at + 1);
    if (key === this.lastPlainWord || isLetter(view.getUint8(at))) return timeEnd;
    const name = ZONE_NAMES.get(key);
    if (!name) this.lastPlainWord = key;
    const isUniversal = name === "UTC" || name === "GMT";
    if (!name || !(isUniversal || this.readsZoneNames)) return timeEnd;
    if (isUniversal && (view.getUint8(at) === PLUS || view.getUint8(at) === MINUS)) return this.readZone(view, at, end);
    const offset = ZONE_OFFSETS.get(name);
    if (offset !== undefined) this.clock = ZONED;
    this.at -= offset ?? 0;
    return at;
  }

  /** The start of an ISO stamp's hour, or NaN. */
  private readHour(view: DataView, start: number): number {
    const dash = view.getUint8(start + 4);
    const joint = view.getUint8(start + 10);
    if ((dash !== MINUS && dash !== SLASH) || view.getUint8(start + 7) !== dash) return Number.NaN;
    if (joint !== UPPER_T && joint !== SPACE && joint !== UPPER_T + 32) return Number.NaN;
    const century = twoDigits(view, start);
    const year = twoDigits(view, start + 2);
    if (century < 19 || year < 0) return Number.NaN;
    const day = this.dayOf(century * 100 + year, twoDigits(view, start + 5), twoDigits(view, start + 8));
    return day + hourOfDay(view, start + 11);
  }

  private dayOf(year: number, month: number, day: number): number {
    const key = (year << 16) | (month << 8) | day;
    if (key !== this.dayKey || key < 0) {
      this.dayKey = key;
      this.day = calendarDay(year, month, day);
    }
    return this.day;
  }

  /** `:MM:SS`, and a fraction if there is one. */
  readPastHour(view: DataView, colon: number, end: number, hour: number): number {
    const minutes = twoDigits(view, colon + 1);
    const seconds = twoDigits(view, colon + 4);
    const hasColons = view.getUint8(colon) === COLON && view.getUint8(colon + 3) === COLON;
    if (!hasColons || minutes >>> 0 > 59 || seconds >>> 0 > 59) return -1;
    this.at = hour + minutes * MINUTE + seconds * SECOND;
    return this.readFraction(view, colon + 6, end);
  }

  private readFraction(view: DataView, start: number, end: number): number {
    const mark = view.getUint8(start);
    const tenths = view.getUint8(start + 1);
    if ((mark !== DOT && mark !== COMMA) || !isDigit(tenths)) return start;
    const rest = twoDigits(view, start + 2);
    if (rest >= 0) {
      this.at += (tenths - ZERO) * 100 + rest;
      return skipDigits(view, start + 4, end);
    }
    // After a comma, so few digits are the next cell of a table.
    if (mark === COMMA) return start;
    const next = skipDigits(view, start + 1, end);
    this.at += readDigits(view, start + 1, next) * (next === start + 2 ? 100 : 10);
    return next;
  }
}

/** -1 unless both are digits. */
function twoDigits(view: DataView, start: number): number {
  const tens = view.getUint8(start) - ZERO;
  const ones = view.getUint8(start + 1) - ZERO;
  return tens >>> 0 < 10 && ones >>> 0 < 10 ? tens * 10 + ones : -1;
}

/** `09` in milliseconds, or NaN. */
function hourOfDay(view: DataView, start: number): number {
  const hours = twoDigits(view, start);
  return hours >>> 0 < 24 ? hours * HOUR : Number.NaN;
}
