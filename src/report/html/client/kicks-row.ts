import uPlot from "uplot";
import { formatDuration } from "../../../util/duration.js";
import { formatCount } from "../../../util/text.js";
import type { KickRate } from "../chart/data.js";
import { countMarks, roundGrain } from "../chart/merge.js";
import { colourOf, find } from "./dom.js";
import { plotIn } from "./plot.js";
import { describeRange, type Row, type Setting } from "./row.js";
import { within } from "./scale.js";

const LEAST_BAR_PIXELS = 5;

/** Kicks over time, in bars that get finer with the zoom. */
export function kicksRow(track: HTMLElement, { kicks }: KickRate, { origin, face }: Setting): Row {
  const caption = find("small", track.parentElement ?? track);
  const paths = uPlot.paths.bars?.({ size: [0.84, Number.POSITIVE_INFINITY, 1] });
  const plot = plotIn(track, {
    series: [{}, { fill: colourOf(track, "kick"), width: 0, paths, points: { show: false } }],
  });
  let grain = 1;
  let counts = new Map<number, number>();
  const barAt = (at: number) => at - ((((at - origin) % grain) + grain) % grain);

  return {
    draw(scale) {
      grain = roundGrain(Math.max(kicks.grain, LEAST_BAR_PIXELS * scale.msPerPixel));
      const [from, last] = [barAt(Math.floor(scale.from)), barAt(Math.floor(scale.to))];
      const cells = countMarks(within(kicks.items, { from, to: last + grain - 1 }), { origin, grain });
      counts = new Map(cells.map(({ at, count }) => [at, count]));
      // uPlot takes the width of a bar from its neighbours, so the empty ones are there too, and one more each side.
      const bars = Array.from({ length: (last - from) / grain + 3 }, (_, index) => from + (index - 1) * grain);
      caption.textContent = `per ${formatDuration(grain)}`;
      plot(
        scale,
        bars.map((at) => at + grain / 2),
        bars.map((at) => counts.get(at) ?? 0),
      );
    },
    read(at) {
      const from = barAt(Math.floor(at));
      const value = `${formatCount(counts.get(from) ?? 0)} on record in ${formatDuration(grain)}`;
      return { value, details: [describeRange({ from, to: from + grain }, face)] };
    },
    stops: () => [...counts.keys()].map((at) => at + grain / 2),
  };
}
