import type { LogRecords, Records } from "../../model/records.js";
import { firstPassing, maxBy } from "../../util/collections.js";
import { type ClockStep, hostIncidents } from "./host-incidents.js";
import { LogLife } from "./log-life.js";
import { loginOutages } from "./login-outages.js";
import { daemonOutages, type Incident, type Outage } from "./outages.js";

/** All that one log tells of its fleet as a whole. */
export interface LogStory {
  life: LogLife;
  /** Any of its activity is life on the timeline. Otherwise only a line about one of the timeline's sessions is. */
  speaksForFleet: boolean;
  shutdowns: Outage[];
  logins: Outage[];
  incidents: Incident[];
  clockSteps: ClockStep[];
}

export function storyOf(log: LogRecords, records: Records): LogStory {
  const life = new LogLife(log, records);
  const [daemon, login, host] = [daemonOutages(life), loginOutages(life), hostIncidents(life)];
  const incidents = [...daemon.incidents, ...login.incidents, ...host.incidents];
  const speaksForFleet = log.format.isFleet ?? false;
  return { life, speaksForFleet, shutdowns: daemon.outages, logins: login.outages, incidents, clockSteps: host.steps };
}

/** Finds the incident behind a gap. */
export class Incidents {
  private readonly byStart: Incident[];
  /** For each incident, the latest end of any up to it, which bounds a search. */
  private readonly reach: number[] = [];

  constructor(stories: readonly LogStory[]) {
    this.byStart = stories.flatMap(({ incidents }) => incidents).sort((a, b) => a.from - b.from);
    for (const { to } of this.byStart) this.reach.push(Math.max(to, this.reach.at(-1) ?? to));
  }

  /** The incident that fills at least half of a time. */
  filling(from: number, to: number, only?: Incident["cause"][]): Incident | undefined {
    const share = (incident: Incident) => Math.min(to, incident.to) - Math.max(from, incident.from);
    const candidates = this.during(from, to).filter(({ cause }) => only?.includes(cause) ?? true);
    const best = maxBy(candidates, share);
    return best && share(best) >= (to - from) / 2 ? best : undefined;
  }

  during(from: number, to: number): Incident[] {
    const start = firstPassing(this.reach, (end) => end >= from);
    const end = firstPassing(this.byStart, (incident) => incident.from > to);
    return this.byStart.slice(start, end).filter((incident) => incident.to >= from);
  }
}
