import type { DaemonEvent, DaemonEventOf } from "../../model/event.js";
import type { Evidence } from "../../model/report.js";
import { groupBy } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import { citeDaemonEvent as citeEvent, SIGNS, sayDeath, sayHardDeath, supervisorOf } from "../../wording/evidence.js";
import type { LogSearch } from "./log-search.js";
import { cite, FOREVER, type Incident } from "./stretch.js";

/** Workers outlive their daemon by about this long, so a successor that comes sooner finds them alive. */
const GRACE = MINUTE;

/** One end of a daemon's life, and what followed it. */
interface Downtime {
  /** Absent after a hard death. */
  stop?: DaemonEventOf<"daemon-stop">;
  successor?: DaemonEvent;
  adopt?: DaemonEventOf<"adopt">;
  noSuccessor?: DaemonEvent;
}

/** A log's shutdowns, hard deaths and failures to start. */
export function daemonIncidents(search: LogSearch): Incident[] {
  const byDaemon = groupBy(withoutRefusedStarts(search.log.daemonEvents), ({ daemon }) => daemon);
  return [...byDaemon.values()]
    .flatMap((events) => findDowntimes(events, search, byDaemon.size === 1))
    .flatMap((downtime) => incidentsOf(downtime, search))
    .concat(
      search.log.daemonEvents.flatMap((event) => (event.kind === "daemon-failed" ? failedStart(event, search) : [])),
    );
}

// A daemon that this log does not know of may be what kept it from starting.
function failedStart(event: DaemonEventOf<"daemon-failed">, search: LogSearch): Incident {
  const back = search.firstProofOfLife(event.at);
  const says = `${supervisorOf(search.log.format)} ${event.reason}`;
  const span = { from: event.at, to: back?.at ?? FOREVER };
  return { cause: "gave-up", proves: "unknown", ...span, evidence: [citeEvent(event)], says, back };
}

function withoutRefusedStarts(events: readonly DaemonEvent[]): DaemonEvent[] {
  const kept: DaemonEvent[] = [];
  for (const event of events) {
    if (event.kind !== "daemon-refused") {
      kept.push(event);
      continue;
    }
    const attempt = kept.findLastIndex(({ kind, at }) => kind === "daemon-start" || at < event.at - GRACE);
    if ((kept[attempt]?.at ?? -FOREVER) >= event.at - GRACE) kept.splice(attempt, 1);
  }
  return kept;
}

/** `isAlone`: the log is about no other daemon, so all its activity is this one's. */
function findDowntimes(events: DaemonEvent[], search: LogSearch, isAlone: boolean): Downtime[] {
  const downtimes: Downtime[] = [];
  let hasStarted = false;
  for (const event of events) {
    const last = downtimes.at(-1);
    const isDown = last !== undefined && last.successor === undefined;
    if (event.kind === "daemon-stop") {
      const hasRunSince = isDown && last.stop && (search.nextStart(last.stop.row)?.at ?? FOREVER) < event.at;
      if (!isDown || hasRunSince) downtimes.push({ stop: event });
    } else if (event.kind === "daemon-start") {
      const { runsAgents, provesQuiet } = search.log.format;
      const lastSign = () =>
        runsAgents
          ? search.lastActivity(event.at - 1)
          : search.lastEvent(["start", "kick", "exit"], -FOREVER, event.at - 1);
      const earlier = hasStarted || !search.lastLineBefore(event) ? undefined : lastSign();
      const wasRunning = hasStarted || (earlier !== undefined && (isAlone || earlier.file === event.file));
      if (isDown) last.successor = event;
      else if (wasRunning && (runsAgents || provesQuiet)) downtimes.push({ successor: event });
      hasStarted = true;
    } else if (event.kind === "adopt" && last?.successor) last.adopt ??= event;
    else if (event.kind === "no-successor" && isDown) last.noSuccessor = event;
  }
  return downtimes;
}

