import { basename } from "node:path";
import type { ProbeContext, Session, SessionDetails } from "../../model/observation.js";
import { known, type Measured } from "../../util/measured.js";
import { checkProcess } from "../liveness.js";
import { listSessionPids, readRoster, readSessionFile, type SessionRecord } from "./files.js";
import type { Settings } from "./source.js";
import { activityIn } from "./workers.js";

/** The sessions that the daemon does not run: interactive ones, and agents that outlived their terminal host. */
export async function findOutsiders(
  { dir, interactive }: Settings,
  context: ProbeContext,
): Promise<Measured<Session[]>> {
  const pids = listSessionPids(dir);
  if (!pids.known) return pids;
  const workers = await rosterAgents(dir, context);
  const ids = new Set(workers.map(({ id }) => id));
  const found: Session[] = [];
  for (const pid of pids.value) {
    const own = workers.filter((worker) => worker.pid === pid);
    const file = own.some(({ isHosted }) => isHosted) ? known(null) : readSessionFile(dir, pid);
    if (file.known && !file.value) continue;
    // A damaged file still names its pid, and matters only while that pid exists.
    const { data = {}, modifiedAt = Date.now() } = (file.known && file.value) || {};
    const isWorker = data.kind ? data.kind !== "interactive" : own.length > 0;
    const session =
      interactive && !isWorker ? describeInteractive(pid, data, ids) : { id: `pid ${pid}`, name: data.name };
    const liveness = await checkProcess({ pid, procStart: data.procStart, writtenAt: modifiedAt }, context);
    const why = !file.known && liveness.state === "unchecked" && { why: file.why };
    if (liveness.state !== "gone") ids.add(session.id);
    found.push({ ...session, pid, cwd: data.cwd, ...liveness, ...why });
  }
  // A session that was resumed can have left the file of its earlier process behind.
  return known(found.filter(({ id, state }) => state !== "gone" || !ids.has(id)));
}

/** Whether any session's file says that a person started it. Its process is not checked. */
export function hasTerminalSession(dir: string): boolean {
  const pids = listSessionPids(dir);
  const files = pids.known ? pids.value.map((pid) => readSessionFile(dir, pid)) : [];
  return files.some((file) => file.known && file.value?.data.kind === "interactive");
}

// Like a worker's, its id is the start of the session id, which also names its transcript.
function describeInteractive(pid: number, record: SessionRecord, taken: ReadonlySet<string>): SessionDetails {
  const short = record.sessionId?.match(/^[\da-f]{8}/)?.[0];
  return {
    id: short && !taken.has(short) ? short : `pid-${pid}`,
    name: record.name ?? (record.cwd && basename(record.cwd)),
    started: record.procStart,
    isInteractive: true,
    mayBeVacant: true,
    ...activityIn(record),
  };
}

// Unused spares are among these, so a placeholder is not mistaken for a person at work.
async function rosterAgents(dir: string, context: ProbeContext) {
  const roster = readRoster(dir);
  if (!roster.known || !roster.value) return [];
  const { data, modifiedAt: writtenAt } = roster.value;
  return Promise.all(
    Object.entries(data.workers).map(async ([id, worker]) => {
      const { state } = await checkProcess({ ...worker, writtenAt }, context);
      return { id, pid: worker.replPid ?? worker.pid, isHosted: state !== "gone" };
    }),
  );
}
