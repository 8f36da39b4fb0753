import type { TickRow } from "../../model/records.js";
import { type Tick, UNKNOWN } from "../../model/tick.js";
import { objectList } from "../../util/collections.js";
import { isNamed } from "../../wording/phrases.js";
import type { Dialect } from "../format.js";
import type { TextId } from "../scan/text-pool.js";
import { factsOf, orNull } from "./facts.js";
import type { RosterTexts } from "./rosters.js";
import type { Echo } from "./walker.js";

export type Focus = Pick<Dialect, "session" | "sessionIds">;

/** A session, as the last tick that named it had it. */
export class Attendee {
  /** What `about` said, and in which tick. What it left out is empty. */
  describedIn = 0;
  name: TextId = 0;
  started: TextId = 0;
  progress: number | string | undefined = undefined;
  /** For the walker: where the progress lies in the line, who was listed next, and what came after its figures. */
  progressAt = 0;
  follower: Attendee | undefined = undefined;
  echoes: Echo | undefined = undefined;
  /** For the rosters: its latest member, and what that holds. */
  member = 0;
  memberName: TextId = -1;
  memberStart: TextId = -1;
  /** Whether it is in focus, and the name by which that was judged. */
  isWatched = false;
  judgedBy: TextId = -1;

  constructor(readonly id: TextId) {}
}

const BLANK: Tick = { at: "", bridge: UNKNOWN, sessions: UNKNOWN, open: UNKNOWN };

export const NOBODY: readonly Attendee[] = objectList();

/**
 * What the analysis takes from one tick. It is filled again for each line, by the walker or from a parsed tick.
 * In a tick that has a session in focus, only that session's work counts.
 */
export class TickDigest {
  /** Counts the ticks. */
  serial = 0;
  facts = factsOf(BLANK);
  at = Number.NaN;
  open = Number.NaN;
  uptime = Number.NaN;
  awake = Number.NaN;
  alive = NOBODY;
  unchecked = NOBODY;
  busyCount = 0;
  /** Who they are matters only with a focus. */
  readonly busy = objectList<Attendee>();
  readonly hasFocus: boolean;
  /** By id. */
  private readonly sessions = objectList<Attendee>();

  constructor(
    readonly texts: RosterTexts,
    private readonly focus: Focus,
  ) {
    this.hasFocus = focus.session !== undefined || Boolean(focus.sessionIds?.length);
  }

  clear(): void {
    this.serial++;
    this.open = this.uptime = this.awake = Number.NaN;
    this.alive = this.unchecked = NOBODY;
    this.busyCount = 0;
    if (this.hasFocus) this.busy.length = 0;
  }

  addBusy(session: Attendee): void {
    this.busyCount++;
    if (this.hasFocus) this.busy.push(session);
  }

  sessionOf(id: TextId): Attendee {
    const { sessions } = this;
    while (sessions.length <= id) sessions.push(new Attendee(sessions.length));
    return sessions[id] as Attendee;
  }

  take(tick: Tick): this {
    const { ids, details } = this.texts;
    const listOf = (listed: string[] | typeof UNKNOWN = UNKNOWN) => {
      const list = objectList<Attendee>();
      if (listed !== UNKNOWN) for (const id of listed) list.push(this.sessionOf(ids.idOf(id)));
      return list;
    };
    this.clear();
    this.facts = factsOf(tick);
    this.at = Date.parse(tick.at);
    for (const key of ["open", "uptime", "awake"] as const) this[key] = orNull(tick[key]) ?? Number.NaN;
    this.alive = listOf(tick.sessions);
    this.unchecked = listOf(tick.unchecked);
    for (const session of listOf(tick.busy)) this.addBusy(session);
    for (const [id, { name, started = "", progress }] of Object.entries(tick.about ?? {})) {
      const session = this.sessionOf(ids.idOf(id));
      session.describedIn = this.serial;
      session.name = details.idOf(name);
      session.started = details.idOf(`${started}`);
      session.progress = progress;
    }
    return this;
  }

  /** The progress of each live session, if none whose work counts is busy. */
  idleProgress(progressOf = parsedProgress): TickRow["progress"] {
    const { alive, busy } = this;
    const { tellsBusy, omitsBusy } = this.facts;
    if (!tellsBusy && !(omitsBusy && alive.length > 0)) return null;
    const isNarrowed = this.hasFocus && alive.some(this.isWatched);
    if (isNarrowed ? busy.some(this.isWatchedAndAlive) : this.busyCount > 0) return null;
    return this.progressOfAll(progressOf, isNarrowed);
  }

  private progressOfAll(progressOf: typeof parsedProgress, isNarrowed: boolean): TickRow["progress"] {
    const { alive } = this;
    const { omitsBusy } = this.facts;
    const progress = new Array<number | string | null>(alive.length);
    for (let place = 0; place < alive.length; place++) {
      const session = alive[place] as Attendee;
      const own = session.describedIn === this.serial ? progressOf(session) : undefined;
      if (own === undefined && omitsBusy) return null;
      progress[place] = isNarrowed && !this.isWatched(session) ? null : (own ?? "");
    }
    return progress;
  }

  private readonly isWatchedAndAlive = (session: Attendee) => this.isWatched(session) && this.alive.includes(session);

  private readonly isWatched = (own: Attendee): boolean => {
    const name = own.describedIn === this.serial ? own.name : 0;
    if (own.judgedBy === name) return own.isWatched;
    const [{ session, sessionIds = [] }, id] = [this.focus, this.texts.ids.decode(own.id)];
    own.judgedBy = name;
    own.isWatched =
      sessionIds.includes(id) ||
      (session !== undefined && isNamed(session, id, this.texts.details.decode(name) || null));
    return own.isWatched;
  };
}

const parsedProgress = ({ progress }: Attendee) => progress;

export const isSameRoster = (a: TickRow, b: TickRow): boolean =>
  (a.roster === b.roster && a.rosters === b.rosters) || a.rosters.isSame(a.roster, b.rosters, b.roster);
