import type { DateTime } from "luxon";
import { DAY, HOUR, MINUTE, SECOND } from "../../../util/duration.js";
import { type ClockFace, inZone, MONTHS } from "../../../util/time.js";
import { element } from "./dom.js";
import type { Scale } from "./scale.js";

const LEAST_PIXELS_APART = 62;

/** Ticks fall where a unit is a multiple of the step, counted within the next larger unit. */
const UNITS = [
  { unit: "second", ms: SECOND, steps: [1, 2, 5, 10, 15, 30], first: 0 },
  { unit: "minute", ms: MINUTE, steps: [1, 2, 5, 10, 15, 30], first: 0 },
  { unit: "hour", ms: HOUR, steps: [1, 2, 3, 6, 12], first: 0 },
  { unit: "day", ms: DAY, steps: [1, 2, 7, 14], first: 1 },
  { unit: "month", ms: 30 * DAY, steps: [1, 2, 3, 6], first: 1 },
  { unit: "year", ms: 365 * DAY, steps: [1, 2, 5, 10, 50, 200, 2000], first: 0 },
] as const;

const SPACINGS = UNITS.flatMap(({ steps, ...unit }) => steps.map((step) => ({ ...unit, step })));
type Spacing = (typeof SPACINGS)[number];

export interface AxisTick {
  x: number;
  text: string;
  /** The date or year, where it changes. */
  context: string;
}

function labelsOf(local: DateTime, { unit }: Spacing, face: ClockFace): [text: string, context: string] {
  const at = local.toMillis();
  if (unit === "year") return [String(local.year), ""];
  if (unit === "month") return [MONTHS[local.month - 1] ?? "", String(local.year)];
  return unit === "day" ? [face.day(at), String(local.year)] : [face.time(at, unit === "second"), face.day(at)];
}

/** Round local times, each at its true distance: a day on which the clocks change is not 24 hours wide. */
export function ticksOf(scale: Scale, face: ClockFace): AxisTick[] {
  const spacing = SPACINGS.find(({ ms, step }) => ms * step >= LEAST_PIXELS_APART * scale.msPerPixel);
  if (!spacing) return [];
  const { unit, step, first } = spacing;
  const ticks: AxisTick[] = [];
  let said = "";
  for (let local = inZone(scale.from, face.zone).startOf(unit); +local <= scale.to; local = local.plus({ [unit]: 1 })) {
    const isLateInMonth = unit === "day" && local.day + step - 1 > (local.daysInMonth ?? 0);
    if (+local < scale.from || (local[unit] - first) % step !== 0 || isLateInMonth) continue;
    const [text, context] = labelsOf(local, spacing, face);
    ticks.push({ x: Math.round(scale.x(+local)), text, context: context === said ? "" : context });
    said = context;
  }
  return ticks;
}

export function drawAxis(axis: HTMLElement, ticks: AxisTick[], { width }: Scale): void {
  axis.replaceChildren(
    ...ticks
      .filter(({ x }) => x <= width - 8)
      .map(({ x, text, context }) => {
        const label = element("span", "", element("b", "", context), text);
        label.style.left = `${x}px`;
        return label;
      }),
  );
}
