import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";

// The XDG specification says to ignore a relative path, which also keeps the working directory out of it.
function xdgFolder(variable: string, fallback: string): string {
  const value = process.env[variable];
  return join(value && isAbsolute(value) ? value : join(homedir(), fallback), "quietgap");
}

export const defaultConfigPath = (): string => join(xdgFolder("XDG_CONFIG_HOME", ".config"), "config.json");

export const defaultJournalPath = (): string => join(xdgFolder("XDG_STATE_HOME", ".local/state"), "heartbeat.ndjson");

/** The config that the user named, by flag or by variable. */
export function namedConfigPath(flag: string | undefined): string | undefined {
  const path = flag ?? (process.env.QUIETGAP_CONFIG || undefined);
  return path === undefined ? undefined : resolve(path);
}

/** Where the config is, or would be. */
export const configPath = (flag: string | undefined): string => namedConfigPath(flag) ?? defaultConfigPath();

/** Resolves a path from a config: `~/` is the home folder, and a relative path starts at `base`. */
export function absolutePath(path: string, base: string): string {
  return path === "~" || path.startsWith("~/") ? join(homedir(), path.slice(1)) : resolve(base, path);
}
