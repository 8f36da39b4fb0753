import { existsSync } from "node:fs";
import { join } from "node:path";
import { configPath } from "../../config/load.js";
import type { Config } from "../../model/config.js";
import type { CronJob } from "../../model/schedule.js";
import { packagePath } from "../../system/platform.js";
import { formatDuration, MINUTE } from "../../util/duration.js";
import { Failure } from "../../util/failure.js";
import { readManifests } from "../revive/manifests.js";
import { type Entry, formatEntry, ownerOf } from "./entry.js";
import { carriedEnvironment, neededFolders, searchFolders } from "./environment.js";

// Vixie cron holds 1,000 bytes of a command, and some of its heirs drop the rest without a word.
const LONGEST_LINE = 990;
const REVIVE_MINUTES = 20;
const PACKAGE_CACHE = /\/(?:_npx|pnpm\/dlx|bunx-[^/]+)\//;

export type Cadences = Record<CronJob, number>;

/** How often each job should run. For revive that is the smallest `tick_minutes` of the valid manifests. */
export function wantedCadences({ everyMs, revive }: Config): Cadences {
  const valid = readManifests(revive?.manifests ?? []).filter((read) => read.state === "valid");
  const minutes = valid.length > 0 ? Math.min(...valid.map(({ manifest }) => manifest.tick_minutes)) : REVIVE_MINUTES;
  return { heartbeat: everyMs, revive: cadenceAtMost(minutes * MINUTE) };
}

/** The two entries for a config. Neither has a condition: the commands decide whether there is anything to do. */
export function planEntries(config: Config, cadences: Cadences): [heartbeat: Entry, revive: Entry] {
  const launcher = packagePath("bin", "quietgap.cjs");
  if (PACKAGE_CACHE.test(launcher)) {
    throw new Failure(
      "usage",
      "this copy of quietgap is in the cache of npx or a tool like it, which can be emptied at any time. " +
        "Install it for good (npm install -g), then run `quietgap cron install` again.",
    );
  }
  const entry = (folders: string[], job: CronJob, ...flags: string[]): Entry => ({
    job,
    owner: ownerOf(configPath(config.file)),
    schedule: cronSchedule(cadences[job]),
    env: carriedEnvironment(folders),
    words: [process.execPath, launcher, job, ...flags, ...(config.file ? ["--config", config.file] : [])],
  });
  for (const folders of [searchFolders(), neededFolders(config)]) {
    const entries: [Entry, Entry] = [entry(folders, "heartbeat", "--once"), entry(folders, "revive")];
    if (entries.every((planned) => Buffer.byteLength(formatEntry(planned)) <= LONGEST_LINE)) return entries;
  }
  throw new Failure("usage", `the crontab line would pass cron's limit of ${LONGEST_LINE} bytes; use shorter paths`);
}

// `*/7` starts again at each hour, so only a step that divides its field is even.
const SCHEDULES = new Map<number, string>([
  [1, "* * * * *"],
  ...[2, 3, 4, 5, 6, 10, 12, 15, 20, 30].map((minutes) => [minutes, `*/${minutes} * * * *`] as const),
  [60, "0 * * * *"],
  ...[2, 3, 4, 6, 8, 12].map((hours) => [hours * 60, `0 */${hours} * * *`] as const),
  [24 * 60, "0 0 * * *"],
  [7 * 24 * 60, "0 0 * * 0"],
]);

/** Whether this host has cron, and cron can keep the cadence. */
export const canSchedule = ({ everyMs }: Config): boolean =>
  SCHEDULES.has(everyMs / MINUTE) && searchFolders().some((folder) => existsSync(join(folder, "crontab")));

/** The five time fields for a cadence. An uneven schedule would put false gaps on the record, so it is refused. */
function cronSchedule(everyMs: number): string {
  const schedule = SCHEDULES.get(everyMs / MINUTE);
  if (schedule) return schedule;
  throw new Failure(
    "usage",
    `cron cannot run evenly every ${formatDuration(everyMs)}. Set "every" to minutes that divide an hour or hours ` +
      `that divide a day, such as ${formatDuration(cadenceAtMost(everyMs))}, or run \`heartbeat --every\` as a service.`,
  );
}

/** The longest cadence that cron can keep without being late for this one; one minute at the least. */
const cadenceAtMost = (everyMs: number): number =>
  ([...SCHEDULES.keys()].findLast((minutes) => minutes * MINUTE <= everyMs) ?? 1) * MINUTE;

export function cadenceOf(schedule: string): number | undefined {
  const [minutes] = [...SCHEDULES].find(([, fields]) => fields === schedule) ?? [];
  return minutes && minutes * MINUTE;
}
