// What the page says that the other forms do not.

import type { Gap, Report, Series } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { formatCount } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { leadGap, timelineOf } from "./select.js";
import { sharesOf, stateName } from "./sentences.js";

const MOST_FIGURES = 5;

/** One of the figures under the summary. If it is the length of a gap, it names the gap. */
type Figure = [value: string, caption: string, gap?: Gap];

const counted = (count: number, one: string, many: string): Figure[] =>
  count > 0 ? [[formatCount(count), count === 1 ? one : many]] : [];

function gapFigures(gap: Gap, report: Report): Figure[] {
  const state = stateName(gap.state, timelineOf(gap, report), report);
  const open: Figure[] =
    gap.open === null ? [] : [[String(gap.open), `${gap.open === 1 ? "item" : "items"} open at the time`]];
  const [length, caption] =
    gap.backAt === null && gap.durationMs === 0
      ? ["ongoing", `gap (${state})`]
      : [formatDuration(gap.durationMs), `gap (${state}${gap.backAt === null ? ", ongoing" : ""})`];
  return [[length, caption, gap], ...open, ...counted(gap.lost.length, "session lost", "sessions lost")];
}

function kickFigures({ pairing: { kicks, paired, medianDelayMs } }: Report): Figure[] {
  if (kicks === 0) return [];
  const delay: Figure[] = medianDelayMs === null ? [] : [[formatDuration(medianDelayMs), "median, kick to exit"]];
  return [...counted(kicks, "kick", "kicks"), [formatCount(paired), "followed by an exit"], ...delay];
}

/** Only for one fleet, and for ticks: a log's activity is no measure of life. */
function liveShare(report: Report): Figure[] {
  const [only, other] = report.timelines;
  if (!only || other || only.basis !== "ticks") return [];
  return sharesOf(only)
    .filter(({ state }) => state === "live")
    .map(({ share }) => [share, "of the window seen live"]);
}

/** A lone tick has no shares or gaps to tell of, only its counts. */
function tickFigures({ window, timelines: [only, other] }: Report): Figure[] {
  if (window.from < window.to || only?.basis !== "ticks" || other) return [];
  const figure = ([point]: Series, noun: string): Figure => [
    typeof point?.value === "number" ? formatCount(point.value) : "?",
    point?.value === 1 ? noun : `${noun}s`,
  ];
  return [figure(only.sessions, "live session"), figure(only.open, "open item")];
}

/** A count of 0 is left to the sections below, which can tell "none" from "not known". */
export function figuresOf(report: Report): Figure[] {
  const lead = leadGap(report);
  return [
    ...(lead?.finding ? gapFigures(lead, report) : []),
    ...kickFigures(report),
    ...(lead && !lead.finding ? gapFigures(lead, report) : []),
    ...counted(report.pairing.exits.crashed, "crash", "crashes"),
    ...(report.gaps.length > 1 ? counted(report.gaps.length, "gap", "gaps in all") : []),
    ...liveShare(report),
    ...(lead ? [] : tickFigures(report)),
    ...counted(report.restarts.length, "restart", "restarts"),
  ].slice(0, MOST_FIGURES);
}

export function describePeriod({ window: { from, to } }: Report, face: ClockFace): string {
  return `${from === to ? face.moment(from) : face.range(from, "to", to)} (${face.zone})`;
}

/** In pixels, on a phone. */
const NARROWEST_TRACK = 300;

/** How to read the chart. */
export function readingNotes({ timelines, session, lanes }: Report): string[] {
  const isOfActivity = session === null && timelines.some(({ basis }) => basis === "log");
  const isBusy = timelines.some(({ sessions, open }) => Math.max(sessions.length, open.length) > NARROWEST_TRACK);
  const hasTicks = timelines.some(({ basis }) => basis === "ticks");
  return [
    timelines.some(({ totals }) => totals.unobserved > 0) && "Unobserved time counts as neither up nor down.",
    lanes.length > 0 && hasTicks && "A run in a journal is dated by the ticks that saw it.",
    isBusy && "Where a count changes too often to draw, a band is its range, and grey below it means partly unknown.",
    isOfActivity && "Active means only that the log shows activity.",
  ].filter((note) => note !== false);
}

const CUTS = {
  strips: (share: string) => `${share} timelines are drawn: those longest in gaps.`,
  counts: (share: string) => `Sessions and open items are drawn for ${share} timelines.`,
  gaps: (share: string) => `${share} gaps have a bracket; the rest show in the strip.`,
  lanes: (share: string) => `${share} sessions have a lane: those that matter most.`,
  evidence: (share: string) => `For ${share} gaps: the gravest and longest.`,
};

const MERGES = {
  states: (grain: string) => `Stretches of one state less than ${grain} apart are joined, with gaps on top.`,
  levels: (grain: string) => `Counts that change within ${grain} are drawn as a range.`,
  kicks: (grain: string) => `Kicks are counted per ${grain} at the finest.`,
  runs: (grain: string) => `On busy lanes, runs less than ${grain} apart are joined.`,
  marks: (grain: string) => `On busy lanes, events are counted per ${grain} at the finest.`,
};

export const UNDESCRIBED_MARKS = "The events on the lanes are too many to carry their file and line.";
export const HOW_TO_SEE_MORE = "A narrower report (--since, --until, --session) shows more.";

export const describeCut = (what: keyof typeof CUTS, shown: number, total: number): string[] =>
  shown < total ? [CUTS[what](`${formatCount(shown)} of ${formatCount(total)}`)] : [];

export const describeMerge = (what: keyof typeof MERGES, grain: number): string[] =>
  grain > 0 ? [MERGES[what](formatDuration(grain))] : [];
