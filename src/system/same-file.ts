import { statSync } from "node:fs";

/** The same for every path that leads to one file, through links too. Undefined if there is no such file. */
export function fileIdentity(path: string): string | undefined {
  try {
    const { dev, ino } = statSync(path, { bigint: true });
    return `${dev}:${ino}`;
  } catch {
    return undefined;
  }
}
