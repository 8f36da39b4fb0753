import { resolve } from "node:path";
import { Command } from "commander";
import { recordTick } from "../app/record.js";
import { loadConfig } from "../config/load.js";
import { NO_SOURCE } from "../fleet/measure.js";
import { configOption, durationArgument, helpFooter } from "./options.js";
import { warn } from "./output.js";

interface Flags {
  once?: boolean;
  file?: string;
  every?: number;
  config?: string;
}

export function heartbeatCommand(): Command {
  return new Command("heartbeat")
    .description("append a tick to the journal: the bridge, the live sessions and the open items")
    .option("--once", "append one tick and exit")
    .option("--every <duration>", "the cadence that the tick states", durationArgument)
    .option("--file <journal>", "the journal to append to (default: the config's)")
    .addOption(configOption())
    .addHelpText(
      "after",
      helpFooter(["heartbeat --once"], {
        0: "the line is on disk, with or without a ? in it",
        3: "the line could not be written",
        64: "usage, or an invalid config",
      }),
    )
    .action(async (flags: Flags) => {
      const config = loadConfig(flags.config);
      if (flags.file) config.journal = resolve(flags.file);
      if (flags.every) config.everyMs = flags.every;
      await recordTick(config);
      if (!config.source) warn(`${NO_SOURCE}, so the tick says "?". Run \`quietgap init\` to set one up.`);
    });
}
