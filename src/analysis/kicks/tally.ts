import type { EventGroup, Kick, Pairing, SessionTally } from "../../model/report.js";
import { compareText, groupBy, maxBy, median, sumBy } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import { fieldOf, mergeByRank } from "../../util/list.js";
import type { LogKicks } from "./list.js";

/** What the logs can show, and what they call a group of sessions. */
type Setting = Pick<Pairing, "notKnown" | "groupNoun">;

/** Sums up the kicks of all the logs and of `quietgap kick`, which `kickGroups` hold between them. */
export function tally(logs: LogKicks[], ownKicks: Kick[], kickGroups: EventGroup[], setting: Setting): Pairing {
  const countOf = (groups: EventGroup[]) => sumBy(groups, ({ count }) => count);
  const pairedOf = (groups: EventGroup[]) => sumBy(groups, ({ paired }) => paired);
  const kicks = countOf(kickGroups);
  const counter = new KickCounter(kicks);
  for (const log of logs) log.countKicks(counter);
  for (const { at, exit } of ownKicks) {
    if (exit) counter.addPaired(at, exit.at, exit.status);
    else counter.addUnpaired(at, false);
  }
  const { paired, unconfirmed, routine, escalated, withMessage, statuses, resolutionMs } = counter;
  const byFirstKick = [...statuses].sort(([, a], [, b]) => a.from - b.from);
  const [status, usual] = maxBy(byFirstKick, ([, { count }]) => count) ?? [];
  const logged = mergeByRank(logs.map((log) => log.bySession));
  const bySession = ownKicks.length > 0 ? withOwn(logged.slice(), ownKicks) : logged;
  const exitsOf = (kind: keyof Pairing["exits"]) => sumBy(logs, ({ exitCounts }) => exitCounts[kind]);
  return {
    kicks,
    paired,
    unconfirmed,
    routine,
    escalated,
    withMessage,
    slowestDelayMs: paired > 0 ? counter.slowestMs : null,
    medianDelayMs: median(counter.delays.subarray(0, paired)),
    usualStatus: status && usual ? { status, count: usual.count } : null,
    byChance: Math.round(1000 * sumBy(logs, ({ byChance }) => byChance)) / 1000,
    observable: logs.length > 0 || kicks > 0,
    ...setting,
    resolutionMs,
    agentsKilled: pairedOf(kickGroups.filter((group) => group.ofAgents && !group.routine)),
    byCause: [...groupBy(kickGroups, ({ cause }) => cause)]
      .map(([cause, groups]) => ({ cause, kicks: countOf(groups), paired: pairedOf(groups) }))
      .sort((a, b) => b.kicks - a.kicks),
    byGroup: byGroupOf(bySession),
    bySession,
    exits: {
      crashed: exitsOf("crashed"),
      stopped: exitsOf("stopped"),
      ended: exitsOf("ended"),
      unclear: exitsOf("unclear"),
    },
  };
}

/** Is told of kicks by their figures, so that a log's millions need not become objects. */
export class KickCounter {
  paired = 0;
  unconfirmed = 0;
  routine = 0;
  escalated = 0;
  withMessage = 0;
  slowestMs = 0;
  resolutionMs = SECOND;
  readonly delays: Float64Array;
  readonly statuses = new Map<string | null, { count: number; from: number }>();

  constructor(kickCount: number) {
    this.delays = new Float64Array(kickCount);
  }

  addUnpaired(at: number, isNoOp: boolean): void {
    this.noteResolution(at);
    if (!isNoOp) this.unconfirmed++;
  }

  addPaired(at: number, exitAt: number, status: string | null): void {
    this.noteResolution(at);
    this.noteResolution(exitAt);
    const ofStatus = this.statuses.get(status) ?? { count: 0, from: at };
    if (ofStatus.count++ === 0) this.statuses.set(status, ofStatus);
    if (at < ofStatus.from) ofStatus.from = at;
    // An exit logged just before its kick followed the signal at once.
    const delay = Math.max(0, exitAt - at);
    this.delays[this.paired++] = delay;
    this.slowestMs = Math.max(this.slowestMs, delay);
  }

  private noteResolution(at: number): void {
    if (!Number.isInteger(at / this.resolutionMs)) this.resolutionMs = 1;
  }
}

function withOwn(bySession: SessionTally[], ownKicks: readonly Kick[]): SessionTally[] {
  const entries = new Map(bySession.map((entry) => [entry.session, entry]));
  for (const { session, name, group, exit } of ownKicks) {
    const entry = entries.get(session) ?? { session, name, group, kicks: 0, paired: 0 };
    if (entry.kicks++ === 0) bySession.push(entry);
    entry.paired += Number(exit !== null);
    entries.set(session, entry);
  }
  return bySession.sort((a, b) => b.kicks - a.kicks);
}

function byGroupOf(bySession: Pairing["bySession"]): Pairing["byGroup"] {
  const groups = new Map<string, Pairing["byGroup"][number]>();
  const groupAt = fieldOf(bySession, "group");
  for (let index = 0; index < bySession.length; index++) {
    const group = groupAt(index);
    if (group === null) continue;
    const { kicks, paired } = bySession.at(index) as SessionTally;
    const sum = groups.get(group) ?? { group, kicks: 0, paired: 0 };
    groups.set(group, { group, kicks: sum.kicks + kicks, paired: sum.paired + paired });
  }
  return [...groups.values()].sort((a, b) => b.kicks - a.kicks || compareText(a.group, b.group));
}
