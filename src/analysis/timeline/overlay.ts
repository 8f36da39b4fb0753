import { groupBy, maxBy } from "../../util/collections.js";
import { FOREVER, type Incident, type Stretch, signOfLife } from "./stretch.js";

/** From when a stretch leaves room for an incident, or undefined if it leaves none. */
export type Room = (incident: Incident, stretches: readonly Stretch[], index: number) => number | undefined;

/** Each layer covers those before it. */
const LAYERS = ["silent", "routine", "stalled", "unknown", "quiet"] as const;

/** Lays what incidents prove over a timeline. Incidents that prove the same must not overlap. */
export function overlay(timeline: Stretch[], incidents: readonly Incident[], room: Room): Stretch[] {
  const layers = groupBy(incidents, ({ proves, routine }) => (proves && routine ? "routine" : proves));
  return LAYERS.reduce((stretches, name) => {
    const layer = layers.get(name)?.sort((a, b) => a.from - b.from);
    return layer ? withLayer(stretches, layer, room) : stretches;
  }, timeline);
}

function withLayer(stretches: readonly Stretch[], incidents: readonly Incident[], room: Room): Stretch[] {
  const result: Stretch[] = [];
  let next = 0;
  for (const [index, stretch] of stretches.entries()) {
    while ((incidents[next]?.to ?? FOREVER) < stretch.from) next++;
    let rest: Stretch | undefined = stretch;
    for (
      let at = next, incident = incidents[at];
      rest && incident && incident.from <= stretch.to;
      incident = incidents[++at]
    ) {
      const roomFrom = room(incident, stretches, index);
      if (roomFrom === undefined) continue;
      const from = Math.max(incident.from, roomFrom, rest.from);
      const to = Math.min(incident.to, rest.to);
      const swallowsPoint = rest.from === rest.to && incident.from < from && to < incident.to;
      const endsTheRecord = index === stretches.length - 1 && incident.to === FOREVER;
      const isInstant = incident.from === incident.to && (from < rest.to || index === stretches.length - 1);
      if (from > to || (from === to && !swallowsPoint && !endsTheRecord && !isInstant)) continue;
      result.push(...partBefore(rest, from, incident), stretchOf(incident, from, to));
      if (incident.back && incident.to === to) result.push(signOfLife(to, incident.back));
      rest = partAfter(rest, to, incident);
    }
    if (rest) result.push(rest);
  }
  return result;
}

function stretchOf(incident: Incident, from: number, to: number): Stretch {
  const { proves, routine, evidence, loggedUntil = to } = incident;
  const first = { ...evidence[0], at: from };
  const last = { ...first, at: Math.max(from, Math.min(to, loggedUntil)) };
  return { state: proves ?? "unknown", from, to, routine, first, last, evidence, incident };
}

function partBefore(stretch: Stretch, to: number, { from, lastSeen }: Incident): Stretch[] {
  if (to === stretch.from && (from < to || stretch.state !== "live" || !stretch.first)) return [];
  if (stretch.state === "live") {
    const sightings = [stretch.last, lastSeen, stretch.first].flatMap((mark) => (mark && mark.at <= to ? mark : []));
    return [{ ...stretch, to, last: maxBy(sightings, ({ at }) => at) }];
  }
  const last = stretch.last && stretch.last.at > to ? { ...stretch.last, at: to } : stretch.last;
  const part = { ...stretch, to, last };
  // The log saw life in a hole between ticks.
  if (stretch.state !== "unobserved" || stretch.outside || !lastSeen || lastSeen.at <= stretch.from) return [part];
  return [{ ...part, to: lastSeen.at }, signOfLife(lastSeen.at, lastSeen), { ...part, from: lastSeen.at }].filter(
    (piece) => piece.state === "live" || piece.to > piece.from,
  );
}

function partAfter(stretch: Stretch, from: number, incident: Incident): Stretch | undefined {
  if (incident.to > from || (from === stretch.to && stretch.state !== "live")) return undefined;
  const last = stretch.last && stretch.last.at >= from ? stretch.last : undefined;
  const first = stretch.state === "live" ? undefined : stretch.first && { ...stretch.first, at: from };
  return { ...stretch, from, first, last };
}
