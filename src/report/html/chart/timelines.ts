import type { Gap, Report, Timeline } from "../../../model/report.js";
import { GAP_STATES, isGapState, STATES } from "../../../model/state.js";
import { groupBy } from "../../../util/collections.js";
import { formatDuration } from "../../../util/duration.js";
import { describeCause, explainGap } from "../../../wording/phrases.js";
import { stateName } from "../../../wording/sentences.js";
import { plain } from "../markup.js";
import type { Budget } from "./budget.js";
import type { ChartGap, Counts, Level, Range, Span, Strip } from "./data.js";

const PAINTING_ORDER = [...STATES.filter((state) => !isGapState(state)), ...GAP_STATES.toReversed()];

export function extentOf({ segments, firstQuiet, lastSeen }: Gap, window: Range): Range {
  const from = segments[0]?.from ?? firstQuiet ?? lastSeen ?? window.to;
  return { from, to: segments.at(-1)?.to ?? from };
}

/** The indexes of the timelines with the leading gap and the most time in gaps, in the report's order. */
export function chiefTimelines({ timelines, gaps, lead }: Report, among: number[], limit: number): number[] {
  const weight = (index: number) =>
    lead !== null && gaps[lead]?.timeline === index
      ? Number.MAX_SAFE_INTEGER
      : GAP_STATES.reduce((sum, state) => sum + (timelines[index] as Timeline).totals[state], 0);
  return among
    .toSorted((a, b) => weight(b) - weight(a))
    .slice(0, limit)
    .sort((a, b) => a - b);
}

export function stripOf(report: Report, index: number, gaps: readonly Gap[], budget: Budget<Span>): Strip {
  const timeline = report.timelines[index] as Timeline;
  const byState = groupBy(timeline.segments, ({ state }) => state);
  const states = PAINTING_ORDER.filter((state) => byState.has(state)).map((state) => ({
    state,
    name: stateName(state, timeline, report),
    spans: budget.track(
      (byState.get(state) ?? []).map(({ from, to, cause }) => ({ from, to, says: cause ? describeCause(cause) : "" })),
    ),
  }));
  const chartGap = (gap: Gap): ChartGap => ({
    ...extentOf(gap, report.window),
    length: `${formatDuration(gap.durationMs)}${gap.backAt === null ? ", ongoing" : ""}`,
    why: plain(explainGap(gap) ?? ""),
    isLead: gap === report.gaps[report.lead ?? -1],
  });
  const own = gaps.filter((gap) => gap.timeline === index).map(chartGap);
  return { kind: "strip", label: plain(timeline.label), timeline: index, states, gaps: own };
}

export function countsOf({ timelines }: Report, index: number, budget: Budget<Level>): Counts[] {
  const { sessions, open } = timelines[index] as Timeline;
  return [
    { kind: "sessions", label: "Live sessions", timeline: index, levels: budget.track(sessions) },
    { kind: "open", label: "Open items", timeline: index, levels: budget.track(open) },
  ];
}
