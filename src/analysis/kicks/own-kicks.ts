import type { Events } from "../../model/event.js";
import type { ActionRecord, LogRecords } from "../../model/records.js";
import type { EventGroup, Kick } from "../../model/report.js";
import { groupBy, maxBy } from "../../util/collections.js";
import { MINUTE, SECOND } from "../../util/duration.js";
import { ON_REQUEST } from "../../wording/evidence.js";
import type { Departure } from "../ticks/presence.js";

/** A restart command can take a while to reach its worker. */
const DEFAULT_REACH = 2 * MINUTE;

/** The line of a log that answers each kick of `quietgap kick`: the supervisor's own order, or else the exit. */
export type Answers = Map<ActionRecord, { events: Events; row: number }>;

export const isOwnKick = ({ action }: ActionRecord): boolean =>
  action.action === "kick" && action.session !== undefined;

/** Adds to `answers` what this log has for the kicks that have none yet, and returns those rows. */
export function findAnswers(
  { events }: LogRecords,
  kicks: readonly ActionRecord[],
  answers: Answers,
  withinMs = DEFAULT_REACH,
): Set<number> {
  const found = new Set<number>();
  const waiting = groupBy(
    kicks.filter((kick) => !answers.has(kick)),
    ({ action }) => action.session,
  );
  for (let row = 0; row < events.length && waiting.size > 0; row++) {
    const { kind } = events.rule(row);
    const own = kind === "kick" || kind === "exit" ? waiting.get(events.id(events.session(row))) : undefined;
    const kick = own?.find((record) => !answers.has(record) && events.time(row) - record.at <= withinMs);
    if (!kick || events.time(row) < kick.at - SECOND) continue;
    answers.set(kick, { events, row });
    found.add(row);
  }
  return found;
}

/**
 * The kicks of `quietgap kick` that no supervisor logged as its own, each paired with an exit in a log or else with
 * what the next tick saw. `unexplained` are the processes replaced or gone that no such kick accounts for.
 */
export function listOwnKicks(
  kicks: readonly ActionRecord[],
  answers: Answers,
  departures: Departure[],
  withinMs = DEFAULT_REACH,
): { ownKicks: Kick[]; groups: EventGroup[]; unexplained: Departure[] } {
  if (kicks.length === 0) return { ownKicks: [], groups: [], unexplained: departures };
  const departuresOf = bySession(departures);
  const used = new Set<Departure>();
  const ownKicks: Kick[] = [];
  let restarted = 0;
  for (const kick of kicks) {
    const { action, at, file, line } = kick;
    const session = action.session ?? "";
    const { events, row = 0 } = answers.get(kick) ?? {};
    if (events?.rule(row).kind === "kick") continue;
    const next = departuresOf.get(session)?.find((own) => own.at >= at && !used.has(own));
    const departure = next && next.after - at <= withinMs ? next : undefined;
    if (departure) used.add(departure);
    if (departure?.replaced || (events && startsAgain(events, row))) restarted++;
    const answer = events
      ? { at: events.time(row), status: events.status(row), file: events.file(row), line: events.line(row) }
      : departure && { ...departure, status: departure.replaced ? "restarted by this tick" : "gone by this tick" };
    ownKicks.push({
      session,
      name: action.name ?? null,
      group: null,
      at,
      file,
      line,
      cause: null,
      reason: action.reason ? `quietgap kick: ${action.reason}` : "quietgap kick",
      routine: false,
      escalated: false,
      noOp: false,
      withMessage: false,
      exit: answer ? { at: answer.at, status: answer.status, file: answer.file, line: answer.line } : null,
    });
  }
  return { ownKicks, groups: groupOf(ownKicks, restarted), unexplained: departures.filter((own) => !used.has(own)) };
}

const bySession = <Item extends { session: string }>(items: Item[]) => groupBy(items, ({ session }) => session);

function startsAgain(events: Events, exit: number): boolean {
  for (let row = exit + 1; row < events.length && events.time(row) - events.time(exit) <= DEFAULT_REACH; row++)
    if (events.session(row) === events.session(exit) && events.rule(row).kind === "start") return true;
  return false;
}

function groupOf(kicks: Kick[], restarted: number): EventGroup[] {
  const sessions = bySession(kicks);
  const most = maxBy(sessions.values(), ({ length }) => length) ?? [];
  const [first, last, worst] = [kicks[0], kicks.at(-1), most[0]];
  if (!first || !last || !worst) return [];
  const paired = kicks.filter(({ exit }) => exit).length;
  const counts = { count: kicks.length, paired, restarted, sessionCount: sessions.size };
  const traits = { by: ON_REQUEST.by, phrase: ON_REQUEST.says, routine: false, ofAgents: true, areServices: false };
  return [
    {
      cause: null,
      reason: null,
      ...traits,
      ...counts,
      worst: { ...worst, count: most.length },
      few: sessions.size <= 3 ? [...sessions.values()].flatMap(([kick]) => kick ?? []) : [],
      first,
      from: first.at,
      to: last.at,
    },
  ];
}