function incidentsOf(downtime: Downtime, search: LogSearch): Incident[] {
  const { stop, successor, adopt } = downtime;
  const incident = incidentOf(downtime, search);
  if (!incident) return [];
  if (stop?.alive === 0) return [provenQuiet(incident, downtime, search)];
  if (adopt) {
    const foundNothingAmiss = adopt.alive !== 0 || (!stop && !adopt.respawned && !adopt.dead);
    if (foundNothingAmiss) return [incident];
    if (adopt.respawned) return [{ ...incident, proves: "unknown", back: citeEvent(adopt) }];
    return foundEmpty(incident, adopt, search.firstProofOfLife(adopt.at - 1));
  }
  if (!stop && successor && search.log.format.provesQuiet)
    return foundEmpty(incident, successor, search.nextStart(successor.row));
  if (!stop || (successor && (stop.alive === null || successor.at - stop.at <= GRACE))) return [incident];
  if (stop.alive !== null) {
    const back = search.firstActivity(stop.at);
    return [{ ...incident, proves: "unknown", to: back?.at ?? FOREVER, back, endsRunsAt: back ? undefined : FOREVER }];
  }
  // This daemon may not own the sessions, so later activity shows that they went on.
  if (search.firstActivity(stop.at + GRACE)) return [incident];
  const lastSeen = search.lastActivity(FOREVER);
  return [
    { ...incident, proves: "unknown", from: Math.max(stop.at, lastSeen?.at ?? 0), lastSeen, endsRunsAt: FOREVER },
  ];
}

/** The sessions died at some time before a new daemon came, and from then on it is known that none was left. */
function foundEmpty(incident: Incident, discovery: DaemonEvent, back: Evidence | undefined): Incident[] {
  const doubt: Incident = { ...incident, proves: "unknown", endsRunsAt: discovery.row };
  const evidence: Incident["evidence"] = discovery.kind === "adopt" ? [citeEvent(discovery)] : incident.evidence;
  const quiet: Incident = { ...doubt, proves: "quiet", from: discovery.at, to: back?.at ?? FOREVER, evidence, back };
  return [doubt, quiet];
}

/** The time without a daemon, before anything is concluded about its sessions. */
function incidentOf({ stop, successor, adopt, noSuccessor }: Downtime, search: LogSearch): Incident | undefined {
  const span = { proves: null, to: adopt?.at ?? successor?.at ?? FOREVER };
  const more = [noSuccessor, adopt?.alive === 0 ? adopt : undefined].flatMap((event) =>
    event ? citeEvent(event) : [],
  );
  if (stop) {
    const words = { detail: stop.reason ?? undefined, says: stop.says };
    const lastSeen = search.lastActivity(stop.at);
    return { cause: "shutdown", ...span, from: stop.at, evidence: [citeEvent(stop), ...more], ...words, lastSeen };
  }
  const lastLine = successor && search.lastLineOfPredecessor(successor);
  if (!lastLine) return undefined;
  const restart = cite(successor, sayHardDeath(successor));
  const lastSeen = cite(lastLine, SIGNS.beforeDeath);
  return {
    cause: "crash",
    ...span,
    from: lastLine.at,
    evidence: [restart, ...more],
    says: sayDeath(search.log.format),
    lastSeen,
  };
}

function provenQuiet(incident: Incident, { stop, successor }: Downtime, search: LogSearch): Incident {
  const { from } = incident;
  const { pairing, startsCanBeMissing } = search.log.format;
  // A supervisor kicks its programs as part of its shutdown, and logs every start.
  let back = pairing.supervised ? search.nextStart(stop?.row ?? 0) : search.firstProofOfLife(from);
  if (startsCanBeMissing && successor) back = search.firstActivity(successor.at, back?.at) ?? back;
  // Work that goes on with no new daemon shows that the shutdown proved nothing.
  else if (startsCanBeMissing && !back && search.firstActivity(from + GRACE)) return incident;
  const to = back?.at ?? FOREVER;
  // Some daemons announce the shutdown first, and then stop their sessions.
  const lastExit = search.lastEvent(["exit"], from, Math.min(to - 1, successor?.at ?? FOREVER));
  const routine = stop?.routine || (stop?.handsOver && successor !== undefined);
  return {
    ...incident,
    proves: "quiet",
    from: lastExit?.at ?? from,
    to,
    back,
    routine,
    endsRunsAt: stop?.row,
    lastSeen: lastExit ?? incident.lastSeen,
  };
}
