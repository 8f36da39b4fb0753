import type { TickFacts, TickRow } from "../../model/records.js";
import { knownBusy, NOT_CONFIGURED, type Tick, UNKNOWN } from "../../model/tick.js";
import { SECOND } from "../../util/duration.js";
import { isNamed } from "../../wording/phrases.js";
import type { Dialect } from "../format.js";
import { LONGEST_TEXT } from "../scan/text-pool.js";

export type Focus = Pick<Dialect, "session" | "sessionIds">;

/** What the analysis takes from one tick. Its `progress` may be stale unless it is idle. */
export interface TickDigest extends Pick<TickRow, "facts" | "at" | "open" | "uptime" | "awake" | "idle" | "progress"> {
  /** The sessions whose work counts, if not all do. The progress of the others is null. */
  watched: string[];
}

const orNaN = (value: number | string | undefined) => (typeof value === "number" ? value : Number.NaN);
const orNull = (value: number | string | undefined) => (typeof value === "number" ? value : null);

/** In a tick that has a session in focus, only that session's work counts. */
export function digestOf(tick: Tick, { session, sessionIds = [] }: Focus): TickDigest {
  const sessions = tick.sessions === UNKNOWN ? null : tick.sessions;
  const about = (sessions ?? []).map((id) =>
    tick.about && Object.hasOwn(tick.about, id) ? tick.about[id] : undefined,
  );
  const busy = knownBusy(tick);
  const facts: TickFacts = {
    host: tick.host ?? null,
    fleet: tick.fleet ?? null,
    bridge: tick.bridge,
    sessions,
    names: about.map((session) => session?.name?.slice(0, LONGEST_TEXT) ?? ""),
    started: about.map((session) => String(session?.started ?? "")),
    unchecked: tick.unchecked ?? [],
    paused: tick.paused ?? false,
    everyMs: typeof tick.every === "number" ? tick.every * SECOND : null,
    boot: tick.boot === UNKNOWN ? null : (tick.boot ?? null),
    slept: orNull(tick.slept),
    woke: orNull(tick.woke),
    whyBridge: tick.why?.bridge?.slice(0, LONGEST_TEXT) ?? null,
    whySessions: tick.why?.sessions?.slice(0, LONGEST_TEXT) ?? null,
    countsOpen: tick.why?.open !== NOT_CONFIGURED,
    tellsBusy: busy !== undefined,
  };
  const watched = (sessions ?? []).filter(
    (id, place) => sessionIds.includes(id) || (session !== undefined && isNamed(session, id, about[place]?.name)),
  );
  const isWatched = (id: string | undefined) => watched.length === 0 || watched.includes(id ?? "");
  return {
    facts,
    at: Date.parse(tick.at),
    open: orNaN(tick.open),
    uptime: orNaN(tick.uptime),
    awake: orNaN(tick.awake),
    idle: busy !== undefined && !busy.some(isWatched),
    watched,
    progress: about.map((session, place) => (isWatched(sessions?.[place]) ? (session?.progress ?? "") : null)),
  };
}

export function areSameFacts(these: TickFacts, those: TickFacts): boolean {
  if (these === those) return true;
  for (const key in these) {
    const [a, b] = [these[key as keyof TickFacts], those[key as keyof TickFacts]];
    const isSameList =
      Array.isArray(a) && Array.isArray(b) && a.length === b.length && a.every((text, index) => text === b[index]);
    if (a !== b && !isSameList) return false;
  }
  return true;
}
