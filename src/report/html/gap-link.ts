import type { Gap, Report } from "../../model/report.js";
import { extentOf } from "./chart/timelines.js";
import { type Content, html, type Markup } from "./markup.js";

/** A link that the page's script turns into a zoom to the gap. */
export function gapLink(gap: Gap, { window }: Report, content: Content): Markup {
  const { from, to } = extentOf(gap, window);
  return html`<a class="gap" href="#timeline" title="Show in the timeline" data-from="${from}" data-to="${to}">${content}</a>`;
}
