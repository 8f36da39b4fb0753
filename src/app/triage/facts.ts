import type { Liveness } from "../../fleet/liveness.js";
import type { Job } from "../../model/triage.js";
import type { Measured } from "../../util/measured.js";
import type { Controls } from "./controls.js";
import type { Sightings } from "./sightings.js";

/** `by` is the evidence, where that is not its own process. */
export type Life = Liveness<{ pid?: number; by?: string }>;

/** An instant, and the file or record that gives it. */
export interface Dated {
  at: number;
  source: string;
}

/** All that is known of one worker. A source fills in what it has evidence for. Texts are whole sentences. */
export interface Facts extends Pick<Sightings, "lastAlive" | "firstGone"> {
  id: string;
  name?: string;
  life: Life;
  /** Its own record could not be read. */
  unreadable?: string;
  /** A check failed, so a verdict that would forbid a restart cannot be ruled out. */
  failedProbe?: string;
  launchedAt?: number;
  controlAction?: string;
  /** One sentence for each task that names its worktree, itself included. */
  sharedWorktree?: string[];
  missingWorktree?: string;
  landed?: { how: string; leftovers: string[] };
  validation?: { evidence: string; needsAnswer: boolean };
  /** The fleet's own state command was run, and answered. */
  fleetAnswered?: boolean;
  ending?: { verdict: "done" | "failed"; evidence: string };
  waits: string[];
  /** Absent when the source cannot say. */
  busy?: boolean;
  /** The last finished turn, or change between busy and idle. */
  lastProgress?: Dated;
  unreadSteer?: Dated;
  /** Why it should have something to do. Absent when resting is in order. */
  openWork?: string;
  isRemote?: boolean;
  isSecondmate?: boolean;
  relaunches?: number;
  notKnown: string[];
  controls: Controls;
}

/** The facts with the worker's jobs, which are listed last so that they are fresh when a kick relies on them. */
export type Examined = Facts & { jobs: Measured<Job[]> };
