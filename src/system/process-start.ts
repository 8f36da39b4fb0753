import { readFileSync } from "node:fs";
import type { ProbeContext } from "../model/observation.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { describeError, errorCode } from "./errors.js";
import { type Platform, THIS_PLATFORM } from "./platform.js";
import { runProbe } from "./probe.js";

/**
 * When a process started, in the OS's own words; `null` if it is gone or a zombie.
 * Pids are reused, so a pid names a process only together with this.
 */
export async function processStart(
  pid: number,
  context: ProbeContext,
  platform: Platform = THIS_PLATFORM,
): Promise<Measured<string | null>> {
  return platform.name === "linux" ? fromProc(pid, platform.proc) : fromPs(pid, context);
}

/** The fields of /proc/PID/stat from the third on. The second, the name, can itself hold spaces and brackets. */
export function statFields(stat: string): string[] {
  return stat.slice(stat.lastIndexOf(")") + 2).split(" ");
}

/** ps prints the start in the caller's zone and language; both are pinned so that it always reads the same. */
export const psEnvironment = ({ env }: ProbeContext) => ({ ...(env ?? process.env), LC_ALL: "C", TZ: "UTC" });

/** The pattern of ps's `lstart` under `psEnvironment`. */
export const PS_START = "\\w{3} \\w{3} [ \\d]\\d [\\d:]{8} \\d{4}";

function fromProc(pid: number, proc: string): Measured<string | null> {
  try {
    const fields = statFields(readFileSync(`${proc}/${pid}/stat`, "utf8"));
    if (fields[0] === "Z" || fields[0] === "X") return known(null);
    const start = fields[19] ?? "";
    return /^\d+$/.test(start) ? known(start) : unknown(`cannot understand /proc/${pid}/stat`);
  } catch (error) {
    // /proc can be mounted so as to hide processes, so the kernel has to confirm an absence.
    return exists(pid) ? unknown(`cannot read /proc/${pid}/stat: ${describeError(error)}`) : known(null);
  }
}

async function fromPs(pid: number, context: ProbeContext): Promise<Measured<string | null>> {
  const env = psEnvironment(context);
  const ps = await runProbe(["ps", "-o", "state=", "-o", "lstart=", "-p", String(pid)], { ...context, env });
  if (!ps.known) return unknown(`ps: ${ps.why}`);
  const [, state, start] = new RegExp(`^(\\S+)\\s+(${PS_START})$`).exec(ps.value.stdout.trim()) ?? [];
  if (state && start) return known(state.startsWith("Z") ? null : start);
  return exists(pid) ? unknown(`ps could not describe pid ${pid}`) : known(null);
}

// Signal 0 sends nothing.
function exists(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return errorCode(error) !== "ESRCH";
  }
}
