import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { text } from "../../model/config.js";
import type { Observation, ProbeContext } from "../../model/observation.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { runCounter } from "../open-items.js";
import { findSign, missingFolder, type SourceKind, unobservable, usualFolder } from "../source.js";
import { askForSessions, call } from "./rpc.js";

const pong = z.object({ OK: z.literal(true) });

const schema = z.strictObject({ type: z.literal("argus"), dir: z.optional(text) });
const home = { folder: ".argus" };

/** The argus daemon, asked over its socket, because a crash leaves its pid file and socket behind. */
export const argus = {
  type: "argus",
  schema,
  home,
  programs: ["sqlite3"],
  detect: () => findSign(home, { running: "daemon.sock", used: "." }),
  setUp: ({ dir = usualFolder(home) }) => ({ type: "argus", dir }),
  open(written, absolute) {
    const dir = absolute(written.dir ?? usualFolder(home));
    return {
      settings: { ...written, dir },
      observe: (context) => observe(dir, context),
      countOpen: (context) => countOpenTasks(dir, context),
      logs: ["daemon.log", "supervisor.log"].map((name) => join(dir, name)),
      advice: [
        [/sqlite3 was not found/, 'Install sqlite3, or set "open" in the config to count another way.'],
        [/data\.sql does not exist/, 'Start argus once, or point "source.dir" in the config at its folder.'],
      ],
    };
  },
} satisfies SourceKind<z.output<typeof schema>>;

async function observe(dir: string, { timeoutMs }: ProbeContext): Promise<Observation> {
  if (!existsSync(dir)) return missingFolder(dir);
  const daemon = join(dir, "daemon.sock");
  const ping = await call(daemon, "Daemon.Ping", pong, timeoutMs);
  if (!ping.known) return unobservable(ping.why);
  if (!ping.value) return observeWithoutDaemon(dir, timeoutMs);
  const listed = await askForSessions(daemon, timeoutMs);
  if (!listed.known) return { bridge: { state: "up" }, roster: listed };
  const roster = listed.value ? known(listed.value) : unknown("the daemon stopped while it was being asked");
  return { bridge: { state: "up" }, roster };
}

// The supervisor owns the agents and outlives the daemon. With both gone, no agent is left.
async function observeWithoutDaemon(dir: string, timeoutMs: number): Promise<Observation> {
  const listed = await askForSessions(join(dir, "supervisor.sock"), timeoutMs);
  return {
    bridge: { state: "down", why: "nothing listens on daemon.sock", daemonGone: true },
    roster: listed.known ? known(listed.value ?? []) : listed,
  };
}

const QUERY = "SELECT count(*) FROM tasks WHERE archived = 0 AND status != 'complete'";

/** Counts the unfinished tasks in argus's database, through the sqlite3 program. */
async function countOpenTasks(dir: string, context: ProbeContext): Promise<Measured<number>> {
  const database = join(dir, "data.sql");
  if (!existsSync(database)) return unknown("data.sql does not exist or cannot be reached");
  // An empty init file keeps ~/.sqliterc from reshaping the output, and .timeout waits out a writer's lock.
  const flags = ["-readonly", "-batch", "-init", "/dev/null", "-cmd", `.timeout ${Math.ceil(context.timeoutMs / 2)}`];
  const run = ["sqlite3", ...flags, database, QUERY];
  const count = await runCounter({ run, read: "number" }, { ...context, cwd: undefined });
  return count.known ? count : unknown(`cannot query data.sql: ${count.why}`);
}
