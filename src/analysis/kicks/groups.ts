import type { Events } from "../../model/event.js";
import type { CrashLoop, EventGroup } from "../../model/report.js";
import { MINUTE } from "../../util/duration.js";
import { groupRows, rowsWhere } from "../../util/rows.js";
import { citeDaemonEvent, supervisorOf } from "../../wording/evidence.js";
import type { LogSessions } from "../sessions/log-sessions.js";
import { FOREVER } from "../timeline/stretch.js";
import type { Endings } from "./endings.js";
import { NONE, RESTARTED } from "./pair.js";

const MOST_NAMED = 3;
const LEAST_IN_LOOP = 3;
export const LONGEST_PAUSE_IN_LOOP = 5 * MINUTE;
/** So many rows are enough to tell whether a group has one reason. */
const REASONS_SAMPLED = 200;

/**
 * Finds three or more exits of one session, each within five minutes of the one before: crashes, or clean exits
 * of a service that is meant to stay up. `loneRows` are the exits, other than clean ends, that are in no loop.
 */
export function findLoops(exitRows: Int32Array, sessions: LogSessions, endings: Endings) {
  const { events } = sessions.log;
  /** By session: the length of its streak, and the rows of its last two exits. */
  const lengths = new Int32Array(events.sessionCount);
  const lasts = new Int32Array(events.sessionCount);
  const beforeLasts = new Int32Array(events.sessionCount);
  const isLooped = new Uint8Array(events.length);
  const open = new Map<number, CrashLoop>();
  const loops: CrashLoop[] = [];
  const hasCrash = new Uint8Array(events.sessionCount);
  let withCrash = 0;
  const isCrash = (row: number) => endings.exitKind(row) === "crashed";
  const isFailure = (row: number) => endings.exitKind(row) === "crashed" || endings.exitKind(row) === "unclear";
  for (let place = 0; place < exitRows.length; place++) {
    const row = exitRows[place] as number;
    const key = events.session(row);
    if (sessions.exitsOf(key) < LEAST_IN_LOOP) continue;
    const length = lengths[key] as number;
    const last = lasts[key] as number;
    const beforeLast = beforeLasts[key] as number;
    const continues = length > 0 && Math.abs(events.time(row) - events.time(last)) <= LONGEST_PAUSE_IN_LOOP;
    // The log can end before the start that follows a loop's last exit.
    const isRespawned =
      endings.exitKind(row) === "ended" &&
      (endings.has(row, RESTARTED) || (continues && !isFailure(last) && endings.has(last, RESTARTED)));
    // Exits that name no session may each be another's.
    if (key === 0 || !(isFailure(row) || isRespawned)) continue;
    const crashes = continues ? length + 1 : 1;
    lengths[key] = crashes;
    lasts[key] = row;
    beforeLasts[key] = last;
    if (crashes < LEAST_IN_LOOP) continue;
    let loop = open.get(key);
    if (!loop || crashes === LEAST_IN_LOOP) {
      loop = loopFrom(beforeLast, sessions, !isFailure(beforeLast) && !isFailure(last));
      hasCrash[key] = 0;
      open.set(key, loop);
      loops.push(loop);
    }
    loop.to = Math.max(loop.to, events.time(row));
    loop.crashes = crashes;
    loop.clean &&= !isFailure(row);
    if (!hasCrash[key] && (isCrash(row) || isCrash(last) || isCrash(beforeLast))) {
      hasCrash[key] = 1;
      withCrash++;
    }
    loop.status = events.status(row);
    isLooped[beforeLast] = isLooped[last] = isLooped[row] = 1;
  }
  return {
    loops,
    withCrash,
    loneRows: rowsWhere(exitRows, (row) => !isLooped[row] && endings.exitKind(row) !== "ended"),
  };
}

function loopFrom(row: number, sessions: LogSessions, clean: boolean): CrashLoop {
  const { events } = sessions.log;
  const { session, name, group } = sessions.who(events.session(row));
  const from = events.time(row);
  return {
    session,
    name,
    group,
    from,
    to: from,
    crashes: 0,
    clean,
    status: null,
    file: events.file(row),
    line: events.line(row),
  };
}

