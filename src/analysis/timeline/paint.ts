import { FOREVER, type Outage } from "./outages.js";
import { type Stretch, signOfLife } from "./stretch.js";

/** From when a stretch leaves room for what a log says, or undefined if it leaves none. */
export type Room = (stretch: Stretch, index: number) => number | undefined;

/** Lays outages, which are in order and do not overlap, over a timeline. */
export function paint(stretches: readonly Stretch[], outages: readonly Outage[], room: Room): Stretch[] {
  const painted: Stretch[] = [];
  let next = 0;
  for (const [index, stretch] of stretches.entries()) {
    while ((outages[next]?.to ?? FOREVER) < stretch.from) next++;
    const roomFrom = room(stretch, index);
    let rest: Stretch | undefined = stretch;
    for (let at = next; rest && roomFrom !== undefined && (outages[at]?.from ?? FOREVER) <= stretch.to; at++) {
      const outage = outages[at] as Outage;
      if (stretch.outside && outage.to !== FOREVER) continue;
      const from = Math.max(outage.from, roomFrom, rest.from);
      const to = Math.min(outage.to, rest.to);
      const swallowsPoint = rest.from === rest.to && outage.from < from && to < outage.to;
      const endsTheRecord = index === stretches.length - 1 && outage.to === FOREVER;
      if (from > to || (from === to && !swallowsPoint && !endsTheRecord)) continue;
      painted.push(...partBefore(rest, from, outage), stretchOf(outage, from, to));
      if (outage.back && outage.to === to) painted.push(signOfLife(to, outage.back));
      rest = partAfter(rest, to, outage);
    }
    if (rest) painted.push(rest);
  }
  return painted;
}

function stretchOf({ state, proof, routine, provenUntil, from: began }: Outage, from: number, to: number): Stretch {
  const first = { ...proof, at: Math.max(began, from) };
  const last = { ...proof, at: Math.max(first.at, Math.min(to, provenUntil)) };
  return { state, from, to, routine, first, last, evidence: [proof] };
}

function partBefore(stretch: Stretch, to: number, outage: Outage): Stretch[] {
  const { lastSeen } = outage;
  if (to === stretch.from && (outage.from < to || stretch.state !== "live")) return [];
  if (stretch.state === "live") {
    const sightings = [stretch.first, lastSeen, stretch.last].filter((mark) => mark !== undefined && mark.at <= to);
    return [{ ...stretch, to, last: sightings.sort((a, b) => (a?.at ?? 0) - (b?.at ?? 0)).at(-1) }];
  }
  const part = {
    ...stretch,
    to,
    last: stretch.last && stretch.last.at > to ? { ...stretch.last, at: to } : stretch.last,
  };
  // The log saw life in a hole between ticks.
  if (stretch.state !== "unobserved" || stretch.outside || !lastSeen || lastSeen.at <= stretch.from) return [part];
  return [{ ...part, to: lastSeen.at }, signOfLife(lastSeen.at, lastSeen), { ...part, from: lastSeen.at }].filter(
    (piece) => piece.state === "live" || piece.to > piece.from,
  );
}

function partAfter(stretch: Stretch, from: number, outage: Outage): Stretch | undefined {
  if (outage.to > from || (from === stretch.to && stretch.state !== "live")) return undefined;
  const last = stretch.last && stretch.last.at >= from ? stretch.last : undefined;
  const first = stretch.state === "live" ? undefined : stretch.first && { ...stretch.first, at: from };
  return { ...stretch, from, first, last };
}
