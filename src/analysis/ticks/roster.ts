import { everyRow } from "../../domain/ticks.js";
import type { Roster, Rosters, TickRow } from "../../model/records.js";

/** How many sessions are alive, or null where "none" would be a guess. */
export function liveCount({ facts, rosters, roster }: TickRow): number | null {
  const count = rosters.alive(roster);
  return !facts.tellsSessions || (count === 0 && rosters.unchecked(roster) > 0) ? null : count;
}

const idsAt = ({ rosters, roster }: TickRow, from: number, length: number) =>
  Array.from({ length }, (_, place) => rosters.text(rosters.id(roster, from + place)));

export const liveIds = (row: TickRow): string[] => idsAt(row, 0, row.rosters.alive(row.roster));

export const uncheckedIds = (row: TickRow): string[] =>
  idsAt(row, row.rosters.alive(row.roster), row.rosters.unchecked(row.roster));

/** Every session that any of the ticks has alive, with its last name, and its start as the last of them has it. */
export function everLive(ticks: readonly TickRow[]): { id: string; name: string; started: string }[] {
  const sessions = new Map<number, { id: string; name: string; started: string }>();
  const add = (rosters: Rosters, roster: Roster) => {
    for (let place = 0; place < rosters.alive(roster); place++) {
      const id = rosters.id(roster, place);
      let session = sessions.get(id);
      if (!session) {
        session = { id: rosters.text(id), name: "", started: rosters.detail(rosters.started(roster, place)) };
        sessions.set(id, session);
      }
      session.name ||= rosters.detail(rosters.name(roster, place));
    }
  };
  for (let index = ticks.length - 1; index >= 0; index--) {
    const { rosters, roster, interim } = ticks[index] as TickRow;
    add(rosters, roster);
    for (let inner = (interim?.length ?? 0) - 1; interim && inner >= 0; inner--) add(rosters, interim.roster(inner));
  }
  return [...sessions.values()].reverse();
}

/** The ticks as if the fleet were only these sessions. */
export function narrowTicks(ticks: readonly TickRow[], sessions: Iterable<string>): TickRow[] {
  const ids = new Set(Array.from(sessions, (id) => ticks[0]?.rosters.numberOf(id) ?? 0));
  return everyRow(ticks).map((row) => ({ ...row, roster: row.rosters.narrow(row.roster, ids) }));
}
