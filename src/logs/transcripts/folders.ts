import { type Dirent, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { errorCode } from "../../system/errors.js";
import { compareText } from "../../util/collections.js";

const UUID = "[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}";
const JSON_LINES = /\.jsonl(?:\.gz|\.zst)?$/;
const TRANSCRIPT_NAME = new RegExp(`^(?:${UUID}|agent-\\w+|rollout-\\d.*)${JSON_LINES.source}`);
const ROOTS = /^(?:projects|sessions|archived_sessions|subagents)$/;
/** A session's folder, a project's, or a part of a date. */
const BRANCHES = new RegExp(`^(?:${UUID}|-.*|\\d{2,4})$`);
/** Beside its transcripts an agent keeps prompts, titles and keys. Only these are logs. */
const LOG_NAME = /^(?!history\.|session_index\.).*\.(?:log|ndjson|jsonl)\b/;
/** Under a project lie a session, its subagents, and their workflows. */
const DEEPEST = 6;

export const UUIDS = new RegExp(UUID, "g");

export const isJsonLines = (path: string): boolean => JSON_LINES.test(path);

/** The files under a folder that may be transcripts. A folder that cannot be listed stands for its files, and fails to be read as they would. */
export function transcriptFilesUnder(folder: string, depth = DEEPEST): string[] {
  let entries: Dirent[];
  try {
    entries = readdirSync(folder, { withFileTypes: true });
  } catch (error) {
    return errorCode(error) === "ENOENT" || errorCode(error) === "ENOTDIR" ? [] : [folder];
  }
  return entries
    .sort((a, b) => compareText(a.name, b.name))
    .flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.name.startsWith(".")) return [];
      if (!entry.isDirectory() && isJsonLines(path)) return path;
      return !entry.isFile() && depth > 1 ? transcriptFilesUnder(path, depth - 1) : [];
    });
}

/** If these are the contents of an agent's folder: the transcripts under it, and the logs in it. */
export function agentFilesAmong(files: string[], folders: string[]) {
  const under = (pattern: RegExp) =>
    folders.filter((path) => pattern.test(basename(path))).flatMap((path) => transcriptFilesUnder(path));
  const transcripts = [...under(ROOTS), ...under(BRANCHES)];
  if (![...files, ...transcripts].some((path) => TRANSCRIPT_NAME.test(basename(path)))) return undefined;
  return { transcripts, logs: files.filter((path) => LOG_NAME.test(basename(path))) };
}
