import { defaultConfigPath } from "../../config/locations.js";
import { scriptPath, scriptVariables } from "../../fleet/firstmate/scripts.js";
import type { TaskRecord } from "../../fleet/firstmate/tasks.js";
import { fleetOf, fleetVariables } from "../../fleet/sources.js";
import { type Config, PLACEHOLDER, type SourceOf } from "../../model/config.js";
import { type FilledCommand, fillCommand } from "../../system/command.js";
import { shellLine } from "../../system/shell-line.js";
import { tmuxCommand } from "../../system/tmux.js";

/** The commands that a person can run on one worker, ready to paste. A fleet has only some of them. */
export interface Controls {
  triage: string;
  askFleet?: string;
  kick?: string;
  /** The fleet's own restart, with none of `kick`'s checks. */
  relaunch?: string;
  /** Its relaunch proves by itself that no agent is left. */
  relaunchIsSafeUnchecked?: boolean;
  /** Set when its daemon brings a dead worker back by itself. */
  respawnsWithinMs?: number;
  checkEndpoint?: string;
  look?: string;
  answer?: string;
  interrupt?: string;
  teardown?: string;
  review?: string;
}

export interface Restart extends FilledCommand {
  /** The placeholders that the config's command asks for. */
  placeholders: string[];
}

const DEFAULT_NOTE = "You were restarted. Check git status and git log, then carry on from there.";

export function restartOf(config: Config, session: string, note = DEFAULT_NOTE): Restart | undefined {
  const template = config.restart ?? fleetOf(config)?.restart;
  if (!template) return undefined;
  const { command, variables } = fillCommand(template, { session, note });
  return {
    command,
    variables: { ...fleetVariables(config), ...variables },
    placeholders: [...String(template).matchAll(new RegExp(PLACEHOLDER, "g"))].map(([, name = ""]) => name),
  };
}

export function sessionControls(config: Config, id: string): Controls {
  const restart = restartOf(config, id);
  const claude = (verb: string) => shellLine(["claude", verb, id], fleetVariables(config));
  return {
    triage: quietgapLine(config, ["triage"], id),
    kick: restart && quietgapLine(config, ["kick"], id),
    relaunch: restart && shellLine(restart.command, restart.variables),
    respawnsWithinMs: fleetOf(config)?.respawnsWithinMs,
    ...(config.source?.type === "claude" && { look: claude("logs"), answer: claude("attach") }),
  };
}

export function taskControls(config: Config, source: SourceOf<"firstmate">, id: string, task: TaskRecord): Controls {
  const script = (name: string, ...args: string[]) =>
    shellLine([scriptPath(source, name), id, ...args], scriptVariables(source));
  const tmux = (...args: string[]) => shellLine([...tmuxCommand(source.tmuxSocket), ...args]);
  const isLocal = !task.remoteHost;
  const window = isLocal && task.backend === "tmux" ? task.window : undefined;
  return {
    ...sessionControls(config, id),
    ...(task.kind === "secondmate" && { kick: undefined, relaunch: script("fm-spawn.sh", "--secondmate") }),
    relaunchIsSafeUnchecked: isLocal && task.backend === "herdr" && task.kind !== "secondmate",
    askFleet: quietgapLine(config, ["triage", "--ask-fleet"], id),
    checkEndpoint: window && tmux("list-windows", "-a"),
    // Each `=` asks tmux for that very name, and not for one that starts with it.
    look: window ? tmux("capture-pane", "-p", "-t", `=${window.replace(":", ":=")}`) : script("fm-crew-state.sh"),
    answer: script("fm-send.sh", "YOUR MESSAGE"),
    interrupt: isLocal ? script("fm-control.sh", "interrupt") : undefined,
    teardown: script("fm-teardown.sh"),
    review: isLocal && task.worktree ? shellLine(["git", "-C", task.worktree, "status", "--branch"]) : undefined,
  };
}

function quietgapLine({ file }: Config, words: string[], id: string): string {
  const named = file === undefined || file === defaultConfigPath() ? [] : ["--config", file];
  return shellLine(["quietgap", ...words, ...named, ...(id.startsWith("-") ? ["--"] : []), id]);
}
