import type { Command } from "../../model/config.js";
import { emptyRoster, type ProbeContext, type Roster, type Session } from "../../model/observation.js";
import { probeOutput } from "../../system/probe.js";
import { processStart } from "../../system/process-start.js";
import { known, type Measured, unknown } from "../../util/measured.js";

// An id holds no space, which is what tells a list from an error text printed with exit 0.
const LINE = /^([^\s\p{Cc}\uFFFD{["<][^\s\p{Cc}\uFFFD]{0,255}) *(?:\t([^\t]{0,256})(?:\t *([1-9]\d{0,8}))?)?$/u;
const MOST_SESSIONS = 10_000;

/** Runs the `sessions` command, and checks each pid that it gives. */
export async function listSessions(command: Command, context: ProbeContext): Promise<Measured<Roster>> {
  const output = await probeOutput(command, context);
  const listed = output.known ? parseSessions(output.value) : output;
  if (!listed.known) return listed;
  const roster = emptyRoster();
  const starts = await Promise.all(listed.value.map(({ pid }) => (pid ? processStart(pid, context) : undefined)));
  for (const [index, session] of listed.value.entries()) {
    const start = starts[index];
    if (!start) roster.live.push(session);
    else if (!start.known) roster.unchecked.push({ ...session, why: start.why });
    else if (start.value === null) roster.gone.push(session);
    else roster.live.push({ ...session, started: start.value });
  }
  return known(roster);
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
