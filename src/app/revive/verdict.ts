import { Failure, type Outcome } from "../../util/failure.js";
import type { Fault } from "../../util/validation.js";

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

export interface CheckResult {
  check: CheckName;
  passed: boolean;
  says: string;
}

/** What revive made of one manifest. */
export interface Verdict {
  file: string;
  /** The manifest's slug; null when the manifest cannot be used. */
  revival: string | null;
  /** `skipped` is no decision at all: the manifest is another host's or another run's, or a pause began. */
  result: "launched" | "would-launch" | "launch-failed" | "left-alone" | "refused" | "skipped";
  outcome: Outcome;
  /** A short phrase that stays the same from tick to tick. Null for a launch. */
  reason: string | null;
  /** In the order in which they ran. The last one decided. */
  checks: CheckResult[];
  /** The roles proven absent; null if revive stopped before it looked. */
  absent: string[] | null;
  /** Only in a dry run that would launch. */
  command: { arguments: string[]; cwd: string; env: Record<string, string> } | null;
  faults: Fault[];
  notes: string[];
}

/** Thrown by the first check that does not pass. */
export class Stop extends Error {
  constructor(
    readonly check: CheckName,
    readonly outcome: Outcome,
    readonly reason: string,
    says: string,
    readonly result: Verdict["result"] = "refused",
  ) {
    super(says);
  }
}

const BY_GRAVITY: Outcome[] = ["ok", "findings", "daemon-down", "unreadable", "bridge-down", "usage"];

export const gravest = (outcomes: readonly Outcome[]): Outcome =>
  BY_GRAVITY.findLast((outcome) => outcomes.includes(outcome)) ?? "ok";

/** For recording what is already decided: a failure is reported beside the decision, and does not hide it. */
export function noteFailure(verdict: Verdict, record: () => void): void {
  try {
    record();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    if (!verdict.checks.some(({ says }) => says === error.message)) verdict.notes.push(error.message);
    verdict.outcome = gravest([verdict.outcome, error.outcome]);
  }
}
