import { COMMA, DOT, skipDigits } from "../scan/ascii.js";
import type { Clock, Stamp } from "./stamp-reader.js";

/** What the full reading of a stamp found. Places count from the stamp's start. */
export interface StampShape {
  /** Where the colon before the minutes is. */
  colon: number;
  /** Where the seconds end, with their fraction. */
  timeEnd: number;
  length: number;
  /** The first byte on which the reading did not depend. */
  lookedUntil: number;
}

/** A mark and nanoseconds. A longer one would have later reads look too far past a short line. */
const LONGEST_FRACTION = 10;

/** The mask for the first bytes of a word. */
const maskOf = (bytes: number) => (bytes >= 4 ? -1 : bytes <= 0 ? 0 : (1 << (8 * bytes)) - 1);

/**
 * Reads a stamp that differs from the last one learned in no more than its minutes, seconds and fraction, as nearly
 * all of a log's do. The rest is compared, several bytes at a time, which saves a tenth of the work on a large log.
 */
export class UsualStamp {
  private length = 0;
  private clock: Clock = 0;
  private colon = 8;
  /** The bytes before the colon, as two numbers that may overlap. Until one is learned, nothing matches. */
  private head = Number.NaN;
  private headEnd = Number.NaN;
  /** The fraction's mark and first three digits, and where its other digits begin, if it has more. */
  private millisPattern = 0;
  private millisMask = 0;
  private microsAt = 0;
  /** What follows the fraction, as far as it decides the zone. */
  private tailAt = 0;
  private tail = 0;
  private tailMask = 0;
  private tailEnd = 0;
  private tailEndMask = 0;
  /** A float from the start: a change of type would discard compiled code. */
  private hour = 0.5;

  /** Where the stamp ends, or -1. It runs for every line, and is kept short enough for V8 to inline it. */
  read(view: DataView, start: number, into: Stamp): number {
    const colon = start + this.colon;
    const minutes = view.getInt32(colon, true) ^ 0x3a30303a;
    const seconds = view.getUint16(colon + 4, true) ^ 0x3030;
    const millis = (view.getInt32(colon + 6, true) ^ this.millisPattern) & this.millisMask;
    // Adding 6 to a digit, or 10 to the tens of a minute, carries into the high half of its byte if it is too large.
    const excess =
      ((minutes | (minutes + 0x00060a00)) & 0xfff0f0ff) |
      ((seconds | (seconds + 0x060a)) & 0xf0f0) |
      ((millis | (millis + 0x06060600)) & 0xf0f0f0ff);
    if (excess !== 0 || !this.hasSameRest(view, start)) return -1;
    const whole = ((minutes >> 8) & 0xff) * 600 + (minutes >> 16) * 60 + (seconds & 0xff) * 10 + (seconds >> 8);
    into.at = this.hour + (whole * 1000 + ((millis >> 8) & 0xff) * 100 + ((millis >> 16) & 0xff) * 10 + (millis >> 24));
    into.clock = this.clock;
    return start + this.length;
  }

  private hasSameRest(view: DataView, start: number): boolean {
    const tailAt = start + this.tailAt;
    return (
      view.getFloat64(start, true) === this.head &&
      view.getFloat64(start + this.colon - 8, true) === this.headEnd &&
      (view.getInt32(tailAt, true) & this.tailMask) === this.tail &&
      (view.getInt32(tailAt + 4, true) & this.tailEndMask) === this.tailEnd &&
      (this.microsAt === 0 || skipDigits(view, start + this.microsAt, tailAt) === tailAt)
    );
  }

  /** `stamp` is what the full reading made of it. A shape that cannot be followed leaves the last one in place. */
  learn(view: DataView, start: number, shape: StampShape, stamp: Stamp): void {
    const { colon, timeEnd, length, lookedUntil } = shape;
    const { at, clock } = stamp;
    const fraction = timeEnd - (colon + 6);
    const tail = lookedUntil - timeEnd;
    // Whether a mark begins a fraction depends on the bytes after it.
    const isOpenEnded = view.getUint8(start + timeEnd) === DOT || view.getUint8(start + timeEnd) === COMMA;
    if (
      isOpenEnded ||
      (fraction > 0 && fraction < 4) ||
      fraction > LONGEST_FRACTION ||
      tail > 8 ||
      colon < 8 ||
      colon > 16
    )
      return;
    this.length = length;
    this.clock = clock;
    this.colon = colon;
    this.head = view.getFloat64(start, true);
    this.headEnd = view.getFloat64(start + colon - 8, true);
    this.millisPattern = 0x30303000 | view.getUint8(start + colon + 6);
    this.millisMask = maskOf(fraction);
    this.microsAt = fraction > 4 ? colon + 10 : 0;
    this.tailAt = timeEnd;
    this.tailMask = maskOf(tail);
    this.tailEndMask = maskOf(tail - 4);
    this.tail = view.getInt32(start + timeEnd, true) & this.tailMask;
    this.tailEnd = view.getInt32(start + timeEnd + 4, true) & this.tailEndMask;
    this.hour = 0;
    this.read(view, start, stamp);
    this.hour = at - stamp.at;
    stamp.at = at;
  }
}
