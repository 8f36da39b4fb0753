import { sumBy } from "./collections.js";

/** What is read of a list that can hold millions of items. An array is one. */
export interface List<Item> extends Iterable<Item> {
  readonly length: number;
  at(index: number): Item | undefined;
  slice(start?: number, end?: number): Item[];
  find(test: (item: Item) => unknown): Item | undefined;
}

/** Makes items from their numbers. */
interface Maker<Item> {
  make(number: number): Item;
  /** The fields that can be had without making the item. */
  fields?: { [Key in keyof Item]?: (number: number) => Item[Key] };
}

/** Items that are not made yet. Each has a number, by which it can be ranked and made. */
export interface Unmade<Item> extends Maker<Item> {
  numbers: ArrayLike<number>;
  rank(number: number): number;
}

/** Turns a way to read each part by its numbers into a way to read the whole list by its indexes. */
type Indexer<Item> = <Value>(readerOf: (part: Maker<Item>) => (number: number) => Value) => (index: number) => Value;

/** Makes an item whenever it is asked for, and keeps none. So two readings of one item are equal, but not the same. */
class LazyList<Item> implements List<Item> {
  private readonly make: (index: number) => Item;

  constructor(
    readonly length: number,
    readonly indexed: Indexer<Item>,
  ) {
    this.make = indexed(({ make }) => make);
  }

  at(index: number): Item | undefined {
    const place = index < 0 ? index + this.length : index;
    return place >= 0 && place < this.length ? this.make(place) : undefined;
  }

  /** The bounds count from the start. */
  slice(start = 0, end = this.length): Item[] {
    const items: Item[] = [];
    for (let index = start; index < Math.min(end, this.length); index++) items.push(this.make(index));
    return items;
  }

  find(test: (item: Item) => unknown): Item | undefined {
    for (let index = 0; index < this.length; index++) {
      const item = this.make(index);
      if (test(item)) return item;
    }
    return undefined;
  }

  [Symbol.iterator](): Iterator<Item> {
    let next = 0;
    return {
      next: () => (next < this.length ? { done: false, value: this.make(next++) } : { done: true, value: undefined }),
    };
  }
}

const isLazy = <Item>(list: List<Item>): list is LazyList<Item> => list instanceof LazyList;

/** Reads one field by an item's index. For a pass over a whole list, since it makes no item where it need not. */
export function fieldOf<Item, Key extends keyof Item>(list: List<Item>, key: Key): (index: number) => Item[Key] {
  if (!isLazy(list)) return (index) => (list.at(index) as Item)[key];
  return list.indexed(({ fields, make }) => fields?.[key] ?? ((number) => make(number)[key]));
}

/** Like `map`, but each item is changed when it is asked for. */
export function mapLazily<Item, Changed>(list: List<Item>, change: (item: Item) => Changed): List<Changed> {
  const make = (index: number) => change(list.at(index) as Item);
  return new LazyList(list.length, (readerOf) => readerOf({ make }));
}

/** The items of all the parts, by rising rank. Equals keep their order. */
export function mergeByRank<Item>(allParts: readonly Unmade<Item>[]): List<Item> {
  const parts = allParts.filter(({ numbers }) => numbers.length > 0);
  const [only] = parts;
  if (only && parts.length === 1 && isRanked(only)) {
    const { numbers } = only;
    return new LazyList(numbers.length, (readerOf) => {
      const read = readerOf(only);
      return (index) => read(numbers[index] as number);
    });
  }

  const length = sumBy(parts, ({ numbers }) => numbers.length);
  const [partOf, numberOf, order] = [new Int32Array(length), new Int32Array(length), new Int32Array(length)];
  const ranks = new Float64Array(length);
  let place = 0;
  for (const [part, { numbers, rank }] of parts.entries()) {
    partOf.fill(part, place, place + numbers.length);
    numberOf.set(numbers, place);
    for (const end = place + numbers.length; place < end; place++) {
      ranks[place] = rank(numberOf[place] as number);
      order[place] = place;
    }
  }
  order.sort((a, b) => (ranks[a] as number) - (ranks[b] as number));
  return new LazyList(length, (readerOf) => {
    const readers = parts.map(readerOf);
    return (index) => {
      const own = order[index] as number;
      return (readers[partOf[own] as number] as (typeof readers)[number])(numberOf[own] as number);
    };
  });
}

function isRanked({ numbers, rank }: Unmade<unknown>): boolean {
  for (let index = 0, before = Number.NEGATIVE_INFINITY; index < numbers.length; index++) {
    const own = rank(numbers[index] as number);
    if (own < before) return false;
    before = own;
  }
  return true;
}
