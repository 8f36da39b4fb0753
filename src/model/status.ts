import type { Outcome } from "../util/failure.js";
import type { Measured } from "../util/measured.js";
import type { Standing } from "./standing.js";
import type { Tick } from "./tick.js";

/** The fleet now, and how it stands against its record. */
export interface Status {
  outcome: Outcome;
  /** What a tick would record. It is not recorded. */
  tick: Tick;
  journal: string;
  /** Unknown when the journal cannot be read, which takes nothing from the measurement. */
  standing: Measured<Standing>;
}
