import { UNSTATED } from "../../model/event.js";
import type { FleetEvent } from "../../model/records.js";
import type { Evidence } from "../../model/report.js";
import type { Cause } from "../../model/state.js";
import { groupBy } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import type { LogLife } from "./log-life.js";
import { cite } from "./stretch.js";

export const FOREVER = Number.POSITIVE_INFINITY;
const ALWAYS = Number.NEGATIVE_INFINITY;
/** Workers outlive their daemon by about this long, so a successor that comes sooner finds them alive. */
const GRACE = MINUTE;

/** Something in a log that can explain a gap that began during it. */
export interface Incident {
  cause: Cause;
  detail?: string;
  from: number;
  to: number;
  evidence: Evidence[];
}

/** A time whose state a log proves, or shows to be in doubt. */
export interface Outage {
  state: "quiet" | "unknown" | "stalled";
  from: number;
  to: number;
  proof: Evidence;
  lastSeen?: Evidence;
  back?: Evidence;
  /** The log's last line, past which an open outage is only assumed. */
  provenUntil: number;
  routine?: boolean;
}

/** One end of a daemon's life, and what followed it. */
interface Downtime {
  /** Absent after a hard death. */
  stop?: FleetEvent;
  successor?: FleetEvent;
  adopt?: FleetEvent;
  noSuccessor?: FleetEvent;
}

/** Reads shutdowns and hard deaths. */
export function daemonOutages(life: LogLife): { outages: Outage[]; incidents: Incident[] } {
  const lifecycle = withoutRefusedStarts(life.log.fleetEvents);
  const byDaemon = groupBy(lifecycle, ({ rule }) => rule.daemon ?? "daemon");
  const downtimes = [...byDaemon].flatMap(([daemon, own]) =>
    findDowntimes(own, life, daemon === "daemon" && byDaemon.size === 1),
  );
  const outages: Outage[] = [];
  // While the fleet is already proven quiet, a second shutdown adds nothing.
  for (const outage of downtimes.flatMap((downtime) => outagesOf(downtime, life)).sort((a, b) => a.from - b.from)) {
    const last = outages.at(-1);
    if (last && last.to > outage.from && last.state === "unknown" && outage.state === "quiet") {
      Object.assign(last, { to: outage.from, back: undefined });
    }
    if (!last || last.to <= outage.from) outages.push(outage);
  }
  return { outages, incidents: downtimes.flatMap((downtime) => incidentOf(downtime, life)) };
}

function withoutRefusedStarts(events: readonly FleetEvent[]): FleetEvent[] {
  const kept: FleetEvent[] = [];
  for (const event of events) {
    if (event.kind !== "daemon-refused") {
      kept.push(event);
      continue;
    }
    const attempt = kept.findLastIndex(({ kind, at }) => kind === "daemon-start" || at < event.at - GRACE);
    if ((kept[attempt]?.at ?? ALWAYS) >= event.at - GRACE) kept.splice(attempt, 1);
  }
  return kept;
}

/** `isAlone`: the log is about no other daemon, so all its activity is this one's. */
function findDowntimes(events: FleetEvent[], life: LogLife, isAlone: boolean): Downtime[] {
  const downtimes: Downtime[] = [];
  let hasStarted = false;
  for (const event of events) {
    const last = downtimes.at(-1);
    const isDown = last !== undefined && last.successor === undefined;
    if (event.kind === "daemon-stop") {
      const hasRunSince = isDown && last.stop && life.firstEvent(["start"], last.stop.at, event.at);
      if (!isDown || hasRunSince) downtimes.push({ stop: event });
    } else if (event.kind === "daemon-start") {
      const earlier = hasStarted || !life.lastLineBefore(event) ? undefined : life.lastActivity(ALWAYS, event.at - 1);
      const wasRunning = hasStarted || (earlier !== undefined && (isAlone || earlier.file === event.file));
      if (isDown) last.successor = event;
      // Several supervisors can share one log, so only a fleet's daemon is taken to have died.
      else if (wasRunning && life.log.format.isFleet) downtimes.push({ successor: event });
      hasStarted = true;
    } else if (event.kind === "adopt" && last?.successor) last.adopt ??= event;
    else if (event.kind === "no-successor" && isDown) last.noSuccessor = event;
  }
  return downtimes;
}

