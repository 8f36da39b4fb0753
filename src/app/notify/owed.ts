import type { Gap, Report } from "../../model/report.js";
import type { LastMessages } from "../../store/messages.js";
import { maxBy } from "../../util/collections.js";
import type { Glance } from "./glance.js";

export const BRIDGE_DOWN = "bridge-down";

/** A finding that lasts: a gap, or a bridge that was down outside any. */
export interface Outage {
  state: Gap["state"] | typeof BRIDGE_DOWN;
  from: number;
  /** Null while it is ongoing. */
  to: number | null;
  durationMs: number;
}

export interface Owed {
  event: "stopped" | "recovered";
  /** Absent when the journal no longer holds the one that was told. */
  outage?: Outage;
}

export interface Situation extends LastMessages, Glance {
  afterMs: number;
}

/** The one message that brings a person up to date, if they are not. */
export function owedMessage(
  report: Report,
  { told, failed, previous, workedAt = 0, afterMs }: Situation,
): Owed | undefined {
  const outages = outagesOf(report);
  // After the clock was set back, a message from the future must not stand for what happens now.
  const asOf = Date.parse(told?.asOf ?? "");
  const toldAsOf = asOf <= report.window.to ? asOf : 0;
  const wasTold = ({ state, from, to }: Outage) =>
    told?.event === "stopped" &&
    (from <= toldAsOf || from <= report.window.from) &&
    (to === null || to > toldAsOf) &&
    (state === BRIDGE_DOWN || told.state !== BRIDGE_DOWN);

  const ongoing = outages.filter(({ to }) => to === null);
  if (ongoing.length > 0) {
    const outage = ongoing.find(({ durationMs }) => durationMs >= afterMs);
    return outage && !wasTold(outage) ? { event: "stopped", outage } : undefined;
  }
  if (told?.event === "stopped") {
    // After a pause or a failed probe, a stall is counted anew. Until then the fleet passes for live.
    if (told.state === "stalled" && workedAt <= toldAsOf) return undefined;
    return { event: "recovered", outage: outages.find(wasTold) };
  }
  // One that was over before it could be told. Whoever paused the fleet knows of one that the pause ended.
  const sinceLastTurn = Date.parse(previous?.at ?? "") + Number(previous?.paused ?? 0);
  const horizon = Math.max(toldAsOf + 1, Date.parse(failed?.from ?? "") || sinceLastTurn);
  const missed = outages.filter(({ to, durationMs }) => (to ?? 0) >= horizon && durationMs >= afterMs);
  const outage = maxBy(missed, ({ durationMs }) => durationMs);
  return outage && { event: "recovered", outage };
}

/** The gaps come first, as the graver. */
function outagesOf({ gaps, bridgeOutages }: Report): Outage[] {
  return [
    ...gaps.filter(({ finding }) => finding).map((gap) => ({ ...gap, to: gap.backAt })),
    ...bridgeOutages.map((outage): Outage => ({ ...outage, state: BRIDGE_DOWN })),
  ];
}
