import type { Config } from "../../model/config.js";
import type { Examined } from "../../model/facts.js";
import type { TriagedWorker, TriageReport } from "../../model/triage.js";
import type { Outcome } from "../../util/failure.js";
import { valueOrUnknown } from "../../util/measured.js";
import { examine, type TriageOptions } from "./examine.js";
import { type Clock, doubtsAbout, judge } from "./rules.js";

/** A verdict for each worker, with its evidence and what to do next. It changes nothing. */
export async function triage(config: Config, options: TriageOptions = {}): Promise<TriageReport> {
  const { bridge, workers, clock, unattended, notes } = await examine(config, options);
  const at = new Date(clock.now).toISOString();
  return { schema: 1, at, bridge, workers: workers.map((facts) => triageWorker(facts, clock)), unattended, notes };
}

export function triageOutcome({ workers, bridge, unattended }: TriageReport): Outcome {
  if (unattended || workers.some(({ needsAttention }) => needsAttention)) return "findings";
  return bridge.state === "down" ? "bridge-down" : "ok";
}

export function triageWorker(facts: Examined, clock: Clock): TriagedWorker {
  const { id, name, jobs, life } = facts;
  const { verdict, evidence, steps, isRoutine, notKnown = [] } = judge(facts, clock);
  const doubts = verdict === "unknown" ? [] : doubtsAbout(facts);
  const ofJobs = life.state === "alive" && !jobs.known ? [`What a restart would kill: ${jobs.why}.`] : [];
  return {
    id,
    name,
    verdict,
    needsAttention: !isRoutine,
    // No verdict hides an open question.
    evidence: [...new Set([...evidence, ...facts.waits.map((wait) => wait.evidence)])],
    notKnown: [...doubts, ...notKnown, ...ofJobs, ...facts.notKnown],
    jobs: valueOrUnknown(jobs),
    next: steps.map(({ advice, command }) => (command ? `${advice}\n  ${command}` : advice)).join("\n"),
    steps,
  };
}
