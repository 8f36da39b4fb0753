import { UNKNOWN } from "../model/tick.js";
import type { Job, KickReport, Step, TriagedWorker, TriageReport } from "../model/triage.js";
import { formatDuration, SECOND } from "../util/duration.js";
import { plural } from "../util/text.js";
import { idWithName } from "../wording/phrases.js";

const LABEL_WIDTH = 11;

/** The answer, then each worker: those that need attention first. */
export function triageLines({ workers, bridge, notes }: TriageReport): string[] {
  const urgent = workers.filter(({ needsAttention }) => needsAttention);
  const routine = workers.filter(({ needsAttention }) => !needsAttention);
  const ofBridge = bridge.why ? [`The bridge is ${bridge.state === "down" ? "down" : "unknown"}: ${bridge.why}.`] : [];
  return [
    headline(urgent.length, workers.length),
    ...ofBridge,
    ...notes,
    ...[...urgent, ...routine].flatMap((worker) => ["", ...factLines(worker), ...stepLines(worker.steps)]),
  ];
}

/** What a kick is about to do, and to kill. */
export function kickPlanLines(worker: TriagedWorker, command: string): string[] {
  const kills = worker.jobs === UNKNOWN ? ["Unknown: its jobs cannot be listed."] : jobLines(worker.jobs);
  return [
    ...factLines({ ...worker, jobs: [] }),
    ...labelled("Kills", kills.length > 0 ? kills : ["No jobs."]),
    ...labelled("Runs", [command]),
    "",
  ];
}

export function kickResultLines({ result, reasons, command, worker, notes }: KickReport): string[] {
  const who = idWithName(worker);
  const indented = reasons.map((reason) => `  ${reason}`);
  const lines = {
    refused: [`Refused to kick ${who}.`, ...indented, "", ...factLines(worker), ...stepLines(worker.steps)],
    "dry-run": [...kickPlanLines(worker, command ?? ""), `Dry run: ${who} would be restarted.`],
    restarted: [`Restarted ${who}.`],
    failed: [`The restart of ${who} failed:`, ...indented],
    unconfirmed: [`The restart of ${who} is unconfirmed:`, ...indented],
  };
  return [...lines[result], ...notes];
}

function headline(urgent: number, total: number): string {
  if (total === 0) return "The fleet lists no workers.";
  if (total === 1) return `1 worker, which needs ${urgent === 0 ? "no " : ""}attention.`;
  if (urgent === 0) return `None of ${plural(total, "worker")} needs attention.`;
  return `${urgent} of ${plural(total, "worker")} ${urgent === 1 ? "needs" : "need"} attention.`;
}

function factLines(worker: TriagedWorker): string[] {
  return [
    `${idWithName(worker)}: ${worker.verdict}`,
    ...labelled("Evidence", worker.evidence),
    ...labelled("Jobs", worker.jobs === UNKNOWN ? [] : jobLines(worker.jobs)),
    ...labelled("Not known", worker.notKnown),
  ];
}

const jobLines = (jobs: Job[]) =>
  jobs.map(
    ({ program, pid, ageSeconds }) => `${program}, running for ${formatDuration(ageSeconds * SECOND)} (pid ${pid})`,
  );

const stepLines = (steps: Step[]) =>
  labelled(
    "Next",
    steps.flatMap(({ advice, command }) => (command ? [advice, `  ${command}`] : [advice])),
  );

const labelled = (title: string, lines: string[]) =>
  lines.map((line, index) => `  ${(index === 0 ? title : "").padEnd(LABEL_WIDTH)}${line}`);
