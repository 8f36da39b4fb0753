// The text of the page below the chart. None of it needs a script.

import type { Report } from "../../model/report.js";
import { formatCount } from "../../util/text.js";
import type { ClockFace } from "../../util/time.js";
import type { Section, Table } from "../../wording/cells.js";
import { kickTable, kickTallies } from "../../wording/kick-tables.js";
import { describeCut } from "../../wording/page.js";
import { canTellKicks, chiefGaps, gapWeigher } from "../../wording/select.js";
import { kickSentences, longJobAdvice } from "../../wording/sentences.js";
import * as tables from "../../wording/tables.js";
import type { Citations } from "./links.js";
import { logText } from "./log-text.js";
import { type Content, html } from "./markup.js";
import { tableWriter } from "./table.js";

const MOST_ROWS = 5000;
/** Of tallies, evidence, inputs and sentences. */
const MOST_LISTED = 200;
const MOST_EVIDENCED_GAPS = 40;

const isEmpty = (content: Content): boolean => (Array.isArray(content) ? content.every(isEmpty) : !content);

const section = (id: string, title: string, ...content: Content[]) =>
  !isEmpty(content) && html`<section id="${id}"><h2>${title}</h2>${content}</section>`;

const paragraph = (text: string | undefined) => text && html`<p>${text}</p>`;

function list(sentences: readonly string[]): Content {
  if (sentences.length === 0) return undefined;
  const rest = sentences.length - MOST_LISTED;
  return html`<ul class="sentences">${sentences.slice(0, MOST_LISTED).map((sentence) => html`<li>${sentence}</li>`)}
    ${rest > 0 && html`<li>This list is cut: <code>analyze --json</code> has ${formatCount(rest)} more.</li>`}</ul>`;
}

function kickParts(report: Report, face: ClockFace, tableOf: (table: Table) => Content): Content {
  const sentences = kickSentences(report);
  if (report.kicks.length === 0) return sentences.map(paragraph);
  const part = ({ title, table }: Pick<Section, "title" | "table">) =>
    html`<div class="part"><h3>${title}</h3>${tableOf(table)}</div>`;
  return html`${paragraph(sentences.join(" "))}${paragraph(longJobAdvice(report))}
    <div class="columns">${kickTallies(report, MOST_LISTED).map(part)}</div>
    ${part({ title: "Each kick", table: kickTable(report, face, MOST_ROWS) })}`;
}

export function sectionsOf(report: Report, face: ClockFace, citations: Citations): Content {
  const tableOf = tableWriter(report, citations);
  const weigh = gapWeigher(report);
  const evidenced = chiefGaps(report, MOST_EVIDENCED_GAPS).sort((a, b) => weigh(b) - weigh(a));
  const [whose] = describeCut("evidence", evidenced.length, report.gaps.length);
  // It is written first, since it is the best row for a citation to lead to.
  const evidence = tableOf(tables.evidenceTable(evidenced, face, 2 * MOST_LISTED), { wholePaths: true });
  const rows = { few: MOST_ROWS, many: MOST_ROWS };
  const sectionOf = ({ id, title, intro, table }: Section) => section(id, title, paragraph(intro), tableOf(table));
  return [
    section("gaps", "Gaps", tableOf(tables.gapTable(report, face, MOST_ROWS))),
    tables.outageSections(report, face, rows).map(sectionOf),
    section("kicks", "Kicks", canTellKicks(report) && kickParts(report, face, tableOf)),
    tables.tableSections(report, face, rows).map(sectionOf),
    section("unknowns", "Not known", list(report.unknowns)),
    section("evidence", "Evidence", paragraph(whose), evidence),
    section("log-text", "Log text", logText(report, citations)),
    section("inputs", "Inputs", tableOf(tables.inputTable(report, MOST_LISTED))),
    section("notes", "Notes", list(report.notes)),
  ];
}
