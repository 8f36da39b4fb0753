import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Liveness, ProbeContext } from "../../model/observation.js";
import { describeError, errorCode } from "../../system/errors.js";
import { PS_START, processStart } from "../../system/process-start.js";
import { readSmallFile, type SmallFile } from "../../system/read-file.js";
import { HOUR, MINUTE } from "../../util/duration.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { checkProcess } from "../liveness.js";

// Every path here is relative to the home, which is also how a reason names it. `.env` and `config/` are never read.

/** A file's text, or `null` if there is none. */
export function readHomeFile(home: string, path: string): Measured<SmallFile | null> {
  const file = readSmallFile(join(home, path));
  return file.known ? file : unknown(`cannot read ${path}: ${file.why}`);
}

/** When a file was last touched, or `null` if there is none. */
export const touchedAt = (home: string, path: string): Measured<number | null> =>
  unlessAbsent(path, () => statSync(join(home, path)).mtimeMs);

/** The names in a folder that end in `suffix`, in order, or `null` if there is no such folder. */
export const listHomeFolder = (home: string, path: string, suffix: string): Measured<string[] | null> =>
  unlessAbsent(path, () =>
    readdirSync(join(home, path))
      .filter((name) => name.endsWith(suffix) && !name.startsWith("."))
      .sort(),
  );

/** The `key=value` entries among some lines or words. The last of a key wins, and an empty value is none. */
export function keyValues(entries: string[]): Map<string, string> {
  const pairs = entries.map((entry) => /^([\w-]+)=(.+)$/.exec(entry.trim()) ?? []);
  return new Map(pairs.flatMap(([, key, value]) => (key && value ? [[key, value]] : [])));
}

function unlessAbsent<T>(path: string, read: () => T): Measured<T | null> {
  try {
    return known(read());
  } catch (error) {
    return errorCode(error) === "ENOENT" ? known(null) : unknown(`cannot read ${path}: ${describeError(error)}`);
  }
}

/** Whether the process that holds a lock still runs; `null` if there is no lock. A lock is a link to a folder. */
export async function checkLock(home: string, lock: string, context: ProbeContext): Promise<Measured<Liveness | null>> {
  const pidFile = readHomeFile(home, `${lock}/pid`);
  if (!pidFile.known) return pidFile;
  if (!pidFile.value) return known(null);
  const pid = pidFile.value.text.trim();
  if (!/^[1-9]\d{0,8}$/.test(pid)) return unknown(`${lock}/pid holds no pid`);
  const identity = readHomeFile(home, `${lock}/pid-identity`);
  const procStart = await recordedStart(Number(pid), (identity.known && identity.value?.text) || "", context);
  return known(await checkProcess({ pid: Number(pid), procStart, writtenAt: pidFile.value.modifiedAt }, context));
}

const LSTART = new RegExp(`^${PS_START}`);

/** The start that a lock's identity records, in the form that `processStart` gives. */
async function recordedStart(pid: number, identity: string, context: ProbeContext): Promise<string | undefined> {
  const written = LSTART.exec(identity)?.[0];
  if (!written) return /\blinux-starttime=(\d+)/.exec(identity)?.[1];
  const start = await processStart(pid, context);
  if (!start.known || !start.value || !LSTART.test(start.value)) return undefined;
  // Without /proc, firstmate keeps what ps printed in the holder's own time zone, which it does not name.
  const offset = Math.abs(Date.parse(`${written} UTC`) - Date.parse(`${start.value} UTC`));
  return offset <= 14 * HOUR && offset % (15 * MINUTE) === 0 ? start.value : written;
}
