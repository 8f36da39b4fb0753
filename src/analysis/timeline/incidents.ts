import type { DaemonEvent, DaemonEventOf } from "../../model/event.js";
import { firstPassing, maxBy } from "../../util/collections.js";
import { MINUTE, SECOND } from "../../util/duration.js";
import { citeDaemonEvent as citeEvent, SIGNS } from "../../wording/evidence.js";
import { type Endings, LONGEST_SHUTDOWN } from "../kicks/endings.js";
import type { LogSessions } from "../sessions/log-sessions.js";
import type { LoggedStop } from "../sessions/stops.js";
import { followSessions } from "../sessions/up-and-down.js";
import { daemonIncidents } from "./daemon-incidents.js";
import { LogSearch } from "./log-search.js";
import { cite, FOREVER, type Incident } from "./stretch.js";

const MOST_EVIDENCE = 6;

/** All that one log tells of its fleet as a whole. */
export interface LogAccount {
  search: LogSearch;
  incidents: Incident[];
  stops: LoggedStop[];
  /** What is still down at its last line is measured up to here. */
  end: number;
  /** Steps of the wall clock, which pass no time. */
  clockSteps: DaemonEventOf<"clock-step">[];
}

/** `until`: the end of the window, if the reader set one. */
export function accountOf(sessions: LogSessions, endings: Endings, minSilenceMs: number, until = 0): LogAccount {
  const { log } = sessions;
  const search = new LogSearch(log);
  const host = hostIncidents(search, endings);
  const daemon = daemonIncidents(search);
  const end = Math.max(Math.min(until, log.horizon), search.lastLine?.at ?? 0);
  const { stops, emptyTimes } = followSessions(sessions, search, endings, [...daemon, ...host], { minSilenceMs, end });
  const incidents = [...withoutRepeats([...emptyTimes, ...daemon], minSilenceMs), ...loginIncidents(search), ...host];
  for (const incident of incidents) incident.loggedUntil = search.lastLine?.at;
  // The monotonic clock stops during sleep, which looks just like a step.
  const sleeps = new Incidents(host.filter(({ cause }) => cause === "sleep"));
  const clockSteps = log.daemonEvents
    .filter((event) => event.kind === "clock-step")
    .filter(({ at }) => sleeps.during(at, at).length === 0);
  return { search, incidents, stops, end, clockSteps };
}

/** A gap keeps the cause that opened it: a shutdown or a death inside it is evidence only, unless it settles a doubt. */
function withoutRepeats(incidents: Incident[], minSilenceMs: number): Incident[] {
  const absorbed = new Set<Incident>();
  let last: Incident | undefined;
  for (const incident of incidents.sort((a, b) => a.from - b.from)) {
    if (incident.proves === null || incident.proves === "silent") continue;
    if (!last || last.to <= incident.from) last = incident;
    else if (last.proves === "unknown" && incident.proves === "quiet") {
      Object.assign(last, { to: incident.from, back: undefined });
      last = incident;
    } else if (
      last.endsRunsAt === undefined &&
      last.routine &&
      incident.cause === "shutdown" &&
      incident.from - last.from < minSilenceMs
    ) {
      // The daemon left soon after its last session, and its reason says more.
      absorbed.add(last);
      last = Object.assign(incident, { routine: true });
    } else {
      if (last.evidence.length < MOST_EVIDENCE) last.evidence = [...last.evidence, incident.evidence[0]];
      incident.proves = null;
    }
  }
  return incidents.filter((incident) => !absorbed.has(incident));
}

/** The times in which no agent could work for want of a login. */
function loginIncidents(search: LogSearch): Incident[] {
  const events = search.log.daemonEvents;
  const incidents: Incident[] = [];
  for (const event of events) {
    const last = incidents.at(-1);
    if (event.kind === "login-lost" && last?.to !== FOREVER) {
      const lastSeen = search.lastActivity(event.at);
      incidents.push({
        cause: "login",
        proves: "stalled",
        from: event.at,
        to: FOREVER,
        evidence: [citeEvent(event)],
        lastSeen,
      });
    } else if (event.kind === "login-back" && last?.to === FOREVER) {
      Object.assign(last, { to: event.at, back: citeEvent(event) });
    }
  }
  // With no line to end it, a new daemon that takes on sessions shows that somebody signed in.
  const open = incidents.at(-1);
  const lastLoss = events.findLast(({ kind }) => kind === "login-lost")?.at ?? FOREVER;
  const restart = events.find(({ kind, at }) => kind === "daemon-start" && at > lastLoss);
  const back = restart && search.firstEvent(["start"], restart.at);
  if (open?.to === FOREVER && back) Object.assign(open, { to: back.at, back });
  return incidents;
}

