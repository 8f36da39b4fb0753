import type { Report } from "../../model/report.js";
import { formatCount, plural } from "../../util/text.js";
import type { Cell, Column, Table } from "../../wording/cells.js";
import { SENTENCES } from "../../wording/headlines.js";
import { type Cite, citerOf } from "../../wording/select.js";
import { placeOf } from "../../wording/sentences.js";
import { type Citations, zoomLink } from "./links.js";
import { type Content, fold, html, packed, plain, splitAtFold } from "./markup.js";
import { stateSwatch } from "./swatches.js";

/** With more rows than this, the rest are packed until they are wanted. */
const MOST_UNPACKED = 200;
const LONGEST_CELL = 300;

const LONGEST_WORD = 28;
const LONG_RUN = new RegExp(`(\\S{${LONGEST_WORD}}(?=\\S))`, "u");

/** A name is broken only if it is too long for a cell. */
const breakable = (text: string): Content =>
  text.length <= LONGEST_WORD
    ? text
    : text.split(LONG_RUN).map((piece, index) => (index % 2 === 1 ? html`${piece}<wbr>` : piece));

/** Lets a long path wrap at its last slash, before it has to break inside a name. */
function wrappable(path: string): Content {
  if (path.length <= LONGEST_WORD) return html`<span class="whole">${path}</span>`;
  const cut = path.lastIndexOf("/") + 1;
  return cut > 0 ? html`${path.slice(0, cut)}<wbr>${path.slice(cut)}` : path;
}

function withBar(text: string, share: number): Content {
  const width = share > 0 ? Math.max(1, 100 * share).toFixed(1) : 0;
  return html`<span class="bar"><svg aria-hidden="true"><rect width="${width}%" height="100%" rx="2"/></svg><span>${text}</span></span>`;
}

function contentOf({ type, cells }: Column, cell: Cell, cite: Cite, citations: Citations): Content {
  const text = plain(cell.place ? cite(cell.place) : cell.text, LONGEST_CELL);
  const quotation = cell.place && citations.quotationOf(cell.place);
  if (quotation) return html`<a href="#${quotation}">${wrappable(text)}</a>`;
  if (type === "code") return wrappable(text);
  if (type === "tally") return withBar(text, (cell.key ?? 0) / Math.max(...cells.map(({ key = 0 }) => key)));
  return cell.range ? zoomLink(cell.range, [cell.state && stateSwatch(cell.state), text]) : breakable(text);
}

function rowsOf({ columns, rowCount, weights }: Table, cite: Cite, citations: Citations) {
  const order = Array.from({ length: rowCount }, (_, row) => row);
  if (weights) order.sort((a, b) => (weights[b] ?? 0) - (weights[a] ?? 0));
  const attributes = columns.map(({ type, header }) => html`class="${type}" data-header="${header}"`);
  return order.map((row) => {
    const cells = columns.map((column) => ({ column, cell: column.cells[row] as Cell }));
    const rank = citations.claim(cells.find(({ cell }) => cell.place)?.cell.place);
    // What the summary cites is never folded away.
    const isPinned = rank !== undefined && rank <= SENTENCES;
    const markup = html`<tr${rank && html` id="cited-${rank}"`}${isPinned && html` class="pinned"`}>${cells.map(
      ({ column, cell }, index) =>
        html`<td ${attributes[index]}${cell.key !== undefined && html` data-key="${cell.key}"`}>${contentOf(column, cell, cite, citations)}</td>`,
    )}</tr>`;
    return { markup, isCited: rank !== undefined, isPinned };
  });
}

/** Writes tables. The type of a column is the class of its cells. */
export function tableWriter(report: Report, citations: Citations) {
  const citeShortly = citerOf(report);
  return (table: Table, { wholePaths = false } = {}): Content => {
    const { columns, rowCount, omitted } = table;
    if (rowCount === 0) return undefined;
    const rows = rowsOf(table, wholePaths ? placeOf : citeShortly, citations);
    const unpacked = rows.filter(({ isCited }, index) => isCited || index < MOST_UNPACKED);
    const isPacked = unpacked.length < rows.length;
    const folded = (some: typeof rows) => splitAtFold(some)[1].filter(({ isPinned }) => !isPinned).length;
    /** What is said of the rows depends on whether a script can unpack them. */
    const either = (say: (some: typeof rows) => Content) =>
      isPacked
        ? html`<span class="if-scripted">${say(rows)}</span><span class="unscripted">${say(unpacked)}</span>`
        : say(rows);
    const cut = ({ length }: typeof rows) =>
      length < rowCount + omitted &&
      html`This table is cut to ${formatCount(length)} of ${formatCount(rowCount + omitted)} rows. <code>analyze --json</code> has them all.`;
    const isWide = columns.length > 4 || columns.some(({ type }) => type === "stamp");
    return html`<div class="table${isWide && " wide"}"><table>
      <thead><tr>${columns.map(({ header, type }) => html`<th scope="col" class="${type}">${header}</th>`)}</tr></thead>
      <tbody>${unpacked.map(({ markup }) => markup)}</tbody></table>
      ${isPacked && packed(html`${rows.map(({ markup }) => markup)}`.source)}
      ${folded(rows) > 0 && fold(either((some) => plural(folded(some), "more row")))}
      ${(isPacked || omitted > 0) && html`<p class="aside">${either(cut)}</p>`}</div>`;
  };
}
