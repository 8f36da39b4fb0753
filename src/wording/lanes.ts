// What the page and the terminal both say of the rows of their charts.

import type { Findings, Gap, Lane, Stop, TimeWindow, Who } from "../model/report.js";
import { firstPassing, groupBy } from "../util/collections.js";
import { plural } from "../util/text.js";
import { labelOf } from "./phrases.js";
import { laneFinder, shortLabel } from "./select.js";

/** Sessions that would have one label are told apart by their ids. */
export function laneLabels(lanes: readonly Who[]): string[] {
  const byLabel = groupBy(lanes, labelOf);
  return lanes.map((lane) => {
    const label = labelOf(lane);
    if (byLabel.get(label)?.length === 1 || lane.name === null) return label;
    return lane.session.includes(lane.name) ? labelOf({ ...lane, name: null }) : `${label} ${lane.session}`;
  });
}

/** Writes the names of the sessions that a gap lost: `coordinator, cart-tax and 3 more`. */
export function lostNamer({ lanes }: Findings, limit: number): (gap: Gap) => string {
  const names = new Map(lanes.map(({ session, name }) => [session, name]));
  return ({ lost }) => {
    const named = lost.slice(0, limit).map((id) => names.get(id) ?? id);
    return `${named.join(", ")}${lost.length > limit ? ` and ${plural(lost.length - limit, "other")}` : ""}`;
  };
}

export interface Downtimes {
  stops: (TimeWindow & { stop: Stop })[];
  /** From the end of the run that a gap cut off, until the session or its fleet was back. */
  losses: (TimeWindow & { gap: Gap })[];
}

/** When the sessions of the given lanes were down, in time order. */
export function downtimesOf(report: Findings, lanes: readonly Lane[]): Map<Lane | undefined, Downtimes> {
  const downtimes = new Map<Lane | undefined, Downtimes>(lanes.map((lane) => [lane, { stops: [], losses: [] }]));
  const laneOf = laneFinder(report.lanes);
  for (const stop of report.stops)
    downtimes.get(laneOf(stop))?.stops.push({ from: stop.from, to: stop.to ?? stop.from + stop.durationMs, stop });
  // Where an id recurs, its group is one of the names of its timeline.
  const namesOf = report.timelines.map((timeline) => [timeline.label, timeline.host, shortLabel(timeline, report)]);
  for (const gap of report.gaps) {
    const groups = namesOf[gap.timeline] ?? [];
    const end = gap.from + gap.durationMs;
    for (const session of gap.lost) {
      const lane = groups.map((group) => laneOf({ session, group })).find(Boolean);
      const runs = lane?.runs ?? [];
      const cut = firstPassing(runs, ({ to }) => to === null || to >= (gap.lastSeen ?? gap.from));
      const runEnd = runs[cut]?.to ?? Number.POSITIVE_INFINITY;
      const from = runEnd <= end ? runEnd : gap.from;
      downtimes.get(lane)?.losses.push({ from, to: Math.max(from, Math.min(end, runs[cut + 1]?.from ?? end)), gap });
    }
  }
  return downtimes;
}
