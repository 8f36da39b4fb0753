import type { Measured } from "../util/measured.js";
import type { Liveness } from "./observation.js";
import type { Job, Step } from "./triage.js";

/** `by` is the evidence, where that is not its own process. */
export type Life = Liveness<{ pid?: number; by?: string }>;

/** An instant, and the file or record that gives it. */
export interface Dated {
  at: number;
  source: string;
}

/** A question, a blocker or a declared pause, and what ends it. */
export interface Wait {
  evidence: string;
  step: Step;
}

/** All that is known of one worker. A source fills in what it has evidence for. Texts are whole sentences. */
export interface Facts {
  id: string;
  name?: string;
  life: Life;
  /** The last recorded tick that has it alive. */
  lastAlive?: number;
  /** The first recorded tick after that which proves it gone. */
  firstGone?: number;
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
  waits: Wait[];
  /** Absent when the source cannot say. */
  busy?: boolean;
  /** The last finished turn, or change between busy and idle. */
  lastProgress?: Dated;
  unreadSteer?: Dated;
  /** Why it should have something to do. Absent when resting is in order. */
  openWork?: string;
  isRemote?: boolean;
  /** The fleet's word for its kind of worker, if that kind is never kicked and has a recovery of its own. */
  specialKind?: string;
  relaunches?: number;
  notKnown: string[];
  controls: Controls;
}

/** The facts with the worker's jobs, which are listed last so that they are fresh when a kick relies on them. */
export interface Examined extends Facts {
  jobs: Measured<Job[]>;
  /** At least one job is surely a command of the agent's, and so explains a silence. */
  runsACommand: boolean;
}

/** The commands that a person can run on one worker, ready to paste. A fleet has only some of them. */
export interface Controls {
  triage: string;
  askFleet?: string;
  kick?: string;
  /** The kick for a worker that is mid-turn. */
  forcedKick?: string;
  /** The fleet's own restart, with none of `kick`'s checks. */
  relaunch?: string;
  /** Its relaunch proves by itself that no agent is left. */
  relaunchIsSafeUnchecked?: boolean;
  /** Set when its daemon brings a dead worker back by itself. */
  respawnsWithinMs?: number;
  /** How to find out why its place could not be checked. */
  checkEndpoint?: Step;
  look?: string;
  answer?: string;
  interrupt?: string;
  teardown?: string;
  review?: string;
}
