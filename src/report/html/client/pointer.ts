import type { Range } from "../chart/data.js";
import type { Chart } from "./chart.js";
import type { Cursor } from "./cursor.js";
import { clamp, find } from "./dom.js";

/** A shorter movement than this many pixels is a click. */
const LEAST_DRAG = 6;
const FINGER_REACH = 14;

const middleOf = ({ from, to }: Range) => (from + to) / 2;

const isOnFold = ({ target }: Event) => target instanceof Element && target.closest("summary") !== null;

/** Mouse, pen and touch alike: drag to zoom, point for values, click a gap to zoom to it. */
export function followPointer(chart: Chart, cursor: Cursor): void {
  const { stage, view } = chart;
  const selection = find("#selection");
  let pressedAt: number | undefined;

  const xOf = ({ clientX }: PointerEvent) => clientX - chart.axis.getBoundingClientRect().left;
  const rowUnder = ({ clientY }: PointerEvent) =>
    chart.shownRows.find(({ track }) => {
      const { top, bottom } = track.getBoundingClientRect();
      return clientY >= top && clientY <= bottom;
    });

  function gapUnder(event: PointerEvent) {
    const row = rowUnder(event);
    const reach = event.pointerType === "touch" ? FINGER_REACH : undefined;
    return row?.gapAt?.(xOf(event), event.clientY - row.track.getBoundingClientRect().top, chart.scale, reach);
  }

  function point(event: PointerEvent): void {
    const row = xOf(event) >= 0 ? rowUnder(event) : undefined;
    const under = row && gapUnder(event);
    if (row) cursor.show(under?.isOnLabel ? middleOf(under.gap) : chart.scale.at(xOf(event)), row);
    else cursor.hide();
    stage.classList.toggle("over-gap", under !== undefined);
  }

  /** A finger cannot hover, so the values of the gap are shown with the zoom. */
  function visit(gap: Range, event: PointerEvent): void {
    const row = rowUnder(event);
    view.frame(gap);
    if (row) cursor.show(middleOf(gap), row);
  }

  /** The pixels between the press and the pointer, once they are enough to be a drag. */
  function dragged(event: PointerEvent): [number, number] | undefined {
    const x = clamp(xOf(event), 0, chart.scale.width);
    if (pressedAt === undefined || Math.abs(x - pressedAt) < LEAST_DRAG) return undefined;
    return [Math.min(x, pressedAt), Math.max(x, pressedAt)];
  }

  function release(): void {
    pressedAt = undefined;
    selection.hidden = true;
  }

  stage.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || !event.isPrimary || isOnFold(event) || xOf(event) < -LEAST_DRAG) return;
    pressedAt = Math.max(0, xOf(event));
    stage.setPointerCapture(event.pointerId);
  });
  stage.addEventListener("pointermove", (event) => {
    const drag = dragged(event);
    selection.hidden = !drag;
    if (drag) Object.assign(selection.style, { left: `${drag[0]}px`, width: `${drag[1] - drag[0]}px` });
    point(event);
  });
  stage.addEventListener("pointerup", (event) => {
    if (pressedAt === undefined) return;
    const [drag, gap] = [dragged(event), gapUnder(event)?.gap];
    release();
    if (drag) view.show({ from: chart.scale.at(drag[0]), to: chart.scale.at(drag[1]) });
    else if (gap) visit(gap, event);
    else point(event);
  });
  stage.addEventListener("pointercancel", () => {
    release();
    cursor.hide();
  });
  // A finger leaves as soon as it lifts, and its values have yet to be read.
  stage.addEventListener("pointerleave", ({ pointerType }) => pointerType === "touch" || cursor.hide());
  stage.addEventListener("blur", () => cursor.hide());
  stage.addEventListener("dblclick", (event) => isOnFold(event) || view.reset());
}
