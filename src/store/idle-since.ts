import { type Tick, tickSchema, UNKNOWN } from "../model/tick.js";
import { parseJsonAs } from "../model/validation.js";

/**
 * For each session of the newest tick that is not busy, the oldest tick from which it has shown no work.
 * `lines` are a journal's, newest first.
 */
export function idleSince(lines: Iterable<string>, isOurs: (tick: Tick) => boolean): Map<string, number> {
  const since = new Map<string, number>();
  let newest: Tick | undefined;
  let idle: string[] = [];
  for (const line of lines) {
    const tick = parseJsonAs(tickSchema, line);
    if (!tick || !isOurs(tick)) continue;
    if (!newest && tick.sessions !== UNKNOWN) idle = tick.sessions;
    newest ??= tick;
    const latest = newest;
    idle = idle.filter((id) => showsNoWork(id, tick, latest));
    if (idle.length === 0) break;
    for (const id of idle) since.set(id, Date.parse(tick.at));
  }
  return since;
}

function showsNoWork(id: string, { sessions, busy, about }: Tick, newest: Tick): boolean {
  if (sessions === UNKNOWN || !sessions.includes(id) || !Array.isArray(busy) || busy.includes(id)) return false;
  const [then, now] = [about?.[id], newest.about?.[id]];
  return then?.progress === now?.progress && then?.started === now?.started;
}
