import * as z from "zod/mini";
import { type Command, command } from "../../model/config.js";
import type { Observation, ProbeContext } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { describeExit, runProbe } from "../../system/probe.js";
import { Failure } from "../../util/failure.js";
import { unknown } from "../../util/measured.js";
import type { SourceKind } from "../source.js";
import { listSessions } from "./sessions.js";

const schema = z.strictObject({
  type: z.literal("command"),
  bridge: command,
  health: z.optional(command),
  sessions: command,
});
type Settings = z.output<typeof schema>;

/** Any fleet that three commands can describe. */
export const commands = {
  type: "command",
  schema,
  programs: [],
  setUp({ dir, bridge, health, sessions }) {
    if (bridge && sessions && !dir) return { type: "command", bridge, ...(health && { health }), sessions };
    throw new Failure("usage", "the command source takes --bridge and --sessions, and no --dir");
  },
  open: (settings) => ({
    settings,
    observe: (context) => observe(settings, context),
    isUserDefined: true,
    logs: [],
    advice: [
      [/ID\[<tab>/, "Make the sessions command print one id a line, with tabs before the name and the pid."],
      [/^the bridge is/, "Sessions are believed only while the bridge command exits 0."],
    ],
  }),
} satisfies SourceKind<Settings>;

// Behind a dead bridge or a sick daemon a list is stale or falsely empty, and asking for one can start the daemon.
async function observe(settings: Settings, context: ProbeContext): Promise<Observation> {
  const bridge = await askBridge(settings.bridge, context);
  if (bridge.state !== "up") {
    return { bridge, roster: unknown(`the bridge is ${bridge.state === "down" ? "down" : "unknown"}`) };
  }
  const unhealthy = settings.health ? await askHealth(settings.health, context) : undefined;
  if (unhealthy) return { bridge, unhealthy, roster: unknown(unhealthy.why) };
  return { bridge, roster: await listSessions(settings.sessions, context) };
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
