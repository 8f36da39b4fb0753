// What the page says that the other forms do not.

import type { Gap, Report, Series, TimeWindow } from "../model/report.js";
import { formatDuration, MINUTE } from "../util/duration.js";
import { formatCount } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { abbreviate } from "./abbreviate.js";
import { SENTENCES } from "./headlines.js";
import { labelOf } from "./phrases.js";
import { extentOf, HANDFUL, leadGap, lengthOfGap, timelineOf } from "./select.js";
import { sharesOf, stateName } from "./sentences.js";
import { MOST_HEADLINES } from "./summary.js";

const MOST_FIGURES = 5;

/** One of the figures under the summary. If it is a length of time, it links to that time. */
type Figure = [value: string, caption: string, range?: TimeWindow];

const counted = (count: number, one: string, many: string): Figure[] =>
  count > 0 ? [[formatCount(count), count === 1 ? one : many]] : [];

function resetFigures({ from, durationMs, resetAt }: Gap): Figure[] {
  const late = { from: Math.max(from, resetAt ?? Number.POSITIVE_INFINITY), to: from + durationMs };
  return late.to - late.from >= MINUTE ? [[formatDuration(late.to - late.from), "after the limit reset", late]] : [];
}

function gapFigures(gap: Gap, report: Report): Figure[] {
  const state = stateName(gap.state, timelineOf(gap, report), report);
  const open: Figure[] =
    typeof gap.open !== "number"
      ? []
      : [[formatCount(gap.open), `${gap.open === 1 ? "item" : "items"} open at the time`]];
  const [length, caption] =
    gap.backAt === null && gap.durationMs === 0
      ? ["ongoing", `gap (${state})`]
      : [lengthOfGap(gap) || "0s", `gap (${state}${gap.backAt === null ? ", ongoing" : ""})`];
  return [
    [length, caption, extentOf(gap, report.window)],
    ...resetFigures(gap),
    ...open,
    ...counted(gap.lost.length, "session lost", "sessions lost"),
  ];
}

function stopFigures({ headlines, stops }: Report): Figure[] {
  const stop = stops[headlines.slice(0, SENTENCES).find(({ kind }) => kind === "stop")?.index ?? -1];
  if (!stop || stop.durationMs === 0) return [];
  const { from, to, durationMs } = stop;
  const caption = `${abbreviate([labelOf(stop)], 24)} down${to === null ? ", ongoing" : ""}`;
  return [[formatDuration(durationMs), caption, { from, to: from + durationMs }]];
}

function kickFigures({ pairing: { kicks, routine, paired, medianDelayMs } }: Report): Figure[] {
  if (routine > 0 || kicks <= HANDFUL)
    return counted(kicks - routine, "kick", routine > 0 ? "kicks, not routine" : "kicks");
  // A median of 0 means only that the stamps are too coarse to tell.
  const delay: Figure[] = medianDelayMs ? [[formatDuration(medianDelayMs), "median, kick to exit"]] : [];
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
  const {
    kicks,
    exits: { crashed },
  } = report.pairing;
  const outages = [lead?.finding ? gapFigures(lead, report) : [], stopFigures(report)];
  const events = [kickFigures(report), counted(crashed, "crash", "crashes")];
  return [
    ...(report.headlines[0]?.kind === "stop" ? outages.reverse() : outages).flat(),
    ...counted(report.lostJobs.length, "background job lost", "background jobs lost"),
    ...(crashed > kicks ? events.reverse() : events).flat(),
    ...(lead && !lead.finding ? gapFigures(lead, report) : []),
    ...(report.gaps.length > 1 ? counted(report.gaps.length, "gap", "gaps in all") : []),
    ...liveShare(report),
    ...(lead ? [] : tickFigures(report)),
    ...counted(report.restarts.length, "restart", "restarts"),
  ].slice(0, MOST_FIGURES);
}

/** Why the badge's count is not the length of its list. */
export function describeFindingCount({ findings, headlines }: Report): string | undefined {
  const told = headlines.filter(({ finding }) => finding).length;
  if (told === MOST_HEADLINES && findings > told) return `These are the first ${told}. The tables below have more.`;
  return findings > told
    ? "Each gap, stop, crash and kick counts as a finding, and one sentence can tell of several."
    : undefined;
}

export function describePeriod({ window: { from, to } }: Report, face: ClockFace): string {
  return `${from === to ? face.moment(from) : face.range(from, "to", to)} (${face.zone})`;
}

/** In pixels, on a phone. */
const NARROWEST_TRACK = 300;

/** How to read the chart. */
export function readingNotes({ timelines, session, lanes }: Report): string[] {
  const isOfActivity = session === null && timelines.some(({ basis, isTerse }) => basis === "log" && !isTerse);
  const isBusy = timelines.some(({ sessions, open }) => Math.max(sessions.length, open.length) > NARROWEST_TRACK);
  const hasTicks = timelines.some(({ basis }) => basis === "ticks");
  return [
    timelines.some(({ totals }) => totals.unobserved > 0) && "Unobserved time counts as neither up nor down.",
    lanes.length > 0 && hasTicks && "A run in a journal is dated by the ticks that saw it.",
    isBusy && "Where a count changes too often to draw, a band is its range, and grey below it means partly unknown.",
    timelines.some(({ basis }) => basis === "transcripts") &&
      "An agent's run is a stint of work, not the life of its process.",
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
  marks: (grain: string) => `On busy lanes, events are counted per ${grain} at the finest, without their lines.`,
};

export const HOW_TO_SEE_MORE = "A narrower report (--since, --until, --session) shows more.";

export const describeCut = (what: keyof typeof CUTS, shown: number, total: number): string[] =>
  shown < total ? [CUTS[what](`${formatCount(shown)} of ${formatCount(total)}`)] : [];

export const describeMerge = (what: keyof typeof MERGES, grain: number): string[] =>
  grain > 0 ? [MERGES[what](formatDuration(grain))] : [];
