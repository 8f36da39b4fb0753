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
  analyzeCommand,
  initCommand,
  cronCommand,
  statusCommand,
  heartbeatCommand,
  notifyCommand,
  manifestCommand,
  reviveCommand,
  pauseCommand,
  resumeCommand,
  triageCommand,
  kickCommand,
];

const EXAMPLES = [
  "quietgap analyze                  # why your agents stopped; needs no set-up",
  "quietgap analyze ~/.pm2/pm2.log   # what keeps restarting a service",
  "quietgap init --open TODO.md --notify URL && quietgap cron install",
];

const WORDS = `
Words:
  bridge   the program that keeps the fleet running, such as tmux or pm2
  tick     one measurement of the bridge, the live sessions and the work left
  journal  the file of ticks
  kick     an order to stop or restart a session`;

export function main(args: string[]): Promise<void> {
  const program = new Command("quietgap")
    .description(manifest.description)
    .version(manifest.version)
    .addHelpText("after", WORDS)
    .addHelpText(
      "after",
      helpFooter(EXAMPLES, {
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
