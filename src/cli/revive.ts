import type { Command } from "commander";
import type { Decision } from "../app/revive/attempt.js";
import { loadConfig } from "../config/load.js";
import { shellLine } from "../system/shell-line.js";
import { printable } from "../util/text.js";
import { describeFault } from "../util/validation.js";
import { type CommonFlags, fleetCommand } from "./options.js";
import { printJson, printLines, write } from "./output.js";
import { describeEnd, pauseAsJson } from "./pause.js";
import { conclude } from "./run.js";

export function reviveCommand(): Command {
  return fleetCommand("revive", ["quietgap revive --dry-run .claude/docs/revival/docs-site.json", "quietgap revive"], {
    0: "launched, or nothing to do",
    1: "an absent worker, a faulty manifest, or a launch that was refused or failed",
    2: "the daemon is down",
    3: "something could not be measured, read or written",
    4: "the bridge is down",
  })
    .description("relaunch the coordinator, the agent that directs the others, if it is absent and work is open")
    .argument("[file...]", "manifests, or folders of them (default: revive.manifests in the config)")
    .option("--dry-run", "print each check and the exact command, and change nothing")
    .action(async (files: string[], { dryRun = false, json, config }: CommonFlags & { dryRun?: boolean }) => {
      const { revive } = await import("../app/revive/revive.js");
      const { outcome, pause, revivals } = await revive(loadConfig(config), {
        paths: files.length > 0 ? files : undefined,
        dryRun,
        onWait: json ? undefined : (message) => printLines([message]),
      });
      if (json) printJson({ schema: 1, dryRun, outcome, pause: pause && pauseAsJson(pause), revivals });
      else if (pause) printLines([`Nothing to do: the fleet is paused ${await describeEnd(pause)}.`]);
      else if (revivals.length === 0)
        printLines(["Nothing to do: no manifest was named or found in revive.manifests."]);
      else for (const decision of revivals) printDecision(decision, dryRun);
      conclude(outcome);
    });
}

function printDecision(decision: Decision, dryRun: boolean): void {
  const { file, revival, checks, faults, notes, command } = decision;
  const shown = dryRun ? checks : checks.slice(-1);
  printLines([
    `${revival ?? file}: ${headline(decision)}`,
    ...shown.map(({ check, passed, says }) => `  ${passed ? "ok  " : "stop"}  ${check.padEnd(11)}  ${says}`),
    ...faults.map(describeFault),
    ...notes.map((note) => `  note: ${note}`),
  ]);
  // Its line ends and tabs stay, so that the command can be pasted.
  if (command) write(`\n${asShellText(command).replace(/[^\n\t]+/g, printable)}\n`);
}

function headline({ result, reason, outcome }: Decision): string {
  if (result === "launched") return "launched the coordinator";
  if (result === "would-launch") return "would launch the coordinator";
  if (result === "launch-failed") return "the launch failed";
  return `${outcome === "ok" ? "nothing to do" : "not launched"}: ${reason}`;
}

function asShellText(command: NonNullable<Decision["command"]>): string {
  return `${shellLine(["cd", command.cwd])} && ${shellLine(command.arguments, command.env)}`;
}
