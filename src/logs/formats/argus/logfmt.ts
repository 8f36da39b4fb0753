import { BACKSLASH, EQUALS, QUOTE, SPACE, seek } from "../../scan/ascii.js";
import { Literal } from "../../scan/literal.js";
import type { TextId, TextPool } from "../../scan/text-pool.js";

const ESCAPES: Record<string, string> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };

/** Picks named values out of Go's `key=value` text. Nothing inside a quoted value is ever taken for a key. */
export class LogfmtFields {
  private readonly keys: Literal[];
  /** For each key length, the fields of that length. */
  private readonly byLength: number[][] = [];
  private readonly starts: Int32Array;
  private readonly ends: Int32Array;
  /** One bit for each field. */
  private present = 0;
  private escaped = 0;

  /** A field's number is its key's place in this list. */
  constructor(keys: readonly string[]) {
    this.keys = keys.map((key) => new Literal(key));
    this.starts = new Int32Array(keys.length);
    this.ends = new Int32Array(keys.length);
    for (let length = 0; length < 32; length++) {
      this.byLength.push(keys.flatMap((key, field) => (key.length === length ? [field] : [])));
    }
  }

  /** Returns false if a quote is left open, as in a line that was cut. */
  parse(view: DataView, start: number, end: number): boolean {
    this.present = 0;
    this.escaped = 0;
    for (let at = start; at < end; ) {
      const keyStart = view.getUint8(at) === SPACE ? at + 1 : at;
      at = seek(view, EQUALS, at, end) + 1;
      if (at > end) break;
      const field = this.fieldOf(view, keyStart, at - 1);
      const bit = field < 0 ? 0 : 1 << field;
      const isQuoted = view.getUint8(at) === QUOTE;
      const valueStart = isQuoted ? at + 1 : at;
      at = isQuoted ? this.closingQuote(view, valueStart, end, bit) : seek(view, SPACE, at, end);
      if (isQuoted && at >= end) return false;
      if (bit & ~this.present) {
        this.present |= bit;
        this.starts[field] = valueStart;
        this.ends[field] = at;
      }
      at += isQuoted ? 2 : 1;
    }
    return true;
  }

  has(field: number): boolean {
    return (this.present & (1 << field)) !== 0;
  }

  is(view: DataView, field: number, value: Literal): boolean {
    return this.has(field) && value.fills(view, this.starts[field] as number, this.ends[field] as number);
  }

  textId(view: DataView, field: number, texts: TextPool): TextId {
    if (!this.has(field)) return 0;
    const id = texts.idOfBytes(view, this.starts[field] as number, this.ends[field] as number);
    return this.escaped & (1 << field) ? texts.idOf(unescapeGo(texts.text(id))) : id;
  }

  private fieldOf(view: DataView, start: number, end: number): number {
    const fields = this.byLength[(end - start) & 31] as number[];
    for (let index = 0; index < fields.length; index++) {
      const field = fields[index] as number;
      if ((this.keys[field] as Literal).fills(view, start, end)) return field;
    }
    return -1;
  }

  private closingQuote(view: DataView, start: number, end: number, bit: number): number {
    let at = seek(view, BACKSLASH, start, seek(view, QUOTE, start, end));
    for (; at < end && view.getUint8(at) !== QUOTE; at++) {
      if (view.getUint8(at) !== BACKSLASH) continue;
      this.escaped |= bit;
      at++;
    }
    return at;
  }
}

function unescapeGo(text: string): string {
  return text.replace(/\\(x[\da-f]{2}|u[\da-f]{4}|U000[\da-f]{5}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
}
