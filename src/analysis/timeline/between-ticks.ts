import { everyRow } from "../../domain/ticks.js";
import { CAUSES } from "../../model/causes.js";
import type { TickRow } from "../../model/records.js";
import type { Evidence } from "../../model/report.js";
import { firstPassing } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import { liveCount, liveIds } from "../ticks/roster.js";
import type { LogSearch } from "./log-search.js";
import { overlay, type Room } from "./overlay.js";
import { FOREVER, type Incident, type Stretch, signOfLife } from "./stretch.js";

/** A tick can see the last of a turn's work this long after the turn halted. */
export const AFTERGLOW = 10 * MINUTE;

const isHole = (stretch: Stretch | undefined) => stretch?.state === "unobserved";
const hasSessions = (stretch: Stretch | undefined) => stretch?.state === "live" || stretch?.state === "stalled";
const isDown = (stretch: Stretch | undefined) => stretch?.state === "quiet" || stretch?.state === "unknown";

/** A log can lack the line that ends something, or be an old one. What ticks saw sets the limit. */
export function boundByTicks(incidents: readonly Incident[], outline: readonly TickRow[]): Incident[] {
  if (incidents.length === 0) return [];
  const ticks = everyRow(outline);
  const bridgeUp = new Sightings(ticks, ({ facts }) => facts.bridge === "up");
  const sessions = new Sightings(ticks, (row) => Boolean(liveCount(row)));
  const work = new Sightings(
    ticks,
    (row) => (row.facts.tellsBusy || row.progress !== null) && Boolean(liveCount(row)) && !row.still,
  );
  return incidents.map((incident) => {
    const { cause, proves, from, to, evidence } = incident;
    const endsWith = cause && CAUSES[cause].endsWith;
    const endAt = (limit: number) =>
      limit < to ? { ...incident, to: limit, back: undefined, proves: limit > from ? proves : null } : incident;
    if (endsWith === "work") return to === FOREVER ? endAt(work.firstAfter(from, AFTERGLOW)) : incident;
    if (proves === "quiet") return endAt(sessions.firstAfter(from, 0));
    if (endsWith !== "bridge") return incident;
    // A death is logged only when it is found out, so there it is the start that is in doubt.
    if (evidence[0].at > from) return { ...incident, from: Math.max(from, bridgeUp.lastBefore(to)) };
    return endAt(Math.min(bridgeUp.firstAfter(from, MINUTE) - 1, proves ? sessions.firstAfter(from, MINUTE) : FOREVER));
  });
}

/** The times at which ticks saw something. A steady row saw it all the way from the row before. */
class Sightings {
  private readonly spans: { from: number; to: number }[] = [];

  constructor(ticks: readonly TickRow[], test: (row: TickRow) => boolean) {
    for (const [index, row] of ticks.entries()) {
      const before = ticks[index - 1];
      if (test(row)) this.spans.push({ from: before && row.steady ? before.at : row.at, to: row.at });
    }
  }

  /** When it was next seen, leaving out a sighting that is over within `grace`. */
  firstAfter(at: number, grace: number): number {
    const span = this.spans[firstPassing(this.spans, ({ to }) => to > at + grace)];
    return span ? Math.max(at, span.from) : FOREVER;
  }

  lastBefore(at: number): number {
    const span = this.spans[firstPassing(this.spans, ({ from }) => from >= at) - 1];
    return span ? Math.min(at, span.to) : -FOREVER;
  }
}

/** What a tick saw stands, except that live sessions can do no work without a login. */
const betweenTicks: Room = ({ proves, to }, stretches, index) => {
  const [before, stretch, after] = [stretches[index - 1], stretches[index], stretches[index + 1]];
  if (proves === "stalled") return stretch?.state === "live" ? stretch.from : undefined;
  // Doubt is worth telling only where no later tick settles it.
  if (proves !== "quiet" && (after || to !== FOREVER)) return undefined;
  if (isHole(stretch)) return hasSessions(before) ? stretch?.from : undefined;
  return hasSessions(stretch) && (!after || isDown(after)) ? stretch?.last?.at : undefined;
};

/** Lets a log speak for the time between ticks. `anyLine`: all its activity is life, whichever session it is about. */
export function narrowWithLog(ticks: Stretch[], incidents: Incident[], search: LogSearch, anyLine: boolean): Stretch[] {
  const stretches = overlay(ticks, incidents, betweenTicks);
  const result: Stretch[] = [];
  let sessions: string[] = [];
  let open = Number.NaN;
  const lastLife = (after: number, before: number) =>
    anyLine
      ? search.lastActivity(before, after)
      : search.lastEvent(["start", "exit"], after, before, new Set(sessions));
  const firstStart = (after: number, before: number, next: Stretch | undefined) =>
    search.firstEvent(
      ["start"],
      after,
      before,
      anyLine ? undefined : new Set(next?.firstTick && liveIds(next.firstTick)),
    );

  for (const [index, original] of stretches.entries()) {
    const stretch = { ...original };
    const [before, after] = [result.at(-1), stretches[index + 1]];
    // An idle exit is routine only if no work was waiting, and the ticks around it know whether any was.
    open = stretch.lastOpen ?? open;
    if (stretch.incident && open > 0) stretch.routine = false;
    if (stretch.state === "live") {
      sessions = stretch.lastTick ? liveIds(stretch.lastTick) : sessions;
      if (isDown(after) && stretch.last) stretch.last = lastLife(stretch.last.at, stretch.to) ?? stretch.last;
      const start =
        stretch.firstTick && before?.last && isDown(before) && firstStart(before.last.at, stretch.from, stretch);
      if (start) {
        before.to = stretch.from = start.at;
        stretch.first = start;
      }
    }
    // A hole beside a gap may hold the gap's real onset, or its end.
    let sign: Evidence | undefined;
    if (isHole(stretch) && isDown(after) && !isDown(before)) sign = lastLife(stretch.from, stretch.to - 1);
    if (isHole(stretch) && isDown(before) && !isDown(after)) sign = firstStart(stretch.from, stretch.to - 1, after);
    if (sign) result.push({ ...stretch, to: sign.at }, signOfLife(sign.at, sign), { ...stretch, from: sign.at });
    else result.push(stretch);
  }
  return result;
}
