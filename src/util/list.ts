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

/** Makes an item whenever it is asked for, and keeps none. So two readings of one item are equal, but not the same. */
class LazyList<Item> implements List<Item> {
  readonly length: number;

  /** By index: the item's number, and which of the makers makes it, if there are several. */
  constructor(
    private readonly makers: readonly Maker<Item>[],
    private readonly numbers: ArrayLike<number>,
    private readonly makerOf?: Int32Array,
  ) {
    this.length = numbers.length;
  }

  private make(index: number): Item {
    return (this.makers[this.makerOf?.[index] ?? 0] as Maker<Item>).make(this.numbers[index] as number);
  }

  field<Key extends keyof Item>(key: Key): (index: number) => Item[Key] {
    const { numbers, makerOf } = this;
    const readers = this.makers.map(({ fields, make }) => fields?.[key] ?? ((number: number) => make(number)[key]));
    return (index) => (readers[makerOf?.[index] ?? 0] as (typeof readers)[number])(numbers[index] as number);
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

/** Reads one field by an item's index. For a pass over a whole list, since it makes no item where it need not. */
export function fieldOf<Item, Key extends keyof Item>(list: List<Item>, key: Key): (index: number) => Item[Key] {
  return list instanceof LazyList ? (list as LazyList<Item>).field(key) : (index) => (list.at(index) as Item)[key];
}

/** Like `map`, but each item is changed when it is asked for. */
export function mapLazily<Item, Changed>(list: List<Item>, change: (item: Item) => Changed): List<Changed> {
  const make = (index: number) => change(list.at(index) as Item);
  return new LazyList(
    [{ make }],
    new Int32Array(list.length).map((_, index) => index),
  );
}

/** The items of all the parts, by rising rank. Equals keep their order. */
export function mergeByRank<Item>(allParts: readonly Unmade<Item>[]): List<Item> {
  const parts = allParts.filter(({ numbers }) => numbers.length > 0);
  const [only] = parts;
  if (only && parts.length === 1 && isRanked(only)) return new LazyList(parts, only.numbers);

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
  const inOrder = (values: Int32Array) => order.map((own) => values[own] as number);
  return new LazyList(parts, inOrder(numberOf), inOrder(partOf));
}

function isRanked({ numbers, rank }: Unmade<unknown>): boolean {
  for (let index = 0, before = Number.NEGATIVE_INFINITY; index < numbers.length; index++) {
    const own = rank(numbers[index] as number);
    if (own < before) return false;
    before = own;
  }
  return true;
}
