import { isGapState } from "../../domain/kinds.js";
import { CAUSES } from "../../model/causes.js";
import type { Evidence, Gap, Segment, TimeWindow } from "../../model/report.js";
import { GAP_STATES } from "../../model/state.js";
import { maxBy, sumBy } from "../../util/collections.js";
import { sayCause } from "../../wording/evidence.js";
import { liveIds, uncheckedIds } from "../ticks/roster.js";
import type { Incidents } from "./incidents.js";
import type { Incident, Stretch } from "./stretch.js";

const EVIDENCE_KEPT = 12;

export interface GapContext extends Pick<Gap, "host" | "fleet" | "timeline"> {
  window: TimeWindow;
  incidents: Incidents;
}

interface Surroundings {
  lastSeen?: Evidence;
  back?: Evidence;
  /** The last stretch of ticks before the gap, and the first after it. */
  ticksBefore?: Stretch;
  ticksAfter?: Stretch;
}

const isInGap = (stretch: Stretch | undefined) =>
  stretch !== undefined && isGapState(stretch.state) && !stretch.outside;
/** Routine quiet is a gap of its own, so that it adds nothing to the length of a finding beside it. */
const isAtRest = (stretch: Stretch | undefined) => Boolean(stretch?.incident?.routine && stretch.routine);
const wasObserved = ({ state }: Stretch) => state === "quiet" || state === "stalled";

/** The gaps that touch the window. Their bounds are the true ones, even where these lie outside it. */
export function findGaps(stretches: readonly Stretch[], context: GapContext): Gap[] {
  const gaps: Gap[] = [];
  const around: Surroundings = {};
  for (let start = 0; start < stretches.length; ) {
    const stretch = stretches[start] as Stretch;
    let end = start + 1;
    if (isInGap(stretch)) {
      while (isInGap(stretches[end]) && isAtRest(stretches[end]) === isAtRest(stretch)) end++;
      const parts = stretches.slice(start, end);
      const segments = segmentsOf(parts, context.window);
      const next = stretches.slice(end, end + 2).filter((after) => !isInGap(after));
      const adjoining = isInGap(stretches[end]) ? stretches[end] : undefined;
      around.back = (adjoining ?? next.find(({ first }) => first))?.first;
      around.ticksAfter = next.find(({ firstTick }) => firstTick);
      if (segments.length > 0) gaps.push(gapOf(parts, segments, around, context));
      if (adjoining) around.lastSeen = adjoining.first;
    } else {
      around.lastSeen = stretch.last ?? around.lastSeen;
      if (stretch.lastTick) around.ticksBefore = stretch;
    }
    start = end;
  }
  return gaps;
}

/** Cuts stretches to the window, and joins neighbours that say the same. */
export function segmentsOf(stretches: readonly Stretch[], window: TimeWindow): Segment[] {
  const segments: Segment[] = [];
  for (const stretch of stretches) {
    const { state, cause = null } = stretch;
    const [from, to] = [Math.max(stretch.from, window.from), Math.min(stretch.to, window.to)];
    // A gap seen only by the last record has no length yet, and is a gap all the same.
    const isPoint = from === to && (isInGap(stretch) ? stretch.from === stretch.to : window.from === window.to);
    if (from >= to && !isPoint) continue;
    const last = segments.at(-1);
    if (last?.state === state && last.cause === cause) last.to = to;
    else segments.push({ state, from, to, cause });
  }
  return segments;
}

