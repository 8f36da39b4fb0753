import { isGapState } from "../../domain/kinds.js";
import type { TickRow } from "../../model/records.js";
import type { State } from "../../model/state.js";
import { plural } from "../../util/text.js";
import { cite, type Stretch, signOfLife } from "../timeline/stretch.js";
import { liveCount } from "./roster.js";
import { hasRebooted, type TickSteps } from "./steps.js";

/** A tick's state holds until the next tick, unless that one is overdue. */
export function tickStretches(ticks: readonly TickRow[], steps: TickSteps, end: number, minSilenceMs: number) {
  const stalls = findStalls(ticks, steps, minSilenceMs);
  const stretches: Stretch[] = [];
  let open: { stretch: Stretch; first: TickRow; stall: number } | undefined;
  const close = (last: TickRow, to: number) => {
    if (!open) return;
    const first = sighting(open.first);
    Object.assign(open.stretch, { to, first, last: last === open.first ? first : sighting(last) });
    Object.assign(open.stretch, { lastTick: last, lastOpen: last.open });
    open = undefined;
  };

  for (let index = 0; index < ticks.length; index++) {
    const row = ticks[index] as TickRow;
    const before = index > 0 ? ticks[index - 1] : undefined;
    const stall = stalls[index] as number;
    const state = stall === 0 ? stateOf(row) : "stalled";
    if (before && steps.isHole(before, row)) {
      close(before, before.at);
      stretches.push(hole(before, row.at, steps.causeOfHole(before, row)));
    } else if (before && (open?.stretch.state !== state || open.stall !== stall)) {
      close(before, row.at);
    }
    // Two stalls meet where some work was done between two ticks.
    if (before && stall !== 0 && stalls[index - 1] !== 0 && stalls[index - 1] !== stall) {
      stretches.push({ ...signOfLife(row.at, sighting(row), sighting(before)), lastTick: row });
    }
    if (!open) {
      const stretch: Stretch = { state, from: row.at, to: row.at, routine: true, firstTick: row };
      stretch.detail = (state === "unknown" ? row.facts.whySessions : row.facts.whyBridge) ?? undefined;
      if (before && isGapState(state) && stretches.at(-1)?.state === "live" && hasRebooted(before, row))
        stretch.cause = "reboot";
      stretches.push(stretch);
      open = { stretch, first: row, stall };
    }
    open.stretch.routine &&= isRoutine(row, state);
    if (Number.isNaN(open.stretch.firstOpen ?? Number.NaN)) open.stretch.firstOpen = row.open;
  }

  const last = ticks.at(-1);
  if (!last) return stretches;
  const isOverdue = steps.isOverdue(last, end);
  close(last, isOverdue ? last.at : Math.max(last.at, end));
  if (isOverdue) stretches.push(hole(last, end, undefined));
  return stretches;
}

const hole = (before: TickRow, to: number, cause: Stretch["cause"]): Stretch => ({
  state: "unobserved",
  from: before.at,
  to,
  cause,
});

function stateOf(row: TickRow): State {
  const count = liveCount(row);
  if (row.facts.paused) return "paused";
  if (count === null) return "unknown";
  if (count > 0) return "live";
  return row.open === 0 ? "finished" : "quiet";
}

// With no open count, nothing says that an idle fleet has work to do.
function isRoutine({ facts }: TickRow, state: State): boolean {
  return !facts.countsOpen && (state === "stalled" || (state === "quiet" && facts.bridge === "idle"));
}

/** Whether a tick can be part of a stall. */
export const isWaiting = (row: TickRow): boolean => row.progress !== null && row.open !== 0 && stateOf(row) === "live";

/** For each tick, the number of the stall that it is in, or 0. Only observed time counts towards a stall. */
function findStalls(ticks: readonly TickRow[], steps: TickSteps, minSilenceMs: number): Int32Array {
  const stalls = new Int32Array(ticks.length);
  for (let start = 0; start < ticks.length; ) {
    let end = start + 1;
    let observed = 0;
    for (; end < ticks.length; end++) {
      const before = ticks[end - 1] as TickRow;
      const row = ticks[end] as TickRow;
      if (!row.still || !isWaiting(before) || !isWaiting(row)) break;
      if (!steps.isHole(before, row)) observed += steps.elapsed(before, row);
    }
    if (observed >= minSilenceMs) stalls.fill(start + 1, start, end);
    start = end;
  }
  return stalls;
}

function sighting(row: TickRow) {
  const { bridge, paused } = row.facts;
  const count = liveCount(row);
  const sessions =
    count === null ? "sessions ?" : `${plural(count, "session")}${count > 0 && row.progress ? ", none busy" : ""}`;
  const open = Number.isNaN(row.open) ? "open ?" : `${row.open} open`;
  return cite(row, `tick: bridge ${bridge}, ${sessions}, ${open}${paused ? ", paused" : ""}`);
}
