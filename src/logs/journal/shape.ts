import type { Tick } from "../../model/tick.js";
import {
  BACKSLASH,
  CLOSE_BRACKET,
  COMMA,
  DOT,
  MINUS,
  QUOTE,
  readDigits,
  SPACE,
  skipDigits,
  UPPER_T,
  UPPER_Z,
  ZERO,
} from "../scan/ascii.js";
import { Literal } from "../scan/literal.js";
import type { StampReader } from "../time/stamp-reader.js";
import type { TickDigest } from "./digest.js";

/** The kinds of value that may differ between ticks of one shape. From OPEN on they are numbers. */
const AT = 0;
const STATUS = 1;
const BUSY = 2;
const OPEN = 3;
const UPTIME = 4;
const AWAKE = 5;
const PROGRESS = 6;
const KEYS = ["at", "status", "busy", "open", "uptime", "awake", "progress"];
const AT_LENGTH = 24;

// In valid JSON, a quote after `{` or `,` opens a string, and with `":` after the word it can only be a key.
const KEY = /[{,] ?"(?:at|status|busy|open|uptime|awake|progress)": ?/g;
const NUMBER = /\d{1,15}(?=[,}])/y;
const VALUES = [/"[\dT:.-]{23}Z(?=")/y, /"[^"\\]*(?=")/y, /\[[^\]\\]*\](?=[,}])/y, NUMBER, NUMBER, NUMBER, NUMBER];

/** Fixed bytes of a line, then a value that may differ. The last slot of a line has no value. */
interface Slot {
  from: number;
  length: number;
  kind: number;
  /** For progress: whose it is, or -1 for a session that is not listed as alive. */
  session: number;
  /** Where the value lay in the last line read. */
  valueAt: number;
}

/**
 * A tick that passed validation, with holes where ticks usually differ.
 * A line that fits has the same bytes everywhere else, and in each hole a value of the same type, so it is valid too.
 */
export class TickShape {
  /** The fixed bytes before each hole: in words of eight, of which the last may overlap; or one by one if fewer. */
  private readonly fixed: number[] = [];

  private readonly watched: Literal[];

  private constructor(
    view: DataView,
    start: number,
    private readonly slots: Slot[],
    /** The last line that fitted. */
    readonly digest: TickDigest,
  ) {
    this.watched = digest.watched.map((id) => new Literal(id));
    for (const { from, length } of slots) {
      const first = start + from;
      if (length < 8) for (let at = 0; at < length; at++) this.fixed.push(view.getUint8(first + at));
      else
        for (let at = 0; at < length; at += 8) this.fixed.push(view.getFloat64(first + Math.min(at, length - 8), true));
    }
  }

  static of(block: Buffer, view: DataView, start: number, end: number, tick: Tick, digest: TickDigest) {
    const slots = findSlots(block.toString("latin1", start, end), tick);
    return slots && new TickShape(view, start, slots, digest);
  }

  /** Whether the line fits. If so, `digest` is now that line's. */
  read(view: DataView, start: number, end: number, stamp: StampReader): boolean {
    const { slots, fixed, digest } = this;
    let at = start;
    let next = 0;
    for (let index = 0; index < slots.length; index++) {
      const slot = slots[index] as Slot;
      const { kind, length } = slot;
      const hole = at + length;
      if (hole > end) return false;
      if (length < 8) {
        for (; at < hole; at++) if (view.getUint8(at) !== fixed[next++]) return false;
      } else {
        // Eight bytes of text read as a float are equal only if the bytes are.
        for (; at < hole - 8; at += 8) if (view.getFloat64(at, true) !== fixed[next++]) return false;
        if (view.getFloat64(hole - 8, true) !== fixed[next++]) return false;
      }
      slot.valueAt = hole;
      if (kind >= OPEN) at = endOfNumber(view, hole, end);
      else if (kind === STATUS) at = closingQuote(view, hole);
      else if (kind === BUSY) at = this.readBusy(view, hole);
      else at = kind === AT ? this.readInstant(view, hole, end, stamp) : hole;
      if (at < 0) return false;
      if (kind === OPEN) digest.open = readDigits(view, hole, at);
      else if (kind === UPTIME) digest.uptime = readDigits(view, hole, at);
      else if (kind === AWAKE) digest.awake = readDigits(view, hole, at);
    }
    if (digest.idle) this.readProgress(view, end);
    return at === end;
  }

  private readProgress(view: DataView, end: number): void {
    const { progress } = this.digest;
    for (const { kind, session, valueAt } of this.slots) {
      if (kind === PROGRESS && session >= 0 && progress[session] !== null)
        progress[session] = readDigits(view, valueAt, end);
    }
  }

  private readBusy(view: DataView, start: number): number {
    this.digest.idle = true;
    if (view.getUint8(start) === CLOSE_BRACKET) return start + 1;
    for (let at = start; view.getUint8(at) === QUOTE; ) {
      const id = at + 1;
      at = closingQuote(view, id);
      if (this.watched.length === 0 || this.isWatched(view, id, at)) this.digest.idle = false;
      const next = at < 0 ? 0 : view.getUint8(at + 1);
      if (next !== COMMA) return next === CLOSE_BRACKET ? at + 2 : -1;
      at += view.getUint8(at + 2) === SPACE ? 3 : 2;
    }
    return -1;
  }

  private isWatched(view: DataView, start: number, end: number): boolean {
    return this.watched.some((id) => id.fills(view, start, end));
  }

  private readInstant(view: DataView, start: number, end: number, stamp: StampReader): number {
    const isStrict =
      view.getUint8(start + 4) === MINUS &&
      view.getUint8(start + 10) === UPPER_T &&
      view.getUint8(start + 19) === DOT &&
      view.getUint8(start + AT_LENGTH - 1) === UPPER_Z;
    if (!isStrict || stamp.iso(view, start, end) !== start + AT_LENGTH) return -1;
    this.digest.at = stamp.at;
    return start + AT_LENGTH;
  }
}

/** -1 unless it is a whole number that JSON allows and a float holds. */
function endOfNumber(view: DataView, start: number, end: number): number {
  const length = skipDigits(view, start, end) - start;
  return length === 0 || length > 15 || (length > 1 && view.getUint8(start) === ZERO) ? -1 : start + length;
}

/** -1 at an escape or a control code, the line's own newline included. */
function closingQuote(view: DataView, start: number): number {
  for (let at = start; ; at++) {
    const byte = view.getUint8(at);
    if (byte === QUOTE) return at;
    if (byte < SPACE || byte === BACKSLASH) return -1;
  }
}

/** Cuts a valid tick's line, read as Latin-1, into slots. A namesake inside an unknown field makes it give up. */
function findSlots(line: string, tick: Tick): Slot[] | undefined {
  const isNumber = (value: unknown) => Number(typeof value === "number");
  const wanted = [
    1,
    0,
    Number(Array.isArray(tick.busy)),
    isNumber(tick.open),
    isNumber(tick.uptime),
    isNumber(tick.awake),
    0,
  ];
  for (const { status, progress } of Object.values(tick.about ?? {})) {
    wanted[STATUS] = (wanted[STATUS] as number) + Number(status !== undefined);
    wanted[PROGRESS] = (wanted[PROGRESS] as number) + isNumber(progress);
  }

  const slots: Slot[] = [];
  let from = 0;
  for (KEY.lastIndex = 0; KEY.test(line); ) {
    const valueAt = KEY.lastIndex;
    const keyEnd = line.lastIndexOf('"', valueAt - 1);
    const kind = KEYS.indexOf(line.slice(line.lastIndexOf('"', keyEnd - 1) + 1, keyEnd));
    const value = VALUES[kind] as RegExp;
    value.lastIndex = valueAt;
    if (!value.test(line)) continue;
    const session = kind === PROGRESS ? ownerOf(line, valueAt, tick) : -1;
    if (session === undefined || valueAt < from) return undefined;
    // The quote or bracket that opens a value is among the fixed bytes.
    slots.push({ from, length: valueAt + Number(kind < OPEN) - from, kind, session, valueAt });
    wanted[kind] = (wanted[kind] as number) - 1;
    from = value.lastIndex;
  }
  slots.push({ from, length: line.length - from, kind: -1, session: -1, valueAt: 0 });
  return wanted.every((count) => count === 0) ? slots : undefined;
}

/** The session whose entry in `about` holds the value, as its place in `sessions`. Undefined if that is in doubt. */
function ownerOf(line: string, valueAt: number, { about, sessions }: Tick): number | undefined {
  const keyEnd = line.lastIndexOf('"', line.lastIndexOf("{", valueAt));
  const id = line.slice(line.lastIndexOf('"', keyEnd - 1) + 1, keyEnd);
  if (typeof about?.[id]?.progress !== "number") return undefined;
  return typeof sessions === "string" ? -1 : sessions.indexOf(id);
}
