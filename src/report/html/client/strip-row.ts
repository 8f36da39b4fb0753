import { isGapState } from "../../../model/state.js";
import { capitalise } from "../../../wording/phrases.js";
import type { ChartGap, Range, Strip } from "../chart/data.js";
import { path, shape, surfaceIn } from "./dom.js";
import { describeLength, describeRange, endsOf, type Row, type Setting } from "./row.js";
import { type Box, LEAST_TEXTURED, nearest, rectangle, type Scale, touching } from "./scale.js";

const TOP = 26;
const HEIGHT = 28;

const textWidth = (text: string) => 7 * text.length + 12;

/** A name on a plate of its own, in the middle of a box that has room for it. */
function plate(text: string, { left, width }: Box, y: number, className: string): SVGElement[] {
  const [middle, needed] = [left + width / 2, textWidth(text)];
  if (width < needed + 10) return [];
  return [
    shape("rect", { class: `plate ${className}`, x: middle - needed / 2, y: y - 8, width: needed, height: 16, rx: 3 }),
    shape("text", { class: className, x: middle, y }, text),
  ];
}

/** The leading gap is named even when it is too narrow to hold its name. */
function flag({ length }: ChartGap, { left, width }: Box, scale: Scale): SVGElement[] {
  const middle = left + width / 2;
  const [anchor, x] = middle + textWidth(length) > scale.width ? ["end", middle - 5] : ["start", middle + 5];
  const label = shape("text", { "text-anchor": anchor, x, y: TOP - 19 }, length);
  return [path("bracket", [`M${middle} ${TOP - 10}v-13`]), label];
}

function bracket(gap: ChartGap, scale: Scale): SVGElement[] {
  const box = scale.box(gap, 0);
  const outline = `M${box.left} ${TOP - 3}v-7h${box.width}v7`;
  const label = plate(gap.length, box, TOP - 10, "length");
  return [path("bracket", [outline]), ...(label.length === 0 && gap.isLead ? flag(gap, box, scale) : label)];
}

export const gapNear = ({ gaps }: Strip, at: number, scale: Scale, pixels = 4): ChartGap | undefined =>
  nearest(gaps, at, scale.around(at, pixels));

/** The states of one timeline, with a bracket over each gap. */
export function stripRow(track: HTMLElement, strip: Strip, { face }: Setting): Row {
  const surface = surfaceIn(track);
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
      surface.replaceChildren(
        ...layers.map(({ state, boxes }) => path(`state ${state}`, outlines(boxes, true))),
        ...layers.map(({ state, boxes }) => path(`state sliver ${state}`, outlines(boxes, false))),
        ...layers.flatMap(({ name, boxes }) =>
          boxes
            .filter((box) => box.width > textWidth(name) && isClear(box))
            .flatMap((box) => plate(name, box, TOP + HEIGHT / 2, "name")),
        ),
        ...touching(strip.gaps, scale).flatMap((gap) => bracket(gap, scale)),
      );
    },
    read(at, scale) {
      const spansIn = (range: Range) =>
        strip.states
          .toReversed()
          .flatMap((layer) => touching(layer.spans.items, range).map((span) => ({ ...layer, span })));
      const holding = spansIn({ from: at, to: at });
      // A gap narrower than a pixel could never be pointed at exactly.
      const sliver = spansIn(scale.around(at, 1)).find(
        ({ state, span }) => isGapState(state) && span.to - span.from < 2 * scale.msPerPixel && span.from > scale.from,
      );
      const found = sliver ?? holding.find(({ span }) => at < span.to) ?? holding[0];
      const gap = gapNear(strip, at, scale);
      const ofGap = gap ? [`Gap: ${gap.length}. ${gap.why && `${capitalise(gap.why)}.`}`] : [];
      if (!found) return { value: "no time on record", details: ofGap };
      const { name, span } = found;
      const cause = span.says && span.says !== gap?.why ? [`${capitalise(span.says)}.`] : [];
      return { value: `${name}, ${describeLength(span)}`, details: [describeRange(span, face), ...cause, ...ofGap] };
    },
    stops: () => strip.states.flatMap(({ spans }) => endsOf(spans.items)),
  };
}
