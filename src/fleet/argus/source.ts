import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import type { SourceOf } from "../../model/config.js";
import { emptyRoster, type Observation, type ProbeContext } from "../../model/observation.js";
import { known, unknown } from "../../util/measured.js";
import { type FleetSource, missingFolder, unobservable } from "../source.js";
import { countOpenTasks } from "./open-tasks.js";
import { call } from "./rpc.js";
import { askForSessions } from "./sessions.js";

const pong = z.object({ OK: z.literal(true) });

/** The argus daemon, asked over its socket, because a crash leaves its pid file and socket behind. */
export function argusSource({ dir }: SourceOf<"argus">): FleetSource {
  return {
    observe: (context) => observe(dir, context),
    countOpen: (context) => countOpenTasks(dir, context),
    logs: ["daemon.log", "supervisor.log"].map((name) => join(dir, name)),
  };
}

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
    roster: listed.known ? known(listed.value ?? emptyRoster()) : listed,
  };
}
