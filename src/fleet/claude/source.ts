import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import * as z from "zod/mini";
import { text } from "../../model/config.js";
import type { Observation, ProbeContext } from "../../model/observation.js";
import { SECOND } from "../../util/duration.js";
import { known, unknown } from "../../util/measured.js";
import { findSign, missingFolder, type SourceKind, usualFolder } from "../source.js";
import { judgeBridge } from "./bridge.js";
import { readLock, readRoster } from "./files.js";
import { findOutsiders, hasTerminalSession } from "./outsiders.js";
import { checkWorkers } from "./workers.js";

const schema = z.strictObject({
  type: z.literal("claude"),
  dir: z.optional(text),
  socketDir: z.optional(text),
  interactive: z.optional(z.boolean()),
});
const home = { variable: "CLAUDE_CONFIG_DIR", folder: ".claude" };

export type Settings = z.output<typeof schema> & { dir: string };

/** Claude Code's background daemon and its sessions in terminals, read from their files. Neither is contacted. */
export const claude = {
  type: "claude",
  schema,
  home,
  programs: ["claude"],
  // Most users of other fleets also have this folder, so alone it is the weakest sign.
  detect: () => findSign(home, { running: "daemon.lock", used: "daemon", installed: "." }),
  whenDetected: () => ({ type: "claude", interactive: !hasRunDaemon(usualFolder(home)) }),
  setUp: ({ dir = usualFolder(home), interactive = !hasRunDaemon(dir) || worksInTerminals(dir) }) => ({
    type: "claude",
    dir,
    ...(interactive && { interactive }),
  }),
  open(written, absolute) {
    const dir = absolute(written.dir ?? usualFolder(home));
    const settings = { ...written, dir, socketDir: written.socketDir && absolute(written.socketDir) };
    const variables = variablesFor(dir);
    return {
      settings,
      variables,
      observe: (context) => observe(settings, context),
      async outsiders(context) {
        const all = await findOutsiders(settings, context);
        return all.known ? known(all.value.filter(({ isInteractive }) => !isInteractive)) : all;
      },
      triage: async () => (await import("./triage.js")).triage(variables),
      adviceIfEmpty: written.interactive
        ? undefined
        : 'Sessions in terminals count only with "source.interactive": true.',
      respawnsWithinMs: 20 * SECOND,
      logs: ["daemon.log.1", "daemon.log"].map((name) => join(dir, name)),
      launch: ["claude", "--bg", "--name", "{role}", "--model", "{model}", "--", "{handoff}"],
      restart: ["claude", "respawn", "{session}"],
    };
  },
} satisfies SourceKind<z.output<typeof schema>>;

// Where none has, the roster would be empty for ever.
const hasRunDaemon = (dir: string) =>
  ["daemon.lock", "daemon", "daemon.log"].some((name) => existsSync(join(dir, name)));

// A daemon that ran once and is gone says nothing of the agents that are in terminals now.
const worksInTerminals = (dir: string) => !existsSync(join(dir, "daemon.lock")) && hasTerminalSession(dir);

// Naming the default folder is not the same to `claude` as naming none: it then looks elsewhere for its login.
function variablesFor(dir: string): Record<string, string> {
  return dir === join(homedir(), home.folder) && !process.env.CLAUDE_CONFIG_DIR ? {} : { CLAUDE_CONFIG_DIR: dir };
}

async function observe(settings: Settings, context: ProbeContext): Promise<Observation> {
  const { bridge, roster } = await observeDaemon(settings, context);
  if (!settings.interactive || !roster.known) return { bridge, roster };
  const outsiders = await findOutsiders(settings, context);
  if (!outsiders.known) return { bridge, roster: outsiders };
  return { bridge, roster: known([...roster.value, ...outsiders.value.filter(({ isInteractive }) => isInteractive)]) };
}

async function observeDaemon(settings: Settings, context: ProbeContext): Promise<Observation> {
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
  const roster = isTrulyEmpty ? known([]) : unknown("there is no roster, and no working daemon to vouch for that");
  return { bridge, roster };
}
