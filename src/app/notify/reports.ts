import { statSync } from "node:fs";
import { buildReport } from "../../analysis/build-report.js";
import { readFiles } from "../../logs/read-files.js";
import type { Config } from "../../model/config.js";
import type { Records, TickRow } from "../../model/records.js";
import type { Report } from "../../model/report.js";
import type { Message } from "../../report/message.js";
import { hostName } from "../../store/host.js";
import { MIB } from "../../system/read-file.js";
import { systemZoneName } from "../../util/time.js";
import { transcriptsBeside } from "../transcripts.js";
import { BRIDGE_DOWN, type Outage } from "./owed.js";

/** A larger log would hold the message up. */
const LARGEST_LOG = 256 * MIB;
const NOTHING: Records = { inputs: [], journals: [], logs: [], actions: [], transcripts: [], notes: [] };

type Telling = Pick<Message, "says" | "gap">;

/** The report from `since` to the last of these ticks. `others` are the records that were read beside them. */
export function reportOn(config: Config, ticks: TickRow[], since: number, others = NOTHING): Report {
  const { fleet, minSilenceMs } = config;
  const host = hostName(config);
  const options = { zone: systemZoneName(), minSilenceMs, now: Date.now(), since, until: ticks.at(-1)?.at };
  const journals = [{ host, fleet, label: host, ticks }];
  return buildReport({ ...others, journals }, { ...options, fleet: { host, fleet } });
}

/** The same with the transcripts of the sessions since then, and with these logs, as far as they can be read. */
export async function reportWithCauses(config: Config, ticks: TickRow[], since: number, logs: string[] = []) {
  const fits = (path: string) => (statSync(path, { throwIfNoEntry: false })?.size ?? Number.NaN) <= LARGEST_LOG;
  const options = { now: Date.now(), zone: systemZoneName(), zoneIsGiven: false, minSilenceMs: config.minSilenceMs };
  const readLogs = async () =>
    readFiles(
      logs.filter(fits).map((path) => ({ path, named: false })),
      { ...options, threads: 1 },
    );
  const recent = ticks.filter((row, index) => (ticks[index + 1] ?? row).at >= since);
  // The message matters more than its cause, and `analyze` will say what is wrong with those records.
  const [records, { transcripts, live }] = await Promise.all([
    readLogs().catch(() => NOTHING),
    transcriptsBeside(config, recent).catch(() => NOTHING),
  ]);
  return reportOn(config, ticks, since, { ...records, transcripts, live });
}

/** The report's sentence for an outage, with its cause if the fleet's other records give one. */
export async function tell(config: Config, ticks: TickRow[], outage: Outage | undefined): Promise<Telling> {
  const since = outage?.from ?? ticks.at(-1)?.at ?? 0;
  const telling = outage && headlineOf(outage, await reportWithCauses(config, ticks, since, config.source?.logs));
  if (telling) return telling;
  const report = reportOn(config, ticks, since);
  return (outage && headlineOf(outage, report)) ?? { says: report.summary, gap: null };
}

// A log can move an outage's bounds, so it is known by its kind and by whether it goes on.
function headlineOf({ state, from, to }: Outage, { headlines, gaps }: Report): Telling | undefined {
  const kind = state === BRIDGE_DOWN ? "bridge" : "gap";
  const headline = headlines.find(
    (own) =>
      own.kind === kind && own.finding && (to === null ? own.to === null : (own.to ?? 0) > from && own.from < to),
  );
  return headline && { says: headline.says, gap: (kind === "gap" && gaps[headline.index ?? -1]) || null };
}
