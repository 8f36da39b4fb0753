import { mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { SECOND } from "../util/duration.js";
import { Failure } from "../util/failure.js";
import { onInterrupt, withoutItsSignalListeners } from "./cleanup.js";
import { describeError, errorCode } from "./errors.js";

const STALE_MS = 10 * SECOND;

export interface Lock {
  /** False once another process has taken it over, as can happen while this one is suspended. */
  isHeld(): boolean;
  release(): void;
}

/** Takes the lock at `path`, or gives `undefined` if it is held. A killed holder's lock lapses after 10 s. */
export async function tryLock(path: string): Promise<Lock | undefined> {
  const { lockSync } = await withoutItsSignalListeners(() => import("proper-lockfile"));
  let held = true;
  const onCompromised = () => {
    held = false;
  };
  let unlock: () => void;
  const forget = onInterrupt(release);

  function release(): void {
    forget();
    try {
      if (held) unlock?.();
    } catch {
      // What cannot be removed lapses.
    }
    held = false;
  }

  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    unlock = lockSync(path, { lockfilePath: path, realpath: false, stale: STALE_MS, onCompromised });
    return { isHeld: () => held, release };
  } catch (error) {
    forget();
    if (errorCode(error) === "ELOCKED") return undefined;
    throw new Failure("unreadable", `cannot take the lock ${path}: ${describeError(error)}`);
  }
}