/** Groups kicks, or exits, by their cause and by who caused them. */
export function groupsOf(rows: Int32Array, sessions: LogSessions, endings: Endings): EventGroup[] {
  const { events } = sessions.log;
  const groups = groupRows(rows, endings.sortOf, (row) => {
    const { by, exit } = events.rule(row);
    return endings.isRequested(row) ? "requested" : [endings.cause(row), by, exit, endings.isRoutine(row)].join();
  });
  const counts = new Int32Array(groups.size > 0 ? events.sessionCount : 0);
  return [...groups.values()].map((members) => groupOf(members, sessions, endings, counts.fill(0)));
}

/** `counts` is scratch space, by session. */
function groupOf(rows: Int32Array, sessions: LogSessions, endings: Endings, counts: Int32Array): EventGroup {
  const { events, format } = sessions.log;
  const first = rows[0] ?? 0;
  const { kind, overlaps } = events.rule(first);
  const { by, says } = endings.order(first);
  const { sessionCount, firstSessions, worst, worstCount, paired, restarted, from, to } = countGroup(
    rows,
    events,
    endings,
    counts,
  );
  const sampled = [...rows.subarray(0, REASONS_SAMPLED), ...rows.subarray(-REASONS_SAMPLED)];
  const reasons = new Set(sampled.map((row) => events.status(row)));
  return {
    cause: endings.cause(first),
    routine: kind === "kick" && endings.isRoutine(first),
    reason: reasons.size === 1 ? events.status(first) : null,
    exitKind: kind === "exit" ? endings.exitKind(first) : undefined,
    by: by ?? (kind === "kick" ? supervisorOf(format) : undefined),
    phrase: says,
    ...{ count: rows.length, paired, restarted: overlaps ? rows.length : restarted, sessionCount, from, to },
    ofAgents: format.runsAgents === true,
    areServices: format.serviceOf !== undefined,
    worst: { ...sessions.who(worst), count: worstCount },
    few: sessionCount <= MOST_NAMED ? firstSessions.map((key) => sessions.who(key)) : [],
    first: { file: events.file(first), line: events.line(first) },
    ...(kind === "exit" && rows.length === 1 && surroundingsOf(first, sessions)),
  };
}

function countGroup(rows: Int32Array, events: Events, endings: Endings, counts: Int32Array) {
  const firstSessions: number[] = [];
  const sums = {
    sessionCount: 0,
    firstSessions,
    worst: 0,
    worstCount: 0,
    paired: 0,
    restarted: 0,
    from: FOREVER,
    to: -FOREVER,
  };
  for (let place = 0; place < rows.length; place++) {
    const row = rows[place] as number;
    const key = events.session(row);
    const count = ++(counts[key] as number);
    if (count === 1 && sums.sessionCount++ < MOST_NAMED) firstSessions.push(key);
    if (count > sums.worstCount) {
      sums.worst = key;
      sums.worstCount = count;
    }
    if (endings.partner(row) !== NONE) sums.paired++;
    if (endings.has(row, RESTARTED)) sums.restarted++;
    const at = events.time(row);
    sums.from = Math.min(sums.from, at);
    sums.to = Math.max(sums.to, at);
  }
  return sums;
}

function surroundingsOf(exit: number, sessions: LogSessions): Pick<EventGroup, "ranMs" | "remark"> {
  const { events, daemonEvents } = sessions.log;
  const [key, at] = [events.session(exit), events.time(exit)];
  let before = exit - 1;
  while (before >= 0 && (events.session(before) !== key || ["hint", "label"].includes(events.rule(before).kind)))
    before--;
  const remark = daemonEvents.findLast(
    (event) => event.kind === "remark" && event.row < exit && at - event.at <= MINUTE,
  );
  return {
    ranMs: key !== 0 && before >= 0 && events.rule(before).kind === "start" ? at - events.time(before) : undefined,
    remark: remark && citeDaemonEvent(remark),
  };
}
