import type { Command } from "../model/config.js";
import type { Observation, ProbeContext, Roster } from "../model/observation.js";
import { UNKNOWN } from "../model/tick.js";
import { type Measured, unknown } from "../util/measured.js";

/** One kind of fleet. Measuring changes nothing, and reports trouble as unknown. */
export interface FleetSource {
  observe(context: ProbeContext): Promise<Observation>;
  /** The fleet's own count of open items, where it keeps one. */
  countOpen?(context: ProbeContext): Promise<Measured<number>>;
  /** Sessions that can hold a worktree without being in the roster, such as interactive ones. */
  outsiders?(context: ProbeContext): Promise<Measured<Roster>>;
  /** Set when the daemon brings a dead session back by itself: how long that can take. */
  respawnsWithinMs?: number;
  /** The logs that a bare `analyze` reads beside the journal. They need not exist. */
  logs: string[];
  /** The default for `revive.launch`. */
  launch?: Command;
  /** What the fleet's own commands need in their environment to reach this fleet, and not another. */
  variables?(): Record<string, string>;
  /** The default for `restart`. */
  restart?: Command;
}

export const unobservable = (why: string): Observation => ({ bridge: { state: UNKNOWN, why }, roster: unknown(why) });

/** A fleet's folder can be missing because a disk is not mounted, which says nothing of the fleet. */
export const missingFolder = (dir: string): Observation => unobservable(`${dir} does not exist or cannot be reached`);
