import { type EventTable, NUMBER, SESSION } from "../../model/event-table.js";
import type { LogRecords } from "../../model/records.js";
import type { TextId } from "../../model/text-pool.js";

/** One life of a session, as rows of the log. A row is absent when that end is not on record. */
export interface LoggedRun {
  start?: number;
  /** Its exit, or else the reboot, shutdown or discovery after which it was not known to run. */
  end?: number;
}

/** Whether a line says that no session is left. */
export function leavesNone(events: EventTable, row: number): boolean {
  const { kind } = events.rule(row);
  return kind === "reboot" || ((kind === "daemon-stop" || kind === "adopt") && events.get(row, NUMBER) === 0);
}

/** The runs of the given sessions, in their order. Each is known by one text id, or by several in succession. */
export function runsInLog({ events }: LogRecords, sessions: readonly TextId[][], sessionCount: number): LoggedRun[][] {
  const places = new Int32Array(sessionCount).fill(-1);
  for (const [place, ids] of sessions.entries()) for (const id of ids) places[id] = place;
  const runs = sessions.map((): LoggedRun[] => []);
  const endAll = (row: number) => {
    for (const own of runs) {
      const last = own.at(-1);
      if (last) last.end ??= row;
    }
  };
  let unansweredStop: number | undefined;
  for (let row = 0; row < events.length; row++) {
    const { kind } = events.rule(row);
    const session = events.get(row, SESSION);
    if (kind === "daemon-stop") unansweredStop = row;
    else if (kind === "daemon-start" || kind === "start" || kind === "kick") unansweredStop = undefined;
    if (session === 0 && leavesNone(events, row)) endAll(row);
    const place = places[session] as number;
    if (place < 0) continue;
    const own = runs[place] as LoggedRun[];
    const last = own[own.length - 1];
    const isRunning = last !== undefined && last.end === undefined;
    // A daemon can announce its shutdown before it stops its sessions, and a respawn leaves no start.
    const hasNoExit =
      isRunning || (last?.end !== undefined && !["exit", "reboot"].includes(events.rule(last.end).kind));
    if (kind === "exit" && last && hasNoExit) last.end = row;
    else if (kind === "exit") own.push({ start: undefined, end: row });
    else if (kind === "start" && !isRunning) own.push({ start: row, end: undefined });
    else if (kind === "kick" && !last) own.push({ start: undefined, end: undefined });
  }
  if (unansweredStop !== undefined) endAll(unansweredStop);
  return runs;
}
