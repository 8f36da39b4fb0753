import { CLOSE_BRACKET, COLON, OPEN_BRACKET, SPACE, seek } from "../../scan/ascii.js";
import { NUMBER, SESSION } from "../../scan/event-table.js";
import type { RangeSummary } from "../../scan/range-summary.js";
import { tables } from "./rules.js";

/** Reads a message of the manager with this pid. Returns the event's row, or -1. */
export function readManagerMessage(summary: RangeSummary, view: DataView, start: number, end: number, pid: number) {
  const { job, unit } = tables();
  let row = job.apply(summary, view, start, end);
  if (row < 0) {
    const wordEnd = seek(view, SPACE, start, end);
    row = view.getUint8(wordEnd - 1) === COLON ? unit.apply(summary, view, wordEnd + 1, end) : -1;
    if (row < 0) return -1;
    summary.events.set(row, SESSION, summary.texts.idOfBytes(view, start, wordEnd - 1));
  }
  summary.events.set(row, NUMBER, pid);
  return row;
}

export function readKernelMessage(summary: RangeSummary, view: DataView, start: number, end: number): void {
  // syslog keeps the kernel's own `[  123.456789] ` in front.
  const message = view.getUint8(start) === OPEN_BRACKET ? seek(view, CLOSE_BRACKET, start, end) + 2 : start;
  tables().kernel.apply(summary, view, message, end);
}