function outagesOf({ stop, successor, adopt }: Downtime, life: LogLife): Outage[] {
  if (stop?.number === 0) return provenQuiet(stop, successor, life);
  const lastSeen = life.lastActivity(ALWAYS, stop?.at ?? (successor?.at ?? 0) - 1);
  const doubt = stop ? citeStop(stop) : lastSeen;
  if (!doubt) return [];
  if (adopt) {
    const [respawned, dead] = [Number(adopt.detail), Number(adopt.status)];
    if (adopt.number > 0 || (!stop && respawned + dead === 0)) return [];
    const found = citeAdopt(adopt);
    const unknown = { ...outage("unknown", doubt, found, life), lastSeen };
    if (respawned > 0) return [unknown];
    const quiet = outage("quiet", found, life.firstProofOfLife(adopt.at - 1), life);
    return [{ ...unknown, back: undefined }, quiet];
  }
  if (!stop || (successor && (stop.number === UNSTATED || successor.at - stop.at <= GRACE))) return [];
  if (stop.number !== UNSTATED) return [{ ...outage("unknown", doubt, life.firstActivity(stop.at), life), lastSeen }];
  // This daemon does not own the agents, so later activity shows that they went on.
  if (life.firstActivity(stop.at + GRACE)) return [];
  const last = life.lastActivity(ALWAYS, FOREVER);
  return [{ ...outage("unknown", doubt, undefined, life), from: Math.max(stop.at, last?.at ?? 0), lastSeen: last }];
}

function provenQuiet(stop: FleetEvent, successor: FleetEvent | undefined, life: LogLife): Outage[] {
  // A supervisor kicks its programs as part of its shutdown, and logs every start.
  const { supervised } = life.log.format.pairing;
  let back = supervised ? life.firstEvent(["start"], stop.at, FOREVER) : life.firstProofOfLife(stop.at);
  if (life.log.format.startsCanBeMissing) {
    if (successor) back = life.firstActivity(successor.at, back?.at) ?? back;
    // Work that goes on with no new daemon shows that the shutdown proved nothing.
    else if (!back && life.firstActivity(stop.at + GRACE)) return [];
  }
  // Some daemons announce the shutdown first, and then stop their sessions.
  const lastExit = life.lastEvent(["exit"], stop.at, Math.min((back?.at ?? FOREVER) - 1, successor?.at ?? FOREVER));
  const lastSeen = lastExit ?? life.lastActivity(ALWAYS, stop.at);
  const routine = stop.detail === "idle_exit" || (stop.detail === "upgrade" && successor !== undefined);
  return [{ ...outage("quiet", citeStop(stop), back, life), from: lastExit?.at ?? stop.at, lastSeen, routine }];
}

export function outage(state: Outage["state"], proof: Evidence, back: Evidence | undefined, life: LogLife): Outage {
  return { state, from: proof.at, to: back?.at ?? FOREVER, proof, back, provenUntil: life.lastLine?.at ?? proof.at };
}

function incidentOf({ stop, successor, adopt, noSuccessor }: Downtime, life: LogLife): Incident[] {
  const to = adopt?.at ?? successor?.at ?? FOREVER;
  const found = adopt && adopt.number === 0 ? [citeAdopt(adopt)] : [];
  if (stop) {
    const evidence = [
      citeStop(stop),
      ...(noSuccessor ? [cite(noSuccessor, "its successor failed to start")] : []),
      ...found,
    ];
    return [{ cause: "shutdown", detail: stop.detail || undefined, from: stop.at, to, evidence }];
  }
  const lastLine = successor && life.lastLineBefore(successor);
  if (!successor || !lastLine) return [];
  const restart = cite(successor, `the ${successor.rule.daemon ?? "daemon"} started, with no shutdown before it`);
  return [{ cause: "crash", from: lastLine.at, to, evidence: [restart, ...found] }];
}

function citeStop(stop: FleetEvent): Evidence {
  const reason = stop.detail ? ` (${stop.detail})` : "";
  const left = stop.number > 0 ? `, with ${plural(stop.number, "worker")} alive` : "";
  return cite(stop, `the ${stop.rule.daemon ?? "daemon"} shut down${reason}${left}`);
}

const citeAdopt = (adopt: FleetEvent) =>
  cite(
    adopt,
    `the new daemon found ${adopt.number} alive, ${Number(adopt.status)} dead, and respawned ${Number(adopt.detail)}`,
  );
