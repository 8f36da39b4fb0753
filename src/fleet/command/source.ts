import type { Command, SourceOf } from "../../model/config.js";
import type { Observation, ProbeContext } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { describeExit, runProbe } from "../../system/probe.js";
import { unknown } from "../../util/measured.js";
import type { FleetSource } from "../source.js";
import { listSessions } from "./sessions.js";

/** Any fleet that three commands can describe. */
export function commandSource(commands: SourceOf<"command">): FleetSource {
  return {
    logs: [],
    observe: (context) => observe(commands, context),
  };
}

// Behind a dead bridge or a sick daemon a list is stale or falsely empty, and asking for one can start the daemon.
async function observe(commands: SourceOf<"command">, context: ProbeContext): Promise<Observation> {
  const bridge = await askBridge(commands.bridge, context);
  if (bridge.state !== "up") {
    return { bridge, roster: unknown(`the bridge is ${bridge.state === "down" ? "down" : "unknown"}`) };
  }
  const unhealthy = commands.health ? await askHealth(commands.health, context) : undefined;
  if (unhealthy) return { bridge, unhealthy, roster: unknown(unhealthy.why) };
  return { bridge, roster: await listSessions(commands.sessions, context) };
}

async function askBridge(command: Command, context: ProbeContext): Promise<Observation["bridge"]> {
  const result = await runProbe(command, { ...context, ignoreOutput: true });
  if (!result.known) return { state: UNKNOWN, why: result.why };
  if (result.value.code === 0) return { state: "up" };
  const why = `the bridge command ${describeExit(result.value.code)}`;
  return { state: result.value.code === 1 ? "down" : UNKNOWN, why };
}

async function askHealth(command: Command, context: ProbeContext): Promise<Observation["unhealthy"]> {
  const result = await runProbe(command, { ...context, ignoreOutput: true });
  if (!result.known) return { outcome: "unreadable", why: `health: ${result.why}` };
  const { code } = result.value;
  if (code === 0) return undefined;
  if (code === 2) return { outcome: "daemon-down", why: "the daemon is down (health exited 2)" };
  return { outcome: "unreadable", why: `health ${describeExit(code)}` };
}
