import asciichart from "asciichart";
import { DAY, HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { type ClockFace, inZone } from "../../util/time.js";
import type { Columns } from "./columns.js";

const MONTH = 30 * DAY;
const STEPS = [
  ...[1, 2, 5, 10, 15, 30].flatMap((count) => [count * SECOND, count * MINUTE]),
  ...[1, 2, 3, 4, 6, 12].flatMap((count) => [count * HOUR, count * MONTH]),
  ...[1, 2, 4, 7, 14].map((count) => count * DAY),
  ...[2, 5, 10, 50].map((count) => count * 12 * MONTH),
].sort((a, b) => a - b);
const LABEL_ROOM = 9;

/** The shortest round interval that is no shorter than a column. A month has no one length, so weeks stand in for it. */
export const roundInterval = ({ columnMs }: Columns): number =>
  STEPS.find((step) => step >= columnMs && step < MONTH) ?? Math.ceil(columnMs / (28 * DAY)) * 28 * DAY;

/** A rule with a mark at each round time, and the labels that go under it. */
export function axis(columns: Columns, face: ClockFace): { rule: string; labels: string } {
  const { window, count, columnMs } = columns;
  const step = STEPS.find((candidate) => candidate >= LABEL_ROOM * columnMs) ?? 600 * MONTH;
  const rule = new Array<string>(count).fill("─");
  let labels = "";
  for (const at of roundTimes(window.from, window.to, step, face.zone)) {
    const column = columns.of(at);
    const label = labelOf(at, step, face);
    if (column < labels.length + (labels ? 1 : 0) || column + label.length > count) continue;
    rule[column] = "┬";
    labels = labels.padEnd(column) + label;
  }
  return { rule: rule.join(""), labels };
}

function* roundTimes(from: number, to: number, step: number, zone: string): Generator<number> {
  const wallOf = (at: number) => at + inZone(at, zone).offset * MINUTE;
  const instantOf = (wall: number) => wall - inZone(wall - inZone(wall, zone).offset * MINUTE, zone).offset * MINUTE;
  const start = new Date(wallOf(from));
  for (let index = 0; ; index++) {
    const wall =
      step < MONTH
        ? (Math.floor(start.getTime() / step) + index) * step
        : Date.UTC(start.getUTCFullYear(), (index * step) / MONTH);
    const at = instantOf(wall);
    if (at > to) return;
    if (at >= from) yield at;
  }
}

function labelOf(at: number, step: number, face: ClockFace): string {
  if (step >= MONTH) return face.date(at).split(" ").slice(2).join(" ");
  const time = face.time(at, step < MINUTE);
  return step >= DAY || time === "00:00" ? face.day(at) : time;
}

/** Plots one value a column, from 0 up. A column with no value stays blank. Each row is its label and its cells. */
export function plot(values: readonly (number | null)[], tallest: number): { label: string; cells: string }[] {
  const most = Math.max(1, ...values.map((value) => value ?? 0));
  const height = Math.min(tallest, most);
  // Rounding must not put a value on the row of 0.
  const rowOf = (value: number) => (value === 0 ? 0 : Math.max(1, Math.round((value * height) / most)));
  // asciichart cannot leave holes, so each is plotted as 0 and then blanked, together with the step out of it.
  const rows = values.map((value) => rowOf(value ?? 0));
  const lines = asciichart
    .plot([rows[0] ?? 0, ...rows], { height, min: 0, max: height, offset: 2, format: () => " " })
    .split("\n");
  return lines.map((line, index) => {
    const row = height - index;
    const drawn = [...line.replace(/^.*?[┤┼]/, "")];
    const cells = values.map((value, column) => {
      if (value === null) return " ";
      return values[column - 1] === null ? (rows[column] === row ? "─" : " ") : (drawn[column] ?? " ");
    });
    const isExact = row === 0 || row === height || height === most;
    return { label: isExact ? String((row * most) / height) : "", cells: cells.join("") };
  });
}
