import type { Draft } from "../../format.js";
import { CLOCK_READING, CLOCK_STEP, MAIN_EXITS, REBOOT, STOPPED } from "./rules.js";
import { identifyUnits } from "./units.js";

const SMALLEST_STEP = 30;

export function settleSystemd(events: Draft): void {
  identifyUnits(events);
  foldExits(events);
}

/**
 * Up to three lines describe one exit, and the first says the most.
 * A kick is answered by the last of them, `Stopped`, which is when the stop was complete.
 */
function foldExits(events: Draft): void {
  const [exits, kicks] = [events.rowBySession(), events.rowBySession()];
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.kind === "start" || rule.kind === "kick") exits.forget(row);
    if (rule.kind === "start") kicks.forget(row);
    if (rule.kind === "kick") kicks.keep(row);
    if (rule.kind !== "exit") continue;
    const first = exits.get(row);
    if (first === undefined || MAIN_EXITS.includes(rule) || (rule !== STOPPED && rule === events.rule(first))) {
      if (first !== undefined) kicks.forget(row);
      exits.keep(row);
    } else if (rule === STOPPED && kicks.get(row) !== undefined) {
      events.setRule(row, events.rule(first));
      events.setField(row, "status", events.field(first, "status"));
      events.drop(first);
      exits.keep(row);
      kicks.forget(row);
    } else events.drop(row);
  }
}

/** A reading's `seconds` are how far the wall clock is ahead of the monotonic one. */
export function compareClocks(events: Draft): void {
  let last: { boot: string | null; lead: number } | undefined;
  for (let row = 0; row < events.length; row++) {
    if (events.rule(row) !== CLOCK_READING) continue;
    const reading = { boot: events.field(row, "boot"), lead: events.count(row, "seconds") ?? Number.NaN };
    const step = reading.lead - (last?.lead ?? reading.lead);
    if (last && last.boot !== reading.boot) events.setRule(row, REBOOT);
    else if (Math.abs(step) >= SMALLEST_STEP) events.setRule(row, CLOCK_STEP);
    else events.drop(row);
    events.setField(row, "seconds", `${step}`);
    last = reading;
  }
}
