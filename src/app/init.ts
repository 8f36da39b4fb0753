import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { type BuiltInType, defaultSourceDir, detectSource } from "../config/detect.js";
import { resolveConfig, validateConfig } from "../config/load.js";
import { absolutePath, configPath, defaultJournalPath } from "../config/locations.js";
import { probeContext } from "../fleet/measure.js";
import { recogniseShape } from "../fleet/open-items.js";
import type { Command, ConfigFile, Counter, Source } from "../model/config.js";
import type { Tick } from "../model/tick.js";
import { packagePath } from "../system/installation.js";
import { probeOutput } from "../system/probe.js";
import { realPath } from "../system/same-file.js";
import { writeFileWhole } from "../system/write-file.js";
import { Failure } from "../util/failure.js";
import { rehearseTick } from "./heartbeat.js";

export interface InitChoices {
  config?: string;
  force?: boolean;
  source?: Source["type"];
  dir?: string;
  bridge?: Command;
  health?: Command;
  sessions?: Command;
  open?: Command;
  read?: Counter["read"];
  every: string;
  fleet?: string;
  journal?: string;
}

export interface Initialised {
  file: string;
  config: ConfigFile;
  /** A trial measurement, which is not recorded. */
  tick: Tick;
}

/** Writes a config that means the same from any folder, once a tick has been tried with it. */
export async function initialise(choices: InitChoices, warn: (message: string) => void): Promise<Initialised> {
  const file = configPath(choices.config);
  if (existsSync(file) && !choices.force)
    throw new Failure("usage", `${file} already exists. Edit it, or replace it with --force.`);
  if (choices.read && !choices.open) throw new Failure("usage", "--read describes the output of --open, so give both");
  const cwd = process.cwd();
  const config = validateConfig(
    {
      $schema: pathToFileURL(packagePath("dist", "schemas", "config.schema.json")).href,
      fleet: choices.fleet ?? "default",
      journal: choices.journal ? absolutePath(choices.journal, cwd) : defaultJournalPath(),
      every: choices.every,
      cwd,
      source: withTmuxSocket(chooseSource(choices, cwd)),
      ...(choices.open !== undefined && { open: { run: choices.open, read: choices.read ?? "number" } }),
    },
    "options",
  );
  if (config.open && !choices.read) {
    const output = await probeOutput(config.open.run, probeContext(resolveConfig(config, cwd)));
    const shape = output.known ? recogniseShape(output.value) : undefined;
    if (shape) config.open.read = shape;
    else warn("--open gave no answer of a known shape, so it is taken to print a number. If not, give --read.");
  }
  const tick = await rehearseTick(resolveConfig(config, cwd));
  // A config that is a link into someone's dotfiles stays one.
  writeFileWhole(realPath(file), `${JSON.stringify(config, null, 2)}\n`);
  return { file, config, tick };
}

function chooseSource({ source, dir, bridge, health, sessions }: InitChoices, cwd: string): Source {
  const hasCommands = [bridge, health, sessions].some((command) => command !== undefined);
  if (source === "command" || (!source && hasCommands)) {
    if (bridge && sessions && !dir) return { type: "command", bridge, ...(health && { health }), sessions };
    throw new Failure("usage", "the command source takes --bridge and --sessions, and no --dir");
  }
  if (hasCommands) throw new Failure("usage", "--bridge, --health and --sessions belong to --source command");
  if (source) return { type: source, dir: dir ? absolutePath(dir, cwd) : defaultSourceDir(source) };
  if (dir) throw new Failure("usage", "--dir needs --source, to say which kind of fleet is there");
  return detectSource() ?? noFleet();
}

// Inside tmux, $TMUX picks the server. Cron has no such variable, and would ask another one.
function withTmuxSocket(source: Source): Source {
  const tmuxSocket = process.env.TMUX?.replace(/,[^,]*,[^,]*$/, "");
  return source.type === "firstmate" && tmuxSocket ? { ...source, tmuxSocket } : source;
}

function noFleet(): never {
  const places = (["claude", "argus", "firstmate"] satisfies BuiltInType[]).map(defaultSourceDir);
  throw new Failure(
    "usage",
    `no fleet was found in ${places.join(", ")}.\n` +
      "Name it with --source claude|argus|firstmate --dir DIR, or describe any other with --bridge CMD --sessions CMD.",
  );
}
