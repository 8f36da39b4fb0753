import type { Command } from "commander";
import { loadConfig } from "../config/load.js";
import { type CommonFlags, fleetCommand } from "./options.js";
import { printJson, printLines } from "./output.js";
import { conclude } from "./run.js";

export function triageCommand(): Command {
  return fleetCommand("triage", ["quietgap triage", "quietgap triage cart-tax-k4 --ask-fleet --json"], {
    0: "no worker needs attention",
    1: "a worker needs attention, or nobody is at work on open items",
    2: "the daemon is down, so the workers cannot be listed",
    3: "the workers cannot be listed",
    4: "the bridge is down, and no worker is known to need attention",
    64: "usage, an unknown or ambiguous worker, or an invalid config",
  })
    .description("give each worker a verdict, its evidence and the next command to run; changes nothing")
    .argument("[id]", "one worker, by its id or name (default: all)")
    .option("--ask-fleet", "also run the fleet's own state command, which finds validation runs and may open ssh")
    .action(async (id: string | undefined, flags: CommonFlags & { askFleet?: boolean }) => {
      const { triage, triageOutcome } = await import("../app/triage/triage.js");
      const { triageLines } = await import("../report/triage.js");
      const report = await triage(loadConfig(flags.config), { id, askFleet: flags.askFleet });
      if (flags.json) printJson(report);
      else printLines(triageLines(report));
      conclude(triageOutcome(report));
    });
}
