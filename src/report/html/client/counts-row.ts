import { firstPassing } from "../../../util/collections.js";
import { formatCount } from "../../../util/text.js";
import type { Counts, Level, Range } from "../chart/data.js";
import { mergeLevels, rangeOf } from "../chart/merge.js";
import { colourOf, path, shape, surfaceIn } from "./dom.js";
import { plotIn } from "./plot.js";
import type { Row, Setting } from "./row.js";
import { LEAST_TEXTURED, rectangle, type Scale } from "./scale.js";

type Step = Level & Range;

/** With more changes than pixels, a line would be a blot, so their range is drawn in columns this wide. */
const ENVELOPE_PIXELS = 4;

/** Takes a brief level into the range before it, so that the outline of a busy stretch does not pinch at each column. */
function envelopeOf(levels: Level[], grain: number): Level[] {
  const result: Level[] = [];
  for (const [index, level] of levels.entries()) {
    const [before, next] = [levels[index - 1], levels[index + 1]];
    const isBrief = level.low === undefined && next !== undefined && next.at - level.at < grain;
    if (isBrief && before?.low !== undefined) result[result.length - 1] = rangeOf(before, level);
    else result.push(level);
  }
  return result;
}

function describeLevel(level: Level | undefined): string {
  if (!level || level.value === null) return "? (not known)";
  const { value, low = value, hole } = level;
  return `${low < value ? `${formatCount(low)} to ` : ""}${formatCount(value)}${hole ? ", at times ?" : ""}`;
}

/** Live sessions or open items, as steps. What is unknown is a marked hole in the line. */
export function countsRow(track: HTMLElement, { kind, levels: { items } }: Counts, { window, origin }: Setting): Row {
  const surface = surfaceIn(track);
  let lonePoints: number[] = [];
  const [stroke, fill] = [colourOf(track, kind), colourOf(track, `${kind}-wash`)];
  const plot = plotIn(track, {
    series: [
      {},
      { stroke, width: 1.25, points: { show: false, filter: () => lonePoints, size: 6, fill: stroke } },
      { stroke, width: 1.25, fill, points: { show: false } },
    ],
    bands: [{ series: [1, 2], fill: colourOf(track, `${kind}-range`) }],
  });
  const indexAt = (at: number) => firstPassing(items, (level) => level.at > at) - 1;

  function stepsIn(scale: Scale): Step[] {
    const first = Math.max(0, firstPassing(items, ({ at }) => at >= scale.from) - 1);
    const exact = items.slice(first, indexAt(scale.to) + 1);
    const grain = (exact.length > scale.width ? ENVELOPE_PIXELS : 1) * scale.msPerPixel;
    const levels = envelopeOf(mergeLevels(exact, { origin, grain }), grain);
    return levels.map((level, index) => ({
      ...level,
      from: Math.max(level.at, scale.from),
      to: levels[index + 1]?.at ?? Math.min(window.to, scale.to),
    }));
  }

  return {
    draw(scale) {
      const steps = stepsIn(scale);
      const holes = scale.boxes(steps.filter((step) => step.value === null && step.to > step.from));
      // Where a range is only partly unknown, that is marked below it.
      const partHoles = scale.boxes(steps.filter(({ hole }) => hole));
      const height = track.clientHeight;
      surface.replaceChildren(
        path(
          "pinhole",
          partHoles.map((box) => rectangle(box, height - 6, 3)),
        ),
        ...holes.map((box) => path(box.width < LEAST_TEXTURED ? "pinhole" : "hole", [rectangle(box, 8, height - 16)])),
        ...holes
          .filter(({ width }) => width > 14)
          .map(({ left, width }) => shape("text", { class: "query", x: left + width / 2, y: height / 2 }, "?")),
      );
      const isBlank = (index: number) => (steps[index]?.value ?? null) === null;
      const hasRoomForDots = steps.length < scale.width / 8;
      lonePoints = steps.flatMap(({ from, to }, index) =>
        hasRoomForDots &&
        !isBlank(index) &&
        isBlank(index - 1) &&
        isBlank(index + 1) &&
        to - from < 2 * scale.msPerPixel
          ? [2 * index]
          : [],
      );
      plot(
        scale,
        steps.flatMap(({ from, to }) => [from, to]),
        steps.flatMap(({ value }) => [value, value]),
        steps.flatMap(({ value, low = value }) => [low, low]),
      );
    },
    read(at, scale) {
      const index = indexAt(at);
      const [before, level] = [items[index - 1], items[index]];
      // A tick just before a hole has no length, but its dot can be pointed at.
      const isOnDot = before && before.at === level?.at && at - before.at < 3 * scale.msPerPixel;
      return { value: describeLevel(at - window.to > 3 * scale.msPerPixel ? undefined : isOnDot ? before : level) };
    },
    stops: () => items.map(({ at }) => at),
  };
}
