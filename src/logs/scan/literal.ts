import { seek } from "./ascii.js";

/** A fixed text that is compared with a line several bytes at a time. */
export class Literal {
  readonly length: number;
  readonly bytes: Buffer;
  /** Its first four bytes, and the mask that hides any of them past its end. */
  private readonly first: number;
  private readonly mask: number;
  /** The rest in words of four, of which the last may overlap the one before. */
  private readonly middle: Int32Array;
  private readonly last: number;

  constructor(text: string) {
    const bytes = Buffer.from(text);
    const { length } = bytes;
    this.bytes = bytes;
    this.length = length;
    this.first = length === 0 ? 0 : bytes.readUIntLE(0, Math.min(4, length)) | 0;
    this.mask = length >= 4 ? -1 : 2 ** (8 * length) - 1;
    this.middle = new Int32Array(Math.max(0, Math.ceil(length / 4) - 2));
    for (let index = 0; index < this.middle.length; index++) this.middle[index] = bytes.readInt32LE(4 * index + 4);
    this.last = length > 4 ? bytes.readInt32LE(length - 4) : 0;
  }

  isAt(view: DataView, start: number, end: number): boolean {
    const { length } = this;
    if (start + length > end || (view.getInt32(start, true) & this.mask) !== this.first) return false;
    if (length <= 4) return true;
    return view.getInt32(start + length - 4, true) === this.last && (length <= 8 || this.hasMiddle(view, start));
  }

  /** Whether [start, end) is exactly this text. */
  fills(view: DataView, start: number, end: number): boolean {
    return end - start === this.length && this.isAt(view, start, end);
  }

  /** Where it first occurs in [start, end), or -1. */
  find(view: DataView, start: number, end: number): number {
    const first = this.first & 0xff;
    const limit = end - this.length + 1;
    for (let at = seek(view, first, start, limit); at < limit; at = seek(view, first, at + 1, limit)) {
      if (this.isAt(view, at, end)) return at;
    }
    return -1;
  }

  private hasMiddle(view: DataView, start: number): boolean {
    const { middle } = this;
    for (let index = 0; index < middle.length; index++) {
      if (view.getInt32(start + 4 * index + 4, true) !== middle[index]) return false;
    }
    return true;
  }
}

/** Eight bytes of text as one number, to compare with `getFloat64`. Two such are equal only if their bytes are. */
export const eightBytes = (text: string): number => Buffer.from(text).readDoubleLE(0);

export const fourBytes = (text: string): number => Buffer.from(text).readInt32LE(0);

/** Tells which lines hold a rare text, with one search for each occurrence instead of one for each line. */
export class Finder {
  private readonly needle: Buffer;
  private block: Buffer | undefined = undefined;
  private next = 0;

  constructor(text: string) {
    this.needle = Buffer.from(text);
  }

  /** Where the text first occurs in [start, end), or -1. The lines of a block must be asked about in order. */
  find(block: Buffer, start: number, end: number): number {
    if (block !== this.block || this.next < start) {
      const found = block.indexOf(this.needle, start);
      this.block = block;
      this.next = found < 0 ? block.length : found;
    }
    return this.next < end ? this.next : -1;
  }
}

const BUCKETS = 1024;
const bucketOf = (word: number) => Math.imul(word, 0x9e3779b1) >>> 22;

/** Finds the few items whose prefix may begin a text, from its first four bytes. Most texts have none. */
export class PrefixIndex<Item> {
  private readonly buckets: Item[][];

  constructor(items: readonly Item[], prefixOf: (item: Item) => Literal) {
    // A prefix of under four bytes can be in any bucket.
    const places = items
      .map(prefixOf)
      .map(({ bytes }) => (bytes.length < 4 ? undefined : bucketOf(bytes.readInt32LE(0))));
    const itemsIn = (bucket?: number) =>
      items.filter((_, index) => places[index] === undefined || places[index] === bucket);
    this.buckets = new Array(BUCKETS).fill(itemsIn());
    for (const bucket of new Set(places)) if (bucket !== undefined) this.buckets[bucket] = itemsIn(bucket);
  }

  /** In the order in which the items were given. */
  candidates(view: DataView, start: number): Item[] {
    return this.buckets[bucketOf(view.getInt32(start, true))] as Item[];
  }
}
