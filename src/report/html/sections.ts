// The text of the page, above and below the chart. None of it needs a script.

import type { Report } from "../../model/report.js";
import { formatCount, plural } from "../../util/text.js";
import type { ClockFace } from "../../util/time.js";
import { describeCut, describePeriod, figuresOf } from "../../wording/page.js";
import { chiefGaps, keyEvidence, leadGap } from "../../wording/select.js";
import { describeWindow, kickSentences, longJobAdvice, placeOf } from "../../wording/sentences.js";
import * as tables from "../../wording/tables.js";
import { type Content, html, type Markup } from "./markup.js";
import { tableOf } from "./table.js";
import { gapLink } from "./timeline.js";

const MOST_ROWS = 200;
const MOST_EVIDENCED_GAPS = 40;

const isEmpty = (content: Content): boolean => (Array.isArray(content) ? content.every(isEmpty) : !content);

const section = (id: string, title: string, ...content: Content[]) =>
  !isEmpty(content) && html`<section id="${id}"><h2>${title}</h2>${content}</section>`;

const paragraph = (text: string | undefined) => text && html`<p>${text}</p>`;

function list(sentences: readonly string[]): Content {
  if (sentences.length === 0) return undefined;
  const rest = sentences.length - MOST_ROWS;
  return html`<ul class="sentences">${sentences.slice(0, MOST_ROWS).map((sentence) => html`<li>${sentence}</li>`)}
    ${rest > 0 && html`<li>This list is cut: <code>analyze --json</code> has ${formatCount(rest)} more.</li>`}</ul>`;
}

/** The top of the page: what happened, and the few figures that matter. */
export function answerOf(report: Report, face: ClockFace): Markup {
  const { summary, findings, window } = report;
  const lead = leadGap(report);
  const cited =
    lead && report.headlines[0]?.kind === "gap" && (lead.finding || lead.cause) ? keyEvidence(lead) : undefined;
  const restAt =
    report.headlines[0] && summary.startsWith(report.headlines[0].says)
      ? report.headlines[0].says.length
      : summary.search(/(?<=\.) |$/);
  const figures = figuresOf(report).map(
    ([value, caption, gap]) => html`<li><b>${value}</b> ${gap ? gapLink(gap, report, caption) : caption}</li>`,
  );
  return html`<header>
    <p class="masthead"><b>quietgap</b>
      <span class="period">${describePeriod(report, face)}${window.to > window.from && ` · ${describeWindow(report)}`}</span>
      ${findings > 0 && html`<span class="findings">${plural(findings, "finding")}</span>`}</p>
    <h1><b>${summary.slice(0, restAt)}</b>${summary.slice(restAt)}</h1>
    ${cited && html`<p class="citation"><a href="#evidence"><code>${placeOf(cited)}</code></a> ${cited.says}</p>`}
    ${figures.length > 0 && html`<ul class="figures">${figures}</ul>`}
  </header>`;
}

function kickParts(report: Report, face: ClockFace): Content {
  const sentences = kickSentences(report);
  if (report.kicks.length === 0) return sentences.map(paragraph);
  const part = (title: string, table: tables.Table) =>
    table.rowCount > 0 && html`<div class="part"><h3>${title}</h3>${tableOf(table, report)}</div>`;
  return html`${list(sentences)}${paragraph(longJobAdvice(report))}<div class="columns">
    ${part("By cause", tables.causeTable(report))}
    ${part(`By ${report.pairing.groupNoun}`, tables.groupTable(report, MOST_ROWS))}
    ${part("From kick to exit", tables.delayTable(report))}</div>
    ${part("By worker", tables.workerTable(report, MOST_ROWS))}
    ${part("Each kick", tables.kickTable(report, face, MOST_ROWS))}`;
}

export function sectionsOf(report: Report, face: ClockFace): Content {
  const evidenced = chiefGaps(report, MOST_EVIDENCED_GAPS);
  const [whose] = describeCut("evidence", evidenced.length, report.gaps.length);
  const evidence = tables.evidenceTable(evidenced, face, 2 * MOST_ROWS);
  return [
    section("gaps", "Gaps", tableOf(tables.gapTable(report, face, MOST_ROWS), report)),
    section("kicks", "Kicks", kickParts(report, face)),
    tables
      .tableSections(report, face, { few: MOST_ROWS, many: MOST_ROWS })
      .map(({ id, title, intro, table }) => section(id, title, paragraph(intro), tableOf(table, report))),
    section("unknowns", "Not known", list(report.unknowns)),
    section("evidence", "Evidence", paragraph(whose), tableOf(evidence, report)),
    section("inputs", "Inputs", tableOf(tables.inputTable(report, MOST_ROWS), report)),
    section("notes", "Notes", list(report.notes)),
  ];
}
