/** Chance is allowed to make a window this many times as dense as its denser side, since no real rate is flat. */
const UNEVENNESS = 2;
const LEAST_CROWD = 3;

/** A window that holds more values than its surroundings would give it. */
export interface Crowd {
  from: number;
  to: number;
  width: number;
  /** How many values lie on its denser side. */
  beside: number;
  /** An upper bound on the chance of a crowd like it, anywhere among these values. */
  chance: number;
}

export interface Scan {
  width: number;
  /** How far the surroundings reach on each side. */
  side: number;
  /** A window may begin at any value in [least, most). */
  least: number;
  most: number;
  /** A crowd with a greater chance than this is of no interest. */
  allowed: number;
}

/**
 * Finds the window of sorted values that chance explains worst. It is compared with its denser side, and not with
 * the whole, so that neither a busy stretch, such as office hours, nor the edge of one passes for a crowd.
 */
export function findCrowd(values: Float64Array, { width, side, least, most, allowed }: Scan): Crowd | undefined {
  const { length } = values;
  const share = (UNEVENNESS * width) / (UNEVENNESS * width + side);
  // Even with nothing beside it, a smaller crowd is likelier than is allowed.
  const leastCrowd = Math.max(LEAST_CROWD, Math.floor(1 + Math.log(allowed) / Math.log(share)));
  let best: Crowd | undefined;
  let before = 0;
  let end = 0;
  let after = 0;
  let windows = 0;
  let bestCount = 0;
  for (let first = 0; first < length; first++) {
    const from = values[first] as number;
    if (from < least || from >= most || (first > 0 && from === values[first - 1])) continue;
    windows++;
    if (first + leastCrowd > length || (values[first + leastCrowd - 1] as number) >= from + width) continue;
    while (end < length && (values[end] as number) < from + width) end++;
    while ((values[before] as number) < from - side) before++;
    while (after < length && (values[after] as number) < from + width + side) after++;
    const beside = Math.max(first - before, after - end);
    // A window with no more in it than the best, and no less beside it, cannot be rarer.
    if (best && end - first <= bestCount && beside >= best.beside) continue;
    // The window was put where its first value is, so that one is no evidence.
    const chance = binomialTail(end - first - 1, beside, share);
    if (chance >= (best?.chance ?? 1)) continue;
    best = { from, to: values[end - 1] as number, width, beside, chance };
    bestCount = end - first;
  }
  return best && { ...best, chance: best.chance * windows };
}

/** Chernoff's bound on the chance of this many hits or more, where each try hits with the chance `share`. */
function binomialTail(hits: number, misses: number, share: number): number {
  const rate = hits / (hits + misses);
  if (rate <= share) return 1;
  return Math.exp(hits * Math.log(share / rate) + (misses > 0 ? misses * Math.log((1 - share) / (1 - rate)) : 0));
}

/** The least likely of the crowds, if it is rarer than `allowed` even though this many widths were tried. */
export function rarest(crowds: (Crowd | undefined)[], allowed: number): Crowd | undefined {
  let best: Crowd | undefined;
  for (const crowd of crowds) if (crowd && crowd.chance < (best?.chance ?? allowed / crowds.length)) best = crowd;
  return best;
}
