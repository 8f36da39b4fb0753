import type { Literal } from "./literal.js";

const bucketOf = (word: number) => Math.imul(word, 0x9e3779b1) >>> 24;

/** Finds the few items whose prefix may begin a text, from its first four bytes. Most texts have none. */
export class PrefixIndex<Item> {
  private readonly buckets: Item[][] = Array.from({ length: 256 }, () => []);

  constructor(items: readonly Item[], prefixOf: (item: Item) => Literal) {
    for (const item of items) {
      const { bytes } = prefixOf(item);
      const buckets = bytes.length < 4 ? this.buckets : [this.buckets[bucketOf(bytes.readInt32LE(0))]];
      for (const bucket of buckets) bucket?.push(item);
    }
  }

  /** In the order in which the items were given. */
  candidates(view: DataView, start: number): Item[] {
    return this.buckets[bucketOf(view.getInt32(start, true))] as Item[];
  }
}
