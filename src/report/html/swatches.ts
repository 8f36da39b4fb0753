import { STATES, type State } from "../../model/state.js";
import { classOf, type DownKind, GLYPHS, type MarkKind } from "./chart/data.js";
import { html, type Markup } from "./markup.js";

/** Each state has a texture as well as a colour, on a tile of 8 by 8. */
const TEXTURES: Record<State, string> = {
  live: "",
  finished: "M0 4h8",
  paused: "M4 0v8",
  quiet: "M-1 1l2-2M0 8l8-8M7 9l2-2",
  stalled: "M0 8l8-8M0 0l8 8",
  unknown: "M1.2 2h1.6M5.2 6h1.6",
  unobserved: "M-1 7l2 2M0 0l8 8M7-1l2 2",
  silent: "M2 4h4",
};

/** A class for each state, which gives a shape its texture and its two colours from colours.css. */
export const STATE_STYLES = STATES.map(
  (state) => `.${state}{--line:var(--${state});--ground:var(--${state}-ground);fill:url(#texture-${state})}`,
).join("");

export const texturePatterns = (): Markup =>
  html`<svg class="textures" aria-hidden="true"><defs>${STATES.map(
    (state) => html`<pattern id="texture-${state}" class="${state}" width="8" height="8" patternUnits="userSpaceOnUse">
    <rect width="8" height="8"/><path d="${TEXTURES[state]}"/></pattern>`,
  )}</defs></svg>`;

const swatch = (shape: Markup) => html`<svg class="swatch" viewBox="0 0 16 14" aria-hidden="true">${shape}</svg>`;

export const stateSwatch = (state: State): Markup =>
  swatch(html`<rect class="state ${state}" x=".5" y=".5" width="15" height="13" rx="2"/>`);

/** These glyphs stand above or below a lane. */
const SWATCH_MIDDLES: Partial<Record<MarkKind, number>> = { kick: 14, "lost job": 0 };

export const markSwatch = (kind: MarkKind): Markup =>
  swatch(html`<path class="${classOf(kind)}" d="M8 ${SWATCH_MIDDLES[kind] ?? 7}${GLYPHS[kind]}"/>`);

export const runSwatch = (): Markup => swatch(html`<path class="run" d="M0 4h16v6H0z"/>`);

export const downSwatch = (kind: DownKind): Markup => swatch(html`<path class="downtime ${kind}" d="M0 7h16"/>`);

export const unstartedSwatch = (): Markup => swatch(html`<path class="unstarted" d="M0 7h16"/>`);
