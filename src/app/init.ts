import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import {
  absolutePath,
  type ConfigFile,
  configPath,
  defaultJournalPath,
  resolveConfig,
  validateConfig,
} from "../config/load.js";
import { probeContext } from "../fleet/measure.js";
import { recogniseShape } from "../fleet/open-items.js";
import { type SourceFlags, type SourceKind, usualFolder } from "../fleet/source.js";
import { detectSource, SOURCES } from "../fleet/sources.js";
import type { Command, Counter } from "../model/config.js";
import type { Source } from "../model/source.js";
import type { Tick } from "../model/tick.js";
import { packagePath } from "../system/platform.js";
import { probeOutput } from "../system/probe.js";
import { realPath } from "../system/same-file.js";
import { writeFileWhole } from "../system/write-file.js";
import { Failure } from "../util/failure.js";
import { rehearseTick } from "./heartbeat.js";

export interface InitChoices extends SourceFlags {
  config?: string;
  force?: boolean;
  source?: string;
  open?: Command;
  read?: Counter["read"];
  every: string;
  fleet?: string;
  journal?: string;
}

export interface Initialised {
  file: string;
  config: ConfigFile;
  source?: Source;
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
      source: chooseSource(choices).setUp({
        ...choices,
        dir: choices.dir ? absolutePath(choices.dir, cwd) : undefined,
      }),
      ...(choices.open !== undefined && { open: { run: choices.open, read: choices.read ?? "number" } }),
    },
    "options",
  );
  const resolved = resolveConfig(config, cwd);
  if (config.open && !choices.read) {
    const output = await probeOutput(config.open.run, probeContext(resolved));
    const shape = output.known ? recogniseShape(output.value) : undefined;
    if (shape) config.open.read = shape;
    else warn("--open gave no answer of a known shape, so it is taken to print a number. If not, give --read.");
  }
  const tick = await rehearseTick(resolved);
  // A config that is a link into someone's dotfiles stays one.
  writeFileWhole(realPath(file), `${JSON.stringify(config, null, 2)}\n`);
  return { file, config, source: resolved.source, tick };
}

function chooseSource({ source, dir, bridge, health, sessions }: InitChoices): SourceKind {
  const hasCommands = [bridge, health, sessions].some((command) => command !== undefined);
  const implied = hasCommands ? SOURCES.find(({ schema }) => "bridge" in schema.shape) : undefined;
  if (implied && source && source !== implied.type) {
    throw new Failure("usage", `--bridge, --health and --sessions belong to --source ${implied.type}`);
  }
  const named = implied ?? SOURCES.find(({ type }) => type === source);
  if (!named && dir) throw new Failure("usage", "--dir needs --source, to say which kind of fleet is there");
  return named ?? detectSource() ?? noFleet();
}

function noFleet(): never {
  const usual = SOURCES.flatMap(({ type, home }) => (home ? [{ type, folder: usualFolder(home) }] : []));
  throw new Failure(
    "usage",
    `no fleet was found in ${usual.map(({ folder }) => folder).join(", ")}.\n` +
      `Name it with --source ${usual.map(({ type }) => type).join("|")} --dir DIR, ` +
      "or describe any other with --bridge CMD --sessions CMD.",
  );
}
