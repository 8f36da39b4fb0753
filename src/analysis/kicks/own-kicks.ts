import type { ActionRecord } from "../../model/records.js";
import type { Exit, Kick } from "../../model/report.js";
import { firstPassing, groupBy } from "../../util/collections.js";
import { MINUTE, SECOND } from "../../util/duration.js";
import type { Ending } from "../ticks/presence.js";

/** A restart command can take a while to reach its worker. */
const DEFAULT_REACH = 2 * MINUTE;

export interface Outcomes {
  kicks: Kick[];
  exits: Exit[];
  /** What the journal shows: a process replaced or gone. */
  endings: Ending[];
}

/** Adds the kicks of `quietgap kick`, each paired with an exit in a log or else with what the next tick saw. */
export function withOwnKicks(found: Outcomes, actions: readonly ActionRecord[], withinMs = DEFAULT_REACH): Outcomes {
  const own = actions.filter(({ action }) => action.action === "kick" && action.session !== undefined);
  if (own.length === 0) return found;
  const [logged, exits, endings] = [bySession(found.kicks), bySession(found.exits), bySession(found.endings)];
  const used = new Set<Kick | Exit | Ending>();
  const take = <Item extends Kick | Exit | Ending>(items: Item[] = [], from: number, fits: (item: Item) => boolean) => {
    const item = items.slice(firstPassing(items, ({ at }) => at >= from)).find((candidate) => !used.has(candidate));
    if (!item || !fits(item)) return undefined;
    used.add(item);
    return item;
  };

  const kicks = [...found.kicks];
  for (const { action, at, file, line } of own) {
    const session = action.session ?? "";
    const isSoon = (item: { at: number }) => item.at - at <= withinMs;
    // A supervisor logs our restart as a kick of its own.
    if (take(logged.get(session), at - SECOND, isSoon)) continue;
    const exit = take(exits.get(session), at - SECOND, isSoon);
    const ending = take(endings.get(session), at, ({ after }) => after - at <= withinMs);
    const seen = ending && { ...ending, status: ending.replaced ? "restarted by this tick" : "gone by this tick" };
    const answer = exit ?? seen;
    kicks.push({
      session,
      name: action.name ?? null,
      group: null,
      at,
      file,
      line,
      reason: action.reason ? `quietgap kick: ${action.reason}` : "quietgap kick",
      routine: false,
      escalated: false,
      noOp: false,
      withMessage: false,
      exit: answer ? { at: answer.at, status: answer.status, file: answer.file, line: answer.line } : null,
    });
  }
  const isUnused = (item: Exit | Ending) => !used.has(item);
  return { kicks, exits: found.exits.filter(isUnused), endings: found.endings.filter(isUnused) };
}

const bySession = <Item extends { session: string }>(items: Item[]) => groupBy(items, ({ session }) => session);
