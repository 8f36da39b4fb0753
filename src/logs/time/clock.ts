/**
 * How much a stamp says. While scanning, a time is "raw": a local one counts as if it were UTC,
 * and a year-less one as if it were in LEAP_YEAR too. Zones and years are settled at the merge.
 */
export const ZONED = 0;
export const LOCAL = 1;
export const YEARLESS = 2;
export type Clock = typeof ZONED | typeof LOCAL | typeof YEARLESS;

export const LEAP_YEAR = 2000;

/** Midnight UTC of a day, or NaN if the calendar has no such day. */
export function calendarDay(year: number, month: number, day: number): number {
  const midnight = Date.UTC(year, month - 1, day);
  return month >= 1 && month <= 12 && day >= 1 && midnight < Date.UTC(year, month, 1) ? midnight : Number.NaN;
}
