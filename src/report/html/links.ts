// The page's links within itself.

import type { Place, Report, TimeWindow } from "../../model/report.js";
import { placeOf } from "../../wording/sentences.js";
import { addressOf, framed } from "./chart/address.js";
import { type Content, html, type Markup } from "./markup.js";

/** A link to the view of the chart that frames a time. */
export const zoomLink = (range: TimeWindow, content: Content): Markup =>
  html`<a href="${addressOf(framed(range))}" title="Show in the timeline">${content}</a>`;

/** Ties each line that a headline cites to the first row of a table that shows it, and any cited line to its text. */
export class Citations {
  private readonly ranks = new Map<string, number>();
  private readonly claimed = new Set<number>();

  private readonly quotations: Map<string, string>;

  constructor({ headlines, excerpts }: Report) {
    this.quotations = new Map(excerpts.map((excerpt, index) => [placeOf(excerpt), `text-${index + 1}`]));
    for (const [index, { file, line }] of [...headlines.entries()].reverse())
      if (file !== null && line !== null) this.ranks.set(placeOf({ file, line }), index + 1);
  }

  /** The place among the headlines of the first that cites this line, unless another row has it already. */
  claim(place: Place | undefined): number | undefined {
    const rank = place && this.ranks.get(placeOf(place));
    if (rank === undefined || this.claimed.has(rank)) return undefined;
    this.claimed.add(rank);
    return rank;
  }

  /** The id of the line's own text, if the page quotes it. */
  quotationOf(place: Place): string | undefined {
    return this.quotations.get(placeOf(place));
  }

  /** A link, if a row has claimed the line. */
  cite(place: Place, text = placeOf(place)): Markup {
    const rank = this.ranks.get(placeOf(place)) ?? 0;
    const code = html`<code>${text}</code>`;
    return this.claimed.has(rank) ? html`<a href="#cited-${rank}">${code}</a>` : code;
  }
}
