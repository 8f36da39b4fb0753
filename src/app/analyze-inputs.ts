import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { loadConfig } from "../config/load.js";
import type { FileRequest } from "../logs/read-files.js";
import { agentFilesAmong } from "../logs/transcripts/folders.js";
import { ACTIONS_FILE } from "../model/action.js";
import { hostName } from "../store/host.js";
import { describeError } from "../system/errors.js";
import { STDIN } from "../system/input.js";
import { journalFiles } from "../system/journal-files.js";
import { fileIdentity } from "../system/same-file.js";
import { Failure, unlessThrown } from "../util/failure.js";
import { plural } from "../util/text.js";

const PROSE = /(?:\.md|README(?:\.txt)?)$/i;
/** These are archives, and hold no logs. */
const PROGRAM = /\.(?:jar|war|whl)$/;
const LOG_LIKE = /log|^(?:messages|secure)\b|\.(?:out|err|ndjson|jsonl)\b/i;

const found = (path: string): FileRequest => ({ path, named: false });
export const foundTranscript = (path: string): FileRequest => ({ path, named: false, onlyTranscript: true });

/** The configured fleet's journal, with its rotations, and its daemon's logs. */
export function configuredInputs(configFlag: string | undefined) {
  const config = loadConfig(configFlag);
  const { journal } = config;
  const logs = config.source?.logs.filter(mayExist) ?? [];
  const journals = journalFiles(journal).reverse();
  return {
    config,
    hasJournal: journals.length > 0,
    fleet: { host: hostName(config), fleet: config.fleet },
    minSilenceMs: config.minSilenceMs,
    requests: [...journals, ...logs].map((path) => ({ path, named: path === journal })),
  };
}

/** The files that the user named, with each folder replaced by its files. A file named twice is read once. */
export function namedInputs(paths: readonly string[]): { requests: FileRequest[]; notes: string[] } {
  const notes: string[] = [];
  const requests = paths.flatMap((path): FileRequest[] => {
    if (path === STDIN || !isFolder(path)) return [{ path, named: true }];
    const files = filesUnder(path, notes, new Set());
    if (files.length === 0) throw new Failure("unreadable", `the folder ${path} holds no files`);
    return files;
  });
  const seen = new Set<string>();
  const isNew = (identity: string) => !seen.has(identity) && seen.add(identity);
  return { requests: requests.filter(({ path }) => isNew(fileIdentity(path) ?? path)), notes: notes.slice(0, 5) };
}

/** The record of quietgap's own actions that lies beside a journal, if there is one. */
export function actionsBeside(journal: string): string | undefined {
  const path = join(dirname(journal), ACTIONS_FILE);
  return journal !== STDIN && existsSync(path) ? path : undefined;
}

/** In a folder that cannot be entered, a file may well be there. */
const mayExist = (path: string) => unlessThrown(() => statSync(path, { throwIfNoEntry: false }) !== undefined) ?? true;

// If it cannot be looked at, opening it will say what is wrong.
const isFolder = (path: string) => unlessThrown(() => statSync(path))?.isDirectory() === true;

/** Beside a daemon's logs there can be whole worktrees, so subfolders are read only where there is nothing else. */
function filesUnder(folder: string, notes: string[], visited: Set<string>): FileRequest[] {
  try {
    const identity = realpathSync(folder);
    if (visited.has(identity)) return [];
    visited.add(identity);
    // Hidden files hold secrets and state, and never logs.
    const names = readdirSync(folder).filter((name) => !name.startsWith("."));
    const paths = names.sort().map((name) => join(folder, name));
    const files = paths.filter((path) => !PROGRAM.test(path) && unlessThrown(() => statSync(path))?.isFile());
    // A link that leads nowhere may be a log on a disk that is gone.
    const broken = paths.filter((path) => LOG_LIKE.test(basename(path)) && !existsSync(path)).map(found);
    const folders = files.length < paths.length ? paths.filter(isFolder) : [];
    const ofAgents = agentFilesAmong(files, folders);
    if (ofAgents) return [...broken, ...ofAgents.logs.map(found), ...ofAgents.transcripts.map(foundTranscript)];
    if (files.every((path) => PROSE.test(path)) && folders.length > 0)
      return [...broken, ...folders.flatMap((path) => filesUnder(path, notes, visited))];
    if (folders.length > 0)
      notes.push(`Did not read ${plural(folders.length, "subfolder")} of ${folder}; to read one, name it.`);
    return [...broken, ...files.map(found)];
  } catch (error) {
    throw error instanceof Failure
      ? error
      : new Failure("unreadable", `cannot read ${folder}: ${describeError(error)}`);
  }
}
