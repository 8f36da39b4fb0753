import { QUOTE } from "../scan/ascii.js";
import type { TextId } from "../scan/text-pool.js";
import { Session, type TickDigest } from "./digest.js";
import {
  AT,
  AWAKE,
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
export interface Run {
  start: number;
  length: number;
  /** The steps of which it took the first, and the step whose value follows it. */
  first: Step[];
  last: Step;
  listed: Session[];
  told: { role: number; session: Session; text: TextId }[];
}

/** Enough for a session's two states in each of a few layouts. */
const RUNS_KEPT = 6;

/** Reads a line along the layouts of earlier ticks, and checks each value on the way as the full parse would. */
export class TickWalker {
  private readonly values = new ValueReader();
  /** By the number of a step, the runs that came after its value. In `about`, each session keeps its own. */
  private readonly runs: (Run[] | undefined)[] = [];
  /** Runs point into the block, so these lists of them are emptied when it leaves the buffer. */
  private inUse: Run[][] = [];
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
    let described = this.nobody;
    values.view = view;
    values.end = end;
    digest.clear();
    if (block !== this.block) this.enter(block);
    for (let steps = first, runs = this.runsAfter(0), at = start; ; ) {
      let run: Run | undefined;
      let to = -1;
      for (let tried = 0; to < 0; tried++) {
        run = tried < runs.length ? runs[tried] : this.walkRun(steps, at);
        if (!run) return false;
        const isKnown = tried < runs.length;
        if (isKnown && (run.first !== steps || !repeats(run, view, at, end))) continue;
        to = this.endOfValue(run.last, at + run.length);
        if (to >= 0 && (tried > 0 || !isKnown)) this.putFirst(runs, run, tried);
      }
      const { listed, told, last, length } = run as Run;
      for (let place = 0; place < listed.length; place++) digest.alive.push(listed[place] as Session);
      for (let place = 0; place < told.length; place++) {
        const { role, session, text } = told[place] as Run["told"][number];
        if (role === NAME) described.name = text;
        else if (role === STARTED) described.started = text;
        else if (role === UNCHECKED) digest.unchecked.push(session);
        else {
          described = session;
          described.describedIn = digest.serial;
          described.name = described.started = described.progressAt = 0;
        }
      }

      const { role } = last;
      if (role === PROGRESS) described.progressAt = at + length;
      else if (role === END) digest.facts = last.facts;
      else if (!this.take(role, at + length, to)) return false;
      if (role === END) return to === end;
      runs = role <= FIGURE && described !== this.nobody ? described.runs : this.runsAfter(last.number);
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

  private enter(block: Buffer): void {
    for (const runs of this.inUse) runs.length = 0;
    this.inUse = [];
    this.block = block;
  }

  private putFirst(runs: Run[], run: Run, from: number): void {
    if (runs.length === 0) this.inUse.push(runs);
    if (from >= runs.length && runs.length < RUNS_KEPT) runs.push(run);
    for (let place = Math.min(from, runs.length - 1); place > 0; place--) runs[place] = runs[place - 1] as Run;
    runs[0] = run;
  }

  private runsAfter(step: number): Run[] {
    const { runs } = this;
    while (runs.length <= step) runs.push(undefined);
    runs[step] ??= [];
    return runs[step];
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
    if (role === FIGURE) return true;
    const amount = role === AT ? values.instant(from, to) : values.number(from, to);
    if (role === AT) digest.at = amount;
    else if (role === OPEN) digest.open = amount;
    else if (role === UPTIME) digest.uptime = amount;
    else if (role === AWAKE) digest.awake = amount;
    return role === AT ? !Number.isNaN(amount) : amount >= 0 && (role !== OPEN || Number.isSafeInteger(amount));
  }

  /** Takes steps one by one, up to the next value that often changes. */
  private walkRun(first: Step[], start: number): Run | undefined {
    const { values, nobody } = this;
    const { ids, details } = this.digest.texts;
    const listed: Run["listed"] = [];
    const told: Run["told"] = [];
    for (let steps = first, at = start, tried = 0, before = nobody; tried < steps.length; ) {
      const step = steps[tried++] as Step;
      const from = at + step.fixed.length;
      const to = step.fixed.isAt(values.view, at, values.end) ? this.endOfValue(step, from) : -1;
      if (to < 0) continue;
      // The two likeliest steps stay in front, however many hosts and boots there are.
      if (tried > 2) steps.copyWithin(1, 0, tried - 1)[0] = step;
      const { role } = step;
      if (role > REMARK) return { start, length: from - start, first, last: step, listed, told };
      if (role === SESSION) {
        // Sessions mostly keep their order, so the one that followed last time is tried first.
        if (!before.follower || !values.is(before.follower.id, ids, from, to))
          before.follower = this.sessionAt(from, to);
        before = before.follower;
        listed.push(before);
      } else if (role <= DESCRIBED) {
        const session = this.sessionAt(from, to);
        if (session.id === this.dropped) return undefined;
        told.push({ role, session, text: 0 });
      } else if (role !== REMARK) told.push({ role, session: nobody, text: values.idIn(details, from, to) });
      steps = step.next;
      at = to;
      tried = 0;
    }
    return undefined;
  }

  private sessionAt(from: number, to: number): Session {
    return this.digest.sessionOf(this.values.idIn(this.digest.texts.ids, from, to));
  }
}

function repeats({ start, length }: Run, view: DataView, at: number, end: number): boolean {
  if (at + length > end) return false;
  if (length < 8) {
    for (let next = 0; next < length; next++)
      if (view.getUint8(start + next) !== view.getUint8(at + next)) return false;
    return true;
  }
  // Eight bytes of text read as a float are equal only if the bytes are. Runs differ most near their ends.
  for (let next = length - 8; next > 0; next -= 8)
    if (view.getFloat64(start + next, true) !== view.getFloat64(at + next, true)) return false;
  return view.getFloat64(start, true) === view.getFloat64(at, true);
}
