import { maxBy } from "../../../util/collections.js";
import { capitalise } from "../../../wording/phrases.js";
import type { ChartGap, Range, Strip } from "../chart/data.js";
import { path, shape, surfaceIn } from "./dom.js";
import { describeLength, describeRange, endsOf, type Row, type Setting } from "./row.js";
import { type Box, LEAST_TEXTURED, nearest, rectangle, type Scale, touching } from "./scale.js";

const TOP = 26;
const HEIGHT = 28;

const lengthOf = ({ from, to }: Range) => to - from;
const textWidth = (text: string) => 7.5 * text.length + 12;

/** A name on a plate of its own, in the middle of a box that has room for it. */
function plate(text: string, { left, width }: Box, y: number, className: string): SVGElement[] {
  const [middle, needed] = [left + width / 2, textWidth(text)];
  if (width < needed + 10) return [];
  return [
    shape("rect", { class: `plate ${className}`, x: middle - needed / 2, y: y - 8, width: needed, height: 16, rx: 3 }),
    shape("text", { class: className, x: middle, y }, text),
  ];
}

const holdsLabel = (gap: ChartGap, scale: Scale) => scale.box(gap, 0).width >= textWidth(gap.length) + 10;

/** A label that stands beside its gap. */
type Flag = Box & { gap: ChartGap; pole: number };

/** The leading gap, or else the longest in view, is named even when it is too narrow to hold its name. */
function flagOf(gaps: ChartGap[], scale: Scale): Flag | undefined {
  const gap = gaps.find(({ isLead }) => isLead) ?? maxBy(gaps, lengthOf);
  if (!gap || holdsLabel(gap, scale)) return undefined;
  const [box, width] = [scale.box(gap, 0), textWidth(gap.length)];
  const pole = box.left + box.width / 2;
  return { gap, pole, width, left: pole + width > scale.width ? pole - width : pole };
}

const drawFlag = ({ gap, pole, left, width }: Flag): SVGElement[] => [
  path("bracket", [`M${pole} ${TOP - 10}v-13`]),
  shape("text", { class: "flag", x: left + width / 2, y: TOP - 19 }, gap.length),
];

function bracket(gap: ChartGap, scale: Scale, flag: Flag | undefined): SVGElement[] {
  const box = scale.box(gap, 0);
  const fromFlag = flag ? Math.abs(box.left + box.width / 2 - flag.left - flag.width / 2) : Number.POSITIVE_INFINITY;
  const hasRoom = 2 * fromFlag > textWidth(gap.length) + (flag?.width ?? 0);
  return [
    path("bracket", [`M${box.left} ${TOP - 3}v-7h${box.width}v7`]),
    ...(hasRoom ? plate(gap.length, box, TOP - 10, "length") : []),
  ];
}

/** Nobody can point closer than a pixel, so of the narrow gaps that share one, the longest is meant. */
function gapNear({ gaps }: Strip, at: number, scale: Scale, pixels = 4): ChartGap | undefined {
  const gap = nearest(gaps, at, scale.around(at, pixels));
  if (!gap || lengthOf(gap) > 2 * scale.msPerPixel) return gap;
  const close = touching(gaps, scale.around(at, 1)).filter((other) => lengthOf(other) <= 2 * scale.msPerPixel);
  return maxBy([gap, ...close], lengthOf);
}

/** The states of one timeline, with a bracket over each gap. */
export function stripRow(track: HTMLElement, strip: Strip, { face }: Setting): Row {
  const surface = surfaceIn(track);
  let flag: Flag | undefined;
  return {
    draw(scale) {
      const layers = strip.states.map(({ state, name, spans }) => ({ state, name, boxes: scale.boxes(spans.items) }));
      const outlines = (boxes: Box[], isTextured: boolean) =>
        boxes.filter(({ width }) => width >= LEAST_TEXTURED === isTextured).map((box) => rectangle(box, TOP, HEIGHT));
      // Boxes overlap where spans were joined, and a name would then cover a gap.
      const isClear = (box: Box) =>
        !layers.some(({ boxes }) =>
          boxes.some(({ left, width }) => left > box.left + 2 && left + width < box.left + box.width - 2),
        );
      const gaps = touching(strip.gaps, scale);
      flag = flagOf(gaps, scale);
      surface.replaceChildren(
        ...layers.map(({ state, boxes }) => path(`state ${state}`, outlines(boxes, true))),
        ...layers.map(({ state, boxes }) => path(`state sliver ${state}`, outlines(boxes, false))),
        ...layers.flatMap(({ name, boxes }) =>
          boxes
            .filter((box) => box.width > textWidth(name) && isClear(box))
            .flatMap((box) => plate(name, box, TOP + HEIGHT / 2, "name")),
        ),
        ...gaps.flatMap((gap) => bracket(gap, scale, flag)),
        ...(flag ? drawFlag(flag) : []),
      );
    },
    read(at, scale) {
      const spansIn = (range: Range) =>
        strip.states
          .toReversed()
          .flatMap((layer) => touching(layer.spans.items, range).map((span) => ({ ...layer, span })));
      const gap = gapNear(strip, at, scale);
      // A gap narrower than a pixel could never be pointed at exactly.
      const isSliver = gap && lengthOf(gap) < 2 * scale.msPerPixel && touching([gap], scale.around(at, 1)).length > 0;
      const meant = isSliver ? (gap.from + gap.to) / 2 : at;
      const holding = spansIn({ from: meant, to: meant });
      const found = holding.find(({ span }) => meant < span.to) ?? holding[0];
      const ofGap = gap ? [`Gap: ${gap.length}`, ...gap.details] : [];
      if (!found) return { value: "no time on record", details: ofGap };
      const { name, span } = found;
      const isPartOfGap = !gap || span.from > gap.from;
      const cause = span.says && isPartOfGap ? [`${capitalise(span.says)}.`] : [];
      return { value: `${name}, ${describeLength(span)}`, details: [describeRange(span, face), ...cause, ...ofGap] };
    },
    gapAt(x, y, scale, reach) {
      if (flag && y < TOP - 10 && x >= flag.left && x <= flag.left + flag.width)
        return { gap: flag.gap, isOnLabel: true };
      const gap = gapNear(strip, scale.at(x), scale, reach);
      return gap && { gap, isOnLabel: false };
    },
    stops: () => strip.states.flatMap(({ spans }) => endsOf(spans.items)),
  };
}
