import type { Probe, Tick } from "./tick.js";

export const CRON_JOBS = ["heartbeat", "revive"] as const;
export type CronJob = (typeof CRON_JOBS)[number];

export interface Installation {
  changed: boolean;
  entries: { job: CronJob; everyMs: number; line: string }[];
  /** A trial measurement under cron's environment. */
  tick: Tick;
  unknownOnlyUnderCron: Probe[];
}

export interface Removal {
  removed: number;
  /** Our entries for other configs. */
  left: number;
}

export interface ScheduleHealth {
  armed: boolean;
  /** `everyMs` is null for a schedule that was edited by hand. */
  entries: { job: CronJob; schedule: string; everyMs: number | null }[];
  otherEntries: number;
  missingPaths: string[];
  /** `awaited` means that the schedule is too new for a tick to be overdue. */
  ticks: "arriving" | "awaited" | "missing";
  lastTickAt: string | null;
  /** What the installed line would record now; null if it could not be tried, or failed. */
  tick: Tick | null;
  problems: string[];
}
