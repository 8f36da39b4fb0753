import { resolve } from "node:path";
import { Command } from "commander";
import { beatForever, beatOnce, rehearseTick } from "../app/heartbeat.js";
import { loadConfig } from "../config/load.js";
import { NO_SOURCE } from "../fleet/measure.js";
import { Failure } from "../util/failure.js";
import { cadenceArgument, configOption, helpFooter } from "./options.js";
import { printJson, warn } from "./output.js";

interface Flags {
  once?: boolean;
  dryRun?: boolean;
  file?: string;
  every?: number;
  config?: string;
}

export function heartbeatCommand(): Command {
  return new Command("heartbeat")
    .description("append a tick to the journal: the bridge, the live sessions and the open items")
    .option("--once", "append one tick and exit")
    .option("--every <duration>", "keep recording at this cadence; with --once, only state it", cadenceArgument)
    .option("--dry-run", "print one tick, and do not append it, ping or notify")
    .option("--file <journal>", "the journal to append to (default: the config's)")
    .addOption(configOption())
    .addHelpText(
      "after",
      helpFooter(["heartbeat --once", "heartbeat --every 5m"], {
        0: "the line is on disk, with or without a ? in it; or the loop was told to stop",
        3: "the line could not be written",
        64: "usage, or an invalid config",
      }),
    )
    .action(heartbeat);
}

async function heartbeat(flags: Flags): Promise<void> {
  // Looping by default would leave one more process behind at each run of a crontab line that forgot --once.
  if (!flags.once && !flags.every && !flags.dryRun) {
    throw new Failure("usage", "give --once to append one tick, or --every 5m to keep recording");
  }
  if (flags.file === "") throw new Failure("usage", "--file needs a path");
  const config = loadConfig(flags.config);
  if (flags.file) config.journal = resolve(flags.file);
  if (flags.every) config.everyMs = flags.every;
  if (!config.source) warn(`${NO_SOURCE}, so the tick says "?". Run \`quietgap init\` to set one up.`);
  if (flags.dryRun) return printJson(await rehearseTick(config));
  if (flags.once) return (await beatOnce(config, warn)).told;
  // An append is synchronous, so a signal cannot cut one. Exiting drops a tick in progress and ends its probes.
  for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => process.exit());
  await beatForever(config, warn);
}
