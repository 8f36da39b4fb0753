/** What the full reading of a stamp found. Places count from the stamp's start. */
export interface StampShape {
  /** Where the colon before the minutes is: from 8 to 16. */
  colon: number;
  fractionDigits: number;
  length: number;
  /** The first byte on which the reading did not depend. */
  lookedUntil: number;
  at: number;
}

const LONGEST_TAIL = 8;
/** The mask for the first bytes of a word. */
const maskOf = (bytes: number) => (bytes >= 4 ? -1 : bytes <= 0 ? 0 : (1 << (8 * bytes)) - 1);

/**
 * Reads a stamp that differs from the last one learned in no more than its minutes, seconds and fraction, as nearly
 * all of a log's do. The rest is compared, several bytes at a time, which saves a tenth of the work on a large log.
 */
export class UsualStamp {
  length = 0;
  private colon = 8;
  /** The bytes before the colon, as two numbers that may overlap. Until one is learned, nothing matches. */
  private head = Number.NaN;
  private headEnd = Number.NaN;
  /** The fraction's mark and first three digits, and then its other digits. */
  private millisPattern = 0;
  private millisMask = 0;
  private microsMask = 0;
  /** What follows the fraction, as far as it decides the zone. */
  private tailAt = 0;
  private tail = 0;
  private tailMask = 0;
  private tailEnd = 0;
  private tailEndMask = 0;
  /** A float from the start: a change of type would discard compiled code. */
  private hour = 0.5;

  /** The time, or NaN. This runs for every line, and is kept short so that it is inlined. */
  read(view: DataView, start: number): number {
    const colon = start + this.colon;
    const minutes = view.getInt32(colon, true) ^ 0x3a30303a;
    const seconds = view.getUint16(colon + 4, true) ^ 0x3030;
    const millis = (view.getInt32(colon + 6, true) ^ this.millisPattern) & this.millisMask;
    const micros = (view.getInt32(colon + 10, true) ^ 0x30303030) & this.microsMask;
    // Adding 6 to a digit, or 10 to the tens of a minute, carries into the high half of its byte if it is too large.
    const excess =
      ((minutes | (minutes + 0x00060a00)) & 0xfff0f0ff) |
      ((seconds | (seconds + 0x060a)) & 0xf0f0) |
      ((millis | (millis + 0x06060600)) & 0xf0f0f0ff) |
      ((micros | (micros + 0x06060606)) & 0xf0f0f0f0) |
      ((view.getInt32(start + this.tailAt, true) ^ this.tail) & this.tailMask) |
      ((view.getInt32(start + this.tailAt + 4, true) ^ this.tailEnd) & this.tailEndMask);
    if (excess !== 0 || view.getFloat64(start, true) !== this.head || view.getFloat64(colon - 8, true) !== this.headEnd)
      return Number.NaN;
    const whole = ((minutes >> 8) & 0xff) * 600 + (minutes >> 16) * 60 + (seconds & 0xff) * 10 + (seconds >> 8);
    return this.hour + (whole * 1000 + ((millis >> 8) & 0xff) * 100 + ((millis >> 16) & 0xff) * 10 + (millis >> 24));
  }

  /** Returns false for a shape that it cannot follow. */
  learn(view: DataView, start: number, { colon, fractionDigits, length, lookedUntil, at }: StampShape): boolean {
    const tailAt = colon + 6 + (fractionDigits > 0 ? 1 + fractionDigits : 0);
    const tailLength = lookedUntil - tailAt;
    const hasFittingFraction = fractionDigits === 0 || (fractionDigits >= 3 && fractionDigits <= 7);
    if (!hasFittingFraction || tailLength > LONGEST_TAIL || colon < 8 || colon > 16) return false;
    this.length = length;
    this.colon = colon;
    this.head = view.getFloat64(start, true);
    this.headEnd = view.getFloat64(start + colon - 8, true);
    this.millisPattern = 0x30303000 | view.getUint8(start + colon + 6);
    this.millisMask = fractionDigits > 0 ? -1 : 0;
    this.microsMask = maskOf(fractionDigits - 3);
    this.tailAt = tailAt;
    this.tail = view.getInt32(start + tailAt, true);
    this.tailMask = maskOf(tailLength);
    this.tailEnd = view.getInt32(start + tailAt + 4, true);
    this.tailEndMask = maskOf(tailLength - 4);
    this.hour = 0;
    this.hour = at - this.read(view, start);
    return true;
  }
}
