import type { Chart } from "./chart.js";
import type { Cursor } from "./cursor.js";
import { clamp } from "./dom.js";

const STRIDES_TO_A_VIEW = 10;

/** Each command goes by its key. A button names the key that it stands for. */
function commandsFor(chart: Chart, cursor: Cursor): Record<string, () => void> {
  const { view, gaps } = chart;
  let framed: { index: number; middle: number } | undefined;

  /** Moves to the row's next change that is at least a pixel away, or a stride if that is nearer. */
  function step(direction: 1 | -1): void {
    const row = cursor.place?.row ?? chart.shownRows[0];
    if (!row) return;
    const [start, edge] = direction > 0 ? [view.from, view.to] : [view.to, view.from];
    const at = cursor.place?.at ?? start;
    const distances = row.stops().map((stop) => (stop - at) * direction);
    const least = distances.reduce(
      (best, distance) => (distance >= chart.scale.msPerPixel ? Math.min(best, distance) : best),
      Math.min(Math.abs(edge - at), view.length / STRIDES_TO_A_VIEW),
    );
    cursor.show(Math.round(at + least * direction), row);
  }

  function changeRow(direction: 1 | -1): void {
    const rows = chart.shownRows;
    const row = rows[cursor.place ? clamp(rows.indexOf(cursor.place.row) + direction, 0, rows.length - 1) : 0];
    row?.track.scrollIntoView({ block: "nearest" });
    if (row) cursor.show(cursor.place?.at ?? view.middle, row);
  }

  function zoom(factor: number): void {
    const { place } = cursor;
    view.zoom(factor, place?.at);
    if (place) cursor.show(clamp(place.at, view.from, view.to), place.row);
  }

  /** Goes on from the gap last framed or, if the view has moved since, from the view. Wraps around. */
  function visitGap(direction: 1 | -1): void {
    const fromView =
      direction > 0 ? gaps.findIndex(({ from }) => from >= view.from) : gaps.findLastIndex(({ to }) => to <= view.to);
    const wanted =
      framed?.middle === view.middle ? framed.index + direction : Math.max(fromView, Math.min(direction, 0));
    const index = (wanted + gaps.length) % gaps.length;
    const gap = gaps[index];
    if (!gap) return;
    view.frame(gap);
    framed = { index, middle: view.middle };
  }

  return {
    ArrowLeft: () => step(-1),
    ArrowRight: () => step(1),
    ArrowUp: () => changeRow(-1),
    ArrowDown: () => changeRow(1),
    "Shift+ArrowLeft": () => view.pan(-1 / 3),
    "Shift+ArrowRight": () => view.pan(1 / 3),
    "+": () => zoom(2),
    "=": () => zoom(2),
    "-": () => zoom(1 / 2),
    p: () => visitGap(-1),
    n: () => visitGap(1),
    "0": () => view.reset(),
    Escape: () => view.reset(),
  };
}

/** The keys, and the buttons above the chart. */
export function takeCommands(chart: Chart, cursor: Cursor): void {
  const commands = commandsFor(chart, cursor);
  chart.stage.addEventListener("keydown", (event) => {
    const { key, shiftKey, ctrlKey, metaKey, altKey } = event;
    const command = (shiftKey && commands[`Shift+${key}`]) || commands[key];
    if (!command || ctrlKey || metaKey || altKey) return;
    event.preventDefault();
    command();
  });
  for (const button of document.querySelectorAll<HTMLElement>("button[data-key]"))
    button.addEventListener("click", () => commands[button.dataset.key ?? ""]?.());
}
