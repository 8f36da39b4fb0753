import type { Strip } from "../chart/data.js";
import { shape } from "./dom.js";
import { type Scale, touching } from "./scale.js";
import type { AxisTick } from "./time-axis.js";

/** Behind all rows: the grid, and the gaps if there is only one timeline that they can belong to. */
export function drawBackdrop(backdrop: Element, ticks: AxisTick[], only: Strip | undefined, scale: Scale): void {
  const gaps = touching(only?.gaps ?? [], scale)
    .map((gap) => scale.box(gap))
    .filter(({ width }) => width > 4);
  backdrop.replaceChildren(
    ...gaps.map(({ left, width }) => shape("rect", { class: "gap-wash", x: left, width, height: "100%" })),
    ...ticks.map(({ x }) => shape("rect", { class: "grid", x, width: 1, height: "100%" })),
  );
}

/** A CSS mask that fades runs wherever no session was seen, so that a run whose end was never logged is not up there. */
export function blindSpotMask(only: Strip | undefined, scale: Scale): string {
  const blind = (only?.states ?? []).filter(({ state }) => ["quiet", "unknown", "unobserved"].includes(state));
  const boxes = blind.flatMap(({ spans }) => scale.boxes(spans.items)).filter(({ width }) => width > 2);
  const stops = boxes
    .sort((a, b) => a.left - b.left)
    .map(({ left, width }) => `#000 0 ${left}px, #0004 0 ${left + width}px`);
  return stops.length > 0 ? `linear-gradient(to right, ${stops.join(", ")}, #000 0)` : "none";
}
