import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { SECOND } from "../util/duration.js";
import { readSmallFile } from "./read-file.js";

/** Which OS to ask, and where its /proc is. Tests pass a fake one. */
export interface Platform {
  name: NodeJS.Platform;
  proc: string;
}

export const THIS_PLATFORM: Platform = { name: process.platform, proc: "/proc" };

const MACHINE_ID_FILES = ["/etc/machine-id", "/var/lib/dbus/machine-id"];

/** What tells this machine from others, across reboots and renames. Most containers have none. */
export function machineId(os = process.platform, files = MACHINE_ID_FILES): string | undefined {
  if (os === "darwin") return hardwareUuid();
  for (const path of files) {
    const file = readSmallFile(path);
    // An image that has not booted holds nothing here, or "uninitialized".
    const id = file.known ? file.value?.text.match(/^[\da-f]{32}$/m)?.[0] : undefined;
    if (id) return id;
  }
  return undefined;
}

function hardwareUuid(): string | undefined {
  // Cron's PATH lacks /usr/sbin.
  const env = { PATH: `${process.env.PATH}:/usr/sbin` };
  const options = { env, encoding: "utf8", timeout: 10 * SECOND } as const;
  const { stdout } = spawnSync("ioreg", ["-rd1", "-c", "IOPlatformExpertDevice"], options);
  return /"IOPlatformUUID" = "([\dA-F-]{36})"/i.exec(stdout ?? "")?.[1];
}

/** A file of the installed package. Both src/system and dist/bundles lie two folders below its root. */
export const packagePath = (...parts: string[]): string => join(import.meta.dirname, "..", "..", ...parts);
