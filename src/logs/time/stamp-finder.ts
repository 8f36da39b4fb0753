import type { Rule } from "../../model/event.js";
import * as ascii from "../scan/ascii.js";
import { Literal } from "../scan/literal.js";
import { type Habits, SpelledStamps } from "./spellings.js";
import { type StampReader, textAt } from "./stamp-reader.js";

const { BACKSLASH, COLON, DOT, isDigit, isLetter, OPEN_BRACE, OPEN_BRACKET, QUOTE, SPACE, seek } = ascii;

/** A stamp with no key or column of its own begins within this many bytes of the line's start. */
export const REACH = 256;
/** What may stand between a key and its time: quotes and spaces, MongoDB's wrapper and PowerShell's. */
const WRAPPERS = [" ", '{"$date":', " ", '"', "\\/Date("].map((text) => new Literal(text));

/** Marks a line that seems to have a stamp, which could not be read. It may be what fills a silence. */
export const UNDATED = { name: "undated", kind: "hint" } satisfies Rule;

export type Place =
  /** The line's first stamp, behind at most this many words. */
  | { kind: "text"; words: number }
  /** The value of one of these top-level keys, each written with its quotes or its `=`. The first one counts. */
  | { kind: "json" | "logfmt"; keys: string[] }
  | { kind: "column"; delimiter: number; index: number };

/** Where and how one log writes its times. A line's time is what stands in that place, and nothing else. */
export interface StampLayout extends Habits {
  place: Place;
  /** A bare number in that place is a time. */
  epoch: boolean;
  /** Most stamps are ISO or syslog ones, which are read fast. */
  usual: boolean;
  /** The word after the time is its zone. In other logs, `EST` and `CAT` begin a message. */
  namesZone: boolean;
}

/** Finds each line's own stamp, and leaves its time in `stamp`. */
export class StampFinder {
  /** Where the last stamp found in text begins, and how many words stand before it. */
  start = 0;
  words = 0;
  private readonly keys: Literal[];
  private readonly spelled: SpelledStamps;

  constructor(
    private readonly layout: StampLayout,
    private readonly stamp: StampReader,
  ) {
    this.keys = "keys" in layout.place ? layout.place.keys.map((key) => new Literal(key)) : [];
    this.spelled = new SpelledStamps(stamp, layout);
    stamp.readsZoneNames = layout.namesZone;
  }

  /** Returns where the stamp ends, or -1. */
  find(view: DataView, start: number, end: number): number {
    const { place, usual } = this.layout;
    if (place.kind === "text") {
      const stampEnd = usual ? this.inText(view, start, end, place.words, false) : -1;
      return stampEnd >= 0 ? stampEnd : this.inText(view, start, end, place.words, true);
    }
    if (place.kind === "column") return this.inValue(view, columnStart(view, start, end, place), end);
    for (const key of this.keys) {
      const stampEnd = this.inValue(view, valueStart(view, start, end, key, place.kind === "json"), end);
      if (stampEnd >= 0) return stampEnd;
    }
    // Programs that log records also print plain lines, as they start or crash.
    return view.getUint8(start) === OPEN_BRACE ? -1 : this.read(view, start, end, true);
  }

  /** Whether a line in which `find` found nothing begins as a dated one might, and not as prose does. */
  seemsStamped(view: DataView, start: number, end: number): boolean {
    const { place } = this.layout;
    const isRecord = view.getUint8(start) === OPEN_BRACE;
    const text = textAt(view, start, isRecord || place.kind !== "text" ? end : Math.min(end, start + REACH));
    if (!/\d:\d\d:\d\d|\d{6}[ T]\d{6}|^\W?\d{10}/.test(text)) return isRecord && place.kind === "json";
    const wordsBeforeDigit = text.slice(0, text.search(/\d/)).split(/\s+/).length - 1;
    return isRecord || place.kind !== "text" || wordsBeforeDigit <= place.words + 1;
  }

