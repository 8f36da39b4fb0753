import type { Config } from "../../model/config.js";
import type { Manifest } from "../../model/manifest.js";
import type { CheckName, Verdict } from "./verdict.js";

/** What the manifests of one run share. */
export interface Run {
  config: Config;
  dryRun: boolean;
  /** Told of each long wait before it begins. */
  onWait(message: string): void;
  /** Set once a cold start's 90 s have passed, so that each further manifest does not wait again. */
  waitedForColdStart: boolean;
}

/** One manifest's way through the checks. They fill in its verdict as they go. */
export interface Attempt {
  run: Run;
  manifest: Manifest;
  verdict: Verdict;
}

export function pass({ verdict }: Attempt, check: CheckName, says: string): void {
  verdict.checks.push({ check, passed: true, says });
}
