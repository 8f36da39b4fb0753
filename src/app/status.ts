import { failedProbes } from "../domain/ticks.js";
import type { Config } from "../model/config.js";
import type { Standing, Status } from "../model/status.js";
import { UNKNOWN } from "../model/tick.js";
import { lastMessages } from "../store/actions.js";
import { type Outcome, unknownOnFailure } from "../util/failure.js";
import type { Measured } from "../util/measured.js";
import { type Measurement, measure } from "./record.js";
import { readStanding } from "./standing.js";

/** Measures now, and sets that against the end of the journal. It writes nothing. */
export async function checkStatus(config: Config): Promise<Status> {
  const measurement = await measure(config);
  const { tick } = measurement;
  const standing = await unknownOnFailure(readStanding(config, { current: tick, now: Date.parse(tick.at) }));
  const failed = config.notify && standing.known ? lastMessages(config).failed : undefined;
  const unsent = failed && { since: failed.at, why: failed.reason ?? UNKNOWN };
  return { outcome: judge(measurement, standing), tick, journal: config.journal, standing, unsent };
}

// The bridge comes first, because nothing behind a dead one can be believed.
function judge({ tick, observation }: Measurement, standing: Measured<Standing>): Outcome {
  if (tick.bridge === "down") return "bridge-down";
  if (tick.bridge === UNKNOWN) return "unreadable";
  if (observation.unhealthy) return observation.unhealthy.outcome;
  if (failedProbes(tick).length > 0 || !standing.known) return "unreadable";
  const { lastTick, gap } = standing.value;
  return lastTick?.overdue || gap?.finding ? "findings" : "ok";
}
