import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { text } from "../../model/config.js";
import type { Observation, ProbeContext, Session } from "../../model/observation.js";
import { known, unknown } from "../../util/measured.js";
import { findSign, missingFolder, type SourceKind, unobservable, usualFolder } from "../source.js";
import { countOpenTasks, readTasks, type Task } from "./database.js";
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

async function observe(dir: string, context: ProbeContext): Promise<Observation> {
  if (!existsSync(dir)) return missingFolder(dir);
  // argus marks a task in progress after it has started its session, so in this order a new one never looks dead.
  const tasks = await readTasks(dir, context);
  const observation = await askDaemon(dir, context.timeoutMs);
  if (!observation.roster.known) return observation;
  if (!tasks.known) return { ...observation, unlisted: `Dead tasks and names are left out: ${tasks.why}.` };
  return { ...observation, roster: known(withTasks(observation.roster.value, tasks.value)) };
}

// An exited session leaves the daemon's list at once, so only its task shows that it is missing.
function withTasks(sessions: Session[], tasks: Task[]): Session[] {
  const names = new Map(tasks.map(({ id, name }) => [id, name || undefined]));
  const listed = new Set(sessions.map(({ id }) => id));
  const dead = tasks
    .filter(({ id, inProgress }) => inProgress && !listed.has(id))
    .map(({ id }): Session => ({ id, state: "gone", why: "its task is in progress, and has no session" }));
  return [...sessions, ...dead].map((session) => ({ ...session, name: names.get(session.id) }));
}

async function askDaemon(dir: string, timeoutMs: number): Promise<Observation> {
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
