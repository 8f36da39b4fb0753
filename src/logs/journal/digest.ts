import type { TickFacts, TickRow } from "../../model/records.js";
import { NOT_CONFIGURED, type Tick, UNKNOWN } from "../../model/tick.js";
import { objectList } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import { isNamed } from "../../wording/phrases.js";
import type { Dialect } from "../format.js";
import { LONGEST_TEXT, type TextId } from "../scan/text-pool.js";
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

/** A list that is filled again for each line, and keeps its room. */
export class Attendees {
  readonly items = objectList<Attendee>();
  length = 0;

  push(session: Attendee): void {
    this.items[this.length++] = session;
  }

  some(test: (session: Attendee) => boolean): boolean {
    for (let place = 0; place < this.length; place++) if (test(this.items[place] as Attendee)) return true;
    return false;
  }
}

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
  readonly alive = new Attendees();
  readonly unchecked = new Attendees();
  /** Without a focus, only its length is used. */
  readonly busy = new Attendees();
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
    this.alive.length = this.unchecked.length = this.busy.length = 0;
  }

  sessionOf(id: TextId): Attendee {
    const { sessions } = this;
    while (sessions.length <= id) sessions.push(new Attendee(sessions.length));
    return sessions[id] as Attendee;
  }

  take(tick: Tick): this {
    const { ids, details } = this.texts;
    const put = (list: Attendees, listed: string[] | typeof UNKNOWN = UNKNOWN) => {
      if (listed !== UNKNOWN) for (const id of listed) list.push(this.sessionOf(ids.idOf(id)));
    };
    this.clear();
    this.facts = factsOf(tick);
    this.at = Date.parse(tick.at);
    for (const key of ["open", "uptime", "awake"] as const) this[key] = orNull(tick[key]) ?? Number.NaN;
    put(this.alive, tick.sessions);
    put(this.unchecked, tick.unchecked);
    put(this.busy, tick.busy);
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
    if (isNarrowed ? busy.some(this.isWatchedAndAlive) : busy.length > 0) return null;
    const progress = new Array<number | string | null>(alive.length);
    for (let place = 0; place < alive.length; place++) {
      const session = alive.items[place] as Attendee;
      const own = session.describedIn === this.serial ? progressOf(session) : undefined;
      if (own === undefined && omitsBusy) return null;
      progress[place] = isNarrowed && !this.isWatched(session) ? null : (own ?? "");
    }
    return progress;
  }

  private readonly isWatchedAndAlive = (session: Attendee) =>
    this.isWatched(session) && this.alive.some((other) => other === session);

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
const orNull = (value: number | string | undefined) => (typeof value === "number" ? value : null);

const MOST_FACTS = 4096;
/** Like facts are one object wherever that is cheap, so that most comparisons end at once. */
const knownFacts = new Map<string, TickFacts>();

function factsOf(tick: Tick): TickFacts {
  const facts: TickFacts = {
    host: tick.host ?? null,
    fleet: tick.fleet ?? null,
    bridge: tick.bridge,
    paused: tick.paused ?? false,
    everyMs: typeof tick.every === "number" ? tick.every * SECOND : null,
    boot: tick.boot === UNKNOWN ? null : (tick.boot ?? null),
    slept: orNull(tick.slept),
    woke: orNull(tick.woke),
    whyBridge: tick.why?.bridge?.slice(0, LONGEST_TEXT) ?? null,
    whySessions: tick.why?.sessions?.slice(0, LONGEST_TEXT) ?? null,
    countsOpen: tick.why?.open !== NOT_CONFIGURED,
    tellsSessions: tick.sessions !== UNKNOWN,
    tellsBusy: Array.isArray(tick.busy),
    omitsBusy: tick.busy === undefined,
  };
  const key = JSON.stringify(facts);
  if (knownFacts.size === MOST_FACTS) knownFacts.clear();
  if (!knownFacts.has(key)) knownFacts.set(key, facts);
  return knownFacts.get(key) ?? facts;
}

export function areSameFacts(these: TickFacts, those: TickFacts): boolean {
  if (these === those) return true;
  for (const key in these) if (these[key as keyof TickFacts] !== those[key as keyof TickFacts]) return false;
  return true;
}

export const isSameRoster = (a: TickRow, b: TickRow): boolean =>
  (a.roster === b.roster && a.rosters === b.rosters) || a.rosters.isSame(a.roster, b.rosters, b.roster);
