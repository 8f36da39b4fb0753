import { MINUTE } from "../util/duration.js";

/** In the order in which they name a gap: the first that occurs in it wins. */
export const GAP_STATES = ["quiet", "stalled", "unknown", "unobserved", "silent"] as const;
export const STATES = ["live", "finished", "paused", ...GAP_STATES] as const;

export type State = (typeof STATES)[number];
export type GapState = (typeof GAP_STATES)[number];

/** A tick is overdue once this many times its cadence has passed. */
export const OVERDUE_FACTOR = 1.5;
/** Where ticks state no cadence, a step sets it if this many like steps follow. */
export const STEPS_OF_A_CADENCE = 4;

export const DEFAULT_MIN_SILENCE = 30 * MINUTE;

/** A service that is back this long after the others that shared its outage is named. */
export const LATE = 5 * MINUTE;
