import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { analyzeCommand } from "./analyze.js";
import { cronCommand } from "./cron.js";
import { heartbeatCommand } from "./heartbeat.js";
import { initCommand } from "./init.js";
import { kickCommand } from "./kick.js";
import { manifestCommand } from "./manifest.js";
import { notifyCommand } from "./notify.js";
import { helpFooter } from "./options.js";
import { pauseCommand, resumeCommand } from "./pause.js";
import { reviveCommand } from "./revive.js";
import { runCommandLine } from "./run.js";
import { statusCommand } from "./status.js";
import { triageCommand } from "./triage.js";

const COMMANDS = [
  heartbeatCommand,
  analyzeCommand,
  initCommand,
  statusCommand,
  cronCommand,
  notifyCommand,
  manifestCommand,
  reviveCommand,
  pauseCommand,
  resumeCommand,
  triageCommand,
  kickCommand,
];

export function main(args: string[]): Promise<void> {
  const program = new Command("quietgap")
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText(
      "after",
      helpFooter(["quietgap init && quietgap cron install", "quietgap analyze daemon.log"], {
        0: "done, or nothing to do",
        1: "findings, or an action that was refused or failed",
        2: "the daemon is down",
        3: "something could not be read or written",
        4: "the bridge is down",
        64: "usage, or an invalid config",
      }),
    );
  for (const command of COMMANDS) program.addCommand(command());
  return runCommandLine(program, args);
}
