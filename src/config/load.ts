import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type * as z from "zod/mini";
import { openSource, sourceSchema } from "../fleet/sources.js";
import { type Config, configSchemaWith } from "../model/config.js";
import { DEFAULT_MIN_SILENCE } from "../model/state.js";
import { readSmallFile } from "../system/read-file.js";
import { parseUserJson, USER_JSON_LIMIT } from "../system/read-json.js";
import { MINUTE, parseDuration, SECOND } from "../util/duration.js";
import { Failure } from "../util/failure.js";
import { check, describeFault } from "../util/validation.js";

export const DEFAULT_TIMEOUT = 10 * SECOND;

export const configFileSchema = configSchemaWith(sourceSchema);
export type ConfigFile = z.output<typeof configFileSchema>;

/** Finds and validates the config. It never looks in the working directory, because a config names commands. */
export function loadConfig(flag?: string): Config {
  const named = namedConfigPath(flag);
  const path = named ?? defaultConfigPath();
  const file = readSmallFile(path, USER_JSON_LIMIT);
  if (!file.known) throw new Failure("usage", `cannot read the config ${path}: ${file.why}`);
  if (!file.value && named) throw new Failure("usage", `the config ${path} does not exist`);
  if (!file.value) return resolveConfig({}, dirname(path));
  const json = parseUserJson(file.value.text);
  if (!json.known) throw new Failure("usage", `invalid config ${path}: ${json.why}`);
  return { ...resolveConfig(validateConfig(json.value, `config ${path}`), dirname(path)), file: path };
}

export function validateConfig(value: unknown, label: string): ConfigFile {
  const result = check(configFileSchema, value);
  if (result.valid) return result.value;
  const faults = result.faults.map((fault) => `\n${describeFault(fault)}`);
  throw new Failure("usage", `invalid ${label}:${faults.join("")}`);
}

/** Fills in the defaults. Relative paths start at `base`, so that they mean the same under cron. */
export function resolveConfig(written: ConfigFile, base: string): Config {
  const absolute = (path: string) => absolutePath(path, base);
  const { host, ping, notify, open, revive, restart } = written;
  const journal = written.journal ? absolute(written.journal) : defaultJournalPath();
  return {
    fleet: written.fleet ?? "default",
    journal,
    stateDir: dirname(journal),
    everyMs: parseDuration(written.every ?? "") ?? 5 * MINUTE,
    timeoutMs: parseDuration(written.timeout ?? "") ?? DEFAULT_TIMEOUT,
    minSilenceMs: parseDuration(written.minSilence ?? "") ?? DEFAULT_MIN_SILENCE,
    cwd: written.cwd && absolute(written.cwd),
    source: openSource(written.source, absolute),
    revive: revive && { ...revive, manifests: revive.manifests?.map(absolute) },
    open: open?.file
      ? { file: absolute(open.file) }
      : open?.run && open.read
        ? { run: open.run, read: open.read }
        : undefined,
    notify: notify && {
      url: notify.url,
      run: notify.run,
      format: notify.format ?? (notify.url ? "json" : "text"),
      afterMs: parseDuration(notify.after ?? "") ?? 10 * MINUTE,
    },
    host,
    ping,
    restart,
  };
}

// The XDG specification says to ignore a relative path, which also keeps the working directory out of it.
function xdgFolder(variable: string, fallback: string): string {
  const value = process.env[variable];
  return join(value && isAbsolute(value) ? value : join(homedir(), fallback), "quietgap");
}

export const defaultConfigPath = (): string => join(xdgFolder("XDG_CONFIG_HOME", ".config"), "config.json");

export const defaultJournalPath = (): string => join(xdgFolder("XDG_STATE_HOME", ".local/state"), "heartbeat.ndjson");

/** The config that the user named, by flag or by variable. */
function namedConfigPath(flag: string | undefined): string | undefined {
  const path = flag ?? (process.env.QUIETGAP_CONFIG || undefined);
  return path === undefined ? undefined : resolve(path);
}

/** Where the config is, or would be. */
export const configPath = (flag: string | undefined): string => namedConfigPath(flag) ?? defaultConfigPath();

/** Resolves a path from a config: `~/` is the home folder, and a relative path starts at `base`. */
export function absolutePath(path: string, base: string): string {
  return path === "~" || path.startsWith("~/") ? join(homedir(), path.slice(1)) : resolve(base, path);
}
