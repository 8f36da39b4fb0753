import type { JournalRecords, Mark, TickFacts, TickRow } from "../../model/records.js";
import type { Lane, Who } from "../../model/report.js";
import { TickSteps } from "./steps.js";

/** A session's process was there at the tick `after`, and was replaced or gone at this one. */
export interface Departure extends Mark, Who {
  after: number;
  replaced: boolean;
}

/** With several journals, `group` is the one that saw the session, since ids can recur between hosts. */
export interface Presence extends Who {
  runs: Lane["runs"];
}

interface Seen extends Presence {
  started: string;
  /** The last tick that saw it, as of the last change in the facts. */
  lastSeenAt: number;
  /** The run that is going on. */
  run?: Lane["runs"][number];
}

/** When each session was seen in the journals, and where its process ended. */
export function presenceIn(journals: readonly JournalRecords[]) {
  const presences: Presence[] = [];
  const departures: Departure[] = [];
  for (const { ticks, label } of journals) {
    const group = journals.length > 1 ? label : null;
    const sessions = new Map<string, Seen>();
    const steps = new TickSteps(ticks);
    /** Those not yet proven gone. */
    const present = new Map<string, Seen>();
    let facts: TickFacts | undefined;
    for (let index = 0; index < ticks.length; index++) {
      const [before, row] = [ticks[index - 1], ticks[index] as TickRow];
      const isHole = before !== undefined && steps.isHole(before, row);
      if (row.facts === facts && !isHole) continue;
      facts = row.facts;
      for (const seen of present.values()) {
        if (seen.run && before) seen.lastSeenAt = before.at;
        const departure = observe(seen, row, isHole);
        if (departure) departures.push(departure);
        if (departure && !departure.replaced) present.delete(seen.session);
      }
      for (let place = 0; place < (facts.sessions?.length ?? 0); place++) {
        const id = facts.sessions?.[place] as string;
        let seen = present.get(id);
        if (!seen) {
          seen = sessions.get(id) ?? {
            session: id,
            name: null,
            group,
            runs: [],
            started: "",
            lastSeenAt: row.at,
            run: undefined,
          };
          if (seen.runs.length === 0) presences.push(seen);
          sessions.set(id, seen);
          present.set(id, seen);
        }
        seen.name = facts.names[place] || seen.name;
        seen.started = facts.started[place] || seen.started;
        if (seen.run) continue;
        seen.run = { from: row.at, to: null };
        seen.runs.push(seen.run);
      }
    }
  }
  return { presences, departures };
}

function observe(seen: Seen, row: TickRow, isHole: boolean): Departure | undefined {
  const { session: id, name, group } = seen;
  const { sessions, started, unchecked } = row.facts;
  const place = sessions?.indexOf(id) ?? -1;
  const replaced = place >= 0 && seen.started !== "" && started[place] !== "" && started[place] !== seen.started;
  if (seen.run && (place < 0 || isHole || replaced)) {
    seen.run.to = isHole ? seen.lastSeenAt : row.at;
    seen.run = undefined;
  }
  const isGone = sessions !== null && place < 0 && !unchecked.includes(id);
  if (!isGone && !replaced) return undefined;
  return { session: id, name, group, after: seen.lastSeenAt, replaced, at: row.at, file: row.file, line: row.line };
}
