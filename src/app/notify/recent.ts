import { buildReport } from "../../analysis/build-report.js";
import type { Config } from "../../model/config.js";
import type { Records, TickRow } from "../../model/records.js";
import type { Report } from "../../model/report.js";
import { hostName } from "../../store/host.js";
import { MIB } from "../../system/read-file.js";
import { systemZoneName } from "../../util/time.js";
import { readOwnTicks } from "../standing.js";
import { type Owed, owedMessage, type Situation } from "./owed.js";

const FIRST_READ = MIB / 8;
const LONGEST_READ = 8 * MIB;
export const NOTHING: Records = {
  inputs: [],
  journals: [],
  logs: [],
  actions: [],
  transcripts: [],
  notes: [],
  unknowns: [],
};

/** The message that is owed, with the ticks that show it. The journal is read back only as far as that takes. */
export async function findOwed(
  config: Config,
  situation: Situation,
): Promise<(Owed & { ticks: TickRow[] }) | undefined> {
  const now = Date.now();
  const firstFailed = Date.parse(situation.failed?.from ?? "") || now;
  const neededSince = Math.min(now - 2 * config.minSilenceMs - situation.afterMs, firstFailed);
  for (let length = FIRST_READ; ; length *= 8) {
    const { ticks, hasMore } = await readOwnTicks(config, { length, now });
    const since = ticks[0]?.at ?? now;
    const canReadMore = hasMore && length < LONGEST_READ;
    if (canReadMore && since > neededSince) continue;
    const owed = ticks.length > 0 ? owedMessage(reportOn(config, ticks, since), situation) : undefined;
    const lacksItsStart = owed && (owed.outage?.from ?? since) <= since;
    if (!canReadMore || !lacksItsStart) return owed && { ...owed, ticks };
  }
}

/** The report from `since` to the last of these ticks. `others` are the records that were read beside them. */
export function reportOn(config: Config, ticks: TickRow[], since: number, others = NOTHING): Report {
  const { fleet, minSilenceMs } = config;
  const host = hostName(config);
  const options = { zone: systemZoneName(), minSilenceMs, now: Date.now(), since, until: ticks.at(-1)?.at };
  const journals = [{ host, fleet, label: host, ticks }];
  return buildReport({ ...others, journals }, { ...options, fleet: { host, fleet } });
}
