import type { LogRecords } from "../../model/records.js";
import type { Kick, Lane, TimeWindow } from "../../model/report.js";
import type { TextId } from "../../model/text-pool.js";
import { groupBy } from "../../util/collections.js";
import type { LogKicks } from "../kicks/log-kicks.js";
import type { Presence } from "../ticks/presence.js";
import type { Census } from "./census.js";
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
export function lanesOf(seen: Presence[], logs: LogSessions[], { window, lost, ownKicks }: LaneScope) {
  const lanes = seen
    .map(
      ({ session, name, group, runs }): Lane => ({
        session,
        name,
        group,
        kicks: 0,
        crashes: 0,
        runs: inWindow(runs, window),
      }),
    )
    .filter(({ runs }) => runs.length > 0);
  // Where both know a session, the journal has its runs and the log its kicks.
  const fromTicks = new Map(logs.length > 0 ? lanes.map((lane) => [lane.session, lane]) : []);
  let sessionCount = lanes.length;
  for (const log of logs) {
    const unseen = fromTicks.size === 0 ? log.sessions : log.sessions.filter((id) => !addCounts(fromTicks, log, id));
    sessionCount += unseen.length;
    lanes.push(...lanesOfLog(log, unseen, window));
  }

  const kickedByUs = groupBy(ownKicks, ({ session }) => session);
  for (const lane of lanes) lane.kicks += kickedByUs.get(lane.session)?.length ?? 0;
  const wasLost = new Set(lost);
  const ranked = lanes.map((lane) => ({
    lane,
    lost: Number(wasLost.has(lane.session)),
    trouble: lane.kicks + lane.crashes,
    life: lane.runs.reduce((sum, { from, to }) => sum + (from === null ? 0 : (to ?? window.to) - from), 0),
  }));
  ranked.sort((a, b) => b.lost - a.lost || b.trouble - a.trouble || b.life - a.life);
  return { lanes: ranked.slice(0, MOST_LANES).map(({ lane }) => lane), sessionCount };
}

/** Returns false if the session has no lane among these. */
function addCounts(lanes: Map<string, Lane>, { census, found }: LogSessions, id: TextId): boolean {
  const lane = lanes.get(census.id(id));
  if (!lane) return false;
  lane.group = census.group(id, 0) ?? lane.group;
  lane.kicks += found.kicksOf[id] as number;
  lane.crashes += found.crashesOf[id] as number;
  return true;
}

function lanesOfLog({ log, census, found }: LogSessions, sessions: TextId[], window: TimeWindow): Lane[] {
  const { kicksOf, crashesOf } = found;
  let runCount = 0;
  const chosen = mostTroubled(sessions, (id) => (kicksOf[id] as number) + (crashesOf[id] as number)).filter(
    (id, place) => {
      runCount += census.exits[id] as number;
      return place < LEAST_LANES || runCount <= MOST_RUNS;
    },
  );
  const timeOf = (row: number | undefined) => (row === undefined ? null : log.events.time(row));
  return runsInLog(
    log,
    chosen.map((id) => [id]),
    kicksOf.length,
  ).flatMap((logged, place) => {
    const id = chosen[place] as TextId;
    const runs = inWindow(
      logged.map(({ start, end }) => ({ from: timeOf(start), to: timeOf(end) })),
      window,
    );
    return runs.length > 0
      ? { ...census.who(id), kicks: kicksOf[id] as number, crashes: crashesOf[id] as number, runs }
      : [];
  });
}

function inWindow(runs: Lane["runs"], window: TimeWindow): Lane["runs"] {
  const earliestStart = (index: number) => runs[index]?.from ?? runs[index - 1]?.to ?? window.from;
  return runs.filter(({ to }, index) => (to ?? window.to) >= window.from && earliestStart(index) <= window.to);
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
