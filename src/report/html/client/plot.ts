import uPlot from "uplot";
import { formatCount } from "../../../util/text.js";
import { colourOf, element } from "./dom.js";
import type { Scale } from "./scale.js";

/** The room for the numbers, left of the track. page.css shifts the plot by as much. */
const AXIS_WIDTH = 44;
const PADDING = 8;

/** The least round number that is not below `value`. */
function ceiling(value: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, value)));
  const unit = power > 1 && value < 3 * power ? power / 5 : power;
  return Math.max(1, Math.ceil(value / unit)) * unit;
}

const shorten = (count: number) => (count >= 10_000 ? `${count / 1000}k` : formatCount(count));

/** A plot from 0 up, in a row's track. The chart has one cursor and one time axis, so uPlot's own are off. */
export function plotIn(track: HTMLElement, options: Pick<uPlot.Options, "series" | "bands">) {
  let view: uPlot.Range.MinMax = [0, 1];
  let top = 0;
  const plot = new uPlot(
    {
      ...options,
      width: AXIS_WIDTH + track.clientWidth,
      height: track.clientHeight,
      padding: [PADDING, 0, PADDING, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: () => view }, y: { range: () => [0, top || 1] } },
      axes: [
        { show: false },
        {
          size: AXIS_WIDTH,
          gap: 6,
          font: `11px ${getComputedStyle(track).fontFamily}`,
          stroke: colourOf(track, "muted"),
          ticks: { show: false },
          grid: { stroke: colourOf(track, "rule"), width: 1 },
          splits: () => (top === 0 ? [] : top % 2 === 0 ? [0, top / 2, top] : [0, top]),
          values: (_plot, splits) => splits.map(shorten),
        },
      ],
    },
    undefined,
    track.appendChild(element("div", "plot")),
  );
  /** The first list of values is the highest. With no value in view, there are no numbers either. */
  return (scale: Scale, times: number[], ...values: (number | null)[][]) => {
    const known = (values[0] ?? []).filter((value) => value !== null);
    view = [scale.from, scale.to];
    top = known.length === 0 ? 0 : ceiling(Math.max(...known));
    plot.batch(() => {
      plot.setSize({ width: AXIS_WIDTH + scale.width, height: track.clientHeight });
      plot.setData([times, ...values]);
    });
  };
}
