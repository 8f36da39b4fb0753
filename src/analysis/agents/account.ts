import { isFailure } from "../../domain/kinds.js";
import type { Cause } from "../../model/causes.js";
import type { Records } from "../../model/records.js";
import type { Gap, Stop, TimeLost, TimeWindow, Who } from "../../model/report.js";
import { firstPassing, groupBy, sumBy } from "../../util/collections.js";
import { AGENT_SIGNS } from "../../wording/agents.js";
import { sayCause } from "../../wording/evidence.js";
import { labelOf } from "../../wording/phrases.js";
import { type AnalysisOptions, type Extent, endOf } from "../scope.js";
import type { Presence, SessionRuns } from "../ticks/presence.js";
import { everLive } from "../ticks/roster.js";
import type { TimelineDraft } from "../timeline/timelines.js";
import { fleetMembers } from "./members.js";
import { type Agent, type AgentStop, agentsOf, lullsIn } from "./sessions.js";
import { draftOfAgents, explainStalls, isRoutine, isUnderWay, type Stalls } from "./timeline.js";

/** All that transcripts add to a report. */
export class AgentAccount {
  agents: Agent[] = [];
  /** By the index of their timeline. */
  private readonly stalls = new Map<number, Stalls>();
  private ownTimeline: number | undefined;

  constructor(
    records: Records,
    private readonly extent: Extent,
    private readonly options: AnalysisOptions,
  ) {
    const { transcripts, live } = records;
    if (transcripts.length > 0) this.agents = agentsOf(transcripts, fleetMembers(records), { ...options, live });
  }

  get sessions(): Who[] {
    return this.agents.map(({ who }) => who);
  }

  focusOn(ids: Set<string>): void {
    this.agents = this.agents.filter(({ who }) => ids.has(who.session));
  }

  /** Explains the stalls of the journals that know these sessions. What no journal can tell gets a timeline of its own. */
  withTimeline(drafts: TimelineDraft[]): TimelineDraft[] {
    const { agents, extent, options } = this;
    const ids = new Set(agents.flatMap(({ who, isMember }) => (isMember ? who.session : [])));
    for (const [index, draft] of drafts.entries()) {
      const isOurs = ids.size > 0 && everLive(draft.ticks?.rows ?? []).some(({ id }) => ids.has(id));
      if (isOurs) this.stalls.set(index, explainStalls(draft, agents, options.minSilenceMs));
    }
    const [first] = agents;
    if (!first || (this.stalls.size > 0 && agents.every(({ isMember }) => isMember))) return drafts;
    const label = options.session === undefined ? AGENT_SIGNS.label : labelOf(first.who);
    const { draft, stalls } = draftOfAgents(agents, label, extent, options);
    const isNews = stalls.some(({ stops }) => stops.some(({ agent }) => !agent.isMember));
    if (this.stalls.size > 0 && !isNews) return drafts;
    this.ownTimeline = drafts.length;
    this.stalls.set(drafts.length, stalls);
    return [...drafts, draft];
  }

  /** A stall that a journal tells, with its cause, is not told again from the transcripts alone. */
  withoutRetold(gaps: Gap[]): Gap[] {
    const told = gaps.filter(({ timeline }) => timeline !== this.ownTimeline && this.stalls.has(timeline));
    const isSame = (a: Gap, b: Gap) =>
      a.cause === b.cause && a.from <= b.from + b.durationMs && b.from <= a.from + a.durationMs;
    return gaps.filter((gap) => gap.timeline !== this.ownTimeline || !told.some((other) => isSame(gap, other)));
  }

  stops(gaps: readonly Gap[]): Stop[] {
    const { extent, options } = this;
    const { window } = extent;
    const gapOf = this.gapsOfStops(gaps);
    const end =
      options.until === undefined ? Math.min(window.to, extent.record.to) : Math.min(window.to, endOf(extent));
    return this.agents.flatMap(({ who: { session, name, group }, stops, isAlive }) =>
      stops.flatMap((stop): Stop | [] => {
        const { at: from, to, cause, detail = null, resetAt = null, file, line } = stop;
        const gap = gapOf.get(stop) ?? null;
        const isWaitedFor = gap !== null || isAlive;
        // What was put away before the window began is no part of it.
        const reach = to ?? (isWaitedFor ? window.to : from);
        if (isUnderWay(stop, options) || to === from || from > window.to || reach < window.from) return [];
        const finding = !isRoutine(stop) && (to !== null || isFailure(cause) || isWaitedFor);
        const [durationMs, why] = [Math.max(0, (to ?? end) - from), sayCause(cause, detail) ?? ""];
        const facts = { from, to, durationMs, cause, detail, why, failedToStart: false, resetAt };
        return { session, name, group, ...facts, finding, gap, file, line };
      }),
    );
  }

  /** A lane for each session that no journal gives one. Its runs are its times at work. */
  lanes(inJournals: readonly Presence[]): SessionRuns[] {
    const seen = this.agents.length > 0 ? inJournals.flatMap((presence) => presence.everyone()) : [];
    const taken = new Set(seen.map(({ session }) => session));
    return this.agents
      .filter(({ who }) => !taken.has(who.session))
      .map(({ who, spells }) => ({
        ...who,
        runs: lullsIn(spells, this.options.minSilenceMs).map(({ opening, closing }) => ({
          from: opening.start.at,
          to: closing.halt.at,
        })),
      }));
  }

  private gapsOfStops(gaps: readonly Gap[]): Map<AgentStop, number> {
    const gapOf = new Map<AgentStop, number>();
    for (const [timeline, stalls] of this.stalls) {
      const own = [...gaps.entries()].filter(([, gap]) => gap.timeline === timeline);
      for (const { at, stops } of stalls) {
        const [index, gap] = own[firstPassing(own, ([, { from }]) => from > at) - 1] ?? [];
        if (index === undefined || !gap || at > gap.from + gap.durationMs) continue;
        for (const stop of stops) if (!gapOf.has(stop)) gapOf.set(stop, index);
      }
    }
    return gapOf;
  }
}

/** What each cause cost in the window, the dearest first. `stops` are the agents' alone. */
export function timeLostTo(stops: readonly Stop[], gaps: readonly Gap[], window: TimeWindow): TimeLost[] {
  const within = (from: number, to: number) => Math.max(0, Math.min(to, window.to) - Math.max(from, window.from));
  const sum = (values: number[]) => sumBy(values, (value) => value);
  const byCause = groupBy(
    stops.filter(({ finding }) => finding),
    ({ cause }) => cause as Cause,
  );
  const costs = [...byCause].map(([cause, own]) => {
    const stalls = [...new Set(own.flatMap(({ gap }) => gaps[gap ?? -1] ?? []))].filter((gap) => gap.cause === cause);
    // A session that nobody took up again was missed only until work went on without it.
    const endOfStop = ({ from, to, gap }: Stop) => {
      const stall = gaps[gap ?? -1];
      return to ?? (stall ? stall.from + stall.durationMs : from);
    };
    return {
      cause,
      stops: own.length,
      stalledMs: sum(stalls.map(({ from, durationMs }) => within(from, from + durationMs))),
      stoppedMs: sum(own.map((stop) => within(stop.from, endOfStop(stop)))),
    };
  });
  return costs.sort((a, b) => b.stalledMs - a.stalledMs || b.stoppedMs - a.stoppedMs);
}
