import type { Events, PairingPolicy } from "../../model/event.js";
import type { LogRecords } from "../../model/records.js";
import { MINUTE } from "../../util/duration.js";

export const NONE = -1;
/** Flags of a row. */
export const FOLDED = 1;
export const CLAIMED = 2;
export const ESCALATED = 4;
export const WITH_MESSAGE = 8;
export const NO_OP = 16;
const CLOSED = 32;
/** A new start followed at once. */
export const RESTARTED = 64;
export const IN_SHUTDOWN = 128;
/** A start this soon after a kick's exit makes the kick a restart. */
const RESTART_TIME = MINUTE;
/** An exit logged after its kick may still be stamped a little before it. */
const DISORDER = 2 * MINUTE;

export interface Pairs {
  /** For a kick's row, the row of its exit, and the other way round; or NONE. */
  partnerOf: Int32Array;
  flags: Uint8Array;
}

/** Pairs kicks with exits, one to one, by session. It is the same for every format; only the policy differs. */
export function pair({ events, format, keyless }: LogRecords, policy: PairingPolicy): Pairs {
  const pairing = new Pairing(events, policy);
  for (let row = 0; row < events.length; row++) {
    const { kind, neverAnswers } = events.rule(row);
    const session = keyless ? 0 : events.session(row);
    if (kind === "message") pairing.message(row);
    else if (kind === "reboot") pairing.reboot(row);
    else if (kind === "escalate") pairing.escalate(session);
    // Among lines that name their session, one that does not could be anybody's.
    else if (session === 0 && !keyless) continue;
    else if (kind === "kick") pairing.kick(row, session);
    else if (kind === "exit") pairing.exit(row, session, neverAnswers);
    else if (kind === "retry") pairing.restart(row, session, Number.POSITIVE_INFINITY);
    else if (kind === "cancel") pairing.close(session, NO_OP);
    else if (kind === "start" && !keyless) {
      if (policy.startConfirms) pairing.exit(row, session);
      pairing.restart(row, session, format.restartsWithinMs ?? -1);
      pairing.close(session, 0);
    }
  }
  return { partnerOf: pairing.partnerOf, flags: pairing.flags };
}

class Pairing implements Pairs {
  readonly partnerOf: Int32Array;
  readonly flags: Uint8Array;
  /** Each session's open kicks are a stack: its newest, and under each kick the one before. */
  private readonly newestKick: Int32Array;
  private readonly kickBelow = new Map<number, number>();
  private readonly spareExit: Int32Array;
  /** Each session's latest kick or exit, until it starts again. */
  private readonly lastEnd: Int32Array;
  private readonly kicks: number[] = [];
  private oldestUnescalated = 0;
  private bootRow = 0;

  constructor(
    private readonly events: Events,
    private readonly policy: PairingPolicy,
  ) {
    this.partnerOf = new Int32Array(events.length).fill(NONE);
    this.flags = new Uint8Array(events.length);
    this.newestKick = new Int32Array(events.sessionCount).fill(NONE);
    this.lastEnd = new Int32Array(events.sessionCount).fill(NONE);
    this.spareExit = new Int32Array(events.sessionCount).fill(NONE);
  }

  kick(row: number, session: number): void {
    const open = this.openKick(session);
    if (this.policy.supervised && open !== NONE) {
      this.mark(row, FOLDED);
      return;
    }
    this.kicks.push(row);
    this.lastEnd[session] = row;
    if (open !== NONE) this.kickBelow.set(row, open);
    this.newestKick[session] = row;
    // An exit just before is claimed for now. The kick stays open, in case a nearer one follows.
    const earlier = this.spareExit[session] as number;
    const { beforeMs } = this.policy;
    if (earlier >= this.bootRow && beforeMs > 0 && Math.abs(this.between(earlier, row)) <= beforeMs)
      this.claim(row, earlier);
    this.spareExit[session] = NONE;
  }

  exit(row: number, session: number, neverAnswers = false): void {
    this.lastEnd[session] = row;
    if (neverAnswers) return;
    for (let kick = this.openKick(session); kick !== NONE; kick = this.openKick(session)) {
      this.newestKick[session] = this.kickBelow.get(kick) ?? NONE;
      this.mark(kick, CLOSED);
      const delay = this.between(kick, row);
      const earlier = this.partnerOf[kick] as number;
      const isNearer = earlier === NONE || this.policy.supervised || delay <= this.between(earlier, kick);
      if (delay > this.policy.afterMs || delay < -DISORDER || !isNearer) continue;
      if (earlier !== NONE) {
        this.flags[earlier] = 0;
        this.partnerOf[earlier] = NONE;
      }
      this.claim(kick, row);
      return;
    }
    if (this.events.rule(row).kind === "exit") this.spareExit[session] = row;
  }

  /** Marks the kick or the exit that a new start follows. `afterExitMs` is how soon it must, where there was no kick. */
  restart(row: number, session: number, afterExitMs: number): void {
    const last = this.lastEnd[session] ?? NONE;
    if (last < this.bootRow) return;
    const kick = this.events.rule(last).kind === "kick" ? last : (this.partnerOf[last] ?? NONE);
    const limit = kick === NONE ? afterExitMs : Math.max(afterExitMs, RESTART_TIME);
    if (this.between(last, row) <= limit) this.mark(kick === NONE ? last : kick, RESTARTED);
    this.lastEnd[session] = NONE;
  }

  close(session: number, flag: number): void {
    const open = this.openKick(session);
    if (open !== NONE) this.mark(open, CLOSED | flag);
    this.newestKick[session] = NONE;
    if (this.policy.supervised) this.spareExit[session] = NONE;
  }

  reboot(row: number): void {
    this.bootRow = row;
    this.oldestUnescalated = this.kicks.length;
  }

  /** Where the line names no session, it is about the kick that has waited longest. */
  escalate(session: number): void {
    const { kicks, flags } = this;
    if (session === 0) {
      while ((flags[kicks[this.oldestUnescalated] ?? NONE] ?? 0) & (CLOSED | ESCALATED)) this.oldestUnescalated++;
    }
    const kick = session === 0 ? (kicks[this.oldestUnescalated] ?? NONE) : this.openKick(session);
    if (kick !== NONE) this.mark(kick, ESCALATED);
  }

  message(row: number): void {
    const { events, kicks } = this;
    for (let index = kicks.length - 1; index >= 0; index--) {
      const kick = kicks[index] as number;
      if (Math.abs(this.between(kick, row)) > (this.policy.messageMs ?? 0)) return;
      if (events.name(kick) !== events.name(row) || (this.flags[kick] as number) & WITH_MESSAGE) continue;
      this.mark(kick, WITH_MESSAGE);
      return;
    }
  }

  private openKick(session: number): number {
    const kick = this.newestKick[session] as number;
    return kick >= this.bootRow ? kick : NONE;
  }

  private claim(kick: number, exit: number): void {
    this.partnerOf[kick] = exit;
    this.partnerOf[exit] = kick;
    this.mark(exit, CLAIMED);
  }

  private mark(row: number, flag: number): void {
    this.flags[row] = (this.flags[row] as number) | flag;
  }

  private between(earlier: number, later: number): number {
    return this.events.time(later) - this.events.time(earlier);
  }
}
