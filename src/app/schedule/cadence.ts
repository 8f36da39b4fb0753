import { formatDuration, MINUTE } from "../../util/duration.js";
import { Failure } from "../../util/failure.js";

// `*/7` starts again at each hour, so only a step that divides its field is even.
const SCHEDULES = new Map<number, string>([
  [1, "* * * * *"],
  ...[2, 3, 4, 5, 6, 10, 12, 15, 20, 30].map((minutes) => [minutes, `*/${minutes} * * * *`] as const),
  [60, "0 * * * *"],
  ...[2, 3, 4, 6, 8, 12].map((hours) => [hours * 60, `0 */${hours} * * *`] as const),
  [24 * 60, "0 0 * * *"],
  [7 * 24 * 60, "0 0 * * 0"],
]);

/** The five time fields for a cadence. An uneven schedule would put false gaps on the record, so it is refused. */
export function cronSchedule(everyMs: number): string {
  const schedule = SCHEDULES.get(everyMs / MINUTE);
  if (schedule) return schedule;
  throw new Failure(
    "usage",
    `cron cannot run evenly every ${formatDuration(everyMs)}. Set "every" to minutes that divide an hour or hours ` +
      `that divide a day, such as ${formatDuration(cadenceAtMost(everyMs))}, or run \`heartbeat --every\` as a service.`,
  );
}

/** The longest cadence that cron can keep without being late for this one; one minute at the least. */
export const cadenceAtMost = (everyMs: number): number =>
  ([...SCHEDULES.keys()].findLast((minutes) => minutes * MINUTE <= everyMs) ?? 1) * MINUTE;

export function cadenceOf(schedule: string): number | undefined {
  const [minutes] = [...SCHEDULES].find(([, fields]) => fields === schedule) ?? [];
  return minutes && minutes * MINUTE;
}