  private inText(view: DataView, start: number, end: number, mostWords: number, inAnySpelling: boolean): number {
    const limit = Math.min(end, start + REACH);
    for (let at = start, before = SPACE, words = 0, brackets = 0; at < limit && words <= mostWords; at++) {
      const byte = view.getUint8(at);
      if (isInWord(byte) && !isInWord(before) && before !== DOT) {
        const stampEnd = this.read(view, at, end, inAnySpelling);
        this.start = at;
        this.words = words;
        if (stampEnd >= 0) return stampEnd;
        // A time of day that cannot be dated is still the line's own, and any later one is in its message.
        if (before !== COLON && isTimeOfDay(view, at)) return -1;
      } else if (byte === QUOTE && before === OPEN_BRACE) return -1;
      else if (byte === OPEN_BRACKET) brackets++;
      else if (byte === ascii.CLOSE_BRACKET) brackets--;
      else if (byte <= SPACE && before > SPACE && brackets <= 0) words++;
      before = byte;
    }
    return -1;
  }

  private inValue(view: DataView, start: number, end: number): number {
    if (start >= end) return -1;
    let at = start;
    for (const wrapper of WRAPPERS) if (wrapper.isAt(view, at, end)) at += wrapper.length;
    const stampEnd = this.layout.usual ? this.read(view, at, end, false) : -1;
    return stampEnd >= 0 ? stampEnd : this.read(view, at, end, true);
  }

  private read(view: DataView, at: number, end: number, inAnySpelling: boolean): number {
    const { stamp, layout } = this;
    let stampEnd: number;
    if (inAnySpelling) stampEnd = this.spelled.read(view, at, end);
    else stampEnd = isDigit(view.getUint8(at)) ? stamp.iso(view, at, end) : stamp.syslog(view, at, end);
    if (stampEnd >= 0 || !layout.epoch) return stampEnd;
    stampEnd = stamp.epoch(view, at, end);
    return stampEnd >= 0 && isInWord(view.getUint8(stampEnd)) ? -1 : stampEnd;
  }
}

const isInWord = (byte: number) => isDigit(byte) || isLetter(byte) || byte > 127;

const isTimeOfDay = (view: DataView, at: number) =>
  view.getUint8(at + 2) === COLON && view.getUint8(at + 5) === COLON && view.getUint8(at + 8) !== COLON;

/** Where the value of a key begins, or `end`. Quoted text and nested objects are passed over. */
function valueStart(view: DataView, start: number, end: number, key: Literal, isJson: boolean): number {
  for (let at = start, before = SPACE, depth = isJson ? -1 : 0; at < end; at++) {
    const byte = view.getUint8(at);
    if (depth === 0 && (isJson ? byte === QUOTE : before <= SPACE) && key.isAt(view, at, end)) {
      const next = at + key.length;
      if (!isJson) return next;
      const colon = view.getUint8(next) === SPACE ? next + 1 : next;
      if (view.getUint8(colon) === COLON) return colon + 1;
    }
    if (byte === QUOTE) at = closingQuote(view, at, end);
    else if (byte === OPEN_BRACE) depth++;
    else if (byte === ascii.CLOSE_BRACE) depth--;
    before = byte;
  }
  return end;
}

function closingQuote(view: DataView, opening: number, end: number): number {
  for (let at = seek(view, QUOTE, opening + 1, end); at < end; at = seek(view, QUOTE, at + 1, end)) {
    let escapes = 0;
    while (view.getUint8(at - escapes - 1) === BACKSLASH) escapes++;
    if (escapes % 2 === 0) return at;
  }
  return end;
}

function columnStart(view: DataView, start: number, end: number, column: Place & { kind: "column" }): number {
  let at = start;
  for (let passed = 0; passed < column.index && at < end; passed++) {
    // A quote inside a quoted cell is doubled, so it reads as the start of another quoted text.
    while (at < end && view.getUint8(at) === QUOTE) at = seek(view, QUOTE, at + 1, end) + 1;
    at = seek(view, column.delimiter, at, end) + 1;
  }
  return at;
}
