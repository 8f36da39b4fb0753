import { formatCount, plural } from "../../util/text.js";
import type { Table } from "../../wording/tables.js";
import { type Content, html, type Markup, plain } from "./markup.js";

const ABOVE_FOLD = 10;
const LONGEST_CELL = 300;

/** A few rows more than usual are not worth a fold. */
export function splitAtFold<Row>(rows: Row[]): [Row[], Row[]] {
  const shown = rows.length > 1.6 * ABOVE_FOLD ? ABOVE_FOLD : rows.length;
  return [rows.slice(0, shown), rows.slice(shown)];
}

export const fold = (what: string, content?: Content): Markup =>
  html`<details><summary>${what}</summary>${content}</details>`;

const STAMP = /^(?:\d{4}-\d\d-\d\d [\d:]+|never|ongoing)$/;
const AMOUNT = /^(?:[\d,]+|\?|(?:[\d.]+(?:ms|[smhd]) ?)+)$/;
const PLACE = /\S:\d+$/;

/** The style of a column follows from what its cells hold. A session's id can look like an amount. */
function styleOf(header: string, cells: string[]): string {
  const filled = cells.filter(Boolean);
  if (filled.every((cell) => STAMP.test(cell))) return "stamp";
  if (header === "State") return "state-name";
  if (header === "Session" || header === "File" || filled.every((cell) => PLACE.test(cell))) return "code";
  return filled.every((cell) => AMOUNT.test(cell)) ? "amount" : "text";
}

/** Lets a long path wrap at its last slash, before it has to break inside a name. */
function wrappable(path: string): Content {
  const cut = path.lastIndexOf("/") + 1;
  return cut > 0 ? html`${path.slice(0, cut)}<wbr>${path.slice(cut)}` : path;
}

/** Gives a cell more than its text. */
export type Decorate<Item> = (item: Item, header: string, text: string) => Content;

/** Columns with nothing in them are dropped, and so is a table with no rows. */
export function tableOf<Item>(table: Table<Item>, decorate: Decorate<Item> = (_item, _header, text) => text): Content {
  const { headers, rows, items, omitted } = table;
  if (rows.length === 0) return undefined;
  const columns = headers
    .map((header, index) => ({ header, cells: rows.map((row) => plain(row[index] ?? "", LONGEST_CELL)) }))
    .filter(({ cells }) => cells.some(Boolean))
    .map(({ header, cells }) => ({ header, cells, style: styleOf(header, cells) }));
  const [first, rest] = splitAtFold(
    items.map(
      (item, row) =>
        html`<tr>${columns.map(
          ({ header, cells, style }) =>
            html`<td class="${style}" data-header="${header}">${style === "code" ? wrappable(cells[row] ?? "") : decorate(item, header, cells[row] ?? "")}</td>`,
        )}</tr>`,
    ),
  );
  const isWide = columns.length > 4 || columns.some(({ style }) => style === "stamp");
  const share = `${formatCount(rows.length)} of ${formatCount(rows.length + omitted)}`;
  return html`<div class="table${isWide && " wide"}"><table>
    <thead><tr>${columns.map(({ header, style }) => html`<th scope="col" class="${style}">${header}</th>`)}</tr></thead>
    <tbody>${first}</tbody>${rest.length > 0 && html`<tbody class="folded">${rest}</tbody>`}</table>
    ${rest.length > 0 && fold(plural(rest.length, "more row"))}
    ${omitted > 0 && html`<p class="aside">This table is cut to ${share} rows. <code>analyze --json</code> has them all.</p>`}</div>`;
}
