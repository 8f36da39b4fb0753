import { SESSION } from "../../model/event-table.js";
import type { LogRecords } from "../../model/records.js";
import type { TextId } from "../../model/text-pool.js";

/** One life of a session, as rows of the log. A row is absent when that end is not on record. */
export interface LoggedRun {
  start?: number;
  /** An exit, or the reboot that the session cannot have survived. */
  end?: number;
}

/** The runs of the given sessions, in their order. */
export function runsInLog({ events }: LogRecords, sessions: readonly TextId[], sessionCount: number): LoggedRun[][] {
  const places = new Int32Array(sessionCount).fill(-1);
  for (const [place, session] of sessions.entries()) places[session] = place;
  const runs = sessions.map((): LoggedRun[] => []);
  for (let row = 0; row < events.length; row++) {
    const { kind } = events.rule(row);
    if (kind === "reboot") {
      for (const own of runs) {
        const last = own.at(-1);
        if (last) last.end ??= row;
      }
      continue;
    }
    const place = places[events.get(row, SESSION)] as number;
    if (place < 0) continue;
    const own = runs[place] as LoggedRun[];
    const last = own[own.length - 1];
    const isRunning = last !== undefined && last.end === undefined;
    if (kind === "exit" && isRunning) last.end = row;
    else if (kind === "exit") own.push({ start: undefined, end: row });
    else if (kind === "start" && !isRunning) own.push({ start: row, end: undefined });
    else if (kind === "kick" && !last) own.push({ start: undefined, end: undefined });
  }
  return runs;
}
