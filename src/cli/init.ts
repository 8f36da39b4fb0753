import { type Command, Option } from "commander";
import * as z from "zod/mini";
import type { InitChoices } from "../app/init.js";
import { SOURCES } from "../fleet/sources.js";
import { COUNT_SHAPES, MESSAGE_FORMATS } from "../model/config.js";
import { shellLine } from "../system/shell-line.js";
import { parseJsonAs } from "../util/validation.js";
import { type CommonFlags, cadenceArgument, fleetCommand } from "./options.js";
import { printJson, printLines, warn } from "./output.js";

/** A command is a string for bash, or a JSON array of arguments, as in the config. */
const commandArgument = (text: string) => parseJsonAs(z.array(z.string()), text) ?? text;

// The config keeps the user's own spelling.
function cadenceText(text: string): string {
  cadenceArgument(text);
  return text;
}

export function initCommand(): Command {
  return fleetCommand(
    "init",
    [
      "quietgap init --open TODO.md --notify https://hooks.example.com/abc",
      "quietgap init --open 'gh issue list --limit 1000 --json number'",
    ],
    {
      0: "the config is written, with or without a ? in the trial",
      3: "the config or the journal cannot be written",
      64: "usage, no fleet was found, or a config exists and --force is not given",
    },
  )
    .description("detect the fleet, write a config, and show a trial measurement")
    .addOption(
      new Option("--source <type>", "the kind of fleet, if detection picks the wrong one").choices(
        SOURCES.map(({ type }) => type),
      ),
    )
    .option("--dir <folder>", "that fleet's folder (default: its usual place)")
    .option("--socket <name>", "for tmux: the server, by name or by path (default: the one with agents in it)")
    .option("--programs <name...>", "for tmux: agents that are not known by name")
    .option("--interactive", "for claude: count sessions in terminals (default: if there are some, and no daemon runs)")
    .option("--bridge <command>", "for any other fleet: exits 0 for up, 1 for down", commandArgument)
    .option("--sessions <command>", "for any other fleet: prints one session id a line", commandArgument)
    .option("--health <command>", "for any other fleet: exits 0, 2 (daemon down) or 3", commandArgument)
    .option(
      "--open <list|command>",
      "the open items: a Markdown list of boxes, or a command that counts",
      commandArgument,
    )
    .addOption(new Option("--read <shape>", "what --open prints; only lines must be named").choices(COUNT_SHAPES))
    .option("--notify <url>", "gets a message when the fleet stops, and when it is back")
    .addOption(
      new Option("--notify-format <format>", "default: text if the host's name has ntfy in it, else json").choices(
        MESSAGE_FORMATS,
      ),
    )
    .option("--notify-after <duration>", "how long a finding must last before it is told (default: 10m)")
    .option("--min-silence <duration>", "the shortest stall (default: 30m)")
    .option("--ping <url>", "a dead man's switch, called after each tick")
    .option("--restart <command>", "what `quietgap kick` runs", commandArgument)
    .option("--every <duration>", "the cadence of ticks", cadenceText, "5m")
    .option("--fleet <name>", "the name that ticks carry")
    .option("--journal <file>", "where ticks go (default: ~/.local/state/quietgap/heartbeat.ndjson)")
    .option("--force", "replace an existing config")
    .action(async (flags: InitChoices & CommonFlags) => {
      const { initialise } = await import("../app/init.js");
      const { initLines } = await import("../report/status/setup.js");
      const { source, ...result } = await initialise(flags, warn);
      const start = result.recorder === "cron" ? ["cron", "install"] : ["heartbeat", "--every", flags.every];
      const next = shellLine(["quietgap", ...start, ...(flags.config ? ["--config", result.file] : [])]);
      if (flags.json) printJson(result);
      else printLines(initLines(result, source, next));
    });
}
