import type { Config } from "../../model/config.js";
import type { Manifest } from "../../model/manifest.js";
import { Failure, type Outcome } from "../../util/failure.js";
import type { Fault } from "../../util/validation.js";

/** What the manifests of one `revive` share. */
export interface Round {
  config: Config;
  dryRun: boolean;
  /** Told of each long wait before it begins. */
  onWait(message: string): void;
  /** Set once a cold start's 90 s have passed, so that each further manifest does not wait again. */
  coldStart: { waited: boolean };
}

/** One manifest's way through the checks. They fill in its decision as they go. */
export interface Attempt extends Round {
  manifest: Manifest;
  decision: Decision;
}

export function pass({ decision }: Attempt, check: CheckName, says: string): void {
  decision.checks.push({ check, passed: true, says });
}

export type CheckName =
  | "manifest"
  | "host"
  | "lock"
  | "bridge"
  | "health"
  | "not_before"
  | "open"
  | "coordinator"
  | "worktree"
  | "limits"
  | "pause"
  | "record"
  | "launch";

/** What revive made of one manifest. */
export interface Decision {
  file: string;
  /** The manifest's slug; null when the manifest cannot be used. */
  revival: string | null;
  /** `skipped` is no decision at all: the manifest is another host's or another run's, or a pause began. */
  result: "launched" | "would-launch" | "launch-failed" | "left-alone" | "refused" | "skipped";
  outcome: Outcome;
  /** A short phrase that stays the same from tick to tick. Null for a launch. */
  reason: string | null;
  /** In the order in which they ran. The last one decided. */
  checks: { check: CheckName; passed: boolean; says: string }[];
  /** The roles proven absent; null if revive stopped before it looked. */
  absent: string[] | null;
  /** Only in a dry run that would launch. */
  command: { arguments: string[]; cwd: string; env: Record<string, string> } | null;
  faults: Fault[];
  notes: string[];
}

/** Thrown by the first check that does not pass. */
export class Veto extends Error {
  constructor(
    readonly check: CheckName,
    readonly outcome: Outcome,
    readonly reason: string,
    says: string,
    readonly result: Decision["result"] = "refused",
  ) {
    super(says);
  }
}

const BY_GRAVITY: Outcome[] = ["ok", "findings", "daemon-down", "unreadable", "bridge-down", "usage"];

export const gravest = (outcomes: readonly Outcome[]): Outcome =>
  BY_GRAVITY.findLast((outcome) => outcomes.includes(outcome)) ?? "ok";

/** For recording what is already decided: a failure is reported beside the decision, and does not hide it. */
export function noteFailure(decision: Decision, record: () => void): void {
  try {
    record();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (!decision.checks.some(({ says }) => says === error.message)) decision.notes.push(error.message);
    decision.outcome = gravest([decision.outcome, error.outcome]);
  }
}
