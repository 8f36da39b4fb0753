import { isFailure } from "../../domain/kinds.js";
import { CAUSES } from "../../model/causes.js";
import { firstPassing, groupBy, maxBy } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import { AGENT_SIGNS, sayHalt } from "../../wording/agents.js";
import { type AnalysisOptions, type Extent, endOf } from "../scope.js";
import { liveIds } from "../ticks/roster.js";
import { AFTERGLOW } from "../timeline/between-ticks.js";
import { Incidents } from "../timeline/incidents.js";
import { overlay } from "../timeline/overlay.js";
import { cite, FOREVER, type Incident, outside, type Stretch } from "../timeline/stretch.js";
import type { TimelineDraft } from "../timeline/timelines.js";
import { type Agent, type AgentStop, gravity, lullsIn, withoutVainAttempts } from "./sessions.js";

/** The stops that each stall began with, by an instant inside it. */
export type Stalls = { at: number; stops: AgentStop[] }[];

export const isRoutine = ({ cause }: AgentStop): boolean => CAUSES[cause].routine === true;

/** An agent that has only just written a call, a prompt or a retry is still at work. */
export const isUnderWay = (stop: AgentStop, { now, minSilenceMs }: Pick<AnalysisOptions, "now" | "minSilenceMs">) =>
  stop.to === null &&
  now - stop.at < minSilenceMs &&
  !isRoutine(stop) &&
  (stop.retrying === true || !isFailure(stop.cause));

const lastStopBy = ({ stops }: Agent, instant: number): AgentStop | undefined =>
  stops[firstPassing(stops, ({ at }) => at > instant) - 1];

/** `attempts` failed while it lasted. */
function incidentOf(stops: AgentStop[], from: number, to: number, attempts: AgentStop[] = []): Incident | undefined {
  // Of equals, the one that halted last.
  const gravest = maxBy(stops, (stop) => gravity(stop) + stop.at / 2 ** 44);
  if (!gravest) return undefined;
  const { cause, detail } = gravest;
  // Work could go on only once the last limit had lifted.
  const limited = [...stops, ...attempts].filter((stop) => stop.cause === cause);
  const resetAt = maxBy(limited, (stop) => stop.resetAt ?? 0)?.resetAt;
  const others = stops.filter((stop) => stop !== gravest && !isRoutine(stop)).slice(0, 5);
  const evidenceOf = (stop: AgentStop) => cite(stop, sayHalt(stop.agent.who, stop));
  return {
    cause,
    detail,
    resetAt,
    proves: "stalled",
    from,
    to,
    evidence: [evidenceOf(gravest), ...others.map(evidenceOf)],
  };
}

