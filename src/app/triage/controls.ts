import { defaultConfigPath } from "../../config/load.js";
import { type Config, PLACEHOLDER } from "../../model/config.js";
import type { Controls } from "../../model/facts.js";
import { type FilledCommand, fillCommand } from "../../system/command.js";
import { shellLine } from "../../system/shell-line.js";

export interface Restart extends FilledCommand {
  /** The placeholders that the config's command asks for. */
  placeholders: string[];
}

const DEFAULT_NOTE = "You were restarted. Check git status and git log, then carry on from there.";

export function restartOf(config: Config, session: string, note = DEFAULT_NOTE): Restart | undefined {
  const template = config.restart ?? config.source?.restart;
  if (!template) return undefined;
  const { command, variables } = fillCommand(template, { session, note });
  return {
    command,
    variables: { ...config.source?.variables, ...variables },
    placeholders: [...String(template).matchAll(new RegExp(PLACEHOLDER, "g"))].map(([, name = ""]) => name),
  };
}

export function sessionControls(config: Config, id: string): Controls {
  const restart = restartOf(config, id);
  return {
    triage: quietgapLine(config, ["triage"], id),
    kick: restart && quietgapLine(config, ["kick"], id),
    forcedKick: restart && quietgapLine(config, ["kick", "--force"], id),
    relaunch: restart && shellLine(restart.command, restart.variables),
    respawnsWithinMs: config.source?.respawnsWithinMs,
  };
}

export function quietgapLine({ file }: Config, words: string[], id: string): string {
  const named = file === undefined || file === defaultConfigPath() ? [] : ["--config", file];
  return shellLine(["quietgap", ...words, ...named, ...(id.startsWith("-") ? ["--"] : []), id]);
}
