import type { Mark, TickFacts } from "../../model/records.js";
import type { Evidence } from "../../model/report.js";
import type { Cause, State } from "../../model/state.js";

/** A time in one state. A timeline is a list of these, end to end; some have no length, and mark a sign of life. */
export interface Stretch {
  state: State;
  from: number;
  to: number;
  /** The first and last sightings of the state. The time around them is only assumed to be in it. */
  first?: Evidence;
  last?: Evidence;
  /** Lines to cite besides those two. */
  evidence?: Evidence[];
  cause?: Cause;
  detail?: string;
  /** Reported, but no finding. */
  routine?: boolean;
  /** Before the record begins or after it ends: unobserved, but no gap. */
  outside?: boolean;
  /** The rest is set only where ticks were seen. */
  firstFacts?: TickFacts;
  lastFacts?: TickFacts;
  /** NaN when unknown. */
  firstOpen?: number;
  lastOpen?: number;
}

export const cite = ({ at, file, line }: Mark, says: string): Evidence => ({ file, line, at, says });

export const signOfLife = (at: number, first?: Evidence, last = first): Stretch => ({
  state: "live",
  from: at,
  to: at,
  first,
  last,
});

export const outside = (from: number, to: number): Stretch[] =>
  to > from ? [{ state: "unobserved", from, to, outside: true }] : [];
