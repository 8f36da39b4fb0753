import {
  BACKSLASH,
  DOT,
  isDigit,
  MINUS,
  QUOTE,
  readDigits,
  skipDigits,
  UPPER_T,
  UPPER_Z,
  ZERO,
} from "../scan/ascii.js";
import { LONGEST_TEXT, type TextId, TextPool } from "../scan/text-pool.js";
import { StampReader, textAt } from "../time/stamp-reader.js";
import { instantOf } from "./parse.js";

const LOWER_E = 101;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/;
const LONGEST_NUMBER = 32;

/** Reads JSON's texts and numbers from a line. Each `endOf…` checks a value, and gives -1 if it cannot vouch for it. */
export class ValueReader {
  view: DataView = new DataView(new ArrayBuffer(0));
  end = 0;
  /** The last value checked, if it is more than plain ASCII or digits. */
  private odd: string | number | undefined = undefined;
  private readonly stamp = new StampReader();
  /** The odd texts as they are written, and what each is when decoded. */
  private readonly written = new TextPool();
  private readonly decoded: string[] = [];

  /** Where the closing quote is. */
  endOfText(start: number): number {
    const { view } = this;
    for (let at = start; ; at += 4) {
      // The lowest bit left is in the first quote, backslash, control code or byte past ASCII. The newline is one.
      const word = view.getInt32(at, true);
      const marks = ((word ^ 0x22222222) - 0x01010101) | ((word ^ 0x5c5c5c5c) - 0x01010101);
      const found = (marks | (word - 0x20202020) | word) & 0x80808080;
      if (found === 0) continue;
      const shift = 24 - Math.clz32(found & -found);
      this.odd = undefined;
      return ((word >> shift) & 0xff) === QUOTE ? at + (shift >> 3) : this.endOfOddText(start, at);
    }
  }

  private endOfOddText(start: number, plainUntil: number): number {
    const { view, end } = this;
    let stop = plainUntil;
    while (stop < end && view.getUint8(stop) !== QUOTE) stop += view.getUint8(stop) === BACKSLASH ? 2 : 1;
    if (stop >= end || stop - start > LONGEST_TEXT) return -1;
    const written = this.written.idOfBytes(view, start, stop);
    try {
      this.odd = this.decoded[written] ??= JSON.parse(textAt(view, start - 1, stop + 1));
      return stop;
    } catch {
      return -1;
    }
  }

  endOfNumber(start: number): number {
    const { view } = this;
    const stop = skipDigits(view, start, this.end);
    const next = view.getUint8(stop);
    if (next === QUOTE) return -1;
    this.odd = undefined;
    const isWhole = stop > start && stop - start <= 15 && (stop === start + 1 || view.getUint8(start) !== ZERO);
    return isWhole && next !== DOT && (next | 32) !== LOWER_E ? stop : this.endOfOddNumber(start);
  }

  private endOfOddNumber(start: number): number {
    const [text = ""] = NUMBER.exec(textAt(this.view, start, Math.min(this.end, start + LONGEST_NUMBER))) ?? [];
    this.odd = Number.parseFloat(text);
    return Number.isFinite(this.odd) ? start + text.length : -1;
  }

  // The rest give the value that was checked last.

  number(start: number, end: number): number {
    return this.odd === undefined ? readDigits(this.view, start, end) : Number(this.odd);
  }

  text(start: number, end: number): string {
    return `${this.odd ?? textAt(this.view, start, end)}`;
  }

  /** Whether it is the text that has this number in the pool. It may fail to see that it is. */
  is(id: TextId, texts: TextPool, start: number, end: number): boolean {
    return this.odd === undefined && id > 0 && texts.holds(id, this.view, start, end);
  }

  idIn(texts: TextPool, start: number, end: number): TextId {
    return this.odd === undefined ? texts.idOfBytes(this.view, start, end) : texts.idOf(`${this.odd}`);
  }

  /** NaN unless a tick may have it as its `at`. */
  instant(start: number, end: number): number {
    const { view, stamp } = this;
    const isUsual =
      view.getUint8(start + 4) === MINUS &&
      view.getUint8(start + 10) === UPPER_T &&
      (end === start + 20 || view.getUint8(start + 19) === DOT) &&
      view.getUint8(end - 1) === UPPER_Z &&
      isDigit(view.getUint8(end - 2));
    return isUsual && stamp.iso(view, start, end) === end ? stamp.at : instantOf(this.text(start, end));
  }
}
