import * as z from "zod/mini";
import { type Command, command } from "../../model/config.js";
import type { Observation, ProbeContext, Session } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { describeExit, probeOutput, runProbe } from "../../system/probe.js";
import { processStart } from "../../system/process-start.js";
import { Failure } from "../../util/failure.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import type { SourceKind } from "../source.js";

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
  setUp({ bridge, health, sessions }) {
    if (bridge && sessions) return { type: "command", bridge, ...(health && { health }), sessions };
    throw new Failure("usage", "the command source takes --bridge and --sessions");
  },
  open: (settings) => ({
    settings,
    observe: (context) => observe(settings, context),
    isUserDefined: true,
    logs: [],
    advice: [
      [
        /ID\[<tab>/,
        "Make the sessions command print one id a line, with tabs before the name, the pid and the progress.",
      ],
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
  return { bridge, roster: await listSessions(settings.sessions, context), progressOnly: true };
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

// An id holds no space, which is what tells a list from an error text printed with exit 0.
const LINE =
  /^([^\s\p{Cc}\uFFFD{["<][^\s\p{Cc}\uFFFD]{0,255}) *(?:\t([^\t]{0,256})(?:\t *([1-9]\d{0,8})? *(?:\t *([^\t]+))?)?)?$/u;
const SHAPE = "ID[<tab>NAME[<tab>PID[<tab>PROGRESS]]]";
const MOST_SESSIONS = 10_000;

/** Runs the `sessions` command, and checks each pid that it gives. */
async function listSessions(command: Command, context: ProbeContext): Promise<Measured<Session[]>> {
  const output = await probeOutput(command, context);
  const listed = output.known ? parseSessions(output.value) : output;
  if (!listed.known) return listed;
  return known(await Promise.all(listed.value.map((session) => checkSession(session, context))));
}

async function checkSession(session: Session, context: ProbeContext): Promise<Session> {
  if (!session.pid) return session;
  const start = await processStart(session.pid, context);
  if (!start.known) return { ...session, state: "unchecked", why: start.why };
  if (start.value === null) return { ...session, state: "gone", why: `pid ${session.pid} is gone` };
  return { ...session, started: start.value };
}

function parseSessions(output: string): Measured<Session[]> {
  const sessions = new Map<string, Session>();
  let number = 0;
  // Splitting would hold every line at once, and a flood of them would exhaust the heap.
  for (const [line] of output.matchAll(/[^\n]*\n?/g)) {
    number += 1;
    if (line.trim() === "") continue;
    const [, id, name, pid, progress] = LINE.exec(line.trimEnd().replace(/^ +/, "")) ?? [];
    if (id === undefined) return unknown(`line ${number} of the output is not ${SHAPE}`);
    const session: Session = { id, name: name || undefined, pid: pid ? Number(pid) : undefined, state: "alive" };
    if (progress) session.progress = readProgress(progress);
    if (!sessions.has(id)) sessions.set(id, session);
    if (sessions.size > MOST_SESSIONS) return unknown(`listed more than ${MOST_SESSIONS} sessions`);
  }
  return known([...sessions.values()]);
}

// Only a change matters. Anything longer than a word may be a line of a log, which must not reach the journal.
function readProgress(text: string): number | string {
  if (/^\d{1,15}$/.test(text)) return Number(text);
  if (/^[\w.:+-]{1,64}$/.test(text)) return text;
  return process.getBuiltinModule("crypto").createHash("sha256").update(text).digest("hex").slice(0, 16);
}
