import { CAUSES, type Cause } from "../../model/causes.js";
import type { DaemonEvent, Ending, PairingPolicy, Rule } from "../../model/event.js";
import type { LogRecords } from "../../model/records.js";
import type { ExitKind } from "../../model/report.js";
import { MINUTE, SECOND } from "../../util/duration.js";
import { ON_REQUEST, supervisorOf } from "../../wording/evidence.js";
import { CLAIMED, IN_SHUTDOWN, NONE, type Pairs, pair, WITH_MESSAGE } from "./pair.js";

export const LONGEST_SHUTDOWN = 10 * MINUTE;
/** A shutdown gives each order within this time of the last one's end. */
const SHUTDOWN_PACE = 5 * SECOND;
/** This many kicks just before a boot were a shutdown, though the log lacks the line that says so. */
const LEAST_SHUTDOWN = 3;

/** Why each of a log's sessions ended: which exit answers which kick, and the cause of both. */
export class Endings {
  readonly policy: PairingPolicy;
  private readonly pairs: Pairs;
  private readonly orderlyBoots = new Set<DaemonEvent>();

  constructor(
    private readonly log: LogRecords,
    withinMs: number | undefined,
    /** The kicks and exits that `quietgap kick` set off. */
    private readonly requested: ReadonlySet<number>,
  ) {
    const { pairing } = log.format;
    this.policy = { ...pairing, afterMs: withinMs ?? pairing.afterMs };
    this.pairs = pair(log, this.policy);
    for (const row of requested) if (log.events.rule(row).kind === "exit") this.mark(row, CLAIMED);
    if (pairing.supervised) for (const event of log.daemonEvents) this.markShutdown(event);
  }

  has(row: number, flags: number): boolean {
    return ((this.pairs.flags[row] ?? 0) & flags) !== 0;
  }

  partner(row: number): number {
    return this.pairs.partnerOf[row] ?? NONE;
  }

  /** Of a kick, or of an exit that answers none. */
  cause(row: number): Cause | null {
    const { cause, exit } = this.log.events.rule(row);
    if (cause) return cause;
    if (this.isRequested(row)) return null;
    if (this.has(row, IN_SHUTDOWN)) return "shutdown";
    if (this.has(row, WITH_MESSAGE)) return "message";
    return exit === "crashed" ? "crash" : null;
  }

  /** Rows with the same number agree in their cause, their order, their kind of exit and in being routine. */
  readonly sortOf = (row: number): number =>
    8 * this.log.events.ruleNumber(row) +
    (this.isRequested(row) ? 4 : 0) +
    (this.has(row, IN_SHUTDOWN) ? 2 : 0) +
    (this.has(row, WITH_MESSAGE) ? 1 : 0);

  isRequested(row: number): boolean {
    return this.requested.size > 0 && this.requested.has(row);
  }

  /** Who gave the order of a kick or an exit, and why, where its cause says too little. */
  order(row: number): Pick<Rule, "by" | "says"> {
    return this.isRequested(row) ? ON_REQUEST : this.log.events.rule(row);
  }

  exitKind(row: number): ExitKind {
    if (this.isRequested(row)) return "stopped";
    return this.has(row, IN_SHUTDOWN) ? "stopped" : (this.log.events.rule(row).exit ?? "unclear");
  }

  isRoutine(row: number): boolean {
    const cause = this.cause(row);
    return this.log.events.rule(row).routine ?? (cause !== null && CAUSES[cause].routine === true);
  }

  /** The row whose cause an exit has: its kick's, or else its own. */
  origin(exit: number): number {
    return this.partner(exit) === NONE ? exit : this.partner(exit);
  }

  leavesItUp(exit: number): boolean {
    return this.log.events.rule(this.origin(exit)).overlaps === true;
  }

  hasShutdownBefore(boot: DaemonEvent): boolean {
    return this.orderlyBoots.has(boot);
  }

  /** For an exit, a failed start, or the line at which the supervisor gave up. */
  at(row: number): Ending {
    const { events, format } = this.log;
    const { kind } = events.rule(row);
    const origin = this.origin(row);
    const { by, says } = this.order(origin);
    const isKick = origin !== row || this.isRequested(row);
    return {
      cause: kind === "gave-up" ? kind : this.cause(origin),
      kind: kind === "gave-up" || kind === "no-start" ? kind : "exit",
      isKick,
      exitKind: this.exitKind(row),
      by: by ?? (isKick || kind === "gave-up" ? supervisorOf(format) : undefined),
      phrase: says,
      detail: events.status(origin),
    };
  }

  /** An orderly shutdown is one event: the unexplained kicks that run up to its line, or follow it, are part of it. */
  private markShutdown(event: DaemonEvent): void {
    const { events } = this.log;
    const isBoot = event.kind === "reboot";
    if (!isBoot && event.kind !== "host-stop" && event.kind !== "daemon-stop") return;
    const rows = this.ordersLeadingUpTo(event.row, isBoot && event.row > 0 ? events.time(event.row - 1) : event.at);
    if (isBoot && rows.filter((row) => events.rule(row).kind === "kick").length < LEAST_SHUTDOWN) return;
    if (isBoot) this.orderlyBoots.add(event);
    for (
      let row = event.row + 1;
      !isBoot && row < events.length && events.time(row) - event.at < LONGEST_SHUTDOWN;
      row++
    ) {
      const { kind } = events.rule(row);
      if (kind === "kick" || kind === "exit") rows.push(row);
      // A host starts a few services on its way down.
      else if (kind === "reboot" || kind === "daemon-start" || kind === event.kind) break;
      else if (kind === "start" && event.kind === "daemon-stop") break;
    }
    for (const row of rows) this.mark(row, IN_SHUTDOWN);
  }

  private mark(row: number, flag: number): void {
    this.pairs.flags[row] = (this.pairs.flags[row] ?? 0) | flag;
  }

  private ordersLeadingUpTo(lastRow: number, at: number): number[] {
    const { events } = this.log;
    const rows: number[] = [];
    const startedAgain = new Set<number>();
    let [reached, count] = [at, 0];
    for (let row = lastRow - 1; row >= 0 && at - events.time(row) < LONGEST_SHUTDOWN; row--) {
      const { kind, exit } = events.rule(row);
      if (kind === "reboot" || kind === "daemon-start" || kind === "daemon-stop" || kind === "host-stop") break;
      if (kind === "start") startedAgain.add(events.session(row));
      const isOrdered = kind === "kick" || (kind === "exit" && exit === "stopped" && this.partner(row) === NONE);
      if (!isOrdered || startedAgain.has(events.session(row))) continue;
      const answer = kind === "kick" ? this.partner(row) : row;
      rows.push(row);
      if (answer !== NONE && events.time(answer) < reached - SHUTDOWN_PACE) continue;
      // One slow service holds the shutdown up, and all that was stopped meanwhile belongs to it too.
      count = rows.length;
      reached = Math.min(reached, events.time(row));
    }
    return rows.slice(0, count);
  }
}
