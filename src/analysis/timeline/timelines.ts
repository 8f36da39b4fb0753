import type { JournalRecords, Records, TickRow } from "../../model/records.js";
import type { Gap, Timeline, TimeWindow } from "../../model/report.js";
import { STATES } from "../../model/state.js";
import { groupBy, maxBy } from "../../util/collections.js";
import type { AnalysisOptions } from "../options.js";
import { seriesOf } from "../ticks/series.js";
import { TickSteps } from "../ticks/steps.js";
import { liveCount, tickStretches } from "../ticks/stretches.js";
import { boundByTicks } from "./bound-by-ticks.js";
import { findGaps, segmentsOf } from "./gaps.js";
import { Incidents, type LogStory } from "./log-story.js";
import { logStretches } from "./log-stretches.js";
import { narrowWithLog } from "./narrow.js";
import { FOREVER } from "./outages.js";
import { outside, type Stretch } from "./stretch.js";

/** A timeline over the whole record, before it is cut to the window. */
export interface Draft extends Pick<Timeline, "label" | "host" | "fleet"> {
  stretches: Stretch[];
  incidents: Incidents;
  ticks?: { rows: readonly TickRow[]; steps: TickSteps };
}

/** The whole record, and the window, which may reach past its end. */
export interface Extent {
  record: TimeWindow;
  window: TimeWindow;
}

export function draftTimelines(records: Records, stories: LogStory[], extent: Extent, options: AnalysisOptions) {
  const homes = storiesByHome(stories, records);
  return [
    ...records.journals.map((journal) => draftOfJournal(journal, homes.get(journal) ?? [], extent, options)),
    ...(homes.get(undefined) ?? []).map((story) => draftOfLog(story, extent, options)),
  ];
}

/** The logs of each journal. Those that belong to none are under `undefined`. */
export const storiesByHome = (stories: LogStory[], records: Records) =>
  groupBy(stories, (story) => homeOf(story, records));

/** The journal that a log belongs to: the only one, or the one whose sessions it names. */
function homeOf({ life }: LogStory, { journals }: Records): JournalRecords | undefined {
  if (journals.length <= 1) return journals[0];
  const mentions = ({ ticks }: JournalRecords) => {
    const sessions = new Set(ticks.flatMap(({ facts }) => facts.sessions ?? []));
    return life.firstEvent(["start", "kick", "exit"], -FOREVER, FOREVER, sessions) !== undefined;
  };
  const candidates = journals.filter(mentions);
  return candidates.length === 1 ? candidates[0] : undefined;
}

export function draftOfJournal(
  journal: JournalRecords,
  stories: LogStory[],
  extent: Extent,
  options: AnalysisOptions,
): Draft {
  const { label, host, fleet, ticks } = journal;
  const { from } = extent.record;
  const steps = new TickSteps(ticks);
  const bounded = stories.map((story) => boundByTicks(story, ticks));
  const incidents = new Incidents(bounded);
  const seen = tickStretches(ticks, steps, endOf(extent), options.minSilenceMs);
  const stretches = bounded.reduce(narrowWithLog, nameHoles(seen, incidents));

  // Before the first tick, the log that tells most has the floor.
  const firstTick = ticks[0]?.at ?? from;
  const narrator = options.session === undefined && maxBy(stories, ({ speaksForFleet }) => Number(speaksForFleet));
  const told =
    narrator && firstTick > from ? logStretches(narrator, { from, to: firstTick }, options.minSilenceMs) : undefined;
  const prelude = told?.map((stretch) => cutAt(stretch, firstTick)).filter((stretch) => stretch.from < firstTick);
  return {
    label,
    host,
    fleet,
    incidents,
    ticks: { rows: ticks, steps },
    stretches: [...(prelude ?? outside(from, firstTick)), ...stretches],
  };
}

function cutAt(stretch: Stretch, end: number): Stretch {
  return {
    ...stretch,
    to: Math.min(stretch.to, end),
    last: stretch.last && stretch.last.at > end ? stretch.first : stretch.last,
  };
}

function draftOfLog(story: LogStory, extent: Extent, options: AnalysisOptions): Draft {
  const { life } = story;
  const end = endOf(extent);
  // That another file goes on for longer says nothing about this one.
  const to = options.until === undefined ? (life.lastLine?.at ?? end) : end;
  const incidents = new Incidents([story]);
  const stretches = nameHoles(logStretches(story, { from: extent.record.from, to }, options.minSilenceMs), incidents);
  return { label: life.log.label, host: null, fleet: null, incidents, stretches: [...stretches, ...outside(to, end)] };
}

export const endOf = ({ record, window }: Extent): number => Math.max(record.to, window.to);

function nameHoles(stretches: Stretch[], incidents: Incidents): Stretch[] {
  return stretches.map((stretch) => {
    const isUnexplained =
      (stretch.state === "unobserved" || stretch.state === "silent") && !stretch.cause && !stretch.outside;
    const incident = isUnexplained ? incidents.filling(stretch.from, stretch.to, ["reboot", "sleep"]) : undefined;
    return incident ? { ...stretch, cause: incident.cause, evidence: incident.evidence } : stretch;
  });
}

export function finishTimeline(draft: Draft, index: number, window: TimeWindow): { timeline: Timeline; gaps: Gap[] } {
  const { label, host, fleet, stretches, incidents, ticks } = draft;
  const segments = segmentsOf(stretches, window);
  const totals = Object.fromEntries(STATES.map((state) => [state, 0])) as Timeline["totals"];
  for (const { state, from, to } of segments) totals[state] += to - from;
  const series = (figure: (row: TickRow) => number | null) =>
    ticks ? seriesOf(ticks.rows, ticks.steps, window, figure) : [];
  const last = ticks?.rows.at(-1);
  return {
    timeline: {
      label,
      host,
      fleet,
      basis: ticks ? "ticks" : "log",
      everyMs: ticks && last ? ticks.steps.cadenceAt(last) : null,
      totals,
      segments,
      sessions: series(liveCount),
      open: series(({ open }) => (Number.isNaN(open) ? null : open)),
    },
    gaps: findGaps(stretches, { host, fleet, timeline: index, window, incidents }),
  };
}
