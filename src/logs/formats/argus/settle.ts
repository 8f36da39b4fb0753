import { SECOND } from "../../../util/duration.js";
import type { Draft } from "../../format.js";
import { EXITS, OLD_PROMPT, RERENDER, RUNNER_START } from "./rules.js";

const REPEAT_WINDOW = 15 * SECOND;
const SAME_KICK = 2 * SECOND;
const LAUNCH_TIME = 5 * SECOND;

export function settleArgus(events: Draft): void {
  if (events.mayHold((rule) => rule === RERENDER)) dropEchoesOfRevives(events);
  const repeats = new RepeatedExits(events);
  const supervisorFiles = new Set<number>();
  /** The file of the last launch since the daemon started. Unless that is the supervisor's, the daemon ran it. */
  let launchedIn: number | undefined;

  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.daemon === "supervisor") supervisorFiles.add(events.file(row));
    if (rule === RUNNER_START) launchedIn = events.file(row);
    else if (rule.kind === "exit") repeats.check(row);
    else if (rule.kind === "daemon-start") launchedIn = undefined;
    else if (rule.kind === "daemon-stop") {
      // Only the shutdown of the process that owns the agents proves that none was left.
      const isOwner = rule.daemon === "supervisor" || (launchedIn !== undefined && !supervisorFiles.has(launchedIn));
      events.setField(row, "alive", isOwner ? "0" : null);
    }
  }
}

/** A revive's kick logs a KickRerender too. The revive is kept, since it names the role. */
function dropEchoesOfRevives(events: Draft): void {
  const lastKick = events.rowBySession();
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.kind !== "kick") continue;
    const before = lastKick.get(row);
    if (before !== undefined && events.rule(before) !== rule && events.time(row) - events.time(before) <= SAME_KICK) {
      events.drop(rule === RERENDER ? row : before);
      lastKick.forget(row);
    } else lastKick.keep(row);
  }
}

/** One exit can stand in both files, and the daemon can repeat it under the same pid. */
class RepeatedExits {
  private readonly lastExit;
  private readonly hasTwin = new Set<number>();

  constructor(private readonly events: Draft) {
    this.lastExit = events.rowBySession();
  }

  check(row: number): void {
    const { events } = this;
    const first = this.lastExit.get(row);
    if (
      first === undefined ||
      Math.abs(events.time(row) - events.time(first)) > REPEAT_WINDOW ||
      !this.repeats(first, row)
    ) {
      this.lastExit.keep(row);
      return;
    }
    // Only the daemon's line tells the pid and whether a restart was queued.
    if (events.rule(first) === EXITS.supervisor.stopped && events.rule(row) === EXITS.daemon.stoppedForGood) {
      events.setRule(first, EXITS.supervisor.stoppedForGood);
    }
    events.setField(first, "pid", events.field(first, "pid") ?? events.field(row, "pid"));
    if (events.rule(first).daemon !== events.rule(row).daemon) this.hasTwin.add(first);
    events.drop(row);
  }

  private repeats(first: number, row: number): boolean {
    const { events } = this;
    const [firstPid, pid] = [events.count(first, "pid"), events.count(row, "pid")];
    if (firstPid && pid) return firstPid === pid;
    const [firstRule, rule] = [events.rule(first), events.rule(row)];
    const agrees = firstRule.exit === rule.exit || events.field(first, "status") === events.field(row, "status");
    return firstRule.daemon !== rule.daemon && agrees && !this.hasTwin.has(first);
  }
}

// The old grammar does not mark where a prompt ends, but the launch that it belongs to is logged next.
// A line between the two that is not dated between them was quoted by the prompt.
export function dropQuotedLines(events: Draft): void {
  if (!events.mayHold((rule) => rule === OLD_PROMPT)) return;
  let prompt = -1;
  let between: number[] = [];
  for (let row = 0; row < events.length; row++) {
    if (prompt < 0 && events.rule(row) !== OLD_PROMPT) continue;
    const elapsed = events.time(row) - events.time(Math.max(0, prompt));
    if (events.rule(row) === OLD_PROMPT) {
      prompt = row;
      between = [];
    } else if (!(elapsed >= 0 && elapsed <= LAUNCH_TIME)) {
      between.push(row);
    } else if (events.rule(row) === RUNNER_START) {
      for (const quoted of between) events.drop(quoted);
      prompt = -1;
    }
  }
}
