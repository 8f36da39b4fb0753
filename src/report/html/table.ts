import type { Report } from "../../model/report.js";
import { formatCount, plural } from "../../util/text.js";
import type { Column, Table } from "../../wording/tables.js";
import { type Content, fold, html, plain, splitAtFold } from "./markup.js";
import { stateSwatch } from "./swatches.js";
import { gapLink } from "./timeline.js";

const LONGEST_CELL = 300;

/** Lets a long path wrap at its last slash, before it has to break inside a name. */
function wrappable(path: string): Content {
  const cut = path.lastIndexOf("/") + 1;
  return cut > 0 ? html`${path.slice(0, cut)}<wbr>${path.slice(cut)}` : path;
}

function withBar(text: string, share: number): Content {
  const width = share > 0 ? Math.max(1, 100 * share).toFixed(1) : 0;
  return html`<span class="bar"><svg aria-hidden="true"><rect width="${width}%" height="100%" rx="2"/></svg><span>${text}</span></span>`;
}

function cellOf(column: Column, row: number, report: Report): Content {
  const text = plain(column.cells[row] ?? "", LONGEST_CELL);
  if (column.type === "code") return wrappable(text);
  if (column.type === "tally") return withBar(text, (column.counts[row] ?? 0) / Math.max(...column.counts));
  const gap = column.type === "gap" && column.gaps[row];
  return gap ? gapLink(gap, report, [stateSwatch(gap.state), text]) : text;
}

/** The type of a column is the class of its cells. */
export function tableOf({ columns, rowCount, omitted }: Table, report: Report): Content {
  if (rowCount === 0) return undefined;
  const cellsIn = (row: number) =>
    columns.map((own) => html`<td class="${own.type}" data-header="${own.header}">${cellOf(own, row, report)}</td>`);
  const [first, rest] = splitAtFold(Array.from({ length: rowCount }, (_, row) => html`<tr>${cellsIn(row)}</tr>`));
  const isWide = columns.length > 4 || columns.some(({ type }) => type === "stamp");
  const share = `${formatCount(rowCount)} of ${formatCount(rowCount + omitted)}`;
  return html`<div class="table${isWide && " wide"}"><table>
    <thead><tr>${columns.map(({ header, type }) => html`<th scope="col" class="${type}">${header}</th>`)}</tr></thead>
    <tbody>${first}</tbody>${rest.length > 0 && html`<tbody class="folded">${rest}</tbody>`}</table>
    ${rest.length > 0 && fold(plural(rest.length, "more row"))}
    ${omitted > 0 && html`<p class="aside">This table is cut to ${share} rows. <code>analyze --json</code> has them all.</p>`}</div>`;
}
