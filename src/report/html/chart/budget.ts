import type { Track } from "./data.js";
import { type Grid, roundGrain } from "./merge.js";

type Merge<Item> = (items: readonly Item[], grid: Grid) => Item[];

/** A number of items that some tracks share. Short tracks stay exact, and long ones split the rest evenly. */
export class Budget<Item> {
  private readonly tracks: Track<Item>[] = [];

  constructor(
    private readonly size: number,
    private readonly merge: Merge<Item>,
  ) {}

  /** The track is final only after `fit`. */
  track(items: Item[]): Track<Item> {
    const track = { items, grain: 0 };
    this.tracks.push(track);
    return track;
  }

  /** Merges each track that is over its share, by the finest grain that fits. Returns the coarsest grain, or 0 if all are exact. */
  fit(origin: number): number {
    let left = this.size;
    let coarsest = 0;
    const shortestFirst = this.tracks.toSorted((a, b) => a.items.length - b.items.length);
    for (const [index, track] of shortestFirst.entries()) {
      const share = Math.max(4, left / (shortestFirst.length - index));
      while (track.items.length > share) {
        track.grain = roundGrain(track.grain + 1);
        track.items = this.merge(track.items, { origin, grain: track.grain });
      }
      left -= track.items.length;
      coarsest = Math.max(coarsest, track.grain);
    }
    return coarsest;
  }
}
