import type { Config } from "../../model/config.js";
import type { Tick } from "../../model/tick.js";
import { DAY } from "../../util/duration.js";
import { unknownOnFailure } from "../../util/failure.js";
import { readRecentTicks, readStanding } from "../standing.js";
import { allSleeps, type Sleep } from "./ages.js";

export interface Past {
  sleeps: Sleep[];
  /** Newest first. */
  ticks: Tick[];
  notes: string[];
}

/** What the journal adds to a fresh tick. Triage is needed most when things are broken, so it can do without. */
export async function readPast(config: Config, current: Tick): Promise<Past> {
  const now = Date.parse(current.at);
  const journal = await unknownOnFailure(
    Promise.all([readStanding(config, { now, current, historyMs: DAY }), readRecentTicks(config)]),
  );
  if (!journal.known) {
    return { sleeps: allSleeps([], now, current, now), ticks: [], notes: [`The journal is left out: ${journal.why}.`] };
  }
  const [{ sleeps, sleepsKnownSince }, ticks] = journal.value;
  return { sleeps: allSleeps(sleeps, sleepsKnownSince, current, now), ticks, notes: [] };
}
