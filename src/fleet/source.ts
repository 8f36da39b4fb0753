import type { Command } from "../model/config.js";
import type { Measured } from "../model/measured.js";
import type { Observation, ProbeContext } from "../model/observation.js";

/** One kind of fleet. Measuring changes nothing, and reports trouble as unknown. */
export interface FleetSource {
  observe(context: ProbeContext): Promise<Observation>;
  /** The fleet's own count of open items, where it keeps one. */
  countOpen?(context: ProbeContext): Promise<Measured<number>>;
  /** The logs that a bare `analyze` reads beside the journal. They need not exist. */
  logs: string[];
  /** The default for `revive.launch`. */
  launch?: Command;
  /** The default for `restart`. */
  restart?: Command;
}
