import { basename } from "node:path";
import type { RunningProcess } from "../system/process-tree.js";

const SHELL = /^-?(sh|bash|zsh|dash|ash|ksh|mksh|fish|csh|tcsh|nu)$/;
const INTERPRETER = /^(node|nodejs|bun|deno|python[\d.]*)$/i;
const AGENTS = ["claude", "codex", "opencode", "pi", "grok", "kimi", "gemini", "cursor-agent", "muse"];
// Some installs run a file named for its version, or `cli.js`, so only the folder tells what it is.
const AGENT_FOLDER = /\/(claude\/versions|claude-code|pi-coding-agent|gemini-cli|cursor-agent)\//;

export const isShellName = (name: string): boolean => SHELL.test(basename(name));

/** A shell by the kernel's name for it. On Linux a script that is run by its own name has that name instead. */
export const isShell = ({ name }: RunningProcess): boolean => isShellName(name);

/** A shell, or a script that a shell interprets. */
export const isRunByShell = (running: RunningProcess): boolean =>
  isShell(running) || isShellName(running.commandLine()[0] ?? "");

/** What a shell was started to do: run a `-c` string, run a script file, or read commands as they come. */
export function shellTask(shell: RunningProcess): "string" | "script" | "prompt" {
  if (shell.commandLine().some((word, index) => index > 0 && /^-[a-z]*c[a-z]*$/.test(word))) return "string";
  return scriptOf(shell) === undefined ? "prompt" : "script";
}

/** Whether a process is a coding agent, by its program or its script. `vim claude` is none. */
export function isAgent(running: RunningProcess, otherAgents: readonly string[] = []): boolean {
  const names = [...AGENTS, ...otherAgents.filter((name) => !isShellName(name)).map(bareName)];
  const [program = ""] = running.commandLine();
  const runsScript = isShellName(program) ? shellTask(running) === "script" : INTERPRETER.test(basename(program));
  const paths = [running.name, program, (runsScript && scriptOf(running)) || ""];
  return paths.some((path) => names.includes(bareName(path)) || AGENT_FOLDER.test(path));
}

// A process can add words to its own name, and muse runs a file named for its version.
const bareName = (path: string) => basename(path).replace(/(\.([cm]?js|exe)|-bin-\d.*| .*)$/, "");

function scriptOf(running: RunningProcess): string | undefined {
  const words = running.commandLine();
  const isOptionValue = (index: number) => /^(-[oO]|--rcfile|--init-file)$/.test(words[index - 1] ?? "");
  return words.find((word, index) => index > 0 && !word.startsWith("-") && !isOptionValue(index));
}
