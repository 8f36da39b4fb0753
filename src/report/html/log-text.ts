// The lines that --context quotes.

import type { Excerpt, Place, Report } from "../../model/report.js";
import { plural } from "../../util/text.js";
import { type Passage, passagesOf } from "../../wording/excerpts.js";
import type { Citations } from "./links.js";
import { type Content, fold, html } from "./markup.js";

/** text.css hides the passages after as many. */
const ABOVE_FOLD = 3;
const LINES_IN_HEADER = 4;

function linesOf({ file, lines }: Passage, citations?: Citations): Content {
  return html`<div class="excerpt">${lines.map(({ line, margin, text, isCited }) => {
    const id = citations?.quotationOf({ file, line });
    return html`<div${isCited && html` class="cited"`}${id && html` id="${id}"`}><span>${margin}</span><span>${text}</span></div>`;
  })}</div>`;
}

export function logText({ excerpts }: Report, citations: Citations): Content {
  const passages = passagesOf(excerpts);
  return [
    passages.map((passage) => html`<div class="passage"><h3>${passage.file}</h3>${linesOf(passage, citations)}</div>`),
    passages.length > ABOVE_FOLD && fold(plural(passages.length - ABOVE_FOLD, "more passage")),
  ];
}

/** The last lines up to the one that the summary cites. In a plain log they are often the whole answer. */
export function leadingText({ excerpts }: Report, place: Place): Content {
  const brief = (excerpt: Excerpt) => ({ ...excerpt, lines: excerpt.lines.slice(-LINES_IN_HEADER) });
  const own = excerpts.filter(({ file, line }) => file === place.file && line === place.line);
  return passagesOf(own.map(brief)).map((passage) => linesOf(passage));
}
