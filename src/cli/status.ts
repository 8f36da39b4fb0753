import { type Command, Option } from "commander";
import { loadConfig } from "../config/load.js";
import { type CommonFlags, fleetCommand } from "./options.js";
import { printJson, printLines, write } from "./output.js";
import { conclude } from "./run.js";

export function statusCommand(): Command {
  return fleetCommand(
    "status",
    ["quietgap status", "quietgap status --prometheus > fleet.tmp; mv fleet.tmp fleet.prom"],
    {
      0: "no finding",
      1: "the last tick is overdue, or a gap is ongoing",
      2: "the daemon is down",
      3: "a probe gave no answer, or the journal could not be read",
      4: "the bridge is down",
    },
  )
    .description("measure the fleet now, and say how old the last tick is; records nothing")
    .addOption(new Option("--prometheus", "print text for node_exporter's textfile collector").conflicts("json"))
    .action(async (flags: CommonFlags & { prometheus?: boolean }) => {
      const { checkStatus } = await import("../app/status.js");
      const { statusJson, statusLines } = await import("../report/status/status.js");
      const { prometheusText } = await import("../report/status/prometheus.js");
      const config = loadConfig(flags.config);
      const status = await checkStatus(config);
      if (flags.prometheus) write(prometheusText(status));
      else if (flags.json) printJson(statusJson(status));
      else printLines(statusLines(status, config.source));
      conclude(status.outcome);
    });
}
