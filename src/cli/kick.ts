import type { Command } from "commander";
import type { KickOptions } from "../app/kick.js";
import { loadConfig } from "../config/load.js";
import { type CommonFlags, fleetCommand } from "./options.js";
import { printJson, printLines } from "./output.js";
import { conclude } from "./run.js";

export function kickCommand(): Command {
  return fleetCommand(
    "kick",
    ["quietgap kick a1b2c3d4 --dry-run", 'quietgap kick cart-tax-k4 --note "Tests pass; open the PR."'],
    {
      0: "restarted, or a dry run that would restart",
      1: "refused, or the restart failed",
      3: "the kick could not be recorded",
      64: "usage, an unknown or ambiguous worker, no restart command, or an invalid config",
    },
  )
    .summary("the last resort: restart one worker; its running jobs die with it")
    .description(
      "The last resort: restart one worker with the fleet's own restart command. Its running jobs die with the " +
        "restart. Run `quietgap triage ID` first, and try its gentler steps.",
    )
    .argument("<id>", "the worker's whole id, or its name if no other has it")
    .option("--note <text>", "what the new agent should know; fills {note} in the restart command")
    .option("--kill-jobs", "go ahead though it has running jobs, or they cannot be listed")
    .option("--force", "go ahead though it is mid-turn")
    .option("--dry-run", "say what would be run and killed, and stop there")
    .action(async (id: string, { json, config, ...options }: CommonFlags & KickOptions) => {
      const { kick } = await import("../app/kick.js");
      const { kickPlanLines, kickResultLines } = await import("../report/triage.js");
      const report = await kick(loadConfig(config), id, {
        ...options,
        beforeRestart: json ? undefined : (worker, command) => printLines(kickPlanLines(worker, command)),
      });
      if (json) printJson(report);
      else printLines(kickResultLines(report));
      conclude(report.result === "restarted" || report.result === "dry-run" ? "ok" : "findings");
    });
}