/** The reboots, power-offs and sleeps that a log shows. */
function hostIncidents(search: LogSearch, endings: Endings): Incident[] {
  const incidents: Incident[] = [];
  const subject = search.log.hosts.at(-1) ?? SIGNS.host;
  let [suspend, hostStop, boot]: (DaemonEvent | undefined)[] = [];
  const addSleep = (from: number, wake: DaemonEvent, ...evidence: Incident["evidence"]) =>
    incidents.push({ cause: "sleep", proves: null, from, to: wake.at, evidence });
  for (const event of search.log.daemonEvents) {
    if (event.kind === "host-stop") hostStop ??= event;
    else if (event.kind === "slept") addSleep(event.at - event.ms, event, citeEvent(event));
    else if (event.kind === "suspend") suspend ??= event;
    else if (event.kind === "resume" && suspend) {
      // The kernel's lines can all be stamped on waking, so the sleep may have begun at the line before them.
      const before = event.at - suspend.at < 10 * SECOND ? search.lastLineBefore(suspend) : undefined;
      addSleep((before ?? suspend).at, event, citeEvent(suspend), citeEvent(event));
      suspend = undefined;
    } else if (event.kind === "reboot") {
      const last = search.lastLineBefore(event);
      // Several lines can announce one boot.
      const isRepeat = boot && !hostStop && event.row === boot.row + 1 && event.at - boot.at < MINUTE;
      const isOrderly = hostStop !== undefined || endings.hasShutdownBefore(event);
      if (last && !isRepeat) {
        const booted = citeEvent(event);
        incidents.push({
          cause: "reboot",
          proves: isOrderly ? "quiet" : "unknown",
          from: Math.min(last.at, event.at),
          to: event.at,
          evidence: hostStop ? [citeEvent(hostStop), booted] : [booted],
          says: hostStop && citeEvent(hostStop).says,
          subject,
          endsRunsAt: event.row,
          lastSeen: cite(last, SIGNS.beforeBoot),
          back: booted,
        });
      }
      [suspend, hostStop, boot] = [undefined, undefined, event];
    }
  }
  // A log that goes on for long after that line shows that the host did not go down.
  const last = search.lastLine;
  if (hostStop && last && last.at - hostStop.at < LONGEST_SHUTDOWN) {
    const stopped = citeEvent(hostStop);
    const span = { from: last.at, to: FOREVER, endsRunsAt: FOREVER };
    incidents.push({ cause: "shutdown", proves: "quiet", ...span, evidence: [stopped], says: stopped.says, subject });
  }
  return incidents;
}

/** Finds incidents by their time. */
export class Incidents {
  private readonly byStart: Incident[];
  /** For each incident, the latest end of any up to it, which bounds a search. */
  private readonly reach: number[] = [];

  constructor(incidents: readonly Incident[]) {
    this.byStart = incidents.toSorted((a, b) => a.from - b.from);
    for (const { to } of this.byStart) this.reach.push(Math.max(to, this.reach.at(-1) ?? to));
  }

  during(from: number, to: number): Incident[] {
    const start = firstPassing(this.reach, (end) => end >= from);
    const end = firstPassing(this.byStart, (incident) => incident.from > to);
    return this.byStart.slice(start, end).filter((incident) => incident.to >= from);
  }

  /** Of the incidents that fit, the one that fills at least half of a time. */
  filling(from: number, to: number, fits: (incident: Incident) => boolean): Incident | undefined {
    const share = (incident: Incident) => Math.min(to, incident.to) - Math.max(from, incident.from);
    const best = maxBy(this.during(from, to).filter(fits), share);
    return best && share(best) >= (to - from) / 2 ? best : undefined;
  }
}
