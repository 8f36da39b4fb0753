import type { Records } from "../../model/records.js";
import type { Who } from "../../model/report.js";
import type { LiveSession } from "../../model/transcript.js";
import { everLive } from "../ticks/roster.js";

/** Claude Code's daemon calls a session by this much of its id. */
export const SHORT_ID = 8;

/** The fleet's own name for a transcript's session, if it is one of the fleet's. */
export type Members = (session: string) => Who | undefined;

/** A session of the fleet, and what tells its process from any other. */
export interface Member {
  who: Who;
  pid?: number;
  started?: string;
}

/** A session is known by its id. While it runs, it is known by its process too, which outlasts a `/clear`. */
export function membersAmong(members: readonly Member[], live: readonly LiveSession[]): Members {
  const byId = new Map(members.map(({ who }) => [who.session, who]));
  const byProcess = new Map<string, Who>();
  for (const { session, pid, started } of live) {
    const isItsProcess = (member: Member) =>
      member.pid === undefined ? Boolean(started) && member.started === started : member.pid === pid;
    // Two processes can start in the same instant.
    const [match, ...others] = members.filter(isItsProcess);
    const hasTwin = live.some((other) => other.pid !== pid && other.started === started);
    if (match && others.length === 0 && (match.pid !== undefined || !hasTwin)) byProcess.set(session, match.who);
  }
  return (session) => byId.get(session) ?? byProcess.get(session) ?? byId.get(session.slice(0, SHORT_ID));
}

/** The sessions that any journal, log or action names. */
export function fleetMembers({
  journals,
  logs,
  actions,
  live = [],
}: Pick<Records, "journals" | "logs" | "actions" | "live">): Members {
  const members = new Map<string, Member>();
  const add = (session: string, name: string | null | undefined, group: string | null, started?: string) =>
    members.set(session, { who: { session, name: name || (members.get(session)?.who.name ?? null), group }, started });
  for (const { action } of actions) if (action.session) add(action.session, action.name, null);
  for (const { events } of logs) {
    for (let key = 1; key < events.sessionCount; key++) {
      const { session, name, group } = events.who(key);
      if (session.length >= SHORT_ID) add(session, name, group);
    }
  }
  for (const { ticks } of journals) {
    for (const { id, name, started } of everLive(ticks)) add(id, name, null, started);
  }
  return membersAmong([...members.values()], live);
}
