import { basename } from "node:path";
import { familyOf, type RunningProcess } from "../system/process-tree.js";
import { SECOND } from "../util/duration.js";
import { isAgent, isRunByShell, isShell, shellTask } from "./programs.js";

/** An agent starts its resident helpers as it starts itself. */
const START_UP = 30 * SECOND;
const NAMES_A_HELPER = /(^|[^a-z])(mcp|modelcontextprotocol|lsp|language-?server|caffeinate)([^a-z]|$)/i;

/** A doubtful one may be the agent itself under another name, or its helper. */
export type JobProcess = RunningProcess & { isDoubtful?: boolean };

/**
 * The commands that an agent runs. `agent` may also be a wrapper with the agent beneath it.
 * Where the tree leaves doubt, a process counts as a job: a wrong "none" gets work killed.
 */
export function jobsOf(agent: RunningProcess): JobProcess[] {
  // The agents that are known run commands through a shell, and start only helpers directly. Of others, nothing is known.
  const mayRunCommandsItself = isRunByShell(agent) || !isAgent(agent);
  return agent.children.flatMap((child) => {
    if (isSubshell(child, agent)) return commandsOf(child);
    if (mayRunCommandsItself && isAgent(child)) return jobsOf(child);
    if (isShell(child)) return isResidentHelper(child, agent) ? [] : commandsOf(child);
    if (!mayRunCommandsItself && tookAShellsPlace(child, agent)) return asJob(child, agent);
    if (familyOf(child).some((member) => isAgent(member))) return jobsOf(child);
    return mayRunCommandsItself
      ? [...asJob({ ...child, isDoubtful: true }, agent), ...shellCommandsOf(child, agent)]
      : [];
  });
}

// A script's subshell has the script's own name, and so would pass for the agent.
const isSubshell = (child: RunningProcess, agent: RunningProcess) =>
  isAgent(child) && isRunByShell(child) && String(child.commandLine()) === String(agent.commandLine());

// If the child is the agent, these are its jobs.
const shellCommandsOf = (child: RunningProcess, agent: RunningProcess) =>
  isResidentHelper(child, agent) ? [] : child.children.filter(isShell).flatMap(commandsOf);

const asJob = (child: JobProcess, agent: RunningProcess) =>
  isResidentHelper(child, agent) || isDetached(child) ? [] : [child];

/** A process can rewrite its name to hold its arguments, as npm does, so only the first word is shown. */
export const programName = ({ name }: RunningProcess): string => name.trim().split(/\s/)[0] || "?";

function commandsOf(shell: RunningProcess): RunningProcess[] {
  const attached = shell.children.filter(({ session }) => session === shell.session);
  const commands = attached.flatMap((child) => (isShell(child) ? commandsOf(child) : [child]));
  // A shell that waits at its prompt runs nothing. Any other is at work, if only between two commands.
  return commands.length > 0 || shellTask(shell) === "prompt" ? commands : [shell];
}

// bash and zsh replace themselves with the last command of `-c`, which then looks like a helper. They leave a
// trace: `_` is set to the program's path. Where that cannot be read, or the agent would have passed on the same
// value, a late start has to do.
function tookAShellsPlace(child: RunningProcess, agent: RunningProcess): boolean {
  const [own, inherited] = [child.variable("_"), agent.variable("_")];
  if (own === null) return false;
  if (own !== undefined && inherited !== undefined) {
    if (own !== inherited) return true;
    if (![child.name, basename(child.commandLine()[0] ?? "")].includes(basename(own))) return false;
  }
  return !startedWith(agent, child) && !namesAHelper(child);
}

// Neither sign is enough alone: a job can start early, and can have "mcp" among its arguments.
const isResidentHelper = (child: RunningProcess, agent: RunningProcess) =>
  startedWith(agent, child) && namesAHelper(child);

const startedWith = (agent: RunningProcess, child: RunningProcess) => agent.ageMs - child.ageMs < START_UP;

// Claude Code wraps each of its commands in `eval`, and none of its helpers.
function namesAHelper(running: RunningProcess): boolean {
  const line = running.commandLine().join(" ");
  return NAMES_A_HELPER.test(line) && !/\beval /.test(line);
}

const isDetached = (running: RunningProcess) => basename(running.variable("_") ?? "") === "setsid";
