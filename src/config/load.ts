import { dirname } from "node:path";
import type * as z from "zod/mini";
import { openSource, sourceSchema } from "../fleet/sources.js";
import { type Config, configSchemaWith } from "../model/config.js";
import { readSmallFile } from "../system/read-file.js";
import { parseUserJson, USER_JSON_LIMIT } from "../system/read-json.js";
import { MINUTE, parseDuration, SECOND } from "../util/duration.js";
import { Failure } from "../util/failure.js";
import { check, describeFault } from "../util/validation.js";
import { absolutePath, defaultConfigPath, defaultJournalPath, namedConfigPath } from "./locations.js";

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
  const { host, ping, open, revive, restart } = written;
  const journal = written.journal ? absolute(written.journal) : defaultJournalPath();
  return {
    fleet: written.fleet ?? "default",
    journal,
    stateDir: dirname(journal),
    everyMs: parseDuration(written.every ?? "") ?? 5 * MINUTE,
    timeoutMs: parseDuration(written.timeout ?? "") ?? 10 * SECOND,
    cwd: written.cwd && absolute(written.cwd),
    source: openSource(written.source, absolute),
    revive: revive && { ...revive, manifests: revive.manifests?.map(absolute) },
    host,
    ping,
    open,
    restart,
  };
}
