import { formatDuration } from "../../../util/duration.js";
import { plural } from "../../../util/text.js";
import {
  classOf,
  type DownKind,
  GLYPHS,
  LANE_HEIGHT,
  type Mark,
  type MarkKind,
  type Range,
  type SessionLane,
  type Span,
  type Track,
} from "../chart/data.js";
import { clamp, path, surfaceIn } from "./dom.js";
import { describeLength, describeRange, endsOf, type Reading, type Row, type Setting } from "./row.js";
import { nearest, rectangle, type Scale, within } from "./scale.js";

const MIDDLE = LANE_HEIGHT / 2;
const PIXELS_TO_A_GLYPH = 12;
/** In pixels. A lane is thin, so a run or a stop needs more width than a state to be seen. */
const NARROWEST = 3;
const MOST_LISTED = 2;

/** Where glyphs would run together, each kind is a hairline at a height of its own: the top, and the length. */
const HAIRLINES: Record<MarkKind, [number, number]> = {
  kick: [-7, 3],
  start: [-3, 3],
  exit: [0, 3],
  restart: [-5, 10],
  crash: [4, 3],
  "lost job": [7, 3],
  loss: [-5, 10],
};

const PLURALS: Partial<Record<MarkKind, string>> = { crash: "crashes", loss: "losses" };

/** A counted mark stands for a whole grain, so it belongs to any range that the grain touches. */
const marksIn = ({ items, grain }: Track<Mark>, { from, to }: Range) => within(items, { from: from - grain, to });

/** The columns of pixels that hold each kind of mark. A start that would lie under an exit waits for a closer zoom. */
function pixelsOf(kinds: SessionLane["marks"], scale: Scale): Map<MarkKind, Set<number>> {
  const pixels = new Map<MarkKind, Set<number>>();
  for (const { kind, marks } of kinds) {
    const pixelOf = ({ at }: Mark) => Math.round(clamp(scale.x(at + marks.grain / 2), 0, scale.width));
    pixels.set(kind, new Set(marksIn(marks, scale).map(pixelOf)));
  }
  for (const x of [...(pixels.get("exit") ?? []), ...(pixels.get("crash") ?? [])])
    for (let near = x; near <= x + 3; near++) pixels.get("start")?.delete(near);
  return pixels;
}

function drawMarks(kind: MarkKind, pixels: number[], scale: Scale): SVGElement {
  const isCrowded = pixels.length * PIXELS_TO_A_GLYPH > scale.width;
  const [top, length] = HAIRLINES[kind];
  return path(
    `${classOf(kind)}${isCrowded ? " hairline" : ""}`,
    pixels.map((x) => (isCrowded ? `M${x} ${MIDDLE + top}h1v${length}h-1z` : `M${x} ${MIDDLE}${GLYPHS[kind]}`)),
  );
}

/** Counted marks fill their whole grain: a glyph would claim an instant that is not known. */
function drawCounted(kind: MarkKind, marks: Track<Mark>, scale: Scale): SVGElement {
  const [top, length] = HAIRLINES[kind];
  const grains = marksIn(marks, scale).map(({ at }) => ({ from: at, to: at + marks.grain }));
  return path(
    `${classOf(kind)} hairline`,
    scale.boxes(grains).map((box) => rectangle(box, MIDDLE + top, length)),
  );
}

/** One session: its runs, and what happened to it. */
export function laneRow(track: HTMLElement, lane: SessionLane, { face }: Setting): Row {
  const surface = surfaceIn(track);

  function describeMarks(kind: MarkKind, marks: Track<Mark>, reach: Range): string[] {
    const near = marksIn(marks, reach);
    const [first, last] = [near[0], near.at(-1)];
    if (!first || !last) return [];
    if (marks.grain === 0 && near.length <= MOST_LISTED)
      return near.map(({ at, says }) => `${face.time(at, true)} ${kind}${says ? `: ${says}` : ""}`);
    const total = near.reduce((sum, { count = 1 }) => sum + count, 0);
    const length = formatDuration(last.at + marks.grain - first.at);
    const whole = `${plural(total, kind, PLURALS[kind])} in ${length} from ${face.stamp(first.at, true)}`;
    return first.says ? [whole, `The first: ${first.says}`] : [whole];
  }

  function describeDown(kind: DownKind, span: Span): Required<Reading> {
    const isOneLoss = kind === "lost" && !span.joined;
    return {
      value: isOneLoss ? `lost at ${face.time(span.from)}` : `${kind}, ${describeLength(span)}`,
      details: [...(isOneLoss ? [] : [describeRange(span, face)]), ...(span.says ? [span.says] : [])],
    };
  }

  return {
    draw(scale) {
      const counted = lane.marks.filter(({ marks }) => marks.grain > 2 * scale.msPerPixel);
      const placed = lane.marks.filter((each) => !counted.includes(each));
      surface.replaceChildren(
        path(
          "unstarted",
          scale.boxes(lane.unstarted.items).map(({ left, width }) => `M${left} ${MIDDLE}h${width}`),
        ),
        path(
          "run",
          scale.boxes(lane.runs.items, NARROWEST).map((box) => rectangle(box, MIDDLE - 3, 6)),
        ),
        ...lane.downs
          .filter(({ kind }) => kind !== "stopped")
          .map(({ kind, spans }) =>
            path(
              `downtime ${kind}`,
              scale.boxes(spans.items, NARROWEST).map(({ left, width }) => `M${left} ${MIDDLE}h${width}`),
            ),
          ),
        ...counted.map(({ kind, marks }) => drawCounted(kind, marks, scale)),
        ...[...pixelsOf(placed, scale)].map(([kind, pixels]) => drawMarks(kind, [...pixels], scale)),
      );
    },
    read(at, scale) {
      const reach = scale.around(at, 5);
      const spanOf = ({ items }: Track<Span>, pixels = 1) => nearest(items, at, scale.around(at, pixels));
      const [down] = lane.downs.flatMap(({ kind, spans }) => {
        const span = spanOf(spans, 0);
        return span ? describeDown(kind, span) : [];
      });
      const run = spanOf(lane.runs, down ? 0 : 1);
      const details = [
        ...(lane.label.includes(lane.session) ? [] : [`Session ${lane.session}`]),
        ...(run ? [run.says ? `From ${face.stamp(run.from, true)}` : describeRange(run, face)] : (down?.details ?? [])),
        ...lane.marks.toReversed().flatMap(({ kind, marks }) => describeMarks(kind, marks, reach)),
      ];
      if (run) return { value: run.says ?? `ran ${describeLength(run)}`, details };
      return { value: down?.value ?? (spanOf(lane.unstarted) ? "no start on record" : "no run on record"), details };
    },
    stops: () => [
      ...endsOf(lane.runs.items),
      ...lane.downs.flatMap(({ spans }) => endsOf(spans.items)),
      ...lane.marks.flatMap(({ marks }) => marks.items.map(({ at }) => at + marks.grain / 2)),
    ],
  };
}
