/** A small seeded generator (a Weyl sequence through an integer hash), so that every run makes the same logs. */
export function seededRandom(seed) {
  let state = Math.imul(seed, 0x632be5ab);
  function next() {
    state = (state + 0x9e3779b9) | 0;
    let mixed = Math.imul(state ^ (state >>> 16), 0x21f0aaad);
    mixed = Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97);
    return ((mixed ^ (mixed >>> 15)) >>> 0) / 2 ** 32;
  }
  const between = (low, high) => low + Math.floor(next() * (high - low + 1));
  return {
    next,
    between,
    pick: (list) => list[between(0, list.length - 1)],
    hex: () => between(0x10000000, 0xffffffff).toString(16),
  };
}
