import { known, type Measured } from "../../util/measured.js";
import { listHomeFolder, readHomeFile, touchedAt } from "./home.js";

export interface DatedFile {
  path: string;
  at: number;
}

/** The steer that has waited longest in a task's inbox. */
export function oldestSteer(home: string, id: string): Measured<DatedFile | undefined> {
  const inbox = `state/${id}.inbox`;
  const names = listHomeFolder(home, inbox, ".msg");
  if (!names.known) return names;
  const steers: DatedFile[] = [];
  for (const path of (names.value ?? []).map((name) => `${inbox}/${name}`)) {
    const at = touchedAt(home, path);
    if (!at.known) return at;
    if (at.value !== null) steers.push({ path, at: at.value });
  }
  return known(steers.sort((one, other) => one.at - other.at)[0]);
}

/** Each relaunch adds a progress note to the task's brief. */
export function countRelaunches(home: string, id: string): Measured<number> {
  const brief = readHomeFile(home, `data/${id}/brief.md`);
  return brief.known ? known(brief.value?.text.match(/^## Progress note \(/gm)?.length ?? 0) : brief;
}

/** firstmate's notice that the task's pull request is merged. A notice about an earlier one does not count. */
export function mergeNotice(
  home: string,
  id: string,
  pullRequest: string | undefined,
): Measured<DatedFile | undefined> {
  const path = `state/${id}.pr-poll-merge-notified`;
  const file = readHomeFile(home, path);
  if (!file.known) return file;
  if (!file.value) return known(undefined);
  const [version, _forge, ...merged] = file.value.text.trim().split(/\r?\n/);
  const own = /^https?:\/\/([^/]+)\/(.+?)\/(?:pulls?|-\/merge_requests)\/(\d+)(?:[/?#]|$)/.exec(pullRequest ?? "");
  const isOwn = own?.slice(1).join(" ").toLowerCase() === merged.join(" ").toLowerCase();
  return known(version === "fm-pr-poll-merge-notified-v1" && isOwn ? { path, at: file.value.modifiedAt } : undefined);
}
