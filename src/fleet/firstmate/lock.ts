import type { ProbeContext } from "../../model/observation.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { checkProcess, type Liveness } from "../liveness.js";
import { readHomeFile } from "./home.js";

/** Whether the process that holds a lock still runs; `null` if there is no lock. A lock is a link to a folder. */
export async function checkLock(home: string, lock: string, context: ProbeContext): Promise<Measured<Liveness | null>> {
  const pidFile = readHomeFile(home, `${lock}/pid`);
  if (!pidFile.known) return pidFile;
  if (!pidFile.value) return known(null);
  const pid = pidFile.value.text.trim();
  if (!/^[1-9]\d{0,8}$/.test(pid)) return unknown(`${lock}/pid holds no pid`);
  const identity = readHomeFile(home, `${lock}/pid-identity`);
  const procStart = identity.known ? identity.value?.text.match(/\blinux-starttime=(\d+)/)?.[1] : undefined;
  return known(await checkProcess({ pid: Number(pid), procStart, writtenAt: pidFile.value.modifiedAt }, context));
}
