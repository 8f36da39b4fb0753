import type { Interim, TickRow } from "../../model/records.js";
import type { Series, TimeWindow } from "../../model/report.js";
import { liveCount } from "./roster.js";
import type { TickSteps } from "./steps.js";

/** Reads a figure of a row, and of each row in its interim. */
interface Figure {
  of(row: TickRow): number | null;
  within(interim: Interim, index: number, end: TickRow): number | null;
}

const orNull = (open: number) => (Number.isNaN(open) ? null : open);
export const OPEN_ITEMS: Figure = {
  of: ({ open }) => orNull(open),
  within: (interim, index) => orNull(interim.open(index)),
};
export const LIVE_SESSIONS: Figure = {
  of: liveCount,
  within: (interim, index, { rosters }) => rosters.alive(interim.roster(index)),
};

/** One figure of the ticks over the window, as steps. Wherever it was not measured, it is null. */
export function seriesOf(ticks: readonly TickRow[], steps: TickSteps, window: TimeWindow, figure: Figure): Series {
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
    const { interim } = row;
    for (let inner = 0; interim && inner < interim.length; inner++) {
      const value = figure.within(interim, inner, row);
      if (value !== series[series.length - 1]?.value) put(interim.time(inner, row), value);
    }
    put(row.at, figure.of(row));
    if (next ? steps.isHole(row, next) : steps.isOverdue(row, window.to)) put(row.at, null);
  }
  return series;
}
