import { setTimeout as sleep } from "node:timers/promises";
import { observeFleet } from "../../fleet/measure.js";
import type { Action } from "../../model/action.js";
import type { Command } from "../../model/config.js";
import type { Session } from "../../model/observation.js";
import { appendAction } from "../../store/actions.js";
import { type ActionEnd, type RunningAction, startAction } from "../../system/action.js";
import { argumentsOf, fillCommand } from "../../system/command.js";
import { formatDuration, SECOND } from "../../util/duration.js";
import { type Attempt, type Decision, noteFailure, pass, Veto } from "./attempt.js";
import { placeholdersOf } from "./campaign-checks.js";
import { describeSession, findRole } from "./coordinator-check.js";

/** How long a launcher that is still running is given. One that starts a daemon first can take 45 s. */
export const LAUNCHER_MS = 60 * SECOND;
const AFTER_LAUNCHER_MS = 30 * SECOND;
const POLL_MS = SECOND / 2;

/** What is recorded with a launch, so that a later tick can tell whether anything came of it. */
export type Progress = Required<Pick<Action, "open" | "tips">>;

export type LaunchCommand = NonNullable<Decision["command"]>;

export function launchCommand({ config, manifest }: Attempt, template: Command, handoff: string): LaunchCommand {
  const { command, variables } = fillCommand(template, { ...placeholdersOf(manifest), handoff });
  const env = { ...config.source?.variables, ...variables };
  return { arguments: argumentsOf(command), cwd: manifest.coordinator.worktree, env };
}

/** Records the launch, starts it, and waits for the coordinator to appear. */
export async function launch(attempt: Attempt, command: LaunchCommand, progress: Progress): Promise<void> {
  const { config, manifest, decision } = attempt;
  const subject = { revival: manifest.revival, manifest: decision.file, name: manifest.coordinator.role };
  // This throws if the line is not on disk: a launch off the record would escape every limit.
  appendAction(config, { action: "launch", ...subject, ...progress });

  const env = { ...process.env, PWD: command.cwd, ...command.env };
  const started = await startAction(command.arguments, { cwd: command.cwd, env });
  const result = started.known ? await awaitCoordinator(attempt, started.value) : failure(started.why);
  const failed = result instanceof Veto;
  const sequel = failed
    ? ({ action: "launch-failed", reason: result.reason } as const)
    : ({ action: "launched", session: result.id } as const);
  noteFailure(decision, () => appendAction(config, { ...sequel, ...subject }));
  if (failed) throw result;
  pass(attempt, "launch", `${describeSession(result)} is running in ${command.cwd}`);
}

const failure = (reason: string, detail = "") =>
  new Veto("launch", "findings", reason, `${reason}${detail}`, "launch-failed");

// The launcher's exit code proves nothing either way: only the roster does.
async function awaitCoordinator({ config, manifest }: Attempt, launcher: RunningAction): Promise<Session | Veto> {
  const began = performance.now();
  let deadline = began + LAUNCHER_MS;
  let end: ActionEnd | undefined;
  for (;;) {
    if (end) await sleep(POLL_MS);
    else {
      end = await launcher.wait(POLL_MS);
      if (end) deadline = performance.now() + (end.code === 0 ? AFTER_LAUNCHER_MS : 0);
    }
    const { roster } = await observeFleet(config);
    const attendance = roster.known ? findRole(manifest.coordinator, manifest, roster.value) : roster;
    if ("session" in attendance) return attendance.session;
    if (performance.now() < deadline) continue;

    if (end && end.code !== 0) return failure(`the launcher ${end.how}`, end.stderr && `: ${end.stderr}`);
    const doubt = "why" in attendance ? ` (${attendance.why})` : "";
    const launcherState = end ? end.how : "is still running";
    const waited = formatDuration(performance.now() - began);
    return failure("the coordinator did not appear", ` in ${waited}${doubt}; the launcher ${launcherState}`);
  }
}
