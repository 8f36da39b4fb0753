import type { Report } from "../model/report.js";
import { formatDuration } from "../util/duration.js";
import { formatCount, printable } from "../util/text.js";
import { ClockFace } from "../util/time.js";
import {
  describeWindow,
  exitSentence,
  kickSentences,
  longJobAdvice,
  sharesOf,
  stateName,
} from "../wording/sentences.js";
import * as tables from "../wording/tables.js";
import { chart } from "./terminal/chart.js";
import { PLAIN } from "./terminal/style.js";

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

function tableOf({ headers, rows, omitted }: Omit<tables.Table, "items">): string[] {
  if (rows.length === 0) return [];
  const used = headers.flatMap((_, column) => (rows.some((row) => row[column]) ? column : []));
  const line = (cells: string[]) => `| ${used.map((column) => escapeText(cells[column] ?? "")).join(" | ")} |`;
  const body = [line(headers), `|${" --- |".repeat(used.length)}`, ...rows.map(line)].join("\n");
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

/** The report for a ticket or a postmortem document, in GitHub's Markdown. */
export function renderMarkdown(report: Report): string {
  const face = new ClockFace(report.zone);
  const { window, timelines } = report;
  const shares = timelines.flatMap((timeline) =>
    sharesOf(timeline).map(({ state, ms, share }) => [
      timelines.length > 1 ? timeline.label : "",
      stateName(state, timeline, report),
      formatDuration(ms),
      share,
    ]),
  );
  const sharesShown = shares.slice(0, 5 * ROWS);
  const blocks = [
    "## Summary",
    ...paragraph(report.summary),
    ...paragraph(
      `The window runs from ${face.range(window.from, "to", window.to)} (${describeWindow(report)}). Times are in ${face.zone}.`,
    ),
    ...section("Timeline", [
      ...tableOf(tables.gapTable(report, face, ROWS)),
      ...codeBlock(chart(report, face, CHART_WIDTH, PLAIN)),
      ...tableOf({
        headers: ["Where", "State", "Time", "Share"],
        rows: sharesShown,
        omitted: shares.length - sharesShown.length,
      }),
    ]),
    ...section("Kicks", [
      ...paragraph(kickSentences(report).join(" ")),
      ...tableOf(tables.groupTable(report, ROWS)),
      ...tableOf(tables.workerTable(report, ROWS / 2)),
      ...tableOf(tables.kickTable(report.kicks, face, ROWS / 2)),
      ...paragraph(longJobAdvice(report)),
    ]),
    ...section("Exits that no kick explains", [
      ...paragraph(exitSentence(report.pairing)),
      ...tableOf(tables.exitTable(report, face, ROWS / 2)),
    ]),
    ...section("Crash loops", tableOf(tables.crashLoopTable(report, face, ROWS / 2))),
    ...section("Restarts that only the journal shows", tableOf(tables.restartTable(report, face, ROWS / 2))),
    ...section("What quietgap did", tableOf(tables.actionTable(report, face, ROWS))),
    ...section("Not known", list(report.unknowns)),
    ...section("Evidence", [
      ...tableOf(tables.evidenceTable(tables.chiefGaps(report, GAPS_WITH_EVIDENCE), face)),
      ...tableOf(tables.inputTable(report, ROWS)),
    ]),
    ...section("Notes", list(report.notes)),
  ];
  return `${blocks.join("\n\n")}\n`;
}
