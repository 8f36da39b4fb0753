import type { Command, SourceOf } from "../../model/config.js";
import type { Observation, ProbeContext, Roster } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { describeExit, runProbe } from "../../system/probe.js";
import { type Measured, unknown } from "../../util/measured.js";
import type { FleetSource } from "../source.js";
import { listSessions } from "./sessions.js";

/** Any fleet that three commands can describe. */
export function commandSource(commands: SourceOf<"command">): FleetSource {
  return {
    logs: [],
    async observe(context) {
      const [bridge, unhealthy, listed] = await Promise.all([
        askBridge(commands.bridge, context),
        commands.health ? askHealth(commands.health, context) : undefined,
        listSessions(commands.sessions, context),
      ]);
      return { bridge, unhealthy, roster: believe(listed, bridge, unhealthy) };
    },
  };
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

// Behind a dead bridge or a sick daemon, a list is stale or falsely empty.
function believe(listed: Measured<Roster>, bridge: Observation["bridge"], unhealthy: Observation["unhealthy"]) {
  if (bridge.state !== "up") return unknown(`the bridge is ${bridge.state === "down" ? "down" : "unknown"}`);
  return unhealthy ? unknown(unhealthy.why) : listed;
}
