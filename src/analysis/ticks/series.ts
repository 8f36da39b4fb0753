import type { TickRow } from "../../model/records.js";
import type { Series, TimeWindow } from "../../model/report.js";
import type { TickSteps } from "./steps.js";

/** One figure of the ticks over the window, as steps. Wherever it was not measured, it is null. */
export function seriesOf(
  ticks: readonly TickRow[],
  steps: TickSteps,
  window: TimeWindow,
  figure: (row: TickRow) => number | null,
): Series {
  const series: Series = [{ at: window.from, value: null }];
  const put = (at: number, value: number | null) => {
    const last = series[series.length - 1] as Series[number];
    if (at > window.to || value === last.value) return;
    // A tick just before a hole keeps its point, though that has no length.
    if (at < window.from || (at === window.from && last.value === null)) last.value = value;
    else series.push({ at, value });
  };
  for (let index = 0; index < ticks.length; index++) {
    const row = ticks[index] as TickRow;
    const next = index + 1 < ticks.length ? ticks[index + 1] : undefined;
    put(row.at, figure(row));
    if (next ? steps.isHole(row, next) : steps.isOverdue(row, window.to)) put(row.at, null);
  }
  return series;
}
