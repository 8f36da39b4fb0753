import type { ClockFace } from "../../model/clock-face.js";
import { formatDuration } from "../../model/duration.js";
import type { Gap, Report, Timeline } from "../../model/report.js";
import { formatCount, plural } from "../../model/text.js";
import { describeWindow, placeOf, sharesOf, stateName } from "../sentences.js";
import { keyEvidence } from "../tables.js";
import { html, type Markup } from "./markup.js";

const MOST_FIGURES = 5;

type Figure = [value: string, caption: string];

const counted = (count: number, one: string, many: string): Figure[] =>
  count > 0 ? [[formatCount(count), count === 1 ? one : many]] : [];

function gapFigures(gap: Gap, report: Report): Figure[] {
  const state = stateName(gap.state, report.timelines[gap.timeline] as Timeline, report);
  const open: Figure[] =
    gap.open === null ? [] : [[String(gap.open), `${gap.open === 1 ? "item" : "items"} open at the time`]];
  const length: Figure =
    gap.backAt === null && gap.durationMs === 0
      ? ["ongoing", `${state} gap`]
      : [formatDuration(gap.durationMs), `${state} gap${gap.backAt === null ? ", ongoing" : ""}`];
  return [length, ...open, ...counted(gap.lost.length, "session lost", "sessions lost")];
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

/** A count of 0 is left to the sections below, which can tell "none" from "not known". */
function figuresOf(report: Report, lead: Gap | undefined): Figure[] {
  return [
    ...(lead?.finding ? gapFigures(lead, report) : []),
    ...kickFigures(report),
    ...(lead && !lead.finding ? gapFigures(lead, report) : []),
    ...counted(report.pairing.exits.crashed, "crash", "crashes"),
    ...(report.gaps.length > 1 ? counted(report.gaps.length, "gap", "gaps in all") : []),
    ...liveShare(report),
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
  const cited = lead && keyEvidence(lead);
  const figures = figuresOf(report, lead).map(([value, caption]) => html`<li><b>${value}</b> ${caption}</li>`);
  return html`<header>
    <p class="masthead"><b>quietgap</b>
      <span>${describePeriod(report, face)}${window.to > window.from && ` · ${describeWindow(report)}`}</span>
      ${findings > 0 && html`<span class="findings">${plural(findings, "finding")}</span>`}</p>
    <h1${summary.length > 240 && html` class="long"`}>${summary}</h1>
    ${cited && html`<p class="citation"><a href="#evidence"><code>${placeOf(cited)}</code></a> ${cited.says}</p>`}
    ${figures.length > 0 && html`<ul class="figures">${figures}</ul>`}
  </header>`;
}
