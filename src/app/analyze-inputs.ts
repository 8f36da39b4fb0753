import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { loadConfig } from "../config/load.js";
import type { FileRequest } from "../logs/read-files.js";
import { ACTIONS_FILE } from "../model/action.js";
import { hostName } from "../store/host.js";
import { describeError } from "../system/errors.js";
import { STDIN } from "../system/input.js";
import { journalFiles } from "../system/journal-files.js";
import { fileIdentity } from "../system/same-file.js";
import { Failure } from "../util/failure.js";

/** The configured fleet's journal, with its rotations, and its daemon's logs. */
export function configuredInputs(configFlag: string | undefined) {
  const config = loadConfig(configFlag);
  const { journal } = config;
  const logs = config.source?.logs.filter((path) => existsSync(path)) ?? [];
  const journals = journalFiles(journal).reverse();
  if (journals.length + logs.length === 0) {
    const advice = "Name a log, or start recording with `quietgap init` and `quietgap cron install`.";
    throw new Failure("unreadable", `there is no journal at ${journal}, and no daemon log was found. ${advice}`);
  }
  return {
    fleet: { host: hostName(config), fleet: config.fleet },
    requests: [...journals, ...logs].map((path) => ({ path, named: path === journal })),
    notes: journals.length === 0 ? [`There is no journal at ${journal}, so only the daemon's log was read.`] : [],
  };
}

/** The files that the user named, with each folder replaced by its files. A file named twice is read once. */
export function namedInputs(paths: readonly string[]): FileRequest[] {
  const requests = paths.flatMap((path): FileRequest[] => {
    if (path === STDIN || !isFolder(path)) return [{ path, named: true }];
    const files = filesIn(path);
    if (files.length === 0) throw new Failure("unreadable", `the folder ${path} holds no files`);
    return files.map((file) => ({ path: file, named: false }));
  });
  const seen = new Set<string>();
  return requests.filter(({ path }) => {
    const identity = fileIdentity(path) ?? path;
    return !seen.has(identity) && seen.add(identity);
  });
}

/** The record of quietgap's own actions that lies beside a journal, if there is one. */
export function actionsBeside(journal: string): string | undefined {
  const path = join(dirname(journal), ACTIONS_FILE);
  return journal !== STDIN && existsSync(path) ? path : undefined;
}

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    // Opening it will say what is wrong.
    return false;
  }
}

// Hidden files hold secrets and state, and never logs.
function filesIn(folder: string): string[] {
  try {
    return readdirSync(folder)
      .filter((name) => !name.startsWith("."))
      .sort()
      .map((name) => join(folder, name))
      .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile());
  } catch (error) {
    throw new Failure("unreadable", `cannot read ${folder}: ${describeError(error)}`);
  }
}
