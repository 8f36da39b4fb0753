import { gzipSync } from "node:zlib";
import { plural, printable } from "../../util/text.js";

/** HTML that is safe as it stands. Any other value that enters a template is text. */
export class Markup {
  constructor(readonly source: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** Someone else's text, on one line and of a length that a page can hold. */
export function plain(text: string, longest = 2000): string {
  const excess = text.length - longest;
  return printable(excess > 0 ? `${text.slice(0, longest)}… (${plural(excess, "character")} cut)` : text);
}

function sourceOf(content: Content): string {
  if (content instanceof Markup) return content.source;
  if (content === false || content === null || content === undefined) return "";
  if (typeof content === "number") return `${content}`;
  if (typeof content === "object") return content.map(sourceOf).join("");
  return plain(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The fixed parts of each template, without their indentation. A table uses one thousands of times. */
const templates = new WeakMap<TemplateStringsArray, string[]>();

/** A template whose values are escaped, for elements and for quoted attributes. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Markup {
  const unindented = templates.get(parts) ?? parts.map((part) => part.replace(/\n\s+/g, "\n"));
  templates.set(parts, unindented);
  return new Markup(unindented.reduce((source, part, index) => source + sourceOf(values[index - 1]) + part));
}

/** Packed, text is far smaller, and nothing from a log can close its element. The page's script unpacks it. */
export const packed = (text: string, id?: string): Markup =>
  html`<script${id && html` id="${id}"`} type="application/octet-stream">${new Markup(gzipSync(text).toString("base64"))}</script>`;

/** tables.css hides the rows after as many. */
const ABOVE_FOLD = 10;

/** A few rows more than usual are not worth a fold. */
export function splitAtFold<Row>(rows: Row[]): [Row[], Row[]] {
  const shown = rows.length > 1.6 * ABOVE_FOLD ? ABOVE_FOLD : rows.length;
  return [rows.slice(0, shown), rows.slice(shown)];
}

export const fold = (what: Content, content?: Content): Markup =>
  html`<details><summary>${what}</summary>${content}</details>`;
