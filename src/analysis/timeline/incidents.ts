import type { DaemonEvent, DaemonEventOf } from "../../model/event.js";
import type { LogRecords } from "../../model/records.js";
import { firstPassing, maxBy } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import { citeDaemonEvent as citeEvent } from "../../wording/evidence.js";
import { daemonIncidents } from "./daemon-incidents.js";
import { LogSearch } from "./log-search.js";
import { FOREVER, type Incident } from "./stretch.js";

/** All that one log tells of its fleet as a whole. */
export interface LogAccount {
  search: LogSearch;
  incidents: Incident[];
  /** Steps of the wall clock, which pass no time. */
  clockSteps: DaemonEventOf<"clock-step">[];
}

export function accountOf(log: LogRecords): LogAccount {
  const search = new LogSearch(log);
  const host = hostIncidents(search);
  const incidents = [...withoutRepeats(daemonIncidents(search)), ...loginIncidents(search), ...host];
  for (const incident of incidents) incident.loggedUntil = search.lastLine?.at;
  // The monotonic clock stops during sleep, which looks just like a step.
  const sleeps = new Incidents(host.filter(({ cause }) => cause === "sleep"));
  const clockSteps = log.daemonEvents
    .filter((event) => event.kind === "clock-step")
    .filter(({ at }) => sleeps.during(at, at).length === 0);
  return { search, incidents, clockSteps };
}

/** While the fleet is already down, a second shutdown proves nothing new, unless it settles a doubt. */
function withoutRepeats(incidents: Incident[]): Incident[] {
  let last: Incident | undefined;
  for (const incident of incidents.sort((a, b) => a.from - b.from)) {
    if (incident.proves === null) continue;
    if (last && last.to > incident.from && last.proves === "unknown" && incident.proves === "quiet") {
      Object.assign(last, { to: incident.from, back: undefined });
    }
    if (last && last.to > incident.from) incident.proves = null;
    else last = incident;
  }
  return incidents;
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

/** The reboots and sleeps that a log shows. */
function hostIncidents(search: LogSearch): Incident[] {
  const incidents: Incident[] = [];
  let suspend: DaemonEvent | undefined;
  for (const event of search.log.daemonEvents) {
    const add = (cause: Incident["cause"], from: number | undefined, first = event) => {
      const evidence: Incident["evidence"] =
        first === event ? [citeEvent(event)] : [citeEvent(first), citeEvent(event)];
      if (from !== undefined) incidents.push({ cause, proves: null, from, to: event.at, evidence });
      suspend = undefined;
    };
    if (event.kind === "reboot") add("reboot", search.lastLineBefore(event)?.at);
    else if (event.kind === "slept") add("sleep", event.at - event.ms);
    else if (event.kind === "suspend") suspend = event;
    else if (event.kind === "resume" && suspend) {
      // The kernel's lines can all be stamped on waking, so the sleep may have begun at the line before them.
      const before = event.at - suspend.at < 10 * SECOND ? search.lastLineBefore(suspend) : undefined;
      add("sleep", (before ?? suspend).at, suspend);
    }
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
