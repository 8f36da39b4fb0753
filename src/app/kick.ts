import { dirname, join } from "node:path";
import type { Config } from "../model/config.js";
import type { Examined } from "../model/facts.js";
import type { KickReport, TriagedWorker, Verdict } from "../model/triage.js";
import { actionsPath, appendAction } from "../store/actions.js";
import { startAction } from "../system/action.js";
import { tryLock } from "../system/lock.js";
import { shellLine } from "../system/shell-line.js";
import { formatDuration, MINUTE } from "../util/duration.js";
import { Failure } from "../util/failure.js";
import { plural } from "../util/text.js";
import { examine } from "./triage/examine.js";
import { doubtsAbout } from "./triage/rules.js";
import { type Restart, restartOf } from "./triage/session-facts.js";
import { triageWorker } from "./triage/triage.js";

/** A fleet may give the old agent 30 s to go, and the new one 90 s to come up. */
const LONGEST_WAIT = 3 * MINUTE;

const NEVER_KICKED: Partial<Record<Verdict, string>> = {
  unknown: "a live agent may be at work",
  starting: "a restart would make a second one",
  conflict: "a person has to settle its worktree first",
  landed: "its work is merged",
  validating: "a validation run accounts for it",
};

export interface KickOptions {
  note?: string;
  killJobs?: boolean;
  force?: boolean;
  dryRun?: boolean;
  /** Called when nothing stands in the way any more, just before the restart runs. */
  beforeRestart?(worker: TriagedWorker, command: string): void;
}

/** Restarts one worker by the fleet's own command, unless that could lose work. It sends no signal. */
export async function kick(config: Config, idOrName: string, options: KickOptions = {}): Promise<KickReport> {
  const { workers, clock, notes } = await examine(config, { id: idOrName, askFleet: true });
  const [facts] = workers;
  if (!facts) throw new Error("a named worker is either examined or refused by its id");
  const { id } = facts;
  const worker = triageWorker(facts, clock);
  const refusals = reasonsToRefuse(facts, worker.verdict, options);
  const refuse = (reasons: string[]) =>
    ({ schema: 1, result: "refused", reasons, command: null, worker, notes }) as const;
  if (refusals.length > 0) return refuse(refusals);

  const restart = restartOf(config, id, options.note);
  if (!restart) throw new Failure("usage", 'this fleet has no restart command: set "restart" in the config');
  const unfilled = restart.placeholders.find((name) => name !== "session" && name !== "note");
  if (unfilled) throw new Failure("usage", `"restart" can use {session} and {note}, but not {${unfilled}}`);
  if (options.note !== undefined && Array.isArray(restart.command) && !restart.placeholders.includes("note")) {
    notes.push("The note is not passed on: the restart command has no {note}.");
  }

  const command = shellLine(restart.command, restart.variables);
  if (options.dryRun) return { schema: 1, result: "dry-run", reasons: [], command, worker, notes };
  const lock = await tryLock(join(dirname(actionsPath(config)), `.kick-${encodeURIComponent(id).slice(0, 200)}.lock`));
  if (!lock) return refuse(["Another kick is restarting it now."]);
  try {
    options.beforeRestart?.(worker, command);
    return { schema: 1, ...(await runRestart(config, restart, facts, worker.verdict)), command, worker, notes };
  } finally {
    lock.release();
  }
}

function reasonsToRefuse(facts: Examined, verdict: Verdict, { killJobs, force }: KickOptions): string[] {
  const { jobs, busy, specialKind, life } = facts;
  const never = NEVER_KICKED[verdict];
  if (never) return [`Its verdict is ${verdict}: ${never}. No flag overrides that.`];
  if (specialKind) return [`It is a ${specialKind}, which only its own command recovers. No flag overrides that.`];
  const doubts = doubtsAbout(facts);
  if (doubts.length > 0) return doubts.map((doubt) => `${doubt} No flag overrides that.`);

  const reasons: string[] = [];
  if (!killJobs && !jobs.known) reasons.push(`Its jobs cannot be listed: ${jobs.why}. --kill-jobs overrides that.`);
  if (!killJobs && jobs.known && jobs.value.length > 0) {
    reasons.push(
      `It runs ${plural(jobs.value.length, "job")}, which a restart would kill. --kill-jobs overrides that.`,
    );
  }
  if (!force && busy && life.state === "alive") reasons.push("It is mid-turn. --force overrides that.");
  return reasons;
}

async function runRestart(
  config: Config,
  { command, variables }: Restart,
  facts: Examined,
  verdict: Verdict,
): Promise<Pick<KickReport, "result" | "reasons">> {
  const who = { session: facts.id, name: facts.name };
  // Written first: a kick that cannot be recorded does not happen, and one that kills this process is not lost.
  appendAction(config, { action: "kick", ...who, reason: describeKicked(facts, verdict) });
  const fail = (reason: string, stderr = "") => {
    appendAction(config, { action: "kick-failed", ...who, reason });
    return { result: "failed" as const, reasons: [reason, ...stderr.split("\n").filter(Boolean)] };
  };

  const action = await startAction(command, { cwd: config.cwd, env: { ...process.env, ...variables } });
  if (!action.known) return fail(action.why);
  const end = await action.value.wait(LONGEST_WAIT);
  if (!end) {
    const reason = `the restart command is still running after ${formatDuration(LONGEST_WAIT)}, and was left to run`;
    return { result: "unconfirmed", reasons: [reason] };
  }
  return end.code === 0 ? { result: "restarted", reasons: [] } : fail(`the restart command ${end.how}`, end.stderr);
}

function describeKicked({ jobs, busy }: Examined, verdict: Verdict): string {
  const ofJobs = jobs.known ? jobs.value.length > 0 && plural(jobs.value.length, "job") : "jobs unknown";
  return [verdict, busy && "mid-turn", ofJobs].filter(Boolean).join(", ");
}