function gapOf(parts: Stretch[], segments: Segment[], around: Surroundings, context: GapContext): Gap {
  const { lastSeen, back, ticksBefore } = around;
  const [head, tail] = [parts[0] as Stretch, parts.at(-1) as Stretch];
  const state = GAP_STATES.find((candidate) => parts.some((part) => part.state === candidate)) ?? "silent";
  const firstQuiet = parts.find(wasObserved)?.first?.at ?? null;
  const onset = { from: lastSeen?.at ?? head.from, to: firstQuiet ?? (state === "unknown" ? head.from : tail.to) };
  const {
    cause = null,
    detail = null,
    says,
    subject = null,
    resetAt = null,
    evidence = [],
  } = explain(parts, state, onset, context.incidents);
  const cited = parts.flatMap((part) => part.evidence ?? [part.first, part.last]);
  const key = evidence[0] ?? cited.find((mark) => mark !== undefined) ?? lastSeen ?? back;
  const boots = context.incidents.during(head.from, tail.to).filter((incident) => incident.cause === "reboot");
  cited.unshift(...(boots.at(-1)?.evidence.filter(({ at }) => at > head.from && at <= tail.to) ?? []));
  const opens = [...parts.map(({ firstOpen }) => firstOpen), state === "quiet" ? undefined : ticksBefore?.lastOpen];
  const isCounted = ticksBefore !== undefined || opens.some((open) => open !== undefined);
  return {
    state,
    cause,
    detail,
    why: says ?? sayCause(cause, detail),
    host: context.host,
    fleet: context.fleet,
    timeline: context.timeline,
    subject,
    resetAt,
    from: head.from,
    lastSeen: lastSeen?.at ?? null,
    firstQuiet,
    lastQuiet: parts.findLast(wasObserved)?.last?.at ?? null,
    backAt: back?.at ?? null,
    durationMs: tail.to - head.from,
    provenMs: sumBy(parts.filter(wasObserved), ({ from, to }) => to - from),
    lost: lostIn(parts, around),
    open: opens.find((open) => open !== undefined && !Number.isNaN(open)) ?? (isCounted ? "?" : null),
    finding: segments.some((segment) => segment.state !== "silent") && parts.some(isFinding),
    segments,
    evidence: inOrder([lastSeen, ...evidence, ...cited.slice(0, EVIDENCE_KEPT), cited.at(-1), back], key),
  };
}

const isFinding = ({ state, routine }: Stretch) => state !== "silent" && !routine;

/** What opened a gap: the weightiest incident at its onset that can account for it, or else what the ticks saw. */
function explain(parts: Stretch[], state: Gap["state"], onset: TimeWindow, incidents: Incidents): Partial<Incident> {
  const head = parts[0] as Stretch;
  const opening = parts.find(wasObserved)?.state ?? state;
  const fits = ({ cause }: Partial<Incident>) => Boolean(cause && CAUSES[cause].explains?.includes(opening));
  const ownDetail = parts.find((part) => part.state === state)?.detail;
  const own = { cause: head.cause ?? null, detail: ownDetail };
  if (opening === "silent" || opening === "unobserved") {
    const found = incidents.filling(onset.from, onset.to, fits);
    return found && (opening === "silent" || !head.cause || head.cause === found.cause) ? found : own;
  }
  // What a log proves by itself needs no other explanation.
  if (head.incident && head.state === "quiet") return head.incident;
  // A daemon can notice what stalled its agents some time after they did.
  const until = opening === "stalled" ? (parts.findLast((part) => part.state === opening)?.to ?? 0) : onset.to;
  const logged = incidents.during(onset.from, until).filter(fits);
  // The first of equals wins: the one that opened the gap, or else the latest.
  const candidates: Partial<Incident>[] = [...(head.incident ? [head.incident] : []), ...logged.reverse(), own];
  const weight = (incident: Partial<Incident>) =>
    incident.cause && (fits(incident) || incident === head.incident) ? CAUSES[incident.cause].precedence : 0;
  const best = maxBy(candidates, weight);
  return best && weight(best) > 0 ? best : (head.incident ?? { detail: ownDetail });
}

function lostIn(parts: Stretch[], { ticksBefore, ticksAfter }: Surroundings): string[] {
  const before = parts.find(({ state }) => state === "stalled")?.firstTick ?? ticksBefore?.lastTick;
  const quiet = parts.find(({ state }) => state === "quiet");
  const after = quiet
    ? quiet.firstTick
    : (ticksAfter?.firstTick ?? parts.findLast(({ lastTick }) => lastTick)?.lastTick);
  if (!before) return parts.flatMap(({ incident }) => incident?.lost ?? []);
  if (!quiet && !after?.facts.tellsSessions) return [];
  const present = new Set(after && [...liveIds(after), ...uncheckedIds(after)]);
  return liveIds(before).filter((id) => !present.has(id));
}

function inOrder(marks: (Evidence | undefined)[], key: Evidence | undefined): Evidence[] {
  const byPlace = new Map<string, Evidence>();
  for (const mark of marks) if (mark) byPlace.set(`${mark.line} ${mark.file}`, mark);
  if (key) byPlace.set(`${key.line} ${key.file}`, { ...key, key: true });
  return [...byPlace.values()].sort((a, b) => a.at - b.at);
}
