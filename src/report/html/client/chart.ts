import { formatDuration } from "../../../util/duration.js";
import { ClockFace } from "../../../util/time.js";
import type { ChartData, ChartGap, RowData, Strip } from "../chart/data.js";
import { countsRow } from "./counts-row.js";
import { find, shape } from "./dom.js";
import { kicksRow } from "./kicks-row.js";
import { laneRow } from "./lane-row.js";
import { describeRange, type Row, type Setting } from "./row.js";
import { Scale, touching } from "./scale.js";
import { stripRow } from "./strip-row.js";
import { type AxisTick, drawAxis, ticksOf } from "./time-axis.js";
import { View } from "./view.js";

export interface PlacedRow extends Row {
  data: RowData;
  track: HTMLElement;
}

function rowFor(track: HTMLElement, data: RowData, setting: Setting): Row {
  if (data.kind === "strip") return stripRow(track, data, setting);
  if (data.kind === "lane") return laneRow(track, data, setting);
  return data.kind === "kicks" ? kicksRow(track, data, setting) : countsRow(track, data, setting);
}

/** All rows on one time axis. It sends `draw` after each drawing. */
export class Chart extends EventTarget {
  readonly stage = find("#stage");
  readonly axis = find("#axis");
  readonly face: ClockFace;
  readonly view: View;
  readonly strips: Strip[];
  /** Of all timelines, in time order. */
  readonly gaps: ChartGap[];
  scale: Scale;
  private readonly rows: PlacedRow[];

  constructor({ zone, window, origin, rows }: ChartData) {
    super();
    this.face = new ClockFace(zone);
    this.view = new View(window, () => this.draw());
    this.scale = new Scale(this.view, this.axis.clientWidth);
    this.strips = rows.filter((row) => row.kind === "strip");
    this.gaps = this.strips.flatMap(({ gaps }) => gaps).sort((a, b) => a.from - b.from);
    const tracks = this.stage.querySelectorAll<HTMLElement>(".track");
    this.rows = rows.map((data, index) => {
      const track = tracks.item(index);
      return { ...rowFor(track, data, { window, origin, face: this.face }), data, track };
    });
  }

  get shownRows(): PlacedRow[] {
    return this.rows.filter(({ track }) => !track.closest("details:not([open])"));
  }

  draw(): void {
    const { view, face, stage } = this;
    if (this.axis.clientWidth === 0) return;
    const scale = new Scale(view, this.axis.clientWidth);
    const ticks = ticksOf(scale, face);
    const only = this.strips.length === 1 ? this.strips[0] : undefined;
    this.scale = scale;
    for (const row of this.shownRows) row.draw(scale);
    drawAxis(this.axis, ticks, scale);
    drawBackdrop(find("#backdrop"), ticks, only, scale);
    stage.style.setProperty("--blind-spots", blindSpotMask(only, scale));
    find("#view").textContent = view.isWhole
      ? `Times in ${face.zone}`
      : `${describeRange(view, face)} (${face.zone}) · ${formatDuration(view.length)}`;
    this.dispatchEvent(new Event("draw"));
  }
}

/** Behind all rows: the grid, and the gaps if there is only one timeline that they can belong to. */
function drawBackdrop(backdrop: Element, ticks: AxisTick[], only: Strip | undefined, scale: Scale): void {
  const gaps = touching(only?.gaps ?? [], scale)
    .map((gap) => scale.box(gap))
    .filter(({ width }) => width > 4);
  backdrop.replaceChildren(
    ...gaps.map(({ left, width }) => shape("rect", { class: "gap-wash", x: left, width, height: "100%" })),
    ...ticks.map(({ x }) => shape("rect", { class: "grid", x, width: 1, height: "100%" })),
  );
}

/** A CSS mask that fades runs wherever no session was seen, so that a run whose end was never logged is not up there. */
function blindSpotMask(only: Strip | undefined, scale: Scale): string {
  const blind = (only?.states ?? []).filter(({ state }) => ["quiet", "unknown", "unobserved"].includes(state));
  const boxes = blind.flatMap(({ spans }) => scale.boxes(spans.items)).filter(({ width }) => width > 2);
  const stops = boxes
    .sort((a, b) => a.left - b.left)
    .map(({ left, width }) => `#000 0 ${left}px, #0004 0 ${left + width}px`);
  return stops.length > 0 ? `linear-gradient(to right, ${stops.join(", ")}, #000 0)` : "none";
}
