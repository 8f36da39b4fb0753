import type { Config } from "../../model/config.js";
import { DAY } from "../../model/duration.js";
import { Failure } from "../../model/failure.js";
import type { Tick } from "../../model/tick.js";
import { readIdleSince, readStanding } from "../standing.js";
import { allSleeps, type Sleep } from "./ages.js";

export interface Past {
  sleeps: Sleep[];
  idleSince: ReadonlyMap<string, number>;
  notes: string[];
}

/** What the journal adds to a fresh tick. Triage is needed most when things are broken, so it can do without. */
export async function readPast(config: Config, current: Tick): Promise<Past> {
  const now = Date.parse(current.at);
  try {
    const { sleeps, sleepsKnownSince } = await readStanding(config, { now, current, historyMs: DAY });
    const idleSince = await readIdleSince(config, current);
    return {
      sleeps: allSleeps(sleeps, sleepsKnownSince, current, now),
      // The fresh tick alone says nothing of how long.
      idleSince: new Map([...idleSince].filter(([, since]) => since < now)),
      notes: [],
    };
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const notes = [`The journal is left out: ${error.message}.`];
    return { sleeps: allSleeps([], now, current, now), idleSince: new Map(), notes };
  }
}
