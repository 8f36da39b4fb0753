import type { JournalRecords, Mark, Roster, Rosters, TickRow } from "../../model/records.js";
import type { Lane, TimeWindow, Who } from "../../model/report.js";
import { highest, objectList, sumBy } from "../../util/collections.js";
import { IntList } from "../../util/int-list.js";
import { TickSteps } from "./steps.js";

/** A session's process was there at the tick `after`, and was replaced or gone at this one. */
export interface Departure extends Mark, Who {
  after: number;
  replaced: boolean;
}

export type SessionRuns = Who & Pick<Lane, "runs"> & Partial<Pick<Lane, "knownUntil">>;

/** A session that is not yet proven gone. Its texts are numbers, and its ticks are counted from the journal's first. */
interface Present {
  id: number;
  session: number;
  /** When its process started, as the last tick that told had it. */
  started: number;
  toldBy: Rosters;
  /** The run that is going on, if any, and else the last tick of the one before. */
  run: number;
  lastSeen: number;
  /** The last tick that listed it, and where. */
  listedIn: number;
  place: number;
  /** The member that it was when it was last observed, if it was alive. While that stays, there is nothing to note. */
  member: number;
}

/** The tick that is being looked at, which is a row or lies in its interim. */
interface Cursor {
  row: TickRow;
  rowIndex: number;
  index: number;
  line: number;
  roster: Roster;
  isHole: boolean;
}

const NONE = -1;

/**
 * When each session was seen in one journal, and where its process ended.
 * A year can hold half a million sessions, so they stay numbers until a report names them.
 */
export class Presence {
  /** Every process that was replaced, and the going of the sessions that were asked about. */
  readonly departures: Departure[] = [];
  /** For each session, in the order in which they first came. */
  private readonly ids = new IntList();
  private readonly names = new IntList();
  private readonly namedIn = new IntList();
  /** For each run, its session, its first tick, and the tick that ends it. */
  private readonly owners = new IntList();
  private readonly starts = new IntList();
  private readonly ends = new IntList();

  private readonly times: Float64Array;
  private readonly followed: Set<number>;
  private readonly present = objectList<Present>();
  /** By session, its place in `present`. */
  private readonly seats = new IntList();
  private readonly newcomers = new IntList();

  /**
   * `group` tells the journal from others, since ids can recur between hosts.
   * `places` is scratch space: by id, where in `ids` it was last put, by this journal or another.
   */
  constructor(
    private readonly ticks: readonly TickRow[],
    private readonly group: string | null,
    asked: Iterable<string>,
    private readonly places: IntList,
  ) {
    this.followed = this.numbersOf(asked);
    this.times = new Float64Array(sumBy(ticks, ({ interim }) => 1 + (interim?.length ?? 0)));
    const [first] = ticks;
    if (first) this.follow({ row: first, rowIndex: 0, index: -1, line: 0, roster: NONE, isHole: false });
  }

  private follow(tick: Cursor): void {
    const { ticks } = this;
    const steps = TickSteps.of(ticks);
    for (let rowIndex = 0; rowIndex < ticks.length; rowIndex++) {
      const before = tick.row;
      const row = ticks[rowIndex] as TickRow;
      tick.row = row;
      tick.rowIndex = rowIndex;
      tick.isHole = rowIndex > 0 && steps.isHole(before, row);
      if (tick.isHole || before.rosters !== row.rosters || before.facts !== row.facts) {
        tick.roster = NONE;
        for (const own of this.present) own.member = NONE;
      }
      const { interim } = row;
      for (let inner = 0; interim && inner < interim.length; inner++)
        this.advance(tick, interim.time(inner, row), interim.line(inner), interim.roster(inner));
      this.advance(tick, row.at, row.line, row.roster);
    }
  }

  private advance(tick: Cursor, at: number, line: number, roster: Roster): void {
    this.times[++tick.index] = at;
    if (roster === tick.roster) return;
    tick.line = line;
    tick.roster = roster;
    this.callRoll(tick);
    this.observeAll(tick);
    while (this.newcomers.length > 0) this.welcome(tick, this.newcomers.get(--this.newcomers.length));
  }

  private callRoll({ row: { rosters }, roster, index }: Cursor): void {
    const { present, seats, places } = this;
    const alive = rosters.alive(roster);
    for (let place = alive + rosters.unchecked(roster) - 1; place >= 0; place--) {
      const id = rosters.id(roster, place);
      const seat = seats.get(places.get(id));
      const own = seat < present.length ? present[seat] : undefined;
      if (own?.id === id) {
        own.listedIn = index;
        own.place = place;
        if (place >= alive || own.member !== rosters.member(roster, place)) own.member = NONE;
      } else if (place < alive) this.newcomers.push(place);
    }
  }

  private observeAll(tick: Cursor): void {
    const { present, seats } = this;
    let kept = 0;
    for (let seat = 0; seat < present.length; seat++) {
      const own = present[seat] as Present;
      const isUnchanged = own.listedIn === tick.index && own.member !== NONE;
      if (!isUnchanged && !this.observe(own, tick)) continue;
      if (kept < seat) seats.set(own.session, kept);
      present[kept++] = own;
    }
    while (present.length > kept) present.pop();
  }

