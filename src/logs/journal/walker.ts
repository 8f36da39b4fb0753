import { QUOTE } from "../scan/ascii.js";
import type { TextId } from "../scan/text-pool.js";
import { Session, type TickDigest } from "./digest.js";
import {
  AT,
  BUSY,
  DESCRIBED,
  END,
  FIGURE,
  NAME,
  OPEN,
  PROGRESS,
  REMARK,
  SESSION,
  STARTED,
  type Step,
  UNCHECKED,
  UPTIME,
} from "./steps.js";
import { ValueReader } from "./values.js";

/**
 * The bytes of a line between two values that often change, and what they say of its sessions.
 * After the same step the same bytes say the same, so in later lines they are compared and not walked again.
 */
export interface Passage {
  start: number;
  length: number;
  /** The steps of which it took the first, and the step whose value follows it. */
  first: Step[];
  last: Step;
  /** Where the passages after that value are kept. In `about`, each session keeps its own. */
  sequels: Keeper;
  alive: readonly Session[];
  unchecked: readonly Session[];
  entry: Entry | undefined;
  /** The passage that was seen in its place before it. */
  older: Passage | undefined;
}

/** A part of an entry of `about`. With no session it goes on from the last passage. A text that it lacks is 0. */
interface Entry {
  session: Session | undefined;
  name: TextId;
  started: TextId;
  next: Entry | undefined;
}

interface Keeper {
  passages: Passage | undefined;
}

/** Enough for a session's two states in each of a few layouts. */
const PASSAGES_KEPT = 6;
const NOBODY: readonly Session[] = [];

/** Reads a line along the layouts of earlier ticks, and checks each value on the way as the full parse would. */
export class TickWalker {
  private readonly values = new ValueReader();
  private readonly keepers = new Map<Step, Keeper>();
  private readonly openings: Keeper = { passages: undefined };
  /** Passages point into the block, so these lose theirs when it leaves the buffer. */
  private inUse: Keeper[] = [];
  private block: Buffer | undefined = undefined;
  /** Its follower is the first in a list. */
  private readonly nobody = new Session(0);
  /** A parsed tick has no such key in `about`, since zod drops it. */
  private readonly dropped: TextId;

  constructor(private readonly digest: TickDigest) {
    this.dropped = digest.texts.ids.idOf("__proto__");
  }

  /** Fills the digest. Returns false if the line has another layout, or a value that only the full parse can judge. */
  walk(first: Step[], block: Buffer, view: DataView, start: number, end: number): boolean {
    const { digest, values } = this;
    let described: Session | undefined;
    if (block !== this.block) this.enter(block, view);
    values.end = end;
    digest.clear();
    for (let steps = first, keeper = this.openings, at = start; ; ) {
      let passage = keeper.passages;
      let to = -1;
      while (to < 0) {
        while (passage && (passage.first !== steps || !repeats(passage, view, at, end))) passage = passage.older;
        passage ??= this.addPassage(keeper, steps, at);
        if (!passage) return false;
        to = this.endOfValue(passage.last, at + passage.length);
        if (to < 0) passage = passage.older;
      }
      const { alive, unchecked, last, length, sequels } = passage as Passage;
      for (let place = 0; place < alive.length; place++) digest.alive.push(alive[place] as Session);
      for (let place = 0; place < unchecked.length; place++) digest.unchecked.push(unchecked[place] as Session);
      for (let entry = passage?.entry; entry; entry = entry.next) {
        if (entry.session) {
          described = entry.session;
          described.describedIn = digest.serial;
          described.name = described.started = described.progressAt = 0;
        }
        (described as Session).name |= entry.name;
        (described as Session).started |= entry.started;
      }

      const { role } = last;
      if (role === END) {
        digest.facts = last.facts;
        return to === end;
      }
      if (role === PROGRESS) (described as Session).progressAt = at + length;
      else if (role !== FIGURE && !this.take(role, at + length, to)) return false;
      keeper = role <= FIGURE && described ? described : sequels;
      steps = last.next;
      at = to;
    }
  }

  /** Progress matters only in an idle tick, so it is not read until then. */
  readonly progressOf = ({ progressAt: from }: Session): Session["progress"] => {
    const { values } = this;
    if (from === 0) return undefined;
    const isText = values.view.getUint8(from - 1) === QUOTE;
    return isText ? values.text(from, values.endOfText(from)) : values.number(from, values.endOfNumber(from));
  };

