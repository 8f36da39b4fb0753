import type { Gap, Report, Series, Timeline } from "../../model/report.js";
import { formatDuration } from "../../util/duration.js";
import { formatCount, plural } from "../../util/text.js";
import type { ClockFace } from "../../util/time.js";
import { describeWindow, placeOf, sharesOf, stateName } from "../../wording/sentences.js";
import { keyEvidence } from "../../wording/tables.js";
import { gapLink } from "./gap-link.js";
import { type Content, html, type Markup } from "./markup.js";

const MOST_FIGURES = 5;

type Figure = [value: string, caption: Content];

const counted = (count: number, one: string, many: string): Figure[] =>
  count > 0 ? [[formatCount(count), count === 1 ? one : many]] : [];

function gapFigures(gap: Gap, report: Report): Figure[] {
  const state = stateName(gap.state, report.timelines[gap.timeline] as Timeline, report);
  const open: Figure[] =
    gap.open === null ? [] : [[String(gap.open), `${gap.open === 1 ? "item" : "items"} open at the time`]];
  const [length, caption] =
    gap.backAt === null && gap.durationMs === 0
      ? ["ongoing", `gap (${state})`]
      : [formatDuration(gap.durationMs), `gap (${state}${gap.backAt === null ? ", ongoing" : ""})`];
  return [
    [length, gapLink(gap, report, caption)],
    ...open,
    ...counted(gap.lost.length, "session lost", "sessions lost"),
  ];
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
function figuresOf(report: Report, lead: Gap | undefined): Figure[] {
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

/** The top of the page: what happened, and the few figures that matter. */
export function answerOf(report: Report, face: ClockFace): Markup {
  const { summary, findings, window } = report;
  const lead = report.lead === null ? undefined : report.gaps[report.lead];
  const cited = lead && (lead.finding || lead.cause) ? keyEvidence(lead) : undefined;
  const restAt = summary.search(/(?<=\.) (?=[A-Z\d])|$/);
  const figures = figuresOf(report, lead).map(([value, caption]) => html`<li><b>${value}</b> ${caption}</li>`);
  return html`<header>
    <p class="masthead"><b>quietgap</b>
      <span class="period">${describePeriod(report, face)}${window.to > window.from && ` · ${describeWindow(report)}`}</span>
      ${findings > 0 && html`<span class="findings">${plural(findings, "finding")}</span>`}</p>
    <h1><b>${summary.slice(0, restAt)}</b>${summary.slice(restAt)}</h1>
    ${cited && html`<p class="citation"><a href="#evidence"><code>${placeOf(cited)}</code></a> ${cited.says}</p>`}
    ${figures.length > 0 && html`<ul class="figures">${figures}</ul>`}
  </header>`;
}
