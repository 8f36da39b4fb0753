import type { Command } from "../../model/config.js";
import type { Liveness, ProbeContext, Roster, Session } from "../../model/observation.js";
import { probeOutput } from "../../system/probe.js";
import { processStart } from "../../system/process-start.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { rosterOf } from "../liveness.js";

// An id holds no space, which is what tells a list from an error text printed with exit 0.
const LINE = /^([^\s\p{Cc}\uFFFD{["<][^\s\p{Cc}\uFFFD]{0,255}) *(?:\t([^\t]{0,256})(?:\t *([1-9]\d{0,8}))?)?$/u;
const MOST_SESSIONS = 10_000;

/** Runs the `sessions` command, and checks each pid that it gives. */
export async function listSessions(command: Command, context: ProbeContext): Promise<Measured<Roster>> {
  const output = await probeOutput(command, context);
  const listed = output.known ? parseSessions(output.value) : output;
  if (!listed.known) return listed;
  return known(rosterOf(await Promise.all(listed.value.map((session) => checkSession(session, context)))));
}

async function checkSession(session: Session, context: ProbeContext): Promise<[Session, Liveness]> {
  if (!session.pid) return [session, { state: "alive" }];
  const start = await processStart(session.pid, context);
  if (!start.known) return [session, { state: "unchecked", why: start.why }];
  if (start.value === null) return [session, { state: "gone", why: `pid ${session.pid} is gone` }];
  return [{ ...session, started: start.value }, { state: "alive" }];
}

function parseSessions(output: string): Measured<Session[]> {
  const sessions = new Map<string, Session>();
  let number = 0;
  // Splitting would hold every line at once, and a flood of them would exhaust the heap.
  for (const [line] of output.matchAll(/[^\n]*\n?/g)) {
    number += 1;
    if (line.trim() === "") continue;
    const [, id, name, pid] = LINE.exec(line.trimEnd().replace(/^ +/, "")) ?? [];
    if (id === undefined) return unknown(`line ${number} of the output is not ID[<tab>NAME[<tab>PID]]`);
    if (!sessions.has(id)) sessions.set(id, { id, name: name || undefined, pid: pid ? Number(pid) : undefined });
    if (sessions.size > MOST_SESSIONS) return unknown(`listed more than ${MOST_SESSIONS} sessions`);
  }
  return known([...sessions.values()]);
}
