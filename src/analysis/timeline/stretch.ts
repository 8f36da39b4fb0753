import type { Cause } from "../../model/causes.js";
import type { Mark } from "../../model/event.js";
import type { TickRow } from "../../model/records.js";
import type { Evidence } from "../../model/report.js";
import type { State } from "../../model/state.js";

export const FOREVER = Number.POSITIVE_INFINITY;

/** Something that a log shows to have happened to the whole fleet. */
export interface Incident {
  cause: Cause | null;
  /** The state that it puts the fleet in. With none, it can only explain a gap that other records show. */
  proves: "quiet" | "stalled" | "unknown" | "silent" | null;
  from: number;
  /** FOREVER while nothing ends it. */
  to: number;
  /** The first is the line to cite. */
  evidence: [Evidence, ...Evidence[]];
  detail?: string;
  resetAt?: number;
  /** Its wording, where the cause's own says too little. */
  says?: string;
  routine?: boolean;
  /** Who was down, where that is one service or a host, and not a fleet. */
  subject?: string;
  /** No session that was running outlives this row of the log. `lost` are those that logged no exit. */
  endsRunsAt?: number;
  lost?: string[];
  /** The signs of life on either side of it. */
  lastSeen?: Evidence;
  back?: Evidence;
  /** The log's last line, past which it is only assumed to go on. */
  loggedUntil?: number;
}

/** A time in one state. A timeline is a list of these, end to end; some have no length, and mark a sign of life. */
export interface Stretch {
  state: State;
  from: number;
  to: number;
  /** The first and last sightings of the state. The time around them is only assumed to be in it. */
  first?: Evidence;
  last?: Evidence;
  /** Lines to cite instead of those two. */
  evidence?: Evidence[];
  cause?: Cause;
  detail?: string;
  /** What put it in this state, if a log did. */
  incident?: Incident;
  /** Reported, but no finding. */
  routine?: boolean;
  /** Before the record begins or after it ends: unobserved, but no gap. */
  outside?: boolean;
  /** The rest is set only where ticks were seen. */
  firstTick?: TickRow;
  lastTick?: TickRow;
  /** NaN when unknown. */
  firstOpen?: number;
  lastOpen?: number;
}

export const cite = ({ at, file, line }: Mark, says: string): Evidence => ({ file, line, at, says });

export const signOfLife = (at: number, first?: Evidence, last = first): Stretch => {
  return { state: "live", from: at, to: at, first, last };
};

export const outside = (from: number, to: number): Stretch[] =>
  to > from ? [{ state: "unobserved", from, to, outside: true }] : [];
