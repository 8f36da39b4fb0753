import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { SourceOf } from "../../model/config.js";
import { emptyRoster, type Observation, type ProbeContext } from "../../model/observation.js";
import { SECOND } from "../../util/duration.js";
import { known, unknown } from "../../util/measured.js";
import { type FleetSource, missingFolder } from "../source.js";
import { judgeBridge } from "./bridge.js";
import { readLock, readRoster } from "./files.js";
import { findOutsiders } from "./outsiders.js";
import { checkWorkers } from "./workers.js";

/** Claude Code's background daemon, read from its files. It is never contacted. */
export function claudeSource(settings: SourceOf<"claude">): FleetSource {
  return {
    observe: (context) => observe(settings, context),
    outsiders: (context) => findOutsiders(settings.dir, context),
    respawnsWithinMs: 20 * SECOND,
    logs: ["daemon.log.1", "daemon.log"].map((name) => join(settings.dir, name)),
    launch: ["claude", "--bg", "--name", "{role}", "--model", "{model}", "--", "{handoff}"],
    variables: () => variablesFor(settings.dir),
    restart: ["claude", "respawn", "{session}"],
  };
}

// Naming the default folder is not the same to `claude` as naming none: it then looks elsewhere for its login.
function variablesFor(dir: string): Record<string, string> {
  return dir === join(homedir(), ".claude") && !process.env.CLAUDE_CONFIG_DIR ? {} : { CLAUDE_CONFIG_DIR: dir };
}

async function observe(settings: SourceOf<"claude">, context: ProbeContext): Promise<Observation> {
  const { dir } = settings;
  if (!existsSync(dir)) return missingFolder(dir);
  const file = readRoster(dir);
  const [bridge, workers] = await Promise.all([
    judgeBridge(settings, readLock(dir), file, context),
    file.known && file.value && checkWorkers(dir, file.value.data.workers, file.value.modifiedAt, context),
  ]);
  if (!file.known) return { bridge, roster: file };
  if (workers) return { bridge, roster: known(workers) };
  const isTrulyEmpty = bridge.state === "up" || bridge.state === "idle";
  const roster = isTrulyEmpty
    ? known(emptyRoster())
    : unknown("there is no roster, and no working daemon to vouch for that");
  return { bridge, roster };
}
