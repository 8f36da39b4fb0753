import { existsSync } from "node:fs";
import { pathToFileURL } from "node:url";
import {
  absolutePath,
  type ConfigFile,
  configPath,
  DEFAULT_TIMEOUT,
  defaultJournalPath,
  resolveConfig,
  validateConfig,
} from "../config/load.js";
import { probeContext } from "../fleet/measure.js";
import { recogniseShape } from "../fleet/open-items.js";
import type { SourceFlags, SourceKind } from "../fleet/source.js";
import { detectSource, noFleet, SOURCES } from "../fleet/sources.js";
import type { Command, Counter, Recipient } from "../model/config.js";
import type { Source } from "../model/source.js";
import type { Tick } from "../model/tick.js";
import { packagePath } from "../system/platform.js";
import { probeOutput } from "../system/probe.js";
import { realPath } from "../system/same-file.js";
import { writeFileWhole } from "../system/write-file.js";
import { Failure } from "../util/failure.js";
import { rehearseTick } from "./heartbeat.js";
import { canSchedule } from "./schedule/plan.js";

export interface InitChoices extends Omit<SourceFlags, "absolute"> {
  config?: string;
  force?: boolean;
  source?: string;
  open?: Command;
  read?: Counter["read"];
  every: string;
  minSilence?: string;
  notify?: string;
  notifyFormat?: Recipient["format"];
  notifyAfter?: string;
  ping?: string;
  restart?: Command;
  fleet?: string;
  journal?: string;
}

export interface Initialised {
  file: string;
  /** Without its URLs, which are secrets. */
  config: ConfigFile;
  source?: Source;
  /** A trial measurement, which is not recorded. */
  tick: Tick;
  /** What starts the recording: cron where it can keep the cadence, and otherwise the loop. */
  recorder: "cron" | "loop";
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
      minSilence: choices.minSilence,
      cwd,
      source: await setUpSource(choices, cwd),
      open: openOf(choices, cwd),
      notify: notifyOf(choices),
      ping: choices.ping,
      restart: choices.restart,
    },
    "options",
  );
  const resolved = resolveConfig(config, cwd);
  if (config.open?.run && !choices.read) {
    const output = await probeOutput(config.open.run, probeContext(resolved));
    const shape = output.known ? recogniseShape(output.value) : undefined;
    if (shape) config.open.read = shape;
    else warn("--open gave no answer of a known shape, so it is taken to print a number. If not, give --read.");
  }
  const tick = await rehearseTick(resolveConfig(config, cwd));
  // A config that is a link into someone's dotfiles stays one.
  writeFileWhole(realPath(file), `${JSON.stringify(config, null, 2)}\n`);
  const recorder = canSchedule(resolved) ? "cron" : "loop";
  return { file, config: withoutSecrets(config), source: resolved.source, tick, recorder };
}

// A list is known by its ending. With a space in it, it could also be the end of a command.
function openOf({ open, read }: InitChoices, cwd: string): ConfigFile["open"] {
  if (open === undefined) return undefined;
  const isList = typeof open === "string" && !read && /\.(md|markdown|txt)$/i.test(open);
  const file = isList ? absolutePath(open, cwd) : "";
  return isList && (!/\s/.test(open) || existsSync(file)) ? { file } : { run: open, read: read ?? "number" };
}

function notifyOf({ notify: url, notifyFormat, notifyAfter: after }: InitChoices): ConfigFile["notify"] {
  if (url === undefined) {
    if (notifyFormat || after) throw new Failure("usage", "--notify-format and --notify-after need --notify");
    return undefined;
  }
  return { url, format: notifyFormat ?? (/^https?:\/\/[^/]*\bntfy\b/.test(url) ? "text" : undefined), after };
}

const withoutSecrets = ({ ping, notify, ...config }: ConfigFile): ConfigFile => ({
  ...config,
  ping: ping && "(hidden)",
  notify: notify && { ...notify, url: "(hidden)" },
});

async function setUpSource(choices: InitChoices, cwd: string) {
  const absolute = (path: string) => absolutePath(path, cwd);
  const flags = { ...choices, dir: choices.dir ? absolute(choices.dir) : undefined, absolute };
  const named = namedSource(choices);
  const places = new Map<SourceKind, Partial<SourceFlags>>();
  for (const kind of named ? [named] : SOURCES) {
    const place = await kind.findAgents?.(flags, { timeoutMs: DEFAULT_TIMEOUT });
    if (place) places.set(kind, place);
  }
  const kind = named ?? detectSource([...places.keys()]) ?? noFleet();
  return kind.setUp({ ...flags, ...places.get(kind) });
}

/** Each of these flags is a key of one source, and so names it. */
const TELLING_FLAGS = ["bridge", "health", "sessions", "socket", "programs", "interactive"] as const;

function namedSource(choices: InitChoices): SourceKind | undefined {
  let named = SOURCES.find(({ type }) => type === choices.source);
  for (const flag of TELLING_FLAGS.filter((flag) => choices[flag] !== undefined)) {
    const owner = SOURCES.find(({ schema }) => flag in schema.shape);
    if (named && named !== owner) throw new Failure("usage", `--${flag} belongs to --source ${owner?.type}`);
    named = owner;
  }
  if (!named && choices.dir) throw new Failure("usage", "--dir needs --source, to say which kind of fleet is there");
  if (named && choices.dir && !named.home) throw new Failure("usage", `--source ${named.type} takes no --dir`);
  return named;
}