  private welcome(tick: Cursor, place: number): void {
    const { present, seats } = this;
    const { row, roster, index } = tick;
    const id = row.rosters.id(roster, place);
    const session = this.sessionOf(id);
    // A tick can list a session twice.
    if (seats.get(session) < present.length && present[seats.get(session)]?.id === id) return;
    const own = {
      id,
      session,
      started: 0,
      toldBy: row.rosters,
      run: NONE,
      lastSeen: index,
      listedIn: index,
      place,
      member: NONE,
    };
    seats.set(session, present.push(own) - 1);
    this.observe(own, tick);
  }

  private sessionOf(id: number): number {
    const { places } = this;
    const session = places.get(id);
    if (session < this.ids.length && this.ids.get(session) === id) return session;
    places.set(id, this.ids.length);
    this.ids.push(id);
    return this.ids.length - 1;
  }

  /** Ends and begins the session's runs as the tick tells. Returns false if it is proven gone. */
  private observe(own: Present, tick: Cursor): boolean {
    const { row, roster, index, isHole } = tick;
    const { rosters } = row;
    const isListed = own.listedIn === index;
    const isAlive = isListed && own.place < rosters.alive(roster);
    const started = isAlive ? rosters.started(roster, own.place) : 0;
    const replaced = started !== 0 && own.started !== 0 && !rosters.isSameDetail(started, own.toldBy, own.started);
    const isGone = !isListed && row.facts.tellsSessions;
    if (own.run !== NONE && (!isAlive || isHole || replaced)) {
      this.ends.set(own.run, isHole ? index - 1 : index);
      own.run = NONE;
      own.lastSeen = index - 1;
    }
    if (replaced || (isGone && this.followed.has(own.id))) this.noteDeparture(own, tick, replaced);
    own.member = isAlive ? rosters.member(roster, own.place) : NONE;
    if (!isAlive) return !isGone;
    const name = rosters.name(roster, own.place);
    if (name !== 0) {
      this.names.set(own.session, name);
      this.namedIn.set(own.session, tick.rowIndex);
    }
    if (started !== 0) {
      own.started = started;
      own.toldBy = rosters;
    }
    if (own.run === NONE) {
      own.run = this.owners.length;
      this.owners.push(own.session);
      this.starts.push(index);
      this.ends.push(NONE);
    }
    return true;
  }

  private noteDeparture(own: Present, { row: { file }, index, line }: Cursor, replaced: boolean): void {
    const { session, name, group } = this.who(own.session);
    const after = this.timeOf(own.lastSeen);
    this.departures.push({ session, name, group, after, replaced, at: this.timeOf(index), file, line });
  }

  everyone(): Who[] {
    return Array.from({ length: this.ids.length }, (_, session) => this.who(session));
  }

  /** The `named` sessions and the `longest` lived in the window, and how many others lived in it. */
  chief(window: TimeWindow, named: Iterable<string>, longest: number) {
    const { owners, starts, ends } = this;
    const lives = this.livesIn(window);
    const last = this.ticks.at(-1);
    const knownUntil = last && TickSteps.of(this.ticks).isOverdue(last, window.to) ? last.at : window.to;
    const ids = this.numbersOf(named);
    const chosen = new Map<number, SessionRuns>();
    const longLived = new Set(highest(lives.keys(), longest, (session) => lives[session] as number));
    let others = 0;
    for (let session = 0; session < lives.length; session++) {
      if (longLived.has(session) || ids.has(this.ids.get(session)))
        chosen.set(session, { ...this.who(session), runs: [], knownUntil });
      else if (lives[session] !== NONE) others++;
    }
    for (let run = 0; run < owners.length; run++) {
      const end = ends.get(run);
      chosen
        .get(owners.get(run))
        ?.runs.push({ from: this.timeOf(starts.get(run)), to: end === NONE ? null : this.timeOf(end) });
    }
    return { chosen: [...chosen.values()], others };
  }

  /** By session: how long its runs that touch the window lasted, or NONE. */
  private livesIn(window: TimeWindow): Float64Array {
    const { owners, starts, ends } = this;
    const lives = new Float64Array(this.ids.length).fill(NONE);
    for (let run = 0; run < owners.length; run++) {
      const from = this.timeOf(starts.get(run));
      const to = ends.get(run) === NONE ? window.to : this.timeOf(ends.get(run));
      const session = owners.get(run);
      if (to >= window.from && from <= window.to) lives[session] = Math.max(0, lives[session] as number) + to - from;
    }
    return lives;
  }

  private who(session: number): Who {
    const { rosters } = this.ticks[this.namedIn.get(session)] as TickRow;
    const name = rosters.detail(this.names.get(session)) || null;
    return { session: rosters.text(this.ids.get(session)), name, group: this.group };
  }

  private timeOf(index: number): number {
    return this.times[index] as number;
  }

  private numbersOf(ids: Iterable<string>): Set<number> {
    return new Set(Array.from(ids, (id) => this.ticks[0]?.rosters.numberOf(id) ?? NONE));
  }
}

/** `asked`: the sessions whose going is to be listed among the departures. */
export function presenceIn(journals: readonly JournalRecords[], asked: readonly string[]): Presence[] {
  const places = new IntList();
  return journals.map(({ ticks, label }) => new Presence(ticks, journals.length > 1 ? label : null, asked, places));
}
