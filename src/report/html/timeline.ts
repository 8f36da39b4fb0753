// The frame of the chart, with all of its text. The page's script draws into it.

import type { Report, Timeline } from "../../model/report.js";
import { formatDuration } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import { abbreviate } from "../../wording/abbreviate.js";
import { readingNotes } from "../../wording/page.js";
import { sharesOf, stateName } from "../../wording/sentences.js";
import type { Chart } from "./chart/chart.js";
import { MARK_KINDS, type RowData, type SessionLane, type Strip } from "./chart/data.js";
import { type Content, fold, html, type Markup, splitAtFold } from "./markup.js";
import { downSwatch, markSwatch, runSwatch, stateSwatch, unstartedSwatch } from "./swatches.js";

/** How many characters fit beside a track. A strip's label is bold. */
const [STRIP_LABEL_WIDTH, LANE_LABEL_WIDTH] = [19, 24];

function shortLabels(rows: RowData[], width: number): Map<RowData, string> {
  const labels = abbreviate(
    rows.map(({ label }) => label),
    width,
  );
  return new Map(rows.map((row, index) => [row, labels[index] ?? ""]));
}

const rowOf = (
  row: RowData,
  label = row.label,
  aside?: Content,
  below?: Content,
) => html`<div class="row ${row.kind}-row">
  <div class="label"><span class="name" title="${row.label}"><bdi>${label}</bdi></span>${aside !== undefined && html` <small>${aside}</small>`}</div>
  <div class="track"></div>${below}</div>`;

function stripRow(strip: Strip, label: string | undefined, report: Report): Markup {
  const timeline = report.timelines[strip.timeline] as Timeline;
  const shares = sharesOf(timeline).map(
    ({ state, ms, share }) =>
      html`<li>${stateSwatch(state)}${stateName(state, timeline, report)} <b>${share}</b> <small>${formatDuration(ms)}</small></li>`,
  );
  // A window with no length has no shares, but its one state still needs a name.
  const names = strip.states.map(({ state, name }) => html`<li>${stateSwatch(state)}${name}</li>`);
  const basis = timeline.everyMs === null ? "" : `a tick every ${formatDuration(timeline.everyMs)}`;
  return rowOf(
    strip,
    label,
    { log: "from its log", transcripts: "from their transcripts", ticks: basis }[timeline.basis],
    html`<ul class="key shares">${shares.length > 0 ? shares : names}</ul>`,
  );
}

const DOWN_NAMES = { down: "down", lost: "lost in a gap" };

function laneRows(lanes: SessionLane[]): Content {
  if (lanes.length === 0) return undefined;
  const kinds = MARK_KINDS.filter((kind) => lanes.some(({ marks }) => marks.some((own) => own.kind === kind)));
  const downKinds = (["down", "lost"] as const).filter((kind) =>
    lanes.some(({ downs }) => downs.some((own) => own.kind === kind)),
  );
  const labels = shortLabels(lanes, LANE_LABEL_WIDTH);
  const [first, rest] = splitAtFold(lanes.map((lane) => rowOf(lane, labels.get(lane))));
  return html`<div class="lanes"><div class="lanes-head"><h3>Sessions</h3><ul class="key">
      ${lanes.some(({ runs }) => runs.items.length > 0) && html`<li>${runSwatch()}run</li>`}
      ${lanes.some(({ unstarted }) => unstarted.items.length > 0) && html`<li>${unstartedSwatch()}no start on record</li>`}
      ${kinds.map((kind) => kind !== "loss" && html`<li>${markSwatch(kind)}${kind}</li>`)}
      ${downKinds.map((kind) => html`<li>${kind === "lost" && markSwatch("loss")}${downSwatch(kind)}${DOWN_NAMES[kind]}</li>`)}</ul></div>
    ${first}${rest.length > 0 && fold(plural(rest.length, "more session"), rest)}</div>`;
}

const button = (key: string, name: string, face = name) =>
  html`<button type="button" data-key="${key}" aria-label="${name}" title="${name}">${face}</button>`;

export function timelineSection(report: Report, { data: { rows }, cuts }: Chart): Markup {
  const strips = rows.filter((row) => row.kind === "strip");
  const labels = shortLabels(strips, STRIP_LABEL_WIDTH);
  const whose = (index: number) => labels.get(strips.find(({ timeline }) => timeline === index) as Strip);
  const upper = rows.map((row) => {
    if (row.kind === "strip") return stripRow(row, labels.get(row), report);
    if (row.kind === "kicks") return rowOf(row, row.label, "");
    return row.kind !== "lane" && rowOf(row, row.label, report.timelines.length > 1 ? whose(row.timeline) : undefined);
  });
  const notes = [...readingNotes(report), ...cuts];
  return html`<section id="timeline" aria-labelledby="timeline-title">
    <div class="timeline-head"><h2 id="timeline-title">Timeline</h2><output id="view"></output>
      <div class="controls">
        ${report.gaps.length > 0 && html`<span>${button("p", "Previous gap", "‹ Gap")}${button("n", "Next gap", "Gap ›")}</span>`}
        <span>${button("Shift+ArrowLeft", "Earlier", "←")}${button("-", "Zoom out", "−")}${button("+", "Zoom in", "+")}${button("Shift+ArrowRight", "Later", "→")}</span>
        <span>${button("0", "Reset")}</span>
      </div></div>
    <p class="unscripted">The chart is drawn by this page's script, which has not run. The text and tables do not need it.</p>
    <div id="stage" tabindex="0" role="application" aria-label="Timeline chart" aria-describedby="help">
      <div id="axis" aria-hidden="true"></div>
      <div class="overlay"><svg id="backdrop" aria-hidden="true"></svg></div>
      ${upper}${laneRows(rows.filter((row) => row.kind === "lane"))}
      <div class="overlay"><div id="selection" hidden></div><div id="cursor" hidden></div></div>
      <div id="readout" role="status"></div>
    </div>
    ${notes.length > 0 && html`<p class="aside" id="chart-notes">${notes.map((note) => html`${note} `)}</p>`}
    <p class="aside" id="help">Drag to zoom, point or tap for values, and click a gap in the strip to zoom to it.
      <span class="keys">Keys: <kbd>←</kbd> <kbd>→</kbd> step, <kbd>↑</kbd> <kbd>↓</kbd> row, <kbd>+</kbd> <kbd>−</kbd> zoom,
      <kbd>Shift</kbd> <kbd>←</kbd> <kbd>→</kbd> pan, <kbd>n</kbd> <kbd>p</kbd> gaps, <kbd>0</kbd> reset.</span></p>
  </section>`;
}
