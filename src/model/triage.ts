import type { Observation } from "./observation.js";
import type { UNKNOWN } from "./tick.js";

export type Verdict =
  | "unknown"
  | "starting"
  | "conflict"
  | "landed"
  | "validating"
  | "done"
  | "failed"
  | "dead"
  | "waiting"
  | "working"
  | "suspect"
  | "idle";

/** A command that a restart would kill. Its arguments can hold secrets, and are never kept. */
export interface Job {
  program: string;
  pid: number;
  ageSeconds: number;
}

/** One thing to do next. */
export interface Step {
  advice: string;
  /** Ready to paste into a shell. */
  command?: string;
}

export interface TriagedWorker {
  id: string;
  name?: string;
  verdict: Verdict;
  needsAttention: boolean;
  evidence: string[];
  /** What could not be checked, and might have changed the verdict. */
  notKnown: string[];
  jobs: Job[] | typeof UNKNOWN;
  /** The steps as one text, each followed by its command. */
  next: string;
  steps: Step[];
}

/** What `triage --json` prints. */
export interface TriageReport {
  schema: 1;
  at: string;
  bridge: Observation["bridge"];
  workers: TriagedWorker[];
  /** Work is open, or may be, and the fleet lists nobody to do it. */
  unattended: boolean;
  notes: string[];
}

/** What `kick --json` prints. */
export interface KickReport {
  schema: 1;
  /** `unconfirmed`: the restart command had not ended when the wait for it did. */
  result: "refused" | "dry-run" | "restarted" | "failed" | "unconfirmed";
  /** Why it was refused, or how it failed. */
  reasons: string[];
  /** The restart, as a shell would take it. Null for a refusal. */
  command: string | null;
  /** The worker as it was before the kick. */
  worker: TriagedWorker;
  notes: string[];
}
