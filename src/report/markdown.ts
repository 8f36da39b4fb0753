import type { Report } from "../model/report.js";
import { formatCount, plural, printable } from "../util/text.js";
import { ClockFace } from "../util/time.js";
import type { Cell, Section, Table } from "../wording/cells.js";
import { type Passage, passagesOf } from "../wording/excerpts.js";
import { kickTable, kickTallies } from "../wording/kick-tables.js";
import { type Cite, canTellKicks, chiefGaps, citerOf, hasManyKicks, summaryPlace } from "../wording/select.js";
import { describeWindow, kickSentences, longJobAdvice, placeOf } from "../wording/sentences.js";
import * as tables from "../wording/tables.js";
import { chart } from "./terminal/chart.js";
import { PLAIN } from "./terminal/layout.js";

const CHART_WIDTH = 88;
const ROWS = 20;
const GAPS_WITH_EVIDENCE = 5;

const ENTITIES: Record<string, string> = { "<": "&lt;", ">": "&gt;", "&": "&amp;" };

/** Keeps text from becoming markup, a link or a mention. */
function escapeText(text: string): string {
  return printable(text)
    .replace(/[\\`*[\]|~$]|(?<![\p{L}\d])_|_(?![\p{L}\d])|^[#+=-]|(?<=^\d+)[.)](?= )/gu, "\\$&")
    .replace(/[<>&]/g, (character) => ENTITIES[character] ?? "")
    .replace(/(?<!\w)[@#](?=\w)|:(?=\/\/)|(?<=\bwww)\./gi, "$&&#8203;");
}

function writeTable({ columns, rowCount, omitted }: Table, cite: Cite): string[] {
  if (rowCount === 0) return [];
  const line = (cells: string[]) => `| ${cells.map(escapeText).join(" | ")} |`;
  const textOf = (cell: Cell | undefined) => (cell?.place ? cite(cell.place) : (cell?.text ?? ""));
  const rows = Array.from({ length: rowCount }, (_, row) => line(columns.map(({ cells }) => textOf(cells[row]))));
  const body = [line(columns.map(({ header }) => header)), `|${" --- |".repeat(columns.length)}`, ...rows].join("\n");
  return omitted > 0 ? [body, `${formatCount(omitted)} more not shown; \`--json\` has all.`] : [body];
}

function codeBlock(lines: string[]): string[] {
  const text = lines.join("\n");
  const longestRun = Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length));
  const fence = "`".repeat(longestRun + 1);
  return lines.length > 0 ? [`${fence}text\n${text}\n${fence}`] : [];
}

const section = (title: string, blocks: string[]) => (blocks.length > 0 ? [`### ${title}`, ...blocks] : []);
const list = (items: string[]) => (items.length > 0 ? [items.map((item) => `- ${escapeText(item)}`).join("\n")] : []);
const paragraph = (text: string | undefined) => (text ? [escapeText(text)] : []);

const folded = (what: string, blocks: string[]) =>
  blocks.length > 0 ? [`<details><summary>${what}</summary>`, ...blocks, "</details>"] : [];

const quote = ({ file, lines }: Passage) => [
  ...paragraph(file),
  ...codeBlock(lines.map(({ margin, text }) => margin + printable(text))),
];

/** The report for a ticket or a postmortem document, in GitHub's Markdown. */
export function renderMarkdown(report: Report): string {
  const face = new ClockFace(report.zone);
  const { window } = report;
  const cite = citerOf(report);
  const tableOf = (table: Table) => writeTable(table, cite);
  const sectionOf = ({ title, intro, table }: Section) => section(title, [...paragraph(intro), ...tableOf(table)]);
  const place = summaryPlace(report);
  const rows = { few: ROWS / 2, many: ROWS };
  const [leading = [], ...others] = passagesOf(report.excerpts).map(quote);
  const kickTables = [...kickTallies(report, ROWS / 2), { table: kickTable(report, face, ROWS / 2) }].flatMap(
    ({ table }) => tableOf(table),
  );
  const blocks = [
    "## Summary",
    ...paragraph(report.summary),
    ...paragraph(
      `The window runs from ${face.range(window.from, "to", window.to)} (${describeWindow(report)}). Times are in ${face.zone}.${place ? ` The first sentence rests on ${placeOf(place)}.` : ""}`,
    ),
    ...section("Log text", leading),
    ...section("Timeline", [
      ...tableOf(tables.gapTable(report, face, ROWS)),
      ...codeBlock(chart(report, face, CHART_WIDTH, PLAIN)),
      ...tableOf(tables.shareTable(report, 5 * ROWS)),
    ]),
    ...tables.outageSections(report, face, rows).flatMap(sectionOf),
    ...section("Kicks", [
      ...paragraph(canTellKicks(report) ? kickSentences(report).join(" ") : undefined),
      ...(hasManyKicks(report) ? folded("The kicks, counted and one by one", kickTables) : kickTables),
      ...paragraph(longJobAdvice(report)),
    ]),
    ...tables.tableSections(report, face, rows).flatMap(sectionOf),
    ...section("Not known", list(report.unknowns)),
    ...section("Evidence", [
      ...writeTable(tables.evidenceTable(chiefGaps(report, GAPS_WITH_EVIDENCE), face), placeOf),
      ...tableOf(tables.inputTable(report, ROWS)),
    ]),
    ...section("More log text", folded(plural(others.length, "passage"), others.flat())),
    ...section("Notes", list(report.notes)),
  ];
  return `${blocks.join("\n\n")}\n`;
}
