import type { FleetEvent } from "../../model/records.js";
import { formatDuration, parseDuration, SECOND } from "../../util/duration.js";
import type { LogLife } from "./log-life.js";
import type { Incident } from "./outages.js";
import { cite } from "./stretch.js";

/** A step of the wall clock, which passes no time. */
export interface ClockStep {
  event: FleetEvent;
  ms: number;
}

/** The reboots and sleeps that a log shows, and the steps of its clock. */
export function hostIncidents(life: LogLife): { incidents: Incident[]; steps: ClockStep[] } {
  const incidents: Incident[] = [];
  const steps: ClockStep[] = [];
  let suspend: FleetEvent | undefined;
  for (const event of life.log.fleetEvents) {
    const { kind, at } = event;
    if (kind === "reboot") {
      const from = life.lastLineBefore(event)?.at;
      if (from !== undefined)
        incidents.push({ cause: "reboot", from, to: at, evidence: [cite(event, "the host booted")] });
      suspend = undefined;
    } else if (kind === "slept") {
      const ms = parseDuration(event.detail) ?? 0;
      const evidence = [cite(event, `the host woke from a sleep of ${formatDuration(ms)}`)];
      incidents.push({ cause: "sleep", from: at - ms, to: at, evidence });
    } else if (kind === "suspend") {
      suspend = event;
    } else if (kind === "resume" && suspend) {
      // The kernel's lines can all be stamped on waking, so the sleep may have begun at the line before them.
      const from = at - suspend.at < 10 * SECOND ? (life.lastLineBefore(suspend)?.at ?? suspend.at) : suspend.at;
      const evidence = [cite(suspend, "the host went to sleep"), cite(event, "the host woke")];
      incidents.push({ cause: "sleep", from, to: at, evidence });
      suspend = undefined;
    } else if (kind === "clock-step") {
      steps.push({ event, ms: event.number * SECOND });
    }
  }
  // The monotonic clock stops during sleep, which looks just like a step.
  const isSleep = ({ event: { at } }: ClockStep) =>
    incidents.some(({ cause, from, to }) => cause === "sleep" && at >= from && at <= to);
  return { incidents, steps: steps.filter((step) => !isSleep(step)) };
}
