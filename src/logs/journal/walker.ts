import { objectList } from "../../util/collections.js";
import { QUOTE } from "../scan/ascii.js";
import type { TextId } from "../scan/text-pool.js";
import { Attendee, NOBODY, type TickDigest } from "./digest.js";
import { withBoot } from "./facts.js";
import {
  AT,
  BOOT,
  BUSY,
  DESCRIBED,
  END,
  FIGURE,
  type Hop,
  NAME,
  OPEN,
  PROGRESS,
  REMARK,
  SESSION,
  STARTED,
  UNCHECKED,
  UPTIME,
} from "./hops.js";
import { ValueReader } from "./values.js";

/**
 * The bytes of a line between two values that often change, and what they say of its sessions.
 * After the same hop the same bytes say the same, so in later lines they are compared and not walked again.
 */
export interface Echo {
  start: number;
  length: number;
  /** The hops of which it took the first, and the hop whose value follows it. */
  first: Hop[];
  last: Hop;
  /** Where the echoes after that value are kept. In `about`, each session keeps its own. */
  sequels: Keeper;
  /** A list of sessions holds no value that changes often, so it lies whole in one echo. */
  alive: readonly Attendee[];
  unchecked: readonly Attendee[];
  entry: Entry | undefined;
  boot: string | undefined;
  /** The echo that was seen in its place before it. */
  older: Echo | undefined;
}

/** A part of an entry of `about`. With no session it goes on from the last echo. A text that it lacks is 0. */
interface Entry {
  session: Attendee | undefined;
  name: TextId;
  started: TextId;
  next: Entry | undefined;
}

interface Keeper {
  echoes: Echo | undefined;
}

/** Enough for a session's two states in each of a few layouts. */
const ECHOES_KEPT = 6;

/** Reads a line along the layouts of earlier ticks, and checks each value on the way as the full parse would. */
export class TickWalker {
  private readonly values = new ValueReader();
  /** By the number of the hop before them. */
  private readonly keepers = objectList<Keeper>();
  private readonly openings: Keeper = { echoes: undefined };
  /** Echoes point into the block, so these lose theirs when it leaves the buffer. */
  private readonly inUse = objectList<Keeper>();
  private block: Buffer | undefined = undefined;
  /** Its follower is the first in a list. */
  private readonly nobody = new Attendee(0);
  /** A parsed tick has no such key in `about`, since zod drops it. */
  private readonly dropped: TextId;

  constructor(private readonly digest: TickDigest) {
    this.dropped = digest.texts.ids.idOf("__proto__");
  }

  /** Fills the digest. Returns false if the line has another layout, or a value that only the full parse can judge. */
  walk(first: Hop[], view: DataView, start: number, end: number): boolean {
    const { digest, values } = this;
    let described: Attendee | undefined;
    let boot: string | undefined;
    values.end = end;
    digest.clear();
    for (let hops = first, keeper = this.openings, ofHop = keeper, at = start; ; ) {
      let echo = keeper.echoes ?? ofHop.echoes;
      let to = -1;
      while (to < 0) {
        while (echo && (echo.first !== hops || !repeats(echo, view, at, end))) echo = echo.older;
        echo ??= this.addEcho(keeper, ofHop, hops, at, described);
        if (!echo) return false;
        to = this.endOfValue(echo.last, at + echo.length);
        if (to < 0) echo = echo.older;
      }
      const { alive, unchecked, last, length, sequels } = echo as Echo;
      boot ??= echo?.boot;
      if (alive !== NOBODY) digest.alive = alive;
      if (unchecked !== NOBODY) digest.unchecked = unchecked;
      for (let entry = echo?.entry; entry; entry = entry.next) {
        if (entry.session) {
          described = entry.session;
          described.describedIn = digest.serial;
          described.name = described.started = described.progressAt = 0;
        }
        (described as Attendee).name |= entry.name;
        (described as Attendee).started |= entry.started;
      }

      const { role } = last;
      if (role === END) {
        if (boot !== undefined) last.facts = withBoot(last.facts, boot);
        digest.facts = last.facts;
        return to === end;
      }
      if (role === PROGRESS) (described as Attendee).progressAt = at + length;
      else if (role !== FIGURE && !this.take(role, at + length, to)) return false;
      keeper = role <= FIGURE && described ? described : sequels;
      ofHop = sequels;
      hops = last.next;
      at = to;
    }
  }

  /** Progress matters only in an idle tick, so it is not read until then. */
  readonly progressOf = ({ progressAt: from }: Attendee): Attendee["progress"] => {
    const { values } = this;
    if (from === 0) return undefined;
    const isText = values.view.getUint8(from - 1) === QUOTE;
    return isText ? values.text(from, values.endOfText(from)) : values.number(from, values.endOfNumber(from));
  };

  /** Comes before each walk. Inside `walk`, the second block would make V8 compile all of that again. */
  enter(block: Buffer, view: DataView): void {
    if (block === this.block) return;
    for (let keeper = this.inUse.pop(); keeper; keeper = this.inUse.pop()) keeper.echoes = undefined;
    this.block = block;
    this.values.view = view;
  }

  private endOfValue({ isText, role }: Hop, from: number): number {
    return isText ? this.values.endOfText(from) : role === END ? from : this.values.endOfNumber(from);
  }

