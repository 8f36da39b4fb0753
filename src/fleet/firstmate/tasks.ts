import { basename, join } from "node:path";
import { SECOND } from "../../util/duration.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { keyValues, listHomeFolder, readHomeFile } from "./home.js";

/** What `state/<id>.meta` says of a task. */
export interface TaskRecord {
  /** `session:window`, for the tmux backend. */
  window?: string;
  worktree?: string;
  project?: string;
  harness?: string;
  kind: string;
  backend: string;
  /** Set when the paths are on another machine. */
  remoteHost?: string;
  launchedAt?: number;
  pullRequest?: string;
}

export interface Task {
  id: string;
  record: Measured<TaskRecord>;
}

export const metaPath = (id: string): string => `state/${id}.meta`;

export function readTasks(home: string): Measured<Task[]> {
  const names = listHomeFolder(home, "state", ".meta");
  if (!names.known) return names;
  if (!names.value) return unknown(`${join(home, "state")} does not exist`);
  const ids = names.value.map((name) => basename(name, ".meta"));
  return known(ids.map((id) => ({ id, record: readRecord(home, id) })));
}

function readRecord(home: string, id: string): Measured<TaskRecord> {
  const file = readHomeFile(home, metaPath(id));
  if (!file.known) return file;
  const meta = keyValues(file.value?.text.split("\n") ?? []);
  if (!["window", "worktree", "remote_host"].some((key) => meta.has(key))) {
    return unknown(`${metaPath(id)} names neither a window nor a worktree`);
  }
  const launched = /^s?(\d{9,11})(?!\d)/.exec(meta.get("spawn_gen") ?? "")?.[1];
  return known({
    window: meta.get("window"),
    worktree: meta.get("worktree"),
    project: meta.get("project"),
    harness: meta.get("harness"),
    kind: meta.get("kind") ?? "ship",
    backend: meta.get("backend") ?? "tmux",
    remoteHost: meta.get("remote_host"),
    launchedAt: launched === undefined ? undefined : Number(launched) * SECOND,
    pullRequest: meta.get("pr"),
  });
}
