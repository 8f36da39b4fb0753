import type { SessionKey } from "../../model/event.js";
import type { Kick, Lane, Stop, TimeWindow, Who } from "../../model/report.js";
import { groupBy, highest, sumBy } from "../../util/collections.js";
import { laneFinder } from "../../wording/select.js";
import type { ReadLog } from "../lay-out.js";
import type { Presence, SessionRuns } from "../ticks/presence.js";

const MOST_LANES = 100;
/** Past this many runs in all, no more lanes are added to the first few. */
const MOST_RUNS = 10_000;
const LEAST_LANES = 6;

export interface LaneScope {
  window: TimeWindow;
  /** The sessions that the leading gap lost, which matter most. */
  lost: readonly string[];
  /** When they were last seen. They keep their lanes even if that was before the window. */
  lostAt: number;
  ownKicks: readonly Kick[];
  /** The stops that the summary tells of, the gravest first. Their sessions come after those lost. */
  told: readonly Stop[];
  /** The sessions that the report is about, if not all. */
  focus?: ReadonlySet<string>;
}

/** The sessions that matter most, and how many there are in all. */
export function lanesOf(presences: Presence[], agents: SessionRuns[], logs: ReadLog[], scope: LaneScope) {
  const { window, lost, lostAt, ownKicks, told, focus } = scope;
  const idsIn = ({ sessions }: ReadLog) => Array.from(sessions.keys, (key) => sessions.log.events.id(key));
  const logged = presences.length > 0 ? logs.flatMap(idsIn) : [];
  const named = focus ?? [...lost, ...ownKicks.map(({ session }) => session), ...logged];
  const seen = presences.map((presence) => presence.chief(window, named, focus ? 0 : MOST_LANES));
  const wasLost = new Set(lost);
  const windowOf = (id: string) => (wasLost.has(id) ? { ...window, from: Math.min(window.from, lostAt) } : window);
  const lanes = [...seen.flatMap(({ chosen }) => chosen), ...agents]
    .map(
      ({ session, name, group, runs, knownUntil = window.to }): Lane => ({
        session,
        name,
        group,
        kicks: 0,
        crashes: 0,
        runs: inWindow(runs, windowOf(session)),
        knownUntil,
      }),
    )
    .filter(({ runs }) => runs.length > 0);
  // Where both know a session, the journal has its runs and the log its kicks.
  const fromTicks = logs.length > 0 && lanes.length > 0 ? laneFinder(lanes) : undefined;
  let sessionCount = lanes.length + sumBy(seen, ({ others }) => (focus ? 0 : others));
  for (const log of logs) {
    const { keys } = log.sessions;
    const unseen = fromTicks ? keys.filter((id) => !addCounts(fromTicks, log, id)) : keys;
    sessionCount += unseen.length;
    lanes.push(...lanesOfLog(log, unseen, windowOf));
  }

  const kickedByUs = groupBy(ownKicks, ({ session }) => session);
  for (const lane of lanes) lane.kicks += kickedByUs.get(lane.session)?.length ?? 0;
  const stopped = told.map(laneFinder(lanes)).reverse();
  const ranked = lanes.map((lane) => ({
    lane,
    lost: Number(wasLost.has(lane.session)),
    stopped: stopped.lastIndexOf(lane),
    trouble: lane.kicks + lane.crashes,
    life: sumBy(lane.runs, ({ from, to }) => (from === null ? 0 : (to ?? window.to) - from)),
  }));
  ranked.sort((a, b) => b.lost - a.lost || b.stopped - a.stopped || b.trouble - a.trouble || b.life - a.life);
  return { lanes: ranked.slice(0, MOST_LANES).map(({ lane }) => lane), sessionCount };
}

/** Returns false if the session has no lane among these. */
function addCounts(
  laneOf: (who: Who) => Lane | undefined,
  { sessions, found: { kicksOf, crashesOf } }: ReadLog,
  key: SessionKey,
): boolean {
  const lane = laneOf(sessions.who(key));
  if (!lane) return false;
  lane.group = sessions.who(key).group ?? lane.group;
  lane.kicks += kicksOf[key] ?? 0;
  lane.crashes += crashesOf[key] ?? 0;
  return true;
}

function lanesOfLog(
  { sessions, endings, account, found: { kicksOf, crashesOf } }: ReadLog,
  keys: Int32Array,
  windowOf: (id: string) => TimeWindow,
): Lane[] {
  let runCount = 0;
  const chosen = highest(keys, MOST_LANES, (key) => (kicksOf[key] ?? 0) + (crashesOf[key] ?? 0)).filter(
    (key, place) => {
      runCount += sessions.exitsOf(key);
      return place < LEAST_LANES || runCount <= MOST_RUNS;
    },
  );
  const timeOf = (row: number | undefined) => (row === undefined ? null : sessions.log.events.time(row));
  return sessions
    .runsOf(
      chosen.map((key) => [key]),
      endings,
      account.incidents,
    )
    .flatMap((logged, place) => {
      const key = chosen[place] ?? 0;
      const window = windowOf(sessions.who(key).session);
      const knownUntil = Math.min(window.to, account.search.lastLine?.at ?? window.to);
      const runs = inWindow(
        logged.map(({ start, exit, cutOff }) => ({ from: timeOf(start), to: cutOff?.from ?? timeOf(exit) })),
        window,
      );
      return runs.length > 0
        ? { ...sessions.who(key), kicks: kicksOf[key] ?? 0, crashes: crashesOf[key] ?? 0, runs, knownUntil }
        : [];
    });
}

function inWindow(runs: Lane["runs"], window: TimeWindow): Lane["runs"] {
  const earliestStart = (index: number) => runs[index]?.from ?? runs[index - 1]?.to ?? window.from;
  return runs.filter(({ to }, index) => (to ?? window.to) >= window.from && earliestStart(index) <= window.to);
}
