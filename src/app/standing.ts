import { type StandingOptions, standingOf } from "../analysis/ticks/standing.js";
import { hostKey } from "../domain/ticks.js";
import { readJournalTail, type TailRequest } from "../logs/journal/read-tail.js";
import type { Config } from "../model/config.js";
import type { TickRow } from "../model/records.js";
import type { Standing } from "../model/status.js";
import type { Tick } from "../model/tick.js";
import { hostName } from "../store/host.js";
import { MIB } from "../system/read-file.js";

const FIRST_READ = MIB / 2;
/** However many ticks a history takes, no more is read for it. Only the start of a gap is looked for without limit. */
const LONGEST_HISTORY = 8 * MIB;

export interface StandingRequest {
  now?: number;
  /** A fresh tick that is not in the journal. */
  current?: Tick;
  /** How far back to read at least. The default is enough to tell a stall. */
  historyMs?: number;
}

/** Where this host's fleet stands, from the end of its journal. */
export async function readStanding(config: Config, request: StandingRequest = {}): Promise<Standing> {
  const { now = Date.now(), current, historyMs = 2 * config.minSilenceMs } = request;
  const [host, { fleet }] = [hostName(config), config];
  const options = { now, minSilenceMs: config.minSilenceMs, hasFreshTick: current !== undefined };
  const standingIn = (ticks: TickRow[], explain?: StandingOptions["explain"]) =>
    standingOf({ host, fleet, label: host, ticks }, { ...options, explain });
  function wantsMore(ticks: TickRow[], length: number): boolean {
    const { lastTick, reachesStart, gap } = standingIn(ticks);
    const lacksHistory = now - (ticks[0]?.at ?? now) < historyMs && length < LONGEST_HISTORY;
    return lacksHistory || !lastTick || (reachesStart && gap !== null);
  }
  const { ticks, isWhole } = await readOwnTicks(config, { length: FIRST_READ, now, fresh: current, wantsMore });
  const { reachesStart, ...standing } = standingIn(ticks);
  if (standing.state === "stalled") {
    const { since, gap } = standingIn(ticks, await (await import("./transcripts.js")).stallExplainer(config, ticks));
    Object.assign(standing, { since, gap });
  }
  return { ...standing, sinceOrEarlier: reachesStart && !isWhole };
}

/** This host and fleet's latest ticks. One that names no host or fleet is taken for ours. */
export function readOwnTicks(config: Config, request: Omit<TailRequest, "isOurs">) {
  const [ownHost, ownFleet] = [hostKey(hostName(config)), config.fleet];
  const isOurs: TailRequest["isOurs"] = ({ host, fleet }) =>
    hostKey(host ?? ownHost) === ownHost && (fleet ?? ownFleet) === ownFleet;
  return readJournalTail(config.journal, { ...request, isOurs });
}
