import type { Tick } from "../../model/tick.js";
import { BACKSLASH, CLOSE_BRACKET, COMMA, DOT, MINUS, QUOTE, SPACE, UPPER_T, UPPER_Z, ZERO } from "../bytes/ascii.js";
import type { StampReader } from "../time/stamp-reader.js";
import type { TickReading } from "./reading.js";

// In valid JSON, a quote after `{` or `,` opens a string, and with `":` after the word it can only be a key.
const SLOT =
  /[{,] ?"(?:(at)": ?"(?=([\dT:.-]{23}Z)")|(open|uptime|awake|progress)": ?(?=(\d{1,15})[,}])|(status)": ?"(?=([^"\\]*)")|(busy)": ?\[(?=([^\]\\]*\])[,}]))/g;
const AT_LENGTH = 24;
const KINDS = ["at", "status", "busy", "open", "uptime", "awake", "progress"];
const [AT, STATUS, BUSY, OPEN, UPTIME, AWAKE] = [0, 1, 2, 3, 4, 5] as const;

/** Fixed bytes of the model line, then a value that may differ. The last slot has no value. */
interface Slot {
  from: number;
  to: number;
  kind: number;
  /** For progress: whose it is, or -1 for a session that is not listed as alive. */
  session: number;
}

/**
 * A tick that passed validation, with holes where ticks usually differ.
 * A line that fits has the same bytes everywhere else, and in each hole a value of the same type, so it is valid too.
 */
export class TickShape {
  private constructor(
    private readonly model: DataView,
    private readonly slots: Slot[],
    /** The last line that fitted. */
    readonly reading: TickReading,
  ) {}

  /** Gives nothing unless the holes are exactly the tick's own fields, and not namesakes inside unknown ones. */
  static of(line: Buffer, tick: Tick, reading: TickReading): TickShape | undefined {
    const text = line.toString("latin1");
    const described = Object.entries(tick.about ?? {});
    const progressing = described.filter(([, { progress }]) => typeof progress === "number");
    const wanted = [
      1,
      described.filter(([, { status }]) => status !== undefined).length,
      Number(Array.isArray(tick.busy)),
      ...[tick.open, tick.uptime, tick.awake].map((value) => Number(typeof value === "number")),
      progressing.length,
    ];
    // An object lists its integer keys first, so the order of the holes is taken from the text.
    const placeOf = (id: string) => text.lastIndexOf(`${Buffer.from(JSON.stringify(id)).toString("latin1")}:`);
    const places = progressing.map(([id]) => ({ id, place: placeOf(id) })).sort((a, b) => a.place - b.place);
    if (places[0]?.place === -1) return undefined;
    const order = places.map(({ id }) => id);
    const slots: Slot[] = [];
    let from = 0;
    for (const match of text.matchAll(SLOT)) {
      const kind = KINDS.indexOf(match[1] ?? match[3] ?? match[5] ?? match[7] ?? "");
      const to = match.index + match[0].length;
      if (to < from) return undefined;
      wanted[kind] = (wanted[kind] as number) - 1;
      const session = kind > AWAKE ? (reading.facts.sessions?.indexOf(order.shift() ?? "") ?? -1) : -1;
      slots.push({ from, to, kind, session });
      from = to + (match[2] ?? match[4] ?? match[6] ?? match[8] ?? "").length;
    }
    if (wanted.some((count) => count !== 0)) return undefined;
    slots.push({ from, to: text.length, kind: -1, session: -1 });
    const copy = Buffer.from(line);
    const model = new DataView(copy.buffer, copy.byteOffset, copy.length);
    return new TickShape(model, slots, { ...reading, progress: [...reading.progress] });
  }

  /** Whether the line fits. If so, `reading` is now that line's. */
  read(view: DataView, start: number, end: number, stamp: StampReader): boolean {
    let at = start;
    for (const slot of this.slots) {
      const length = slot.to - slot.from;
      if (at + length > end || !sameBytes(view, at, this.model, slot.from, length)) return false;
      at += length;
      if (slot.kind >= OPEN) at = this.readNumber(view, at, slot);
      else if (slot.kind === STATUS) at = closingQuote(view, at);
      else if (slot.kind === BUSY) at = this.readBusy(view, at);
      else if (slot.kind === AT) at = this.readInstant(view, at, end, stamp);
      if (at < 0) return false;
    }
    return at === end;
  }

  private readNumber(view: DataView, start: number, { kind, session }: Slot): number {
    let value = 0;
    let at = start;
    for (let digit = view.getUint8(at) - ZERO; digit >>> 0 < 10; digit = view.getUint8(++at) - ZERO) {
      value = value * 10 + digit;
    }
    if (at === start || at - start > 15 || (at - start > 1 && view.getUint8(start) === ZERO)) return -1;
    const { reading } = this;
    if (kind === OPEN) reading.open = value;
    else if (kind === UPTIME) reading.uptime = value;
    else if (kind === AWAKE) reading.awake = value;
    else if (session >= 0) reading.progress[session] = value;
    return at;
  }

  private readBusy(view: DataView, start: number): number {
    this.reading.idle = view.getUint8(start) === CLOSE_BRACKET;
    if (this.reading.idle) return start + 1;
    for (let at = start; view.getUint8(at) === QUOTE; ) {
      at = closingQuote(view, at + 1);
      const next = at < 0 ? 0 : view.getUint8(at + 1);
      if (next !== COMMA) return next === CLOSE_BRACKET ? at + 2 : -1;
      at += view.getUint8(at + 2) === SPACE ? 3 : 2;
    }
    return -1;
  }

  private readInstant(view: DataView, start: number, end: number, stamp: StampReader): number {
    const isStrict =
      view.getUint8(start + 4) === MINUS &&
      view.getUint8(start + 10) === UPPER_T &&
      view.getUint8(start + 19) === DOT &&
      view.getUint8(start + AT_LENGTH - 1) === UPPER_Z;
    if (!isStrict || stamp.iso(view, start, end) !== start + AT_LENGTH) return -1;
    this.reading.at = stamp.at;
    return start + AT_LENGTH;
  }
}

/** -1 at an escape or a control code, the line's own newline included. */
function closingQuote(view: DataView, start: number): number {
  for (let at = start; ; at++) {
    const byte = view.getUint8(at);
    if (byte === QUOTE) return at;
    if (byte < SPACE || byte === BACKSLASH) return -1;
  }
}

// Eight bytes of text read as a float are equal only if the bytes are.
function sameBytes(view: DataView, start: number, model: DataView, from: number, length: number): boolean {
  if (length < 8) {
    for (let at = 0; at < length; at++) if (view.getUint8(start + at) !== model.getUint8(from + at)) return false;
    return true;
  }
  const last = length - 8;
  for (let at = 0; at < last; at += 8) {
    if (view.getFloat64(start + at, true) !== model.getFloat64(from + at, true)) return false;
  }
  return view.getFloat64(start + last, true) === model.getFloat64(from + last, true);
}
