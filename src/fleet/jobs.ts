import { basename } from "node:path";
import { familyOf, type RunningProcess } from "../system/process-tree.js";
import { SECOND } from "../util/duration.js";
import { isAgent, isRunByShell, isShell, shellTask } from "./programs.js";

/** An agent starts its resident helpers as it starts itself. */
const START_UP = 30 * SECOND;
const NAMES_A_HELPER = /(^|[^a-z])(mcp|modelcontextprotocol|lsp|language-?server|caffeinate)([^a-z]|$)/i;

/**
 * The commands that an agent runs through a shell. `agent` may also be a wrapper with the agent beneath it.
 * Where the tree leaves doubt, a process counts as a job: a wrong "none" gets work killed.
 */
export function jobsOf(agent: RunningProcess): RunningProcess[] {
  const isWrapper = isRunByShell(agent);
  return agent.children.flatMap((child) => {
    if (isWrapper && isAgent(child)) return jobsOf(child);
    if (isShell(child)) return isResidentHelper(child, agent) ? [] : commandsOf(child);
    if (isWrapper) return jobsOf(child);
    if (tookAShellsPlace(child, agent)) return isResidentHelper(child, agent) || isDetached(child) ? [] : [child];
    return familyOf(child).some((member) => isAgent(member)) ? jobsOf(child) : [];
  });
}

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
