import { MINUTE, SECOND } from "../util/duration.js";
import type { TickRow } from "./records.js";

/** The wall clock and the uptime may disagree by this much between two ticks before it counts as a step. */
export const CLOCK_SLACK = MINUTE;

/** By how much the wall clock was moved between two ticks, or NaN if their uptimes cannot tell. */
export function clockStep(before: TickRow, row: TickRow): number {
  if (before.facts.boot !== row.facts.boot || row.uptime < before.uptime) return Number.NaN;
  return row.at - before.at - (row.uptime - before.uptime) * SECOND;
}
