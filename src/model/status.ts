import type { Outcome } from "../util/failure.js";
import type { Measured } from "../util/measured.js";
import type { Gap } from "./report.js";
import type { State } from "./state.js";
import type { Tick } from "./tick.js";

/** The fleet now, and how it stands against its record. */
export interface Status {
  outcome: Outcome;
  /** What a tick would record. It is not recorded. */
  tick: Tick;
  journal: string;
  /** Unknown when the journal cannot be read, which takes nothing from the measurement. */
  standing: Measured<Standing>;
  /** Why messages fail, and since when, if the last one did. */
  unsent?: { since: string; why: string };
}

/** Where this host's fleet stands, from the end of its journal. */
export interface Standing {
  /** The newest tick of this host and fleet in the journal; null if it holds none. */
  lastTick: { at: number; everyMs: number; overdue: boolean } | null;
  /** Null when there is neither a tick nor a fresh measurement. */
  state: State | null;
  /** When the fleet was first seen in that state. */
  since: number | null;
  /** True when the journal was not read back far enough to find the start: `since` means "or earlier". */
  sinceOrEarlier: boolean;
  /** The gap that is going on now. Its evidence is empty, since lines are not counted from the end. */
  gap: Gap | null;
  /** Stretches in which the host slept, oldest first, as far back as was read. */
  sleeps: { from: number; to: number; sleptMs: number }[];
  /** `sleeps` is complete from here on. Before it lies a reboot, or the start of what was read. */
  sleepsKnownSince: number;
}
