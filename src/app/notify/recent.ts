import { existsSync } from "node:fs";
import { buildReport } from "../../analysis/build-report.js";
import { readFiles } from "../../logs/read-files.js";
import type { Config } from "../../model/config.js";
import type { Records } from "../../model/records.js";
import type { Report } from "../../model/report.js";
import type { Message } from "../../report/message.js";
import { hostName } from "../../store/host.js";
import { MIB } from "../../system/read-file.js";
import { unknownOnFailure } from "../../util/failure.js";
import { systemZoneName } from "../../util/time.js";
import { readOwnTicks } from "../standing.js";
import { type Outage, owedMessage, type Situation } from "./owed.js";

const FIRST_READ = MIB / 8;
const LONGEST_READ = 8 * MIB;
const NOTHING: Records = { inputs: [], journals: [], logs: [], actions: [], notes: [], unknowns: [] };

/** A report on as much of the journal's end as the next message needs. There is none if that holds no tick. */
export async function readRecentPast(config: Config, situation: Situation) {
  const { fleet, minSilenceMs } = config;
  const [host, now, zone] = [hostName(config), Date.now(), systemZoneName()];
  const neededSince = Math.min(
    now - 2 * minSilenceMs - situation.afterMs,
    Date.parse(situation.failed?.from ?? "") || now,
  );
  for (let length = FIRST_READ; ; length *= 8) {
    const { ticks, hasMore } = await readOwnTicks(config, { length, now });
    const [since, until] = [ticks[0]?.at, ticks.at(-1)?.at];
    const canReadMore = hasMore && length < LONGEST_READ;
    if (canReadMore && (since ?? now) > neededSince) continue;
    if (since === undefined || until === undefined) return undefined;
    const options = { zone, minSilenceMs, now, since, until, fleet: { host, fleet } };
    const reportWith = (records: Records) =>
      buildReport({ ...records, journals: [{ host, fleet, label: host, ticks }] }, options);
    const report = reportWith(NOTHING);
    const owed = owedMessage(report, situation);
    if (canReadMore && owed && (owed.outage?.from ?? since) <= since) continue;
    async function withCauses(): Promise<Report> {
      const requests = (config.source?.logs ?? []).filter(existsSync).map((path) => ({ path, named: false }));
      const logs = await unknownOnFailure(readFiles(requests, { ...options, zoneIsGiven: false, threads: 1 }));
      return logs.known ? reportWith(logs.value) : report;
    }
    return { report, lastTickAt: until, withCauses };
  }
}

export function tell(outage: Outage | undefined, report: Report): Pick<Message, "says" | "gap"> {
  return { says: report.summary, gap: report.gaps.find((gap) => gap === outage?.finding) ?? null };
}
