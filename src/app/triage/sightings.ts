import { type Tick, UNKNOWN } from "../../model/tick.js";

/** What the journal shows of one session. */
export interface Sightings {
  /** For one that is not busy now, the oldest tick from which it has shown no work. */
  idleSince?: number;
  /** The last recorded tick that has it alive. */
  lastAlive?: number;
  /** The first recorded tick after that which proves it gone. */
  firstGone?: number;
}

/** `recorded` is the journal's ticks, newest first; `fresh` is not among them. */
export function sightingsOf(id: string, fresh: Tick, recorded: readonly Tick[]): Sightings {
  const lastWork = showsNoWork(id, fresh, fresh) ? recorded.findIndex((tick) => !showsNoWork(id, tick, fresh)) : 0;
  const rest = lastWork < 0 ? recorded : recorded.slice(0, lastWork);
  const lastAlive = recorded.findIndex((tick) => showsAlive(id, tick));
  const since = recorded.slice(0, Math.max(0, lastAlive));
  return {
    idleSince: instantOf(rest.at(-1)),
    lastAlive: instantOf(recorded[lastAlive]),
    firstGone: instantOf(since.findLast(({ sessions, unchecked }) => sessions !== UNKNOWN && !unchecked?.includes(id))),
  };
}

const instantOf = (tick: Tick | undefined) => tick && Date.parse(tick.at);

const showsAlive = (id: string, { sessions }: Tick) => sessions !== UNKNOWN && sessions.includes(id);

function showsNoWork(id: string, tick: Tick, newest: Tick): boolean {
  const { busy, about } = tick;
  if (!showsAlive(id, tick) || !Array.isArray(busy) || busy.includes(id)) return false;
  const [then, now] = [about?.[id], newest.about?.[id]];
  return then?.progress === now?.progress && then?.started === now?.started;
}
