import type { DaemonEventOf, Ending, SessionKey } from "../../model/event.js";
import { IntList } from "../../util/int-list.js";
import { rowsWhere } from "../../util/rows.js";
import { SIGNS, sayEnding } from "../../wording/evidence.js";
import { labelOf } from "../../wording/phrases.js";
import type { Endings } from "../kicks/endings.js";
import { NO_OP } from "../kicks/pair.js";
import type { LogSearch } from "../timeline/log-search.js";
import { FOREVER, type Incident } from "../timeline/stretch.js";
import { CutOffs, type LogSessions } from "./log-sessions.js";
import { GIVING_UP_TIME, ServiceStops } from "./stops.js";

const [UNSEEN, UP, DOWN] = [0, 1, 2];

/**
 * Follows each session of a log up and down. That gives the stops of its services, and the times when no session was
 * left. Each incident that ends every run learns which sessions it cost.
 */
export function followSessions(
  sessions: LogSessions,
  search: LogSearch,
  endings: Endings,
  incidents: Incident[],
  { minSilenceMs, end }: { minSilenceMs: number; end: number },
) {
  const { events, format, daemonEvents } = sessions.log;
  if (format.chatters && !format.serviceOf) return { stops: [], emptyTimes: [] };
  const fleet = new Fleet(sessions, search, endings, minSilenceMs);
  const cutOffs = new CutOffs(incidents);
  const adoptions = new Map(daemonEvents.flatMap((event) => (event.kind === "adopt" ? [[event.row, event]] : [])));
  for (let row = 0; row < events.length; row++) {
    const { kind } = events.rule(row);
    const key = events.session(row);
    const due = cutOffs.due(row, kind);
    if (due) fleet.cutOff(due);
    if (kind === "daemon-start") fleet.daemonStarts();
    else if (kind === "daemon-stop") fleet.daemonStops();
    else if (kind === "adopt") fleet.adopt(adoptions.get(row));
    else if (key === 0) continue;
    else if (kind === "start") fleet.start(row, key);
    else if (kind === "kick" && !endings.has(row, NO_OP)) fleet.showsLife(key);
    else if (kind === "exit" && endings.leavesItUp(row)) continue;
    else if (kind === "exit" || kind === "no-start" || kind === "gave-up") fleet.end(row, key);
  }
  fleet.cutOff(cutOffs.rest());
  return fleet.finish(end);
}

/** A time with no session left, while it is still open. */
interface EmptyTime {
  row: number;
  ending: Ending;
  isProven: boolean;
  isRoutine: boolean;
  /** The daemon stopped or gave up, which makes it a gap however short it is. */
  isMarked: boolean;
}

class Fleet {
  private readonly services: ServiceStops;
  private readonly states: Uint8Array;
  /** The sessions that have run under this daemon. */
  private readonly started = new IntList();
  private running = 0;
  /** Sessions that a daemon adopted, and that no line has named yet. */
  private unnamed = 0;
  private hasSeenDaemonStart = false;
  private lastTrouble = -FOREVER;
  private empty: EmptyTime | undefined;
  /** The one that the last start ended, which goes on if that start fails, and how many were listed before it. */
  private ended: { empty: EmptyTime; listed: number; at: number } | undefined;
  private readonly emptyTimes: { incident: Incident; ending: Ending; key: SessionKey }[] = [];
  /** How many of `emptyTimes` lie before a point at which no session was left for sure. */
  private settled = 0;

  constructor(
    private readonly sessions: LogSessions,
    private readonly search: LogSearch,
    private readonly endings: Endings,
    private readonly minSilenceMs: number,
  ) {
    this.services = new ServiceStops(sessions, endings, minSilenceMs);
    this.states = new Uint8Array(sessions.log.events.sessionCount);
  }

  daemonStarts(): void {
    this.hasSeenDaemonStart = true;
  }

  daemonStops(): void {
    if (this.empty) this.empty.isMarked = true;
  }

  adopt(event: DaemonEventOf<"adopt"> | undefined): void {
    // A count that cannot be read leaves open how many there are.
    if (!event || event.alive === null) this.hasSeenDaemonStart = false;
    const count = (event?.alive ?? 0) + (event?.respawned ?? 0);
    if (count === 0) return;
    this.empty = undefined;
    this.unnamed = Math.max(0, count - this.running + this.unnamed);
    this.running = count;
  }

  start(row: number, key: SessionKey): void {
    const { events } = this.sessions.log;
    const wasUp = this.states[key] === UP;
    if (!wasUp) {
      const at = events.time(row);
      this.services.start(key, at, this.states[key] === UNSEEN);
      if (this.empty) this.ended = { empty: this.empty, listed: this.emptyTimes.length, at };
      this.closeEmptyTime(at, row);
      this.bringUp(key);
      this.running++;
    }
    // A second line about one start says that it succeeded.
    if (wasUp || events.rule(row).isUp) this.services.confirmStart(key);
  }

