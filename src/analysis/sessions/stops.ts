import { isFailure } from "../../domain/kinds.js";
import { CAUSES, type Cause } from "../../model/causes.js";
import type { Ending, Mark, SessionKey } from "../../model/event.js";
import type { Stop } from "../../model/report.js";
import { LATE } from "../../model/state.js";
import { MINUTE } from "../../util/duration.js";
import { sayCause, sayEnding, sayFailedStart } from "../../wording/evidence.js";
import type { Endings } from "../kicks/endings.js";
import { LONGEST_PAUSE_IN_LOOP } from "../kicks/groups.js";
import { FOREVER, type Incident } from "../timeline/stretch.js";
import { LONGEST_START, type LogSessions } from "./log-sessions.js";

/** A supervisor that gives up does so this soon after the last failure. */
export const GIVING_UP_TIME = MINUTE;

/** One session's time down, before it is set against the window and the gaps. */
export interface LoggedStop extends Mark, Pick<Stop, "to" | "detail" | "why" | "failedToStart"> {
  key: SessionKey;
  cause: Cause | null;
  /** It went down with all the others: in a shutdown, a reboot or the daemon's death. */
  isShared: boolean;
  /** It was not put away, so it is a finding even if it never comes back. */
  isHarmful: boolean;
  /** It ended a service that had been running, and not a mere attempt to start one. */
  hadRun: boolean;
}

/** Most stops are too short to be told, so an ending is put into words only at the end. They are numbered as they begin. */
type OpenStop = Omit<LoggedStop, "why"> & { why: string | Ending; number: number };
const inWords = ({ why }: OpenStop) => (typeof why === "string" ? why : sayEnding(why));

interface Service {
  /** The services that would come back under its name, and have been down. Some may have come back since. */
  downOfName: Set<Service>;
  stop: OpenStop | undefined;
  /** The stop that the last start ended, which goes on if that start fails. */
  ended: OpenStop | undefined;
  streak: { count: number; from: number; to: number; of: NonNullable<Ending["streak"]>["of"] } | undefined;
  /** From when its last start counts as a success. Before that, an exit may only be the attempt failing. */
  upFrom: number;
  /** The last start has been counted as a failure. */
  hasFailed: boolean;
}

/** Follows the services of one log from each end to the next start. */
export class ServiceStops {
  /** The stops that are over, and are worth telling. Each of the others is with its service. */
  private readonly past = new Set<OpenStop>();
  private stopCount = 0;
  /** Null for a session that is no service. */
  private readonly services = new Map<SessionKey, Service | null>();
  private readonly downByName = new Map<string, Set<Service>>();
  /** Some of these may have come back since. */
  private readonly harmed = new Set<Service>();

  constructor(
    private readonly sessions: LogSessions,
    private readonly endings: Endings,
    private readonly minSilenceMs: number,
  ) {}

  get nameCount(): number {
    return this.downByName.size;
  }

  get isAnyHarmed(): boolean {
    for (const service of this.harmed) {
      if (service.stop?.isHarmful) return true;
      this.harmed.delete(service);
    }
    return false;
  }

  list(): LoggedStop[] {
    const open = [...this.services.values()].flatMap((service) => service?.stop ?? []);
    return [...this.past, ...open]
      .sort((a, b) => a.number - b.number)
      .map((stop) => Object.assign(stop, { why: inWords(stop) }));
  }

  isService(key: SessionKey): boolean {
    return this.serviceOf(key) !== null;
  }

  /** `isNew`: the session has not run under this daemon, so it may be a namesake come back under another id. */
  start(key: SessionKey, at: number, isNew: boolean): void {
    const service = this.serviceOf(key);
    if (!service) return;
    service.ended = undefined;
    service.hasFailed = false;
    service.upFrom = at + LONGEST_START;
    if (service.stop) this.endStop(service, service, at);
    else if (isNew) this.replaceNamesakes(service, at);
  }

  /** A service can come back with fewer instances than it had. */
  private replaceNamesakes(successor: Service, at: number): void {
    const { events, format } = this.sessions.log;
    for (const namesake of successor.downOfName) {
      const { stop } = namesake;
      if (stop && format.isReplaceable?.(events.who(stop.key), stop.at, at) === false) continue;
      this.endStop(namesake, successor, at);
      successor.downOfName.delete(namesake);
    }
  }

  private endStop(service: Service, successor: Service, at: number): void {
    if (!service.stop) return;
    this.close(service.stop, at);
    successor.ended ??= service.stop;
    service.stop = undefined;
  }

  /** A service that was down has exited again, so it was started at a time that is not on record. */
  forgetStop(key: SessionKey): void {
    const service = this.serviceOf(key);
    if (!service?.stop || service.stop.cause === "gave-up") return;
    Object.assign(service, { stop: undefined, ended: undefined, hasFailed: false });
  }

  /** A line says that the last start succeeded. */
  confirmStart(key: SessionKey): void {
    const service = this.serviceOf(key);
    if (!service) return;
    service.ended = undefined;
    service.upFrom = -FOREVER;
  }

