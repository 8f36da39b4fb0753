import { statSync } from "node:fs";
import { readFiles } from "../../logs/read-files.js";
import type { Config } from "../../model/config.js";
import type { Records, TickRow } from "../../model/records.js";
import type { Report } from "../../model/report.js";
import type { Message } from "../../report/message.js";
import { MIB } from "../../system/read-file.js";
import { systemZoneName } from "../../util/time.js";
import { transcriptsBeside } from "../transcripts.js";
import { BRIDGE_DOWN, type Outage } from "./owed.js";
import { NOTHING, reportOn } from "./recent.js";

/** A larger log would hold the message up. */
const LARGEST_LOG = 256 * MIB;

type Telling = Pick<Message, "says" | "gap">;

/** The report's sentence for an outage, with its cause if the fleet's other records give one. */
export async function compose(config: Config, ticks: TickRow[], outage: Outage | undefined): Promise<Telling> {
  const since = outage?.from ?? ticks.at(-1)?.at ?? 0;
  try {
    const telling = outage && headlineOf(outage, reportOn(config, ticks, since, await readCauses(config, ticks)));
    if (telling) return telling;
  } catch {
    // The message matters more than its cause, and `analyze` will say what is wrong with those records.
  }
  const report = reportOn(config, ticks, since);
  return (outage && headlineOf(outage, report)) ?? { says: report.summary, gap: null };
}

async function readCauses(config: Config, ticks: TickRow[]): Promise<Records> {
  const { source, minSilenceMs } = config;
  const fits = (path: string) => (statSync(path, { throwIfNoEntry: false })?.size ?? Number.NaN) <= LARGEST_LOG;
  const requests = (source?.logs ?? []).filter(fits).map((path) => ({ path, named: false }));
  const options = { now: Date.now(), zone: systemZoneName(), zoneIsGiven: false, minSilenceMs, threads: 1 };
  const { transcripts, live } = await transcriptsBeside(config, ticks);
  return { ...(requests.length > 0 ? await readFiles(requests, options) : NOTHING), transcripts, live };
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
