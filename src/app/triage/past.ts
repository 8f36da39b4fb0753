import { liveIds, uncheckedIds } from "../../analysis/ticks/roster.js";
import type { Config } from "../../model/config.js";
import type { Facts } from "../../model/facts.js";
import type { TickRow } from "../../model/records.js";
import type { Tick } from "../../model/tick.js";
import { MIB } from "../../system/read-file.js";
import { DAY, formatDuration } from "../../util/duration.js";
import { unknownOnFailure } from "../../util/failure.js";
import { readOwnTicks, readStanding } from "../standing.js";
import { allSleeps, type Sleep } from "./ages.js";

/** What the journal shows of one session. */
export interface Sightings extends Pick<Facts, "lastAlive" | "firstGone"> {
  /** For one that is not busy now, the oldest tick from which it has shown no work. */
  idleSince?: number;
}

export interface Past {
  sleeps: Sleep[];
  notes: string[];
  sightingsOf(id: string): Promise<Sightings>;
}

/** What the journal adds to a fresh tick. Triage is needed most when things are broken, so it can do without. */
export async function readPast(config: Config, fresh: Tick): Promise<Past> {
  const now = Date.parse(fresh.at);
  const standing = await unknownOnFailure(readStanding(config, { now, current: fresh, historyMs: DAY }));
  const { sleeps = [], sleepsKnownSince = now, state, since, gap } = standing.known ? standing.value : {};
  // A verdict has limits of its own, so each worker can pass while the fleet has a finding.
  const stalledMs = state === "stalled" && gap?.finding ? now - (since ?? now) : 0;
  const ofStall = stalledMs > 0 ? [`The fleet as a whole has been stalled for ${formatDuration(stalledMs)}.`] : [];
  return {
    sleeps: allSleeps(sleeps, sleepsKnownSince, fresh, now),
    notes: standing.known ? ofStall : [`The journal is left out: ${standing.why}.`],
    async sightingsOf(id) {
      const tail = await unknownOnFailure(readOwnTicks(config, { length: 2 * MIB, now, fresh, sessionIds: [id] }));
      return tail.known ? sightingsIn(tail.value.ticks, id) : {};
    },
  };
}

/** `ticks` were read with the session in focus, and end in the fresh one. */
function sightingsIn(ticks: TickRow[], id: string): Sightings {
  const isAlive = (row: TickRow | undefined) => row !== undefined && liveIds(row).includes(id);
  const recorded = ticks.slice(0, -1);
  const idleFrom = ticks.findLastIndex((row, index) => !row.still || !isAlive(row) || !isAlive(ticks[index - 1]));
  const lastAlive = recorded.findLastIndex(isAlive);
  const since = lastAlive < 0 ? [] : recorded.slice(lastAlive + 1);
  return {
    idleSince: recorded[idleFrom]?.at,
    lastAlive: recorded[lastAlive]?.at,
    firstGone: since.find((row) => row.facts.tellsSessions && !uncheckedIds(row).includes(id))?.at,
  };
}
