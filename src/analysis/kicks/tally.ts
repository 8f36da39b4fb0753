import { compareText, maxBy, median } from "../../model/collections.js";
import type { Exit, Kick, Pairing } from "../../model/report.js";

export function tally(kicks: readonly Kick[], exits: readonly Exit[], byChance: number, observable: boolean): Pairing {
  const counts = { paired: 0, routine: 0, escalated: 0, withMessage: 0 };
  const delays = new Float64Array(kicks.length);
  const groups = new Map<
    string | null,
    { kicks: number; paired: number; sessions: Map<string, Pairing["bySession"][number]> }
  >();
  const statuses = new Map<string | null, { count: number }>();
  let slowest = 0;
  for (const { session, name, group, at, exit, routine, escalated, withMessage } of kicks) {
    if (routine) counts.routine++;
    if (escalated) counts.escalated++;
    if (withMessage) counts.withMessage++;
    let ofGroup = groups.get(group);
    if (!ofGroup) {
      ofGroup = { kicks: 0, paired: 0, sessions: new Map() };
      groups.set(group, ofGroup);
    }
    let ofSession = ofGroup.sessions.get(session);
    if (!ofSession) {
      ofSession = { session, name, group, kicks: 0, paired: 0 };
      ofGroup.sessions.set(session, ofSession);
    }
    ofGroup.kicks++;
    ofSession.kicks++;
    if (!exit) continue;
    const ofStatus = statuses.get(exit.status) ?? { count: 0 };
    if (ofStatus.count++ === 0) statuses.set(exit.status, ofStatus);
    ofGroup.paired++;
    ofSession.paired++;
    // An exit logged just before its kick followed the signal at once.
    const delay = Math.max(0, exit.at - at);
    delays[counts.paired++] = delay;
    slowest = Math.max(slowest, delay);
  }

  const [status, usual] = maxBy(statuses, ([, { count }]) => count) ?? [];
  const exitCounts = { crashed: 0, stopped: 0, ended: 0, unclear: 0 };
  for (const { kind } of exits) exitCounts[kind]++;
  return {
    kicks: kicks.length,
    ...counts,
    unconfirmed: kicks.length - counts.paired,
    medianDelayMs: median(delays.subarray(0, counts.paired)),
    slowestDelayMs: counts.paired > 0 ? slowest : null,
    usualStatus: status && usual ? { status, count: usual.count } : null,
    byChance: Math.round(byChance * 1000) / 1000,
    observable: observable || kicks.length > 0,
    byGroup: [...groups]
      .flatMap(([group, { kicks, paired }]) => (group === null ? [] : { group, kicks, paired }))
      .sort((a, b) => b.kicks - a.kicks || compareText(a.group, b.group)),
    bySession: [...groups.values()].flatMap(({ sessions }) => [...sessions.values()]).sort((a, b) => b.kicks - a.kicks),
    exits: exitCounts,
  };
}
