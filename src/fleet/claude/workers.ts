import { readdirSync } from "node:fs";
import { join } from "node:path";
import type { ProbeContext, Session, SessionDetails } from "../../model/observation.js";
import { describeError, errorCode } from "../../system/errors.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { checkProcess } from "../liveness.js";
import { readJob, readRoster, readSessionFile, type Worker } from "./files.js";

const BUSY_BY_STATUS = new Map([
  ["busy", true],
  ["shell", true],
  ["idle", false],
  ["waiting", false],
]);

/** Checks each worker by its own process: entries outlive their workers, and workers outlive the daemon. */
export async function checkWorkers(
  dir: string,
  workers: Record<string, Worker>,
  writtenAt: number,
  context: ProbeContext,
): Promise<Session[]> {
  const checked = Object.entries(workers).map(async ([id, worker]) => {
    const session = describe(dir, id, worker);
    if (!session) return [];
    const liveness = await checkProcess({ ...worker, writtenAt }, context);
    return [{ ...session, ...liveness, ...(liveness.state === "alive" && activity(dir, worker)) }];
  });
  return (await Promise.all(checked)).flat();
}

/** Gives nothing for a spare that no job has claimed, which is a placeholder and no session. */
function describe(dir: string, id: string, worker: Worker): SessionDetails | undefined {
  const job = readJob(dir, id);
  if (worker.dispatch?.source === "spare" && job.known && !job.value) return undefined;
  return {
    id,
    name: (job.known ? job.value?.data.name : undefined) ?? worker.dispatch?.seed?.name,
    started: worker.procStart,
    pid: worker.replPid ?? worker.pid,
    cwd: worker.cwd,
    launchedAt: worker.startedAt,
  };
}

function activity(dir: string, { replPid, replProcStart }: Worker): Partial<SessionDetails> {
  const file = replPid === undefined ? undefined : readSessionFile(dir, replPid);
  if (!file?.known || !file.value) return {};
  const { status, statusUpdatedAt, procStart } = file.value.data;
  // The file is named by pid alone, so it can be one that an earlier owner of the pid left behind.
  if (procStart && replProcStart && procStart !== replProcStart) return {};
  return { status, busy: BUSY_BY_STATUS.get(status ?? ""), progress: statusUpdatedAt, statusSince: statusUpdatedAt };
}

/** The sessions that the daemon does not run: interactive ones, and agents that outlived their terminal host. */
export async function findOutsiders(dir: string, context: ProbeContext): Promise<Measured<Session[]>> {
  const pids = listSessionPids(dir);
  if (!pids.known) return pids;
  const hosted = await hostedAgents(dir, context);
  const found: Session[] = [];
  for (const pid of pids.value.filter((pid) => !hosted.has(pid))) {
    const file = readSessionFile(dir, pid);
    if (file.known && !file.value) continue;
    // A damaged file still names its pid, and matters only while that pid exists.
    const { data, modifiedAt = Date.now() } = (file.known && file.value) || {};
    const session = { id: `pid ${pid}`, pid, name: data?.name, cwd: data?.cwd };
    const liveness = await checkProcess({ pid, procStart: data?.procStart, writtenAt: modifiedAt }, context);
    found.push({ ...session, ...liveness, ...(!file.known && liveness.state === "unchecked" && { why: file.why }) });
  }
  return known(found);
}

// The folder also holds keys, which are never opened.
function listSessionPids(dir: string): Measured<number[]> {
  try {
    const names = readdirSync(join(dir, "sessions")).filter((name) => /^[1-9]\d{0,8}\.json$/.test(name));
    return known(names.map((name) => Number.parseInt(name, 10)));
  } catch (error) {
    return errorCode(error) === "ENOENT" ? known([]) : unknown(`cannot list the sessions: ${describeError(error)}`);
  }
}

// Unused spares are among these, so a placeholder is not mistaken for a person at work.
async function hostedAgents(dir: string, context: ProbeContext): Promise<Set<number | undefined>> {
  const roster = readRoster(dir);
  const hosted = new Set<number | undefined>();
  if (!roster.known || !roster.value) return hosted;
  for (const worker of Object.values(roster.value.data.workers)) {
    const { state } = await checkProcess({ ...worker, writtenAt: roster.value.modifiedAt }, context);
    if (state !== "gone") hosted.add(worker.replPid ?? worker.pid);
  }
  return hosted;
}
