/** What is read of a list that can hold millions of items. An array is one. */
export interface List<Item> extends Iterable<Item> {
  readonly length: number;
  at(index: number): Item | undefined;
  slice(start?: number, end?: number): Item[];
  find(test: (item: Item) => unknown): Item | undefined;
}

/** Makes an item whenever it is asked for, and keeps none. So two readings of one item are equal, but not the same. */
export class LazyList<Item> implements List<Item> {
  constructor(
    readonly length: number,
    private readonly make: (index: number) => Item,
  ) {}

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

/** Items that are not made yet. Each has a number, by which it can be ranked and made. */
export interface Unmade<Item> {
  numbers: ArrayLike<number>;
  rank(number: number): number;
  make(number: number): Item;
}

/** The items of all the parts, by rising rank. Equals keep their order. */
export function mergeByRank<Item>(parts: readonly Unmade<Item>[]): List<Item> {
  const [only] = parts;
  if (only && parts.length === 1 && isRanked(only))
    return new LazyList(only.numbers.length, (index) => only.make(only.numbers[index] as number));

  const length = parts.reduce((sum, { numbers }) => sum + numbers.length, 0);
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
  return new LazyList(length, (index) => {
    const own = order[index] as number;
    return (parts[partOf[own] as number] as Unmade<Item>).make(numberOf[own] as number);
  });
}

function isRanked({ numbers, rank }: Unmade<unknown>): boolean {
  for (let index = 1; index < numbers.length; index++)
    if (rank(numbers[index] as number) < rank(numbers[index - 1] as number)) return false;
  return true;
}