  /** Takes an exit, a failed start or a giving up, and returns how that is to be told. */
  end(row: number): Ending {
    const { events } = this.sessions.log;
    const ending = this.endings.at(row);
    const key = events.session(row);
    const at = events.time(row);
    const service = this.serviceOf(key);
    if (!service) return ending;
    ending.streak = countFailure(service, ending, at);
    const { kind, cause, detail, isKick, exitKind } = ending;
    const { ended } = service;
    if (kind === "no-start" && ended && at - (ended.to ?? at) < LONGEST_START) {
      this.past.delete(ended);
      this.open(service, ended);
    }
    const { stop } = service;
    if (kind === "no-start" && stop) {
      // What killed it a moment ago ended an attempt, and not a service that had been running.
      const isOfThisAttempt = at - stop.at < GIVING_UP_TIME && stop.cause !== "gave-up" && !stop.isShared;
      if (isOfThisAttempt && !service.ended && stop.at < service.upFrom) stop.hadRun = false;
      if (stop.cause === "gave-up") return ending;
      if (!stop.failedToStart) stop.why = sayFailedStart(inWords(stop));
      this.open(service, Object.assign(stop, { failedToStart: true, isHarmful: stop.hadRun }));
      return ending;
    }
    const isNews =
      kind === "gave-up" ? stop?.cause !== "gave-up" : !stop && (kind !== "exit" || isKick || exitKind !== "ended");
    if (!isNews) return ending;
    if (stop && at - stop.at >= GIVING_UP_TIME) this.close(stop, at);
    // A kick of ours is meant to bring it back.
    const isHarmful =
      cause === null
        ? this.endings.isRequested(this.endings.origin(row))
        : Boolean(CAUSES[cause].failure || CAUSES[cause].kills);
    if (kind === "gave-up") service.ended = undefined;
    this.open(service, {
      number: this.stopCount++,
      key,
      at,
      file: events.file(row),
      line: events.line(row),
      to: null,
      cause,
      detail,
      why: ending,
      isShared: cause === "shutdown",
      isHarmful,
      hadRun: kind === "exit",
      failedToStart: kind === "no-start",
    });
    return ending;
  }

  cutOff(key: SessionKey, incident: Incident): void {
    const { cause, says, proves, from, to, detail = null } = incident;
    // Where the time of a death is not known, the service is known to be down only from its discovery.
    const at = proves === "unknown" && to !== FOREVER ? to : from;
    const { file, line } = incident.evidence[0];
    const service = this.serviceOf(key);
    if (!service || service.stop) return;
    const facts = { cause, detail, why: says ?? sayCause(cause, detail) ?? "", isShared: true, isHarmful: false };
    this.open(service, {
      number: this.stopCount++,
      key,
      at,
      file,
      line,
      to: null,
      ...facts,
      hadRun: true,
      failedToStart: false,
    });
  }

  private open(service: Service, stop: OpenStop): void {
    stop.to = null;
    service.stop = stop;
    if (stop.isHarmful) this.harmed.add(service);
    service.downOfName.add(service);
  }

  private close(stop: OpenStop, to: number): void {
    stop.to = to;
    const least = stop.isShared ? Math.min(LATE, this.minSilenceMs) : this.minSilenceMs;
    if (to - stop.at >= least || (to > stop.at && isFailure(stop.cause))) this.past.add(stop);
  }

  private serviceOf(key: SessionKey): Service | null {
    if (!this.sessions.log.format.serviceOf || key === 0) return null;
    const known = this.services.get(key);
    return known === undefined ? this.addService(key) : known;
  }

  private addService(key: SessionKey): Service | null {
    const { events, format } = this.sessions.log;
    const name = format.serviceOf?.(events.who(key));
    let service: Service | null = null;
    if (name !== undefined) {
      const downOfName = this.downByName.get(name) ?? new Set();
      this.downByName.set(name, downOfName);
      service = { downOfName, stop: undefined, ended: undefined, streak: undefined, upFrom: FOREVER, hasFailed: false };
    }
    this.services.set(key, service);
    return service;
  }
}

function countFailure(service: Service, { kind, isKick, exitKind }: Ending, at: number): Ending["streak"] {
  if (service.streak && at - service.streak.to > LONGEST_PAUSE_IN_LOOP) service.streak = undefined;
  const isCounted = kind === "no-start" ? !service.hasFailed : kind === "exit" && !isKick && exitKind !== "stopped";
  if (isCounted) {
    const of = kind === "no-start" ? "failed start" : exitKind === "crashed" ? "crash" : "exit";
    const { count = 0, from = at } = service.streak?.of === of ? service.streak : {};
    service.streak = { count: count + 1, from, to: at, of };
    service.hasFailed = kind === "exit";
  }
  const { streak } = service;
  return streak && { count: streak.count, ms: streak.to - streak.from, of: streak.of };
}
