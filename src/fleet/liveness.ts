import type { Liveness, ProbeContext } from "../model/observation.js";
import { bootedAt } from "../system/clocks.js";
import { processStart } from "../system/process-start.js";
import { MINUTE } from "../util/duration.js";

export interface ProcessRecord {
  pid?: number;
  procStart?: string;
  /** When the record was made. Start times on Linux count from the boot, so an older record proves nothing. */
  writtenAt: number;
}

/** Whether the very process that a record names is still running. */
export async function checkProcess(record: ProcessRecord, context: ProbeContext): Promise<Liveness> {
  const { pid, procStart, writtenAt } = record;
  if (pid === undefined) return { state: "unchecked", why: "no pid is recorded" };
  const start = await processStart(pid, context);
  if (!start.known) return { state: "unchecked", why: start.why };
  if (start.value === null) return { state: "gone", why: `pid ${pid} is gone` };
  if (procStart === undefined) return { state: "unchecked", why: `no start time is recorded for pid ${pid}` };
  if (procStart !== start.value) return { state: "gone", why: `pid ${pid} was reused: it has another start time` };
  if (writtenAt < bootedAt() - MINUTE) return { state: "gone", why: `pid ${pid} was recorded before this boot` };
  return { state: "alive" };
}
