import type { EventGroup, Exit, Kick, Pairing, SessionTally } from "../../model/report.js";
import { compareText, groupBy, maxBy, median } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import type { List } from "../../util/list.js";

export interface Tallied extends Pick<Pairing, "byChance" | "observable" | "notKnown" | "groupNoun"> {
  kicks: List<Kick>;
  exits: List<Exit>;
  /** Counts for all the kicks but `ownKicks`, the most first. */
  bySession: Pairing["bySession"];
  ownKicks: readonly Kick[];
  kickGroups: readonly EventGroup[];
}

export function tally({
  kicks,
  exits,
  ownKicks,
  kickGroups,
  byChance,
  observable,
  notKnown,
  groupNoun,
  ...counted
}: Tallied): Pairing {
  const { delays, statuses, resolutionMs, ...counts } = countKicks(kicks);
  const [status, usual] = maxBy(statuses, ([, { count }]) => count) ?? [];
  const bySession = ownKicks.length > 0 ? withOwn(counted.bySession.slice(), ownKicks) : counted.bySession;
  const sum = (groups: readonly EventGroup[], key: "count" | "paired") =>
    groups.reduce((all, group) => all + group[key], 0);
  return {
    kicks: kicks.length,
    ...counts,
    medianDelayMs: median(delays),
    usualStatus: status && usual ? { status, count: usual.count } : null,
    byChance: Math.round(byChance * 1000) / 1000,
    observable: observable || kicks.length > 0,
    notKnown,
    groupNoun,
    resolutionMs,
    agentsKilled: sum(
      kickGroups.filter(({ ofAgents, routine }) => ofAgents && !routine),
      "paired",
    ),
    byCause: [...groupBy(kickGroups, ({ cause }) => cause)]
      .map(([cause, groups]) => ({ cause, kicks: sum(groups, "count"), paired: sum(groups, "paired") }))
      .sort((a, b) => b.kicks - a.kicks),
    byGroup: byGroupOf(bySession),
    bySession,
    exits: countExits(exits),
  };
}

function countKicks(kicks: List<Kick>) {
  const delays = new Float64Array(kicks.length);
  const statuses = new Map<string | null, { count: number }>();
  let [paired, unconfirmed, routine, escalated, withMessage, slowest] = [0, 0, 0, 0, 0, 0];
  let resolutionMs = SECOND;
  for (const kick of kicks) {
    if (resolutionMs > 1 && (kick.at % SECOND !== 0 || (kick.exit?.at ?? 0) % SECOND !== 0)) resolutionMs = 1;
    routine += Number(kick.routine);
    escalated += Number(kick.escalated);
    withMessage += Number(kick.withMessage);
    unconfirmed += Number(!kick.exit && !kick.noOp);
    if (!kick.exit) continue;
    const ofStatus = statuses.get(kick.exit.status);
    if (ofStatus) ofStatus.count++;
    else statuses.set(kick.exit.status, { count: 1 });
    // An exit logged just before its kick followed the signal at once.
    const delay = Math.max(0, kick.exit.at - kick.at);
    delays[paired++] = delay;
    slowest = Math.max(slowest, delay);
  }
  const slowestDelayMs = paired > 0 ? slowest : null;
  return {
    paired,
    unconfirmed,
    routine,
    escalated,
    withMessage,
    slowestDelayMs,
    delays: delays.subarray(0, paired),
    statuses,
    resolutionMs,
  };
}

function countExits(exits: List<Exit>): Pairing["exits"] {
  let [crashed, stopped, ended] = [0, 0, 0];
  for (const { kind } of exits) {
    crashed += Number(kind === "crashed");
    stopped += Number(kind === "stopped");
    ended += Number(kind === "ended");
  }
  return { crashed, stopped, ended, unclear: exits.length - crashed - stopped - ended };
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
  for (const { group, kicks, paired } of bySession) {
    if (group === null) continue;
    const sum = groups.get(group) ?? { group, kicks: 0, paired: 0 };
    groups.set(group, { group, kicks: sum.kicks + kicks, paired: sum.paired + paired });
  }
  return [...groups.values()].sort((a, b) => b.kicks - a.kicks || compareText(a.group, b.group));
}
