import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";

/** The same for every path that leads to one file, through links too. Undefined if there is no such file. */
export function fileIdentity(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}

/** The path with its links followed, or as it is if it does not exist. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return resolve(path);
  }
}
