// Picks out the parts of a report that matter most, by the same rules for every form of it.

import type { CrashLoop, Evidence, Exit, Findings, Gap, Lane, Stop, Timeline, Who } from "../model/report.js";
import { GAP_STATES } from "../model/state.js";
import { groupBy } from "../util/collections.js";

/** The gap that matters most. */
export const leadGap = ({ gaps, lead }: Findings): Gap | undefined => (lead === null ? undefined : gaps[lead]);

export const timelineOf = (gap: Gap, { timelines }: Findings): Timeline => timelines[gap.timeline] as Timeline;

/** A timeline's label, without the folder that all the inputs lie in. */
export function shortLabel({ label }: Timeline, { inputs }: Findings): string {
  let folder = inputs[0]?.file.replace(/[^/]*$/, "") ?? "";
  for (const { file } of inputs) while (!file.startsWith(folder)) folder = folder.replace(/[^/]*\/$/, "");
  return label.replace(folder, "");
}

export const keyEvidence = ({ evidence }: Gap): Evidence | undefined => evidence.find(({ key }) => key);

/** The items that weigh most, in the order they came in. */
function heaviest<Item>(items: readonly Item[], limit: number, weightOf: (item: Item) => number): Item[] {
  return items
    .map((item, index) => ({ item, index, weight: weightOf(item) }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, limit)
    .sort((a, b) => a.index - b.index)
    .map(({ item }) => item);
}

/** The leading gap, then findings, then the longest. */
export function chiefGaps(report: Findings, limit: number): Gap[] {
  const lead = leadGap(report);
  return heaviest(report.gaps, limit, (gap) => (gap === lead ? 2 : Number(gap.finding)) * 2 ** 44 + gap.durationMs);
}

/** The timeline of the leading gap, then those longest in gaps. */
export function chiefTimelines(report: Findings, limit: number, among = report.timelines): Timeline[] {
  const lead = leadGap(report);
  return heaviest(among, limit, (timeline) =>
    lead && timeline === timelineOf(lead, report)
      ? Number.MAX_SAFE_INTEGER
      : GAP_STATES.reduce((sum, state) => sum + timeline.totals[state], 0),
  );
}

/** Crashes first. There can be millions of exits, so they are not ranked. */
export function chiefExits({ exits }: Findings, limit: number): Exit[] {
  const chosen: Exit[] = [];
  for (const kinds of [["crashed"], ["unclear"], ["stopped", "ended"]]) {
    for (const exit of exits) {
      if (chosen.length >= limit) break;
      if (kinds.includes(exit.kind)) chosen.push(exit);
    }
  }
  return chosen.sort((a, b) => a.at - b.at);
}

/** Findings, then the longest. */
export const chiefStops = ({ stops }: Findings, limit: number): Stop[] =>
  heaviest(stops, limit, ({ finding, durationMs }) => Number(finding) * 2 ** 44 + durationMs);

export const chiefLoops = ({ crashLoops }: Findings, limit: number): CrashLoop[] =>
  crashLoops.toSorted((a, b) => b.crashes - a.crashes).slice(0, limit);

/** Finds the lane of an event's session. Where an id recurs, as it can between hosts, the group decides. */
export function laneFinder(lanes: readonly Lane[]): (who: Who) => Lane | undefined {
  const bySession = groupBy(lanes, ({ session }) => session);
  return ({ session, group }) => {
    const namesakes = bySession.get(session);
    return namesakes?.length === 1 ? namesakes[0] : namesakes?.find((lane) => lane.group === group);
  };
}
