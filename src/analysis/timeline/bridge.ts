import type { TickRow } from "../../model/records.js";
import type { BridgeOutage, TimeWindow } from "../../model/report.js";
import { liveCount } from "../ticks/roster.js";
import type { TimelineDraft } from "./timelines.js";

/** The times in which ticks found the bridge down although sessions lived, or no work was left. No gap shows these. */
export function bridgeOutagesOf({ ticks }: TimelineDraft, timeline: number, window: TimeWindow): BridgeOutage[] {
  if (!ticks) return [];
  const { rows, steps } = ticks;
  const outages: BridgeOutage[] = [];
  let open: BridgeOutage | undefined;
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index] as TickRow;
    if (!open && row.facts.bridge !== "down") continue;
    const before = rows[index - 1];
    const { bridge, paused, whyBridge } = row.facts;
    const count = bridge === "down" && !paused ? liveCount(row) : null;
    const isDown = count !== null && (count > 0 || row.open === 0);
    const isHole = open !== undefined && before !== undefined && steps.isHole(before, row);
    if (open && before && (isHole || !isDown)) {
      open.to = isHole ? before.at : row.at;
      open.durationMs = open.to - open.from;
      open = undefined;
    }
    if (!isDown) continue;
    if (!open) {
      open = { timeline, from: row.at, to: null, durationMs: 0, detail: whyBridge, file: row.file, line: row.line };
      outages.push(open);
    }
    open.durationMs = row.at - open.from;
  }
  const lastTick = rows.at(-1);
  if (open && lastTick && steps.isOverdue(lastTick, window.from)) outages.pop();
  return outages.filter(({ from, to }) => from <= window.to && (to ?? window.to) >= window.from);
}
