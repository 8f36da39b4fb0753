import type { Literal } from "./literal.js";

const BUCKETS = 1024;
const bucketOf = (word: number) => Math.imul(word, 0x9e3779b1) >>> 22;

/** Finds the few items whose prefix may begin a text, from its first four bytes. Most texts have none. */
export class PrefixIndex<Item> {
  private readonly buckets: Item[][] = new Array(BUCKETS).fill([]);

  constructor(items: readonly Item[], prefixOf: (item: Item) => Literal) {
    for (const item of items) {
      const { bytes } = prefixOf(item);
      const places = bytes.length < 4 ? this.buckets.keys() : [bucketOf(bytes.readInt32LE(0))];
      for (const place of places) this.buckets[place] = [...(this.buckets[place] as Item[]), item];
    }
  }

  /** In the order in which the items were given. */
  candidates(view: DataView, start: number): Item[] {
    return this.buckets[bucketOf(view.getInt32(start, true))] as Item[];
  }
}
