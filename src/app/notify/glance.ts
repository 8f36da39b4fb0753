import { knownBusy } from "../../domain/ticks.js";
import type { Config } from "../../model/config.js";
import { OVERDUE_FACTOR } from "../../model/state.js";
import { type Tick, tickSchema, UNKNOWN } from "../../model/tick.js";
import { lastMessages } from "../../store/actions.js";
import { lastLinesOf } from "../../system/journal-files.js";
import { SECOND } from "../../util/duration.js";
import { parseJsonAs } from "../../util/validation.js";

const LINES_READ = 24;

/**
 * Whether the journal's last lines leave it open that a message is owed. It does without the analyzer, which has the
 * last word, so a false alarm costs only time.
 */
export function mayOweMessage(config: Config, own: Tick): boolean {
  const ticks = lastLinesOf(config.journal, LINES_READ)
    .flatMap((line) => parseJsonAs(tickSchema, line) ?? [])
    .filter(({ host = own.host, fleet = own.fleet }) => host === own.host && fleet === own.fleet);
  // Two steps, since the recorder that made the earlier one may have found the lock taken.
  const isAtEase = [ticks.length - 2, ticks.length - 1].every((place) => {
    const [before, tick] = [ticks[place - 1], ticks[place]];
    return before && tick && isOnTime(before, tick) && isWell(before) && isWell(tick) && !mayBeStalled(before, tick);
  });
  if (!isAtEase) return true;
  const { told, failed } = lastMessages(config);
  return told?.event === "stopped" || failed !== undefined;
}

const isOnTime = ({ at, every }: Tick, tick: Tick) =>
  typeof every === "number" && Math.abs(Date.parse(tick.at) - Date.parse(at)) <= OVERDUE_FACTOR * every * SECOND;

const isWell = ({ bridge, sessions, open }: Tick) =>
  bridge !== "down" && sessions !== UNKNOWN && (sessions.length > 0 || open === 0);

function mayBeStalled(before: Tick, tick: Tick): boolean {
  if (tick.open === 0 || tick.sessions === UNKNOWN || knownBusy(tick)?.length !== 0) return false;
  const markOf = ({ sessions, about }: Tick, id: string) =>
    `${sessions.includes(id)} ${about?.[id]?.started} ${about?.[id]?.progress}`;
  return tick.sessions.every((id) => markOf(before, id) === markOf(tick, id));
}
