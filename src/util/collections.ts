export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** The same, where an item has any number of keys. */
export function indexBy<Item, Key>(items: Iterable<Item>, keysOf: (item: Item) => Iterable<Key>): Map<Key, Item[]> {
  const index = new Map<Key, Item[]>();
  for (const item of items) for (const key of keysOf(item)) index.get(key)?.push(item) ?? index.set(key, [item]);
  return index;
}

/** The index of the first item that passes, or the length. Every later item must pass too. */
export function firstPassing<Item>(items: ArrayLike<Item>, passes: (item: Item) => boolean): number {
  let low = 0;
  for (let high = items.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Sorts in place, keeping the order of equals. Lists are nearly always in order already, so that is checked first. */
export function sortByTime<Item extends { at: number }>(items: Item[]): Item[] {
  for (let index = 1; index < items.length; index++) {
    if ((items[index] as Item).at < (items[index - 1] as Item).at) return items.sort((a, b) => a.at - b.at);
  }
  return items;
}

export function sumBy<Item>(items: Iterable<Item>, amountOf: (item: Item) => number): number {
  let sum = 0;
  for (const item of items) sum += amountOf(item);
  return sum;
}

export function maxBy<Item>(items: Iterable<Item>, score: (item: Item) => number): Item | undefined {
  let best: Item | undefined;
  let bestScore = Number.NEGATIVE_INFINITY;
  for (const item of items) {
    const itemScore = score(item);
    if (best === undefined || itemScore > bestScore) {
      best = item;
      bestScore = itemScore;
    }
  }
  return best;
}

/** The `count` items that score highest, and of equals the first, without sorting them all. */
export function highest<Item>(items: Iterable<Item>, count: number, score: (item: Item) => number): Item[] {
  let best: Item[] = [];
  let bar = Number.NEGATIVE_INFINITY;
  const trim = () => best.sort((a, b) => score(b) - score(a)).slice(0, count);
  for (const item of count > 0 ? items : []) {
    if (score(item) > bar && best.push(item) > 2 * count) {
      best = trim();
      bar = score(best.at(-1) as Item);
    }
  }
  return trim();
}

export function median(values: Float64Array): number | null {
  const sorted = values.toSorted();
  const [low, high] = [sorted[(sorted.length - 1) >> 1], sorted[sorted.length >> 1]];
  return low === undefined || high === undefined ? null : (low + high) / 2;
}

export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** The map under a key, which is added if there is none. */
export function entryOf<Key, InnerKey, Value>(maps: Map<Key, Map<InnerKey, Value>>, key: Key): Map<InnerKey, Value> {
  const known = maps.get(key);
  if (known) return known;
  const map = new Map<InnerKey, Value>();
  maps.set(key, map);
  return map;
}

/**
 * An empty array that is ready for objects. V8 makes `[]` for small integers,
 * and throws away the optimised code of a hot loop that is the first to put anything else in one.
 */
export function objectList<Item>(): Item[] {
  const list = [undefined as Item];
  list.pop();
  return list;
}
