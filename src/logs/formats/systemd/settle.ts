import { DETAIL, type EventTable, NUMBER, RULE, SESSION, STATUS } from "../../scan/event-table.js";
import type { TextPool } from "../../scan/text-pool.js";
import { CLOCK_READING, CLOCK_STEP, MAIN_EXITS, REBOOT, STOPPED } from "./rules.js";
import { identifyUnits } from "./units.js";

const SMALLEST_STEP = 30;

export function settleSystemd(events: EventTable, texts: TextPool): void {
  identifyUnits(events, texts);
  foldExits(events, texts);
}

/**
 * Up to three lines describe one exit, and the first says the most.
 * A kick is answered by the last of them, `Stopped`, which is when the stop was complete.
 */
function foldExits(events: EventTable, texts: TextPool): void {
  const firstLine = new Int32Array(texts.size).fill(-1);
  const kicked = new Uint8Array(texts.size);
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    const session = events.get(row, SESSION);
    if (rule.kind === "start" || rule.kind === "kick") {
      firstLine[session] = -1;
      kicked[session] = Number(rule.kind === "kick");
    }
    if (rule.kind !== "exit") continue;
    const first = firstLine[session] as number;
    if (first < 0 || MAIN_EXITS.includes(rule) || (rule !== STOPPED && rule === events.rule(first))) {
      if (first >= 0) kicked[session] = 0;
      firstLine[session] = row;
    } else if (rule === STOPPED && kicked[session]) {
      events.set(row, RULE, events.get(first, RULE));
      events.set(row, STATUS, events.get(first, STATUS));
      events.drop(first);
      firstLine[session] = row;
      kicked[session] = 0;
    } else {
      events.drop(row);
    }
  }
}

/** A reading holds the boot's id in DETAIL, and in NUMBER how far the wall clock is ahead of the monotonic one. */
export function compareClocks(events: EventTable): void {
  let last: { boot: number; lead: number } | undefined;
  for (let row = 0; row < events.length; row++) {
    if (events.rule(row) !== CLOCK_READING) continue;
    const reading = { boot: events.get(row, DETAIL), lead: events.get(row, NUMBER) };
    // The seconds are kept modulo 2^32, which their difference survives.
    const step = last ? (reading.lead - last.lead) | 0 : 0;
    if (last && last.boot !== reading.boot) events.setRule(row, REBOOT);
    else if (Math.abs(step) >= SMALLEST_STEP) events.setRule(row, CLOCK_STEP);
    else events.drop(row);
    events.set(row, NUMBER, step);
    last = reading;
  }
}
