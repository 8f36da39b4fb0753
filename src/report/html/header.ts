// The top of the page: what happened, and the few figures that matter. None of it needs a script.

import type { Headline, Report } from "../../model/report.js";
import { plural } from "../../util/text.js";
import type { ClockFace } from "../../util/time.js";
import { describeFindingCount, describePeriod, figuresOf } from "../../wording/page.js";
import { citerOf, keyEvidence, placeIn, summaryPlace } from "../../wording/select.js";
import { describeWindow } from "../../wording/sentences.js";
import { type Citations, zoomLink } from "./links.js";
import { leadingText } from "./log-text.js";
import { type Content, html, type Markup } from "./markup.js";

/** The badge, which unfolds into a sentence for each finding. */
function findingsOf(report: Report, citations: Citations): Content {
  if (report.findings === 0) return undefined;
  const cite = citerOf(report);
  const itemOf = (headline: Headline) => {
    const [place, range] = [placeIn(headline), { from: headline.from, to: headline.to ?? report.window.to }];
    return html`<li>${headline.says} <span>${place && html`${citations.cite(place, cite(place))} · `}${zoomLink(range, "chart")}</span></li>`;
  };
  const count = describeFindingCount(report);
  return html`<details id="findings"><summary class="findings">${plural(report.findings, "finding")}</summary>
    <div><ol>${report.headlines.filter(({ finding }) => finding).map(itemOf)}</ol>${count && html`<p class="aside">${count}</p>`}</div>
  </details>`;
}

export function headerOf(report: Report, face: ClockFace, citations: Citations): Markup {
  const {
    summary,
    window,
    gaps,
    headlines: [first],
  } = report;
  const place = summaryPlace(report);
  const gap = first?.kind === "gap" ? gaps[first.index ?? -1] : undefined;
  const restAt = first && summary.startsWith(first.says) ? first.says.length : summary.search(/(?<=\.) |$/);
  const figures = figuresOf(report).map(
    ([value, caption, range]) => html`<li><b>${value}</b> ${range ? zoomLink(range, caption) : caption}</li>`,
  );
  return html`<header>
    <p class="masthead"><b>quietgap</b>
      <span class="period">${describePeriod(report, face)}${window.to > window.from && ` · ${describeWindow(report)}`}${report.excerpts.length > 0 && html` · <a href="#log-text">holds log text</a>`}</span></p>
    ${findingsOf(report, citations)}
    <div class="answer"><h1>${summary.slice(0, restAt)}</h1>
    ${restAt < summary.length && html`<p class="sequel">${summary.slice(restAt + 1)}</p>`}
    ${place && html`<p class="citation">${citations.cite(place)} ${gap && keyEvidence(gap)?.says}</p>`}
    ${place && leadingText(report, place)}</div>
    ${figures.length > 0 && html`<ul class="figures">${figures}</ul>`}
  </header>`;
}
