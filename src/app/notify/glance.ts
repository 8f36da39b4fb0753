import type { Config } from "../../model/config.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import { knownBusy, type Tick, tickSchema, UNKNOWN } from "../../model/tick.js";
import { lastMessages } from "../../store/messages.js";
import { lastLinesOf } from "../../system/journal-files.js";
import { SECOND } from "../../util/duration.js";
import { parseJsonAs } from "../../util/validation.js";

const LINES_READ = 24;

/** What the journal's last lines show, without the analyzer. */
export interface Glance {
  /** False only if no message can be owed. */
  needsALook: boolean;
  /** The tick before the one just made. A finding that ended earlier has had its turn. */
  previous?: Tick;
  /** The latest of these ticks that saw work done. */
  workedAt?: number;
}

/** It may raise a false alarm, which costs only time: the analyzer has the last word. */
export function glanceAt(config: Config, own: Tick): Glance {
  const ticks = lastLinesOf(config.journal, LINES_READ)
    .flatMap((line) => parseJsonAs(tickSchema, line) ?? [])
    .filter(({ host = own.host, fleet = own.fleet }) => host === own.host && fleet === own.fleet);
  const sawWork = (tick: Tick, place: number) => showsWork(tick, ticks.slice(0, place));
  // Two ticks, since the recorder that made the earlier one may have found the lock taken.
  const isAtEase = [ticks.length - 2, ticks.length - 1].every((place) => {
    const [before, tick] = [ticks[place - 1], ticks[place]];
    return before && tick && isOnTime(before, tick) && isWell(tick) && (sawWork(tick, place) || !knownBusy(tick));
  });
  const { told, failed } = lastMessages(config);
  const working = ticks.findLast(sawWork);
  return {
    needsALook: !isAtEase || told?.event === "stopped" || failed !== undefined,
    previous: ticks.findLast(({ at }) => Date.parse(at) < Date.parse(own.at)),
    workedAt: working && Date.parse(working.at),
  };
}

const isOnTime = ({ at, every }: Tick, tick: Tick) =>
  typeof every === "number" && Math.abs(Date.parse(tick.at) - Date.parse(at)) <= OVERDUE_FACTOR * every * SECOND;

const isWell = ({ bridge, sessions, open }: Tick) =>
  bridge !== "down" && sessions !== UNKNOWN && (sessions.length > 0 || open === 0);

function showsWork(tick: Tick, earlier: Tick[]): boolean {
  if (tick.sessions === UNKNOWN) return false;
  if (tick.open === 0 || knownBusy(tick)?.length) return true;
  const before = earlier.findLast(({ sessions }) => sessions !== UNKNOWN);
  const markOf = ({ sessions, about }: Tick, id: string) =>
    `${sessions.includes(id)} ${about?.[id]?.started} ${about?.[id]?.progress}`;
  return before !== undefined && tick.sessions.some((id) => markOf(before, id) !== markOf(tick, id));
}
