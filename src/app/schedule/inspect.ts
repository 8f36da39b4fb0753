import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { configPath } from "../../config/load.js";
import { failedProbes } from "../../domain/ticks.js";
import type { Config } from "../../model/config.js";
import { CRON_JOBS, type CronJob, type ScheduleHealth } from "../../model/schedule.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import { readCrontab } from "../../system/crontab.js";
import { readSmallFile } from "../../system/read-file.js";
import { writeFileWhole } from "../../system/write-file.js";
import { formatDuration } from "../../util/duration.js";
import { readStanding } from "../standing.js";
import { type Entry, entriesIn, ownerOf } from "./entry.js";
import { tryEntry } from "./environment.js";
import { cadenceOf, wantedCadences } from "./plan.js";

const REINSTALL = "Run `quietgap cron install`.";

/** Whether the schedule is armed, can still run, and does. */
export async function inspectSchedule(config: Config, now = Date.now()): Promise<ScheduleHealth> {
  const all = entriesIn(await readCrontab());
  const ours = all.filter(({ owner }) => owner === ownerOf(configPath(config.file)));
  const heartbeat = ours.find(({ job }) => job === "heartbeat");
  const missingPaths = [...new Set(ours.flatMap(({ words }) => words))].filter(
    (word) => isAbsolute(word) && !existsSync(word),
  );
  const { lastTick } = await readStanding(config, { now });
  const trial = heartbeat && missingPaths.length === 0 ? await tryEntry(heartbeat, config) : undefined;
  const ticks = judgeArrival(config, lastTick, heartbeat && armedAt(config), now);

  const cadences = wantedCadences(config);
  const problems = ours.length === 0 ? [] : CRON_JOBS.flatMap((job) => entryProblem(job, cadences[job], ours) ?? []);
  if (ours.length === 0) problems.push(`Nothing is scheduled for this config. ${REINSTALL}`);
  problems.push(...missingPaths.map((path) => `${path} no longer exists. ${REINSTALL}`));
  if (heartbeat && ticks === "missing") problems.push("Ticks are not arriving. Is the cron daemon running?");
  if (trial && !trial.known) problems.push(`Under cron a tick would fail: ${trial.why}`);
  const blind = trial?.known ? failedProbes(trial.value) : [];
  if (blind.length > 0) problems.push(`Under cron a tick would say "?" for ${blind.join(", ")}.`);
  return {
    armed: heartbeat !== undefined,
    entries: ours.map(({ job, schedule }) => ({ job, schedule, everyMs: cadenceOf(schedule) ?? null })),
    otherEntries: all.length - ours.length,
    missingPaths,
    ticks,
    lastTickAt: lastTick && new Date(lastTick.at).toISOString(),
    tick: trial?.known ? trial.value : null,
    problems,
  };
}

function entryProblem(job: CronJob, wanted: number, entries: Entry[]): string | undefined {
  const entry = entries.find((candidate) => candidate.job === job);
  if (!entry) return `The ${job} entry is missing. ${REINSTALL}`;
  if (cadenceOf(entry.schedule) === wanted) return undefined;
  return `The ${job} entry should now run every ${formatDuration(wanted)}. ${REINSTALL}`;
}

function judgeArrival(
  { everyMs }: Config,
  lastTick: { overdue: boolean } | null,
  armedSince: number | undefined,
  now: number,
): ScheduleHealth["ticks"] {
  if (lastTick && !lastTick.overdue) return "arriving";
  return armedSince !== undefined && now - armedSince <= OVERDUE_FACTOR * everyMs ? "awaited" : "missing";
}

// A crontab does not say when a line was added, and a first tick that is not due yet is no fault.
const markPath = ({ journal }: Config) => join(dirname(journal), `.${basename(journal)}.armed`);

export function markArmed(config: Config): void {
  try {
    writeFileWhole(markPath(config), "");
  } catch {
    // Without the mark, `cron status` reports the first tick as missing until it comes.
  }
}

function armedAt(config: Config): number | undefined {
  const mark = readSmallFile(markPath(config));
  return mark.known ? mark.value?.modifiedAt : undefined;
}
