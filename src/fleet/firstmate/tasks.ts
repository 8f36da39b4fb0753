import { basename, join } from "node:path";
import { SECOND } from "../../util/duration.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { keyValues, listHomeFolder, readHomeFile, touchedAt } from "./home.js";

/** What `state/<id>.meta` says of a task. */
export interface TaskRecord {
  /** `session:window`, for the tmux backend. */
  window?: string;
  worktree?: string;
  project?: string;
  branch: string;
  /** Its work is merged into the project's own checkout, and never pushed. */
  landsLocally: boolean;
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
    branch: meta.get("branch") ?? `fm/${id}`,
    landsLocally: meta.get("mode") === "local-only",
    harness: meta.get("harness"),
    kind: meta.get("kind") ?? "ship",
    backend: meta.get("backend") ?? "tmux",
    remoteHost: meta.get("remote_host"),
    launchedAt: launched === undefined ? undefined : Number(launched) * SECOND,
    pullRequest: meta.get("pr"),
  });
}

const BACKLOG = "data/backlog.md";
const HEADING = /^##?[ \t]/;
const OPEN_SECTION = /^##[ \t]+(in[ -]flight|queued)[ \t]*(\(\d+\))?[ \t:#]*$/i;
const LIST_ITEM = /^([-*+]|\d+[.)])[ \t]+(?![-* \t]*$)/;
const FENCE = /^(```|~~~)[^`]*$/;

/** The items under "In flight" and "Queued". The section decides, not the checkbox. */
export function countBacklog(home: string): Measured<number> {
  const file = readHomeFile(home, BACKLOG);
  if (!file.known) return file;
  if (!file.value) return unknown(`${BACKLOG} does not exist`);
  const lines = file.value.text.split(/\r\n?|\n/);
  if (!lines.some((line) => OPEN_SECTION.test(line))) return unknown(`${BACKLOG} has no In flight or Queued section`);
  let count = 0;
  let inOpenSection = false;
  let inCode = false;
  for (const line of lines) {
    if (FENCE.test(line)) inCode = !inCode;
    else if (inCode) continue;
    else if (HEADING.test(line)) inOpenSection = OPEN_SECTION.test(line);
    else if (inOpenSection && LIST_ITEM.test(line)) count += 1;
  }
  return inCode ? unknown(`${BACKLOG} has a code block that never ends`) : known(count);
}

/** What the agent's hooks last wrote. A crashed agent stays busy here, so this is no evidence of life. */
export interface Activity {
  /** Absent when there is no valid record, which is unknown and not idle. */
  busy?: boolean;
  /** When it became busy or idle. */
  changedAt?: number;
  turnEndedAt?: number;
}

export function readActivity(home: string, id: string): Activity {
  const turnEnded = touchedAt(home, `state/${id}.turn-ended`);
  return { ...readBusyState(home, id), turnEndedAt: (turnEnded.known && turnEnded.value) || undefined };
}

export function latest(...instants: (number | undefined)[]): number | undefined {
  const given = instants.filter((instant) => instant !== undefined);
  return given.length > 0 ? Math.floor(Math.max(...given)) : undefined;
}

function readBusyState(home: string, id: string): Activity {
  const words = (suffix: string) => {
    const file = readHomeFile(home, `state/${id}.${suffix}`);
    return (file.known && file.value?.text.trim().split(/\s+/)) || [];
  };
  const [version, ...entries] = words("busy-state");
  const [generation] = words("busy-gen");
  const fields = keyValues(entries);
  const state = fields.get("state");
  // A record of another generation was written by an agent that has since been replaced.
  const isCurrent = version === "v1" && generation !== undefined && fields.get("gen") === generation;
  if (!isCurrent || (state !== "busy" && state !== "idle")) return {};
  const seconds = fields.get("ts") ?? "";
  return { busy: state === "busy", changedAt: /^\d{1,11}$/.test(seconds) ? Number(seconds) * SECOND : undefined };
}
