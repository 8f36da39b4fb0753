import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Observation, ProbeContext } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { describeError } from "../../system/errors.js";
import { checkProcess } from "../liveness.js";
import type { LockFile, RosterFile } from "./files.js";
import type { Settings } from "./source.js";

type BridgeState = Observation["bridge"];

export async function judgeBridge(
  settings: Settings,
  lock: LockFile,
  roster: RosterFile,
  context: ProbeContext,
): Promise<BridgeState> {
  if (!lock.known) return { state: UNKNOWN, why: lock.why };
  if (!lock.value) return judgeWithoutLock(roster);
  const { data, modifiedAt } = lock.value;
  const daemon = await checkProcess({ ...data, writtenAt: data.startedAt ?? modifiedAt }, context);
  if (daemon.state === "alive") return judgeSocket(settings.socketDir ?? (await defaultSocketDir(settings.dir)));
  const why = `daemon.lock: ${daemon.why}`;
  return daemon.state === "gone" ? { state: "down", why, daemonGone: true } : { state: UNKNOWN, why };
}

export async function defaultSocketDir(dir: string): Promise<string> {
  const { createHash } = await import("node:crypto");
  const hash = createHash("sha256").update(resolve(dir)).digest("hex").slice(0, 8);
  return `/tmp/cc-daemon-${process.getuid?.()}/${hash}`;
}

function judgeWithoutLock(roster: RosterFile): BridgeState {
  if (!roster.known) return { state: UNKNOWN, why: `no daemon.lock, and ${roster.why}` };
  const listed = Object.keys(roster.value?.data.workers ?? {}).length;
  if (listed === 0) return { state: "idle" };
  return { state: "down", why: "no daemon.lock, but the roster lists workers", daemonGone: true };
}

// Only stat: a client's connection would keep the daemon alive.
function judgeSocket(folder: string): BridgeState {
  try {
    const exists = statSync(join(folder, "control.sock"), { throwIfNoEntry: false });
    return exists ? { state: "up" } : { state: "down", why: "the daemon is alive but has no control socket" };
  } catch (error) {
    return { state: UNKNOWN, why: `cannot check the control socket: ${describeError(error)}` };
  }
}
