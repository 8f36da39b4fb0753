import { everLive, liveIds } from "../../analysis/ticks/roster.js";
import { isWaiting } from "../../analysis/ticks/stretches.js";
import type { TickRow } from "../../model/records.js";
import type { Gap, Report } from "../../model/report.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import type { LastMessages } from "../../store/actions.js";
import { maxBy } from "../../util/collections.js";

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

export interface Situation extends LastMessages {
  afterMs: number;
  minSilenceMs: number;
}

/** The one message that brings a person up to date, if they are not. */
export function owedMessage(report: Report, ticks: TickRow[], situation: Situation): Owed | undefined {
  const { told, failed, afterMs, minSilenceMs } = situation;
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
  if (mayReopen(report, ticks)) return undefined;
  if (told?.event === "stopped") {
    // After a pause or a failed probe, a stall is counted anew. Until then the fleet passes for live.
    if (told.state === "stalled" && !showsWorkAfter(toldAsOf, ticks)) return undefined;
    return { event: "recovered", outage: outages.find(wasTold) };
  }
  // One that was over before it could be told. A rest and then a short outage can have held its message back.
  const recently = previousTickAt(ticks) - minSilenceMs - afterMs;
  // Whoever paused the fleet knows of one that the pause ended.
  const pausedAt = ticks.findLast(({ facts }) => facts.paused)?.at ?? 0;
  const horizon = Math.max(toldAsOf + 1, Date.parse(failed?.from ?? "") || Math.max(recently, pausedAt + 1));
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

/** When the tick before the last was taken, or a little earlier: a streak keeps only its ends. */
export function previousTickAt(ticks: TickRow[]): number {
  const [before, last] = [ticks.at(-2), ticks.at(-1)];
  if (!last) return 0;
  const earliestOnTime = last.at - OVERDUE_FACTOR * (last.facts.everyMs ?? 0);
  return before && !last.steady ? Math.min(before.at, earliestOnTime) : earliestOnTime;
}

/** Sessions that are back but have not worked may yet prove stalled, and the report then has the gap go on. */
function mayReopen({ gaps }: Report, ticks: TickRow[]): boolean {
  let waitingSince = Number.POSITIVE_INFINITY;
  for (const row of ticks.toReversed()) {
    if (!isWaiting(row)) break;
    waitingSince = row.at;
    if (!row.still) break;
  }
  return gaps.some(({ backAt, segments }) => (backAt ?? 0) >= waitingSince && segments.at(-1)?.state !== "stalled");
}

function showsWorkAfter(at: number, ticks: TickRow[]): boolean {
  const answered = ticks.filter(({ facts }) => facts.tellsSessions);
  const processesOf = (row: TickRow) => everLive([row]).map(({ id, started }) => `${id} ${started}`);
  const progressOf = (row: TickRow) => liveIds(row).map((id, place) => `${id} ${row.progress?.[place]}`);
  return answered.some((row, index) => {
    if (row.at <= at) return false;
    if (row.open === 0 || (row.facts.tellsBusy && !row.progress)) return true;
    const before = answered[index - 1] ?? row;
    const isNew = (marksOf: typeof progressOf) => {
      const earlier = new Set(marksOf(before));
      return marksOf(row).some((mark) => !earlier.has(mark));
    };
    return isNew(processesOf) || (row.progress !== null && before.progress !== null && isNew(progressOf));
  });
}
