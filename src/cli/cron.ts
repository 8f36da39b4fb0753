import { Command } from "commander";
import { configPath, loadConfig } from "../config/load.js";
import { type CommonFlags, fleetCommand, helpFooter } from "./options.js";
import { printJson, printLines } from "./output.js";
import { conclude } from "./run.js";

const EXIT_CODES = { 3: "the crontab could not be read or written", 64: "usage, or an invalid config" };
const screens = () => import("../report/status/setup.js");

export function cronCommand(): Command {
  const footer = helpFooter(["quietgap cron install", "quietgap cron status"], {
    0: "done, or nothing to do",
    1: "`cron status` found a problem",
    ...EXIT_CODES,
  });
  return new Command("cron")
    .description("install, check or remove the schedule in your crontab")
    .addHelpText("after", footer)
    .addCommand(
      subcommand("install", "schedule the heartbeat and revive, after a trial under cron's environment", {
        0: "the schedule is in place",
        3: "the crontab could not be read or written, or a tick would fail under cron",
        64: "usage, an invalid config, a cadence that cron cannot keep, or a copy in npx's cache",
      }).action(install),
    )
    .addCommand(
      subcommand("status", "say whether the schedule is armed, whether ticks arrive, and what one would record", {
        0: "armed, with no problem",
        1: "not armed, out of date, a path is gone, ticks are overdue, or a probe fails under cron",
        3: "the crontab or the journal could not be read",
      }).action(status),
    )
    .addCommand(
      subcommand("remove", "take this config's entries out, and leave the rest as it is", { 0: "no entry is left" })
        .option("--all", "remove the entries of every config")
        .action(remove),
    );
}

const subcommand = (name: string, description: string, exitCodes: Record<number, string>): Command =>
  fleetCommand(name, [`quietgap cron ${name}`], { ...EXIT_CODES, ...exitCodes }).description(description);

async function install(flags: CommonFlags): Promise<void> {
  const { installSchedule } = await import("../app/schedule/install.js");
  const config = loadConfig(flags.config);
  const installation = await installSchedule(config);
  if (flags.json) printJson(installation);
  else printLines((await screens()).installationLines(installation, config.source));
}

async function status(flags: CommonFlags): Promise<void> {
  const { inspectSchedule } = await import("../app/schedule/inspect.js");
  const health = await inspectSchedule(loadConfig(flags.config));
  if (flags.json) printJson(health);
  else printLines((await screens()).scheduleLines(health, Date.now()));
  conclude(health.problems.length > 0 ? "findings" : "ok");
}

async function remove(flags: CommonFlags & { all?: boolean }): Promise<void> {
  const { removeSchedule } = await import("../app/schedule/install.js");
  const removal = await removeSchedule(flags.all ? undefined : configPath(flags.config));
  if (flags.json) printJson(removal);
  else printLines((await screens()).removalLines(removal));
}
