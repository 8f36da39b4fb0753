import { HOUR } from "../../../util/duration.js";
import type { Chart, PlacedRow } from "./chart.js";
import { clamp, element, find } from "./dom.js";

const OFFSET = 14;

/** A line through all rows at one instant, and a box with the values there. */
export class Cursor {
  place: { at: number; row: PlacedRow } | undefined;
  private readonly line = find("#cursor");
  private readonly readout = find("#readout");

  constructor(private readonly chart: Chart) {
    chart.addEventListener("draw", () => this.hide());
  }

  hide(): void {
    this.place?.row.track.parentElement?.classList.remove("current");
    this.place = undefined;
    this.line.hidden = true;
    this.readout.replaceChildren();
  }

  show(at: number, row: PlacedRow): void {
    const { scale, face } = this.chart;
    this.hide();
    this.place = { at, row };
    row.track.parentElement?.classList.add("current");
    this.line.hidden = false;
    this.line.style.left = `${scale.x(at)}px`;
    this.readout.append(
      element("p", "when", `${face.time(at, true)}${face.offsetAmong(at, [at - HOUR, at + HOUR])} on ${face.date(at)}`),
      ...[row, ...this.companionsOf(row)].flatMap((each) => {
        const { value, details = [] } = each.read(at, scale);
        const lines = each === row ? details.map((detail) => element("p", "detail", detail)) : [];
        return [element("p", "value", element("bdi", "", each.data.label), " ", element("b", "", value)), ...lines];
      }),
    );
    this.moveBeside(scale.x(at), row);
  }

  /** The state and counts of the row's own timeline, if that is known. */
  private companionsOf(row: PlacedRow): PlacedRow[] {
    const { strips, shownRows } = this.chart;
    const own = "timeline" in row.data ? row.data.timeline : strips.length === 1 ? strips[0]?.timeline : undefined;
    return shownRows.filter((other) => other !== row && "timeline" in other.data && other.data.timeline === own);
  }

  /** Below the row, or above it at the foot of the screen, so that it never covers what it describes. */
  private moveBeside(x: number, { track }: PlacedRow): void {
    const [stage, own] = [this.chart.stage.getBoundingClientRect(), track.getBoundingClientRect()];
    const { offsetWidth: width, offsetHeight: height, style } = this.readout;
    const anchor = own.left - stage.left + x;
    const left = anchor + OFFSET + width <= stage.width ? anchor + OFFSET : anchor - OFFSET - width;
    const fitsBelow = own.bottom + height + OFFSET <= innerHeight || own.top < height + OFFSET;
    style.left = `${clamp(left, 0, stage.width - width)}px`;
    style.top = `${(fitsBelow ? own.bottom + 4 : own.top - height - 4) - stage.top}px`;
  }
}
