import type { ActionRecord } from "../../model/records.js";
import type { EventGroup, Exit, Kick } from "../../model/report.js";
import { firstPassing, groupBy, maxBy, sortByTime } from "../../util/collections.js";
import { MINUTE, SECOND } from "../../util/duration.js";
import type { List } from "../../util/list.js";
import type { Departure } from "../ticks/presence.js";

/** A restart command can take a while to reach its worker. */
const DEFAULT_REACH = 2 * MINUTE;

export interface Outcomes {
  kicks: List<Kick>;
  exits: List<Exit>;
  /** What the journal shows: a process replaced or gone. */
  departures: Departure[];
}

/** Adds the kicks of `quietgap kick`, each paired with an exit in a log or else with what the next tick saw. */
export function withOwnKicks(
  found: Outcomes,
  actions: readonly ActionRecord[],
  withinMs = DEFAULT_REACH,
): Outcomes & { ownKicks: Kick[] } {
  const own = actions.filter(({ action }) => action.action === "kick" && action.session !== undefined);
  if (own.length === 0) return { ...found, ownKicks: [] };
  const [allKicks, allExits] = [found.kicks.slice(), found.exits.slice()];
  const [logged, exits, departures] = [bySession(allKicks), bySession(allExits), bySession(found.departures)];
  const used = new Set<Kick | Exit | Departure>();
  const take = <Item extends Kick | Exit | Departure>(
    items: Item[] = [],
    from: number,
    fits: (item: Item) => boolean,
  ) => {
    const item = items.slice(firstPassing(items, ({ at }) => at >= from)).find((candidate) => !used.has(candidate));
    if (!item || !fits(item)) return undefined;
    used.add(item);
    return item;
  };

  const ownKicks: Kick[] = [];
  for (const { action, at, file, line } of own) {
    const session = action.session ?? "";
    const isSoon = (item: { at: number }) => item.at - at <= withinMs;
    // A supervisor logs our restart as a kick of its own.
    if (take(logged.get(session), at - SECOND, isSoon)) continue;
    const exit = take(exits.get(session), at - SECOND, isSoon);
    const departure = take(departures.get(session), at, ({ after }) => after - at <= withinMs);
    const seen = departure && {
      ...departure,
      status: departure.replaced ? "restarted by this tick" : "gone by this tick",
    };
    const answer = exit ?? seen;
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
  const isUnused = (item: Exit | Departure) => !used.has(item);
  const kicks = sortByTime([...allKicks, ...ownKicks]);
  return { kicks, ownKicks, exits: allExits.filter(isUnused), departures: found.departures.filter(isUnused) };
}

const bySession = <Item extends { session: string }>(items: Item[]) => groupBy(items, ({ session }) => session);

export function groupOfOwnKicks(kicks: Kick[]): EventGroup[] {
  const sessions = bySession(kicks);
  const most = maxBy(sessions.values(), ({ length }) => length) ?? [];
  const [first, last, worst] = [kicks[0], kicks.at(-1), most[0]];
  if (!first || !last || !worst) return [];
  const paired = kicks.filter(({ exit }) => exit).length;
  const counts = { count: kicks.length, paired, restarted: paired, sessionCount: sessions.size };
  const traits = { by: "quietgap", phrase: "on request", routine: false, ofAgents: true, areServices: false };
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