  /** Returns false if a tick may not have this value. */
  private take(role: number, from: number, to: number): boolean {
    const { digest, values } = this;
    if (role === BUSY) {
      digest.addBusy(digest.hasFocus ? this.sessionAt(from, to) : this.nobody);
      return true;
    }
    if (role === AT) {
      digest.at = values.instant(from, to);
      return !Number.isNaN(digest.at);
    }
    const amount = values.number(from, to);
    if (role === OPEN) digest.open = amount;
    else if (role === UPTIME) digest.uptime = amount;
    else digest.awake = amount;
    return amount >= 0 && (role !== OPEN || Number.isSafeInteger(amount));
  }

  private addEcho(
    ofSession: Keeper,
    ofHop: Keeper,
    hops: Hop[],
    start: number,
    described: Attendee | undefined,
  ): Echo | undefined {
    const echo = this.walkEcho(hops, start, described ?? this.nobody);
    if (!echo) return undefined;
    // What follows the last entry of `about` is the same whichever session that was.
    const keeper = echo.entry || ofSession.echoes ? ofSession : ofHop;
    if (!keeper.echoes) this.inUse.push(keeper);
    echo.older = keeper.echoes;
    keeper.echoes = echo;
    let oldest = echo;
    for (let kept = 1; kept < ECHOES_KEPT && oldest.older; kept++) oldest = oldest.older;
    oldest.older = undefined;
    return echo;
  }

  /** Takes hops one by one, up to the next value that often changes. */
  private walkEcho(first: Hop[], start: number, lastDescribed: Attendee): Echo | undefined {
    const { values } = this;
    let alive: Attendee[] | undefined;
    let unchecked: Attendee[] | undefined;
    let entry: Entry | undefined;
    let latest: Entry | undefined;
    let boot: string | undefined;
    let described = lastDescribed;
    for (let hops = first, at = start, tried = 0, before = this.nobody; tried < hops.length; ) {
      const hop = hops[tried++] as Hop;
      const from = at + hop.fixed.length;
      const to = hop.fixed.isAt(values.view, at, values.end) ? this.endOfValue(hop, from) : -1;
      if (to < 0) continue;
      // The two likeliest hops stay in front, however many hosts and boots there are.
      if (tried > 2) hops.copyWithin(1, 0, tried - 1)[0] = hop;
      const { role } = hop;
      if (role > REMARK) {
        const sequels = this.keeperOf(hop);
        return {
          start,
          length: from - start,
          first,
          last: hop,
          sequels,
          alive: alive ?? NOBODY,
          unchecked: unchecked ?? NOBODY,
          entry,
          boot,
          older: undefined,
        };
      }
      if (role === SESSION) {
        before = this.sessionAfter(before, from, to);
        alive ??= [];
        alive.push(before);
      } else if (role === UNCHECKED) {
        unchecked ??= [];
        unchecked.push(this.sessionAt(from, to));
      } else if (role === BOOT) boot = values.text(from, to);
      else if (role !== REMARK) {
        if (role === DESCRIBED || !latest) {
          if (role === DESCRIBED) described = this.sessionAfter(described, from, to);
          const session = role === DESCRIBED ? described : undefined;
          if (session?.id === this.dropped) return undefined;
          const next: Entry = { session, name: 0, started: 0, next: undefined };
          if (latest) latest.next = next;
          entry ??= next;
          latest = next;
        }
        if (role === NAME) latest.name = this.detailAt(described.memberName, from, to);
        if (role === STARTED) latest.started = this.detailAt(described.memberStart, from, to);
      }
      hops = hop.next;
      at = to;
      tried = 0;
    }
    return undefined;
  }

  private keeperOf(hop: Hop): Keeper {
    const { keepers } = this;
    while (keepers.length <= hop.number) keepers.push({ echoes: undefined });
    return keepers[hop.number] as Keeper;
  }

  /** Sessions mostly keep their order, so the one that followed last time is tried first. */
  private sessionAfter(before: Attendee, from: number, to: number): Attendee {
    if (!before.follower || !this.values.is(before.follower.id, this.digest.texts.ids, from, to))
      before.follower = this.sessionAt(from, to);
    return before.follower;
  }

  private detailAt(likely: TextId, from: number, to: number): TextId {
    const { details } = this.digest.texts;
    return this.values.is(likely, details, from, to) ? likely : this.values.idIn(details, from, to);
  }

  private sessionAt(from: number, to: number): Attendee {
    return this.digest.sessionOf(this.values.idIn(this.digest.texts.ids, from, to));
  }
}

function repeats({ start, length }: Echo, view: DataView, at: number, end: number): boolean {
  if (at + length > end) return false;
  if (length < 8) {
    for (let next = 0; next < length; next++)
      if (view.getUint8(start + next) !== view.getUint8(at + next)) return false;
    return true;
  }
  // Eight bytes of text read as a float are equal only if the bytes are. Echoes differ most near their ends.
  for (let next = length - 8; next > 0; next -= 8)
    if (view.getFloat64(start + next, true) !== view.getFloat64(at + next, true)) return false;
  return view.getFloat64(start, true) === view.getFloat64(at, true);
}