  /** A session that is kicked or exits was alive, though its start may not be on record. */
  showsLife(key: SessionKey): void {
    if (this.states[key] === UP || (this.states[key] === DOWN && this.services.isService(key))) return;
    const isAdopted = this.states[key] === UNSEEN && this.unnamed > 0;
    if (this.states[key] === UNSEEN && !isAdopted) this.emptyTimes.length = this.settled;
    if (isAdopted) this.unnamed--;
    else this.running++;
    this.empty = undefined;
    this.bringUp(key);
  }

  end(row: number, key: SessionKey): void {
    const { events, format } = this.sessions.log;
    const { kind } = events.rule(row);
    if (kind === "exit" && this.states[key] === DOWN && this.endings.exitKind(row) === "crashed")
      this.services.forgetStop(key);
    if (kind === "exit") this.showsLife(key);
    const wasUp = this.states[key] === UP;
    const ending = this.services.end(row);
    this.states[key] = DOWN;
    this.running = Math.max(0, this.running - Number(wasUp));
    const at = events.time(row);
    const isClean =
      kind === "exit" &&
      (ending.isKick ? this.endings.isRoutine(this.endings.origin(row)) : ending.exitKind === "ended");
    if (!isClean) this.lastTrouble = at;
    if (kind === "exit") this.ended = undefined;
    if (this.running > 0 || format.chatters || ending.cause === "shutdown" || !(wasUp || kind === "gave-up")) return;

    const { empty, ended } = this;
    const isMarked = kind === "gave-up";
    if (kind === "no-start" && ended && !ended.empty.isRoutine && at - ended.at < GIVING_UP_TIME) {
      this.emptyTimes.length = Math.min(ended.listed, this.emptyTimes.length);
      this.empty = ended.empty;
    } else if (empty && (empty.ending.kind === "gave-up" || at - events.time(empty.row) >= GIVING_UP_TIME))
      empty.isMarked ||= isMarked;
    else {
      const isRoutine = at - this.lastTrouble >= this.minSilenceMs && !this.services.isAnyHarmed;
      this.empty = {
        row,
        ending,
        isProven: format.provesQuiet === true && this.hasSeenDaemonStart,
        isRoutine,
        isMarked,
      };
    }
  }

  cutOff(incidents: Incident[]): void {
    const [first] = incidents;
    if (!first) return;
    const { events, format } = this.sessions.log;
    const started = this.started.pack();
    const cut = [...rowsWhere(started, (key) => this.states[key] === UP)];
    // A daemon that died with no session took nothing down.
    if (first.cause === "crash" && this.running === 0 && this.hasSeenDaemonStart) {
      for (const incident of incidents) if (incident.cause === "crash") incident.proves = null;
    }
    if (first.cause === "reboot" && first.proves === "unknown" && cut.length > 0) first.says = SIGNS.uncleanBoot;
    if (format.provesQuiet && incidents.some(({ proves }) => proves === "quiet")) {
      first.lost = cut.filter((key) => !this.services.isService(key)).map((key) => events.id(key));
    }
    for (const key of cut) this.services.cutOff(key, first);
    for (const key of started) this.states[key] = UNSEEN;
    this.started.length = 0;
    this.running = this.unnamed = 0;
    this.settled = this.emptyTimes.length;
  }

  finish(end: number) {
    // Like a stop, a fleet that is proven to be down stays so until a line says otherwise.
    const isDown = this.empty?.isProven && !this.empty.isRoutine;
    this.closeEmptyTime(isDown ? end : (this.search.lastLine?.at ?? end));
    const { nameCount } = this.services;
    const emptyTimes = this.emptyTimes.map(({ incident, ending, key }) => {
      const label = labelOf(this.sessions.who(key));
      if (incident.proves === "silent") return incident;
      if (incident.routine) return { ...incident, cause: null, says: SIGNS.allEnded };
      return nameCount === 1
        ? { ...incident, subject: label, says: sayEnding(ending) }
        : { ...incident, says: sayEnding(ending, label) };
    });
    return { stops: this.services.list(), emptyTimes };
  }

  private bringUp(key: SessionKey): void {
    if (this.states[key] === UNSEEN) this.started.push(key);
    this.states[key] = UP;
  }

  private closeEmptyTime(until: number, startRow?: number): void {
    const { empty, search } = this;
    if (!empty) return;
    this.empty = undefined;
    const { events } = this.sessions.log;
    const { row, ending, isProven, isRoutine, isMarked } = empty;
    const from = events.time(row);
    if (until - from < this.minSilenceMs && !(isProven && isMarked)) return;
    const proof = search.citeRow(row);
    const back = startRow === undefined ? undefined : search.citeRow(startRow);
    const seen = { from, evidence: [proof] as Incident["evidence"], lastSeen: proof, back };
    // Without the daemon's start, sessions that the log never names may have been running.
    const incident: Incident = isProven
      ? {
          ...seen,
          proves: "quiet",
          cause: ending.cause,
          detail: ending.detail ?? undefined,
          to: back?.at ?? FOREVER,
          routine: isRoutine,
        }
      : { ...seen, proves: "silent", cause: null, to: until };
    this.emptyTimes.push({ incident, ending, key: events.session(row) });
  }
}
