import { standingOf } from "../analysis/ticks/standing.js";
import { readJournalTail, type TailRequest } from "../logs/journal/read-tail.js";
import type { Config } from "../model/config.js";
import type { Standing } from "../model/status.js";
import { hostKey, type Tick } from "../model/tick.js";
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
  for (let length = FIRST_READ; ; length *= 4) {
    const { ticks, hasMore, isWhole } = await readOwnTicks(config, { length, now, fresh: current });
    const journal = { host, fleet, label: host, ticks };
    const { reachesStart, ...standing } = standingOf(journal, options);
    const lacksHistory = now - (ticks[0]?.at ?? now) < historyMs && length < LONGEST_HISTORY;
    const wantsMore = lacksHistory || !standing.lastTick || (reachesStart && standing.gap !== null);
    if (hasMore && wantsMore) continue;
    if (standing.state === "stalled") {
      const explain = await (await import("./transcripts.js")).stallExplainer(config, ticks);
      const { since, gap } = standingOf(journal, { ...options, explain });
      Object.assign(standing, { since, gap });
    }
    return { ...standing, sinceOrEarlier: reachesStart && !isWhole };
  }
}

/** This host and fleet's latest ticks. One that names no host or fleet is taken for ours. */
export function readOwnTicks(config: Config, request: Omit<TailRequest, "isOurs">) {
  const [ownHost, ownFleet] = [hostKey(hostName(config)), config.fleet];
  const isOurs: TailRequest["isOurs"] = ({ host, fleet }) =>
    hostKey(host ?? ownHost) === ownHost && (fleet ?? ownFleet) === ownFleet;
  return readJournalTail(config.journal, { ...request, isOurs });
}
