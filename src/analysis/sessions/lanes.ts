import type { LogRecords } from "../../model/records.js";
import type { Kick, Lane, TimeWindow } from "../../model/report.js";
import type { TextId } from "../../model/text-pool.js";
import type { LogKicks } from "../kicks/log-kicks.js";
import type { Census } from "./census.js";
import type { Presence } from "./presence.js";
import { runsInLog } from "./runs.js";

const MOST_LANES = 100;
/** Past this many runs in all, no more lanes are added to the first few. */
const MOST_RUNS = 10_000;
const LEAST_LANES = 6;

export interface LogSessions {
  log: LogRecords;
  census: Census;
  sessions: TextId[];
  found: LogKicks;
}

export interface LaneScope {
  window: TimeWindow;
  /** The sessions that the leading gap lost, which matter most. */
  lost: readonly string[];
  ownKicks: readonly Kick[];
}

/** The sessions that matter most, and how many there are in all. */
export function lanesOf(seen: Map<string, Presence>, logs: LogSessions[], { window, lost, ownKicks }: LaneScope) {
  const inWindow = (runs: Lane["runs"]) =>
    runs.filter(
      ({ from, to }, index) =>
        (to ?? window.to) >= window.from && (from ?? runs[index - 1]?.to ?? window.from) <= window.to,
    );
  const journalLanes = new Map<string, Lane>();
  for (const [session, { name, runs: allRuns }] of seen) {
    const runs = inWindow(allRuns);
    if (runs.length > 0) journalLanes.set(session, { session, name, group: null, kicks: 0, crashes: 0, runs });
  }
  for (const { session } of ownKicks) {
    const lane = journalLanes.get(session);
    if (lane) lane.kicks++;
  }

  const lanes = [...journalLanes.values()];
  let sessionCount = lanes.length;
  for (const { log, census, sessions, found } of logs) {
    const counts = (id: TextId) => ({ kicks: found.kicksOf[id] as number, crashes: found.crashesOf[id] as number });
    const unseen = journalLanes.size === 0 ? sessions : sessions.filter((id) => !journalLanes.has(census.id(id)));
    for (const id of unseen === sessions ? [] : sessions) {
      const lane = journalLanes.get(census.id(id));
      if (lane)
        Object.assign(lane, {
          group: census.who(id).group,
          kicks: lane.kicks + counts(id).kicks,
          crashes: counts(id).crashes,
        });
    }
    sessionCount += unseen.length;
    const troubled = mostTroubled(unseen, (id) => (found.kicksOf[id] as number) + (found.crashesOf[id] as number));
    let runCount = 0;
    const chosen = troubled.filter((id, place) => {
      runCount += census.exits[id] as number;
      return place < LEAST_LANES || runCount <= MOST_RUNS;
    });
    const timeOf = (row: number | undefined) => (row === undefined ? null : log.events.time(row));
    for (const [place, logged] of runsInLog(log, chosen, found.kicksOf.length).entries()) {
      const id = chosen[place] as TextId;
      const runs = inWindow(logged.map(({ start, end }) => ({ from: timeOf(start), to: timeOf(end) })));
      if (runs.length > 0) lanes.push({ ...census.who(id), ...counts(id), runs });
    }
  }

  const wasLost = new Set(lost);
  const ranked = lanes.map((lane) => ({
    lane,
    lost: Number(wasLost.has(lane.session)),
    life: lane.runs.reduce((sum, { from, to }) => sum + (from === null ? 0 : (to ?? window.to) - from), 0),
  }));
  ranked.sort(
    (a, b) => b.lost - a.lost || b.lane.kicks + b.lane.crashes - a.lane.kicks - a.lane.crashes || b.life - a.life,
  );
  return { lanes: ranked.slice(0, MOST_LANES).map(({ lane }) => lane), sessionCount };
}

/** The sessions with the highest scores, without sorting the million that a log can name. */
function mostTroubled(sessions: TextId[], score: (id: TextId) => number): TextId[] {
  let best: TextId[] = [];
  let bar = -1;
  const trim = () => best.sort((a, b) => score(b) - score(a)).slice(0, MOST_LANES);
  for (const id of sessions) {
    if (score(id) > bar && best.push(id) > 2 * MOST_LANES) {
      best = trim();
      bar = score(best.at(-1) as TextId);
    }
  }
  return trim();
}