  private enter(block: Buffer, view: DataView): void {
    for (const keeper of this.inUse) keeper.passages = undefined;
    this.inUse = [];
    this.block = block;
    this.values.view = view;
  }

  private endOfValue({ isText, role }: Step, from: number): number {
    return isText ? this.values.endOfText(from) : role === END ? from : this.values.endOfNumber(from);
  }

  /** Returns false if a tick may not have this value. */
  private take(role: number, from: number, to: number): boolean {
    const { digest, values } = this;
    if (role === BUSY) {
      if (digest.hasFocus) digest.busy.push(this.sessionAt(from, to));
      else digest.busy.length++;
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

  private addPassage(keeper: Keeper, steps: Step[], start: number): Passage | undefined {
    const passage = this.walkPassage(steps, start);
    if (!passage) return undefined;
    if (!keeper.passages) this.inUse.push(keeper);
    passage.older = keeper.passages;
    keeper.passages = passage;
    let oldest = passage;
    for (let kept = 1; kept < PASSAGES_KEPT && oldest.older; kept++) oldest = oldest.older;
    oldest.older = undefined;
    return passage;
  }

  /** Takes steps one by one, up to the next value that often changes. */
  private walkPassage(first: Step[], start: number): Passage | undefined {
    const { values } = this;
    const { ids, details } = this.digest.texts;
    let alive: Session[] | undefined;
    let unchecked: Session[] | undefined;
    let entry: Entry | undefined;
    let latest: Entry | undefined;
    for (let steps = first, at = start, tried = 0, before = this.nobody; tried < steps.length; ) {
      const step = steps[tried++] as Step;
      const from = at + step.fixed.length;
      const to = step.fixed.isAt(values.view, at, values.end) ? this.endOfValue(step, from) : -1;
      if (to < 0) continue;
      // The two likeliest steps stay in front, however many hosts and boots there are.
      if (tried > 2) steps.copyWithin(1, 0, tried - 1)[0] = step;
      const { role } = step;
      if (role > REMARK) {
        const sequels = this.keeperOf(step);
        return {
          start,
          length: from - start,
          first,
          last: step,
          sequels,
          alive: alive ?? NOBODY,
          unchecked: unchecked ?? NOBODY,
          entry,
          older: undefined,
        };
      }
      if (role === SESSION) {
        // Sessions mostly keep their order, so the one that followed last time is tried first.
        if (!before.follower || !values.is(before.follower.id, ids, from, to))
          before.follower = this.sessionAt(from, to);
        before = before.follower;
        alive ??= [];
        alive.push(before);
      } else if (role === UNCHECKED) {
        unchecked ??= [];
        unchecked.push(this.sessionAt(from, to));
      } else if (role !== REMARK) {
        if (role === DESCRIBED || !latest) {
          const session = role === DESCRIBED ? this.sessionAt(from, to) : undefined;
          if (session?.id === this.dropped) return undefined;
          const next: Entry = { session, name: 0, started: 0, next: undefined };
          if (latest) latest.next = next;
          entry ??= next;
          latest = next;
        }
        if (role === NAME) latest.name = values.idIn(details, from, to);
        if (role === STARTED) latest.started = values.idIn(details, from, to);
      }
      steps = step.next;
      at = to;
      tried = 0;
    }
    return undefined;
  }

  private keeperOf(step: Step): Keeper {
    const keeper = this.keepers.get(step) ?? { passages: undefined };
    this.keepers.set(step, keeper);
    return keeper;
  }

  private sessionAt(from: number, to: number): Session {
    return this.digest.sessionOf(this.values.idIn(this.digest.texts.ids, from, to));
  }
}

function repeats({ start, length }: Passage, view: DataView, at: number, end: number): boolean {
  if (at + length > end) return false;
  if (length < 8) {
    for (let next = 0; next < length; next++)
      if (view.getUint8(start + next) !== view.getUint8(at + next)) return false;
    return true;
  }
  // Eight bytes of text read as a float are equal only if the bytes are. Passages differ most near their ends.
  for (let next = length - 8; next > 0; next -= 8)
    if (view.getFloat64(start + next, true) !== view.getFloat64(at + next, true)) return false;
  return view.getFloat64(start, true) === view.getFloat64(at, true);
}
