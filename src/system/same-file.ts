import { realpathSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { unlessThrown } from "../util/failure.js";

/** The same for every path that leads to one file, through links too. Undefined if there is no such file. */
export function fileIdentity(path: string): string | undefined {
  const stats = unlessThrown(() => statSync(path, { bigint: true }));
  return stats && `${stats.dev}:${stats.ino}`;
}

/** The path with its links followed, or as it is if it does not exist. */
export const realPath = (path: string): string => unlessThrown(() => realpathSync.native(path)) ?? resolve(path);
