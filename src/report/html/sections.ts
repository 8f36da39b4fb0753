// Everything below the chart. None of it needs a script.

import type { Report } from "../../model/report.js";
import { formatCount } from "../../util/text.js";
import type { ClockFace } from "../../util/time.js";
import { groupNoun } from "../../wording/phrases.js";
import { exitSentence, kickSentences, longJobAdvice } from "../../wording/sentences.js";
import * as tables from "../../wording/tables.js";
import { delayTable } from "./delays.js";
import { gapLink } from "./gap-link.js";
import { type Content, html } from "./markup.js";
import { stateSwatch } from "./swatches.js";
import { tableOf } from "./table.js";

const MOST_ROWS = 200;
const MOST_EVIDENCED_GAPS = 40;

const isEmpty = (content: Content): boolean => (Array.isArray(content) ? content.every(isEmpty) : !content);

const section = (id: string, title: string, ...content: Content[]) =>
  !isEmpty(content) && html`<section id="${id}"><h2>${title}</h2>${content}</section>`;

const part = (title: string, content: Content) => content && html`<div class="part"><h3>${title}</h3>${content}</div>`;

const paragraph = (text: string | undefined) => text && html`<p>${text}</p>`;

function list(sentences: readonly string[]): Content {
  if (sentences.length === 0) return undefined;
  const rest = sentences.length - MOST_ROWS;
  return html`<ul class="sentences">${sentences.slice(0, MOST_ROWS).map((sentence) => html`<li>${sentence}</li>`)}
    ${rest > 0 && html`<li>This list is cut: <code>analyze --json</code> has ${formatCount(rest)} more.</li>`}</ul>`;
}

/** Draws a bar beside each count of kicks. `counts` are in the order of the rows. */
function withBars(table: tables.Table, counts: number[]): Content {
  const items = counts.slice(0, table.rows.length);
  const most = Math.max(...items);
  return tableOf({ ...table, items }, (count, header, text) => {
    if (header !== "Kicks") return text;
    const width = count === 0 ? 0 : Math.max(1, (100 * count) / most).toFixed(1);
    return html`<span class="bar"><svg aria-hidden="true"><rect width="${width}%" height="100%" rx="2"/></svg><span>${text}</span></span>`;
  });
}

function gapRows(report: Report, face: ClockFace): Content {
  return tableOf(tables.gapTable(report, face, MOST_ROWS), (gap, header, text) =>
    header === "State" ? gapLink(gap, report, [stateSwatch(gap.state), text]) : text,
  );
}

function kickParts(report: Report, face: ClockFace): Content {
  const { pairing, kicks, inputs } = report;
  const sentences = kickSentences(report);
  if (kicks.length === 0) return sentences.map(paragraph);
  const kicksOf = (tallies: { kicks: number }[]) => tallies.slice(0, MOST_ROWS).map((tally) => tally.kicks);
  const delays = delayTable(kicks);
  return html`${list(sentences)}${paragraph(longJobAdvice(report))}<div class="columns">
    ${part(`By ${groupNoun(inputs)}`, withBars(tables.groupTable(report, MOST_ROWS), kicksOf(pairing.byGroup)))}
    ${part("From kick to exit", withBars(delays, delays.items))}</div>
    ${part("By worker", withBars(tables.workerTable(report, MOST_ROWS), kicksOf(pairing.bySession)))}
    ${part("Each kick", tableOf(tables.kickTable(kicks, face, MOST_ROWS)))}`;
}

function evidenceRows(report: Report, face: ClockFace): Content {
  const gaps = tables.chiefGaps(report, MOST_EVIDENCED_GAPS);
  const share = `${formatCount(gaps.length)} of ${formatCount(report.gaps.length)}`;
  const table = tables.evidenceTable(gaps, face);
  const kept = 2 * MOST_ROWS;
  const omitted = Math.max(0, table.rows.length - kept);
  return [
    gaps.length < report.gaps.length && paragraph(`For ${share} gaps: the gravest and longest.`),
    tableOf({ ...table, rows: table.rows.slice(0, kept), items: table.items.slice(0, kept), omitted }),
  ];
}

export function sectionsOf(report: Report, face: ClockFace): Content {
  const exits = tableOf(tables.exitTable(report, face, MOST_ROWS));
  return [
    section("gaps", "Gaps", gapRows(report, face)),
    section("kicks", "Kicks", kickParts(report, face)),
    section("exits", "Exits that no kick explains", paragraph(exitSentence(report.pairing)), exits),
    section("crash-loops", "Crash loops", tableOf(tables.crashLoopTable(report, face, MOST_ROWS))),
    section("restarts", "Restarts that only the journal shows", tableOf(tables.restartTable(report, face, MOST_ROWS))),
    section("actions", "What quietgap did", tableOf(tables.actionTable(report, face, MOST_ROWS))),
    section("unknowns", "Not known", list(report.unknowns)),
    section("evidence", "Evidence", evidenceRows(report, face)),
    section("inputs", "Inputs", tableOf(tables.inputTable(report, MOST_ROWS))),
    section("notes", "Notes", list(report.notes)),
  ];
}
