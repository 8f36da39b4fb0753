import type { ProbeContext, Session, SessionDetails } from "../../model/observation.js";
import { checkProcess } from "../liveness.js";
import { readJob, readSessionFile, type SessionRecord, type Worker } from "./files.js";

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
  const { procStart } = file.value.data;
  // The file is named by pid alone, so it can be one that an earlier owner of the pid left behind.
  return procStart && replProcStart && procStart !== replProcStart ? {} : activityIn(file.value.data);
}

export function activityIn({ status, statusUpdatedAt }: SessionRecord): Partial<SessionDetails> {
  return { status, busy: BUSY_BY_STATUS.get(status ?? ""), progress: statusUpdatedAt, statusSince: statusUpdatedAt };
}