/** Live while any agent works. When none does, the gravest cause among those that halted last says why. */
export function draftOfAgents(agents: Agent[], label: string, extent: Extent, options: AnalysisOptions) {
  const { minSilenceMs } = options;
  const spells = agents.flatMap((agent) => agent.spells.map((spell) => ({ agent, ...spell })));
  const lulls = lullsIn(withoutVainAttempts(spells, minSilenceMs), minSilenceMs);
  const stops = agents.flatMap((agent) => agent.stops).sort((a, b) => a.at - b.at);
  const lastRecord = maxBy(spells, ({ halt }) => halt.at)?.halt.at ?? extent.record.from;
  const end = options.until === undefined ? lastRecord : endOf(extent);
  const base = outside(extent.record.from, lulls[0]?.opening.start.at ?? end);
  const incidents: Incident[] = [];
  const stalls: Stalls = [];
  const firstAfter = (instant: number) => firstPassing(stops, ({ at }) => at > instant);
  const stopsIn = (after: number, until: number) => stops.slice(firstAfter(after), firstAfter(until));

  for (const { opening, closing, until } of lulls) {
    const from = closing.halt.at;
    const to = until?.start.at ?? Math.max(from, end);
    const near = stopsIn(from - minSilenceMs, from);
    const holds = (stop: AgentStop) => {
      if (isRoutine(stop) || isUnderWay(stop, options)) return false;
      if (stop.to !== null) return stop.to > from && stop.to >= to;
      return isFailure(stop.cause) || stop.agent.isAlive || (!until && stop.agent === closing.agent);
    };
    // Its subagents can have worked on for long after it failed.
    const ofLast = lastStopBy(closing.agent, from);
    const held = [...new Set(near.concat(ofLast ?? []))].filter(holds);
    const isWorking = !until && options.now - from < minSilenceMs && near.some((stop) => isUnderWay(stop, options));
    const attempts = stopsIn(from, until ? to - 1 : to);
    const incident = isWorking ? undefined : incidentOf(held, from, until ? to : FOREVER, attempts);
    const isRest = incident !== undefined || (!isWorking && to - from >= minSilenceMs);
    const last = cite(closing.halt, AGENT_SIGNS.last);
    base.push({
      state: "live",
      from: opening.start.at,
      to: isRest ? from : to,
      first: cite(opening.start, AGENT_SIGNS.next),
      last,
    });
    if (isRest) base.push({ state: "finished", from, to });
    if (incident) {
      incidents.push(incident);
      stalls.push({ at: from, stops: [...held, ...attempts] });
    }
  }

  const stretches = overlay(base, incidents, (_, all, index) =>
    all[index]?.state === "finished" ? all[index].from : undefined,
  );
  for (const stretch of stretches) stretch.cause = stretch.incident?.cause ?? undefined;
  const draft: TimelineDraft = {
    ...{ label, host: null, fleet: null, lastRecord, basis: "transcripts", accounts: [], incidents: new Incidents([]) },
    stretches: [...stretches, ...outside(Math.max(end, lastRecord), endOf(extent))],
  };
  return { draft, stalls };
}

/** Names the cause of each stall that ticks saw, and moves its onset to when the last agent halted. */
export function explainStalls({ stretches }: TimelineDraft, agents: readonly Agent[], minSilenceMs: number): Stalls {
  const stalls: Stalls = [];
  const byId = groupBy(agents, ({ who }) => who.session);
  for (const [index, stretch] of stretches.entries()) {
    const { state, first, firstTick } = stretch;
    const ids = firstTick && liveIds(firstTick);
    if (state !== "stalled" || !first || !ids) continue;
    // After a `/clear` a session has two transcripts, and the later one tells where it stands.
    const standing = ids.flatMap((id) => {
      const stops = (byId.get(id) ?? []).flatMap((agent) => lastStopBy(agent, first.at + MINUTE) ?? []);
      const stop = maxBy(stops, ({ at }) => at);
      return stop && (stop.to === null || stop.to - first.at >= minSilenceMs / 2) ? stop : [];
    });
    const last = maxBy(standing, ({ at }) => at);
    // "The turn ended" is no answer while another session's story is missing.
    const isWhole = standing.length === ids.length;
    const held = standing.filter((stop) => !isRoutine(stop) || isWhole);
    const incident = incidentOf(held, stretch.from, stretch.to);
    if (!last || !incident) continue;
    Object.assign(stretch, { incident, routine: stretch.routine && held.every(isRoutine) });
    if (isWhole) moveOnset(stretches[index - 1], stretch, last);
    stalls.push({ at: stretch.from, stops: held.filter((stop) => !isRoutine(stop)) });
  }
  return stalls;
}

function moveOnset(live: Stretch | undefined, stall: Stretch, stop: AgentStop): void {
  const { at } = stop;
  if (live?.state !== "live" || at < live.from || at > stall.from || at < (live.last?.at ?? 0) - AFTERGLOW) return;
  const halt = cite(stop, sayHalt(stop.agent.who, stop));
  Object.assign(live, { to: at, last: halt });
  Object.assign(stall, { from: at, first: halt, evidence: [stall.first, stall.last].filter(Boolean) });
}
