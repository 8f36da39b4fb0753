import { configPath } from "../../config/locations.js";
import type { Config } from "../../model/config.js";
import type { Job } from "../../model/schedule.js";
import { packagePath } from "../../system/installation.js";
import { MINUTE } from "../../util/duration.js";
import { Failure } from "../../util/failure.js";
import { reviveCadenceMinutes } from "../revive/cadence.js";
import { cadenceAtMost, cronSchedule } from "./cadence.js";
import { type Entry, formatEntry, ownerOf } from "./entry.js";
import { carriedEnvironment, neededFolders, searchFolders } from "./environment.js";

// Vixie cron holds 1,000 bytes of a command, and some of its heirs drop the rest without a word.
const LONGEST_LINE = 990;
const PACKAGE_CACHE = /\/(?:_npx|pnpm\/dlx|bunx-[^/]+)\//;

export function wantedCadenceMs(config: Config, job: Job): number {
  return job === "heartbeat" ? config.everyMs : cadenceAtMost(reviveCadenceMinutes(config) * MINUTE);
}

/** The two entries for a config. Neither has a condition: the commands decide whether there is anything to do. */
export function planEntries(config: Config): [heartbeat: Entry, revive: Entry] {
  const launcher = packagePath("bin", "quietgap.cjs");
  if (PACKAGE_CACHE.test(launcher)) {
    throw new Failure(
      "usage",
      "this copy of quietgap is in the cache of npx or a tool like it, which can be emptied at any time. " +
        "Install it for good (npm install -g), then run `quietgap cron install` again.",
    );
  }
  const entry = (folders: string[], job: Job, ...flags: string[]): Entry => ({
    job,
    owner: ownerOf(configPath(config.file)),
    schedule: cronSchedule(wantedCadenceMs(config, job)),
    env: carriedEnvironment(folders),
    words: [process.execPath, launcher, job, ...flags, ...(config.file ? ["--config", config.file] : [])],
  });
  for (const folders of [searchFolders(), neededFolders(config)]) {
    const entries: [Entry, Entry] = [entry(folders, "heartbeat", "--once"), entry(folders, "revive")];
    if (entries.every((planned) => Buffer.byteLength(formatEntry(planned)) <= LONGEST_LINE)) return entries;
  }
  throw new Failure("usage", `the crontab line would pass cron's limit of ${LONGEST_LINE} bytes; use shorter paths`);
}
