import { Command, Option } from "commander";
import { loadConfig } from "../config/load.js";
import { configOption, helpFooter, jsonOption } from "./options.js";
import { printJson, printLines, write } from "./output.js";
import { conclude } from "./run.js";

interface Flags {
  config?: string;
  json?: boolean;
  prometheus?: boolean;
}

export function statusCommand(): Command {
  return new Command("status")
    .description("measure the fleet now, and say how old the last tick is; records nothing")
    .addOption(configOption())
    .addOption(jsonOption())
    .addOption(new Option("--prometheus", "print text for node_exporter's textfile collector").conflicts("json"))
    .addHelpText(
      "after",
      helpFooter(["quietgap status", "quietgap status --prometheus > fleet.tmp; mv fleet.tmp fleet.prom"], {
        0: "no finding",
        1: "the last tick is overdue, or a gap is ongoing",
        2: "the daemon is down",
        3: "a probe gave no answer, or the journal could not be read",
        4: "the bridge is down",
        64: "usage, or an invalid config",
      }),
    )
    .action(async (flags: Flags) => {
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
