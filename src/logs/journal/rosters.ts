import type { Roster, Rosters } from "../../model/records.js";
import { IntList } from "../../util/int-list.js";
import { type TextId, TextPool } from "../scan/text-pool.js";
import type { Attendee, TickDigest } from "./digest.js";

export type PackedRosters = ReturnType<RosterTable["pack"]>;

/** Only ids need to be known across ranges, so the names and starts stay in a pool of the range's own. */
export interface RosterTexts {
  ids: TextPool;
  details: TextPool;
}

/** The rosters of one range of lines. A tick that has the sessions of the one before adds nothing to it. */
export class RosterTable implements Rosters {
  constructor(
    private readonly texts: RosterTexts,
    /** Each member is three texts: its id, its name, and when its process started. */
    private readonly members = new IntList(),
    /** Each roster is a count of the live, a count of the unchecked, and then where each of them is in `members`. */
    private readonly lists = new IntList(),
  ) {}

  /** `textIds` maps the ids of the packed table to those of `ids`. */
  static unpack({ members, lists, details }: PackedRosters, ids: TextPool, textIds: Int32Array): RosterTable {
    const own = members.slice();
    for (let member = 0; member < own.length; member += 3) own[member] = textIds[own[member] as number] as number;
    return new RosterTable({ ids, details: TextPool.toRead(details) }, new IntList(own), new IntList(lists));
  }

  pack() {
    return { members: this.members.pack(), lists: this.lists.pack(), details: this.texts.details.pack() };
  }

  /** The tick's roster, which is `before` if nothing has changed. */
  add({ alive, unchecked, serial }: TickDigest, before: Roster | undefined): Roster {
    const { lists } = this;
    const count = alive.length + unchecked.length;
    let isKnown =
      before !== undefined && this.alive(before) === alive.length && this.unchecked(before) === unchecked.length;
    for (let place = 0; place < count; place++) {
      const session = (place < alive.length ? alive[place] : unchecked[place - alive.length]) as Attendee;
      this.enrol(session, session.describedIn === serial);
      isKnown &&= this.member(before as Roster, place) === session.member;
    }
    if (isKnown) return before as Roster;

    const roster = lists.length;
    lists.push(alive.length);
    lists.push(unchecked.length);
    for (let place = 0; place < alive.length; place++) lists.push((alive[place] as Attendee).member);
    for (let place = 0; place < unchecked.length; place++) lists.push((unchecked[place] as Attendee).member);
    // Where hosts share an id, its members take turns, and differ though the host's roster does not.
    if (before === undefined || !this.isSame(roster, this, before)) return roster;
    lists.length = roster;
    return before;
  }

  private enrol(session: Attendee, isDescribed: boolean): void {
    const name = isDescribed ? session.name : 0;
    const started = isDescribed ? session.started : 0;
    if (session.memberName === name && session.memberStart === started) return;
    const { members } = this;
    session.member = members.length;
    session.memberName = name;
    session.memberStart = started;
    members.push(session.id);
    members.push(name);
    members.push(started);
  }

  isSame(roster: Roster, others: Rosters, other: Roster): boolean {
    const those = others as RosterTable;
    const alive = this.alive(roster);
    const unchecked = this.unchecked(roster);
    if (alive !== those.alive(other) || unchecked !== those.unchecked(other)) return false;
    // A newcomer is most often at the end.
    for (let place = alive + unchecked - 1; place >= 0; place--) {
      if (those === this && this.member(roster, place) === this.member(other, place)) continue;
      const isSame =
        this.id(roster, place) === those.id(other, place) &&
        this.isSameDetail(this.name(roster, place), those, those.name(other, place)) &&
        this.isSameDetail(this.started(roster, place), those, those.started(other, place));
      if (!isSame) return false;
    }
    return true;
  }

  isSameDetail(detail: TextId, others: Rosters, other: TextId): boolean {
    return others === this ? detail === other : this.detail(detail) === others.detail(other);
  }

  alive(roster: Roster): number {
    return this.lists.get(roster);
  }

  unchecked(roster: Roster): number {
    return this.lists.get(roster + 1);
  }

  member(roster: Roster, place: number): number {
    return this.lists.get(roster + 2 + place);
  }

  id(roster: Roster, place: number): TextId {
    return this.members.get(this.member(roster, place));
  }

  name(roster: Roster, place: number): TextId {
    return this.members.get(this.member(roster, place) + 1);
  }

  started(roster: Roster, place: number): TextId {
    return this.members.get(this.member(roster, place) + 2);
  }

  detail(number: TextId): string {
    return this.texts.details.decode(number);
  }

  text(id: TextId): string {
    return this.texts.ids.decode(id);
  }

  numberOf(text: string): TextId {
    return this.texts.ids.idOf(text);
  }

  narrow(roster: Roster, ids: ReadonlySet<TextId>): Roster {
    const { lists } = this;
    const [narrowed, alive] = [lists.length, this.alive(roster)];
    lists.push(0);
    lists.push(0);
    for (let place = 0; place < alive + this.unchecked(roster); place++) {
      if (!ids.has(this.id(roster, place))) continue;
      const count = narrowed + Number(place >= alive);
      lists.set(count, lists.get(count) + 1);
      lists.push(this.member(roster, place));
    }
    return narrowed;
  }
}
