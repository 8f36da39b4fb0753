import { existsSync } from "node:fs";
import { isAbsolute } from "node:path";
import { configPath } from "../../config/locations.js";
import type { Config } from "../../model/config.js";
import { JOBS, type Job, type ScheduleHealth } from "../../model/schedule.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import { failedProbes } from "../../model/tick.js";
import { armedAt } from "../../store/armed.js";
import { readCrontab } from "../../system/crontab.js";
import { formatDuration } from "../../util/duration.js";
import { readStanding } from "../standing.js";
import { cadenceOf } from "./cadence.js";
import { type Entry, ownerOf } from "./entry.js";
import { wantedCadenceMs } from "./plan.js";
import { entriesIn } from "./table.js";
import { tryEntry } from "./trial.js";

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

  const problems = ours.length === 0 ? [] : JOBS.flatMap((job) => entryProblem(config, job, ours) ?? []);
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

function entryProblem(config: Config, job: Job, entries: Entry[]): string | undefined {
  const entry = entries.find((candidate) => candidate.job === job);
  if (!entry) return `The ${job} entry is missing. ${REINSTALL}`;
  const wanted = wantedCadenceMs(config, job);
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
