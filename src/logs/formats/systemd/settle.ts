import { MINUTE, SECOND } from "../../../util/duration.js";
import type { Draft, FormatRule } from "../../format.js";
import { tieOomKills } from "./oom.js";
import * as rules from "./rules.js";
import { identifyUnits, LOGIN, SYSTEM_MANAGER, TOGETHER } from "./units.js";

const { CLOCK_READING, CLOCK_STEP, FINISHED, MAIN_EXITS, REBOOT, RESULT, STOPPED, STOPPING } = rules;
const SMALLEST_STEP = 30;
/** By default, systemd waits 90 s for a unit to stop. */
const LONGEST_STOP = 100 * SECOND;

export function settleSystemd(events: Draft): void {
  identifyUnits(events);
  if (events.mayHold(({ kind }) => kind === "retry" || kind === "gave-up")) dropEchoes(events);
  if (events.mayHold(({ cause }) => cause === "oom")) tieOomKills(events);
  foldExits(events);
  settleHost(events);
}

/** After a retry, or after giving up, systemd logs a stop and a failure although nothing is running. */
function dropEchoes(events: Draft): void {
  const verdicts = events.rowBySession();
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    const verdict = verdicts.get(row);
    const isSoon = verdict !== undefined && events.time(row) - events.time(verdict) <= TOGETHER;
    const hasGivenUp = isSoon && events.rule(verdict).kind === "gave-up";
    const isFailure = rule.exit === "crashed" || rule.kind === "no-start" || rule.kind === "gave-up";
    if (rule.kind === "start") verdicts.forget(row);
    else if (hasGivenUp ? isFailure : isSoon && (rule === STOPPED || rule === STOPPING)) events.drop(row);
    else if (rule.kind === "retry" || rule.kind === "gave-up") verdicts.keep(row);
  }
}

/**
 * Up to three lines describe one exit. The first says the most, and the second may give its cause.
 * A kick is answered by the last of them, `Stopped`, which is when the stop was complete.
 */
function foldExits(events: Draft): void {
  const exits = events.rowBySession();
  const kicks = events.rowBySession();
  const statusOf = (row: number) => (events.rule(row).status ?? "") + (events.field(row, "status") ?? "");
  const recast = (row: number, rule: FormatRule) => {
    events.setField(row, "status", statusOf(row));
    events.setRule(row, rule);
  };
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.kind === "start" || rule.kind === "kick") exits.forget(row);
    if (rule.kind === "start") kicks.forget(row);
    if (rule.kind === "kick") kicks.keep(row);
    if (rule.kind !== "exit") continue;
    const first = exits.get(row);
    const isKicked = kicks.get(row) !== undefined;
    const byResult = rule === RESULT && !isKicked ? rules.EXIT_BY_RESULT.get(events.field(row, "status")) : undefined;
    const isRepeat = first !== undefined && rule !== STOPPED && rule === events.rule(first);
    if (first === undefined || isRepeat || MAIN_EXITS.includes(rule)) {
      if (first !== undefined) kicks.forget(row);
      if (byResult) recast(row, byResult);
      exits.keep(row);
    } else if (rule === STOPPED && isKicked) {
      events.setRule(row, events.rule(first));
      events.setField(row, "status", events.field(first, "status"));
      events.drop(first);
      exits.keep(row);
      kicks.forget(row);
    } else {
      const isClean = events.rule(first).exit === "ended";
      if (byResult) recast(first, byResult);
      // A unit that stops at once logs no `Stopping`.
      else if (rule === STOPPED && isClean && events.time(row) - events.time(first) <= TOGETHER) recast(first, STOPPED);
      events.drop(row);
    }
    // A oneshot that remains after its exit is stopped later, in lines of their own.
    if (rule === FINISHED) exits.forget(row);
  }
}

/** Only the system's manager speaks for the host, and it says each thing more than once. */
function settleHost(events: Draft): void {
  const stopsByManager = new Map<string, number[]>();
  let [hostStop, sleep]: (number | undefined)[] = [];
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.kind === "suspend" || rule.kind === "resume") {
      // Both the kernel and systemd-sleep tell of it, and the first is nearer.
      if (sleep !== undefined && events.rule(sleep).kind === rule.kind && events.rule(sleep) !== rule) events.drop(row);
      else sleep = row;
    }
    if (rule !== STOPPING && rule !== rules.SWITCH_ROOT && rule.kind !== "host-stop") continue;
    const manager = events.field(row, "pid") ?? SYSTEM_MANAGER;
    const stops = stopsByManager.get(manager) ?? [];
    stopsByManager.set(manager, stops);
    if (rule === STOPPING && LOGIN.test(events.field(row, "session") ?? ""))
      events.setRule(row, rules.STOPPING_AT_LOGOUT);
    else if (rule === STOPPING) stops.push(row);
    else if (rule.kind === "host-stop" && manager === SYSTEM_MANAGER) {
      const isRepeat = hostStop !== undefined && events.time(row) - events.time(hostStop) <= 2 * MINUTE;
      if (isRepeat && hostStop !== undefined && events.rule(hostStop) === rules.SHUTDOWN) events.drop(hostStop);
      hostStop = row;
    } else {
      const [part, reach] =
        rule.kind === "host-stop" ? [rules.STOPPING_AT_LOGOUT, LONGEST_STOP] : [rules.STOPPING_IN_BOOT, 10 * SECOND];
      for (const stop of stops.splice(0)) if (events.time(row) - events.time(stop) <= reach) events.setRule(stop, part);
      if (rule.kind === "host-stop") events.setRule(row, rules.MANAGER_EXIT);
    }
  }
}

/** A reading's `seconds` are how far the wall clock is ahead of the monotonic one. */
export function compareClocks(events: Draft): void {
  let last: { boot: string | null; lead: number } | undefined;
  for (let row = 0; row < events.length; row++) {
    if (events.rule(row) !== CLOCK_READING) continue;
    const reading = { boot: events.field(row, "boot"), lead: events.count(row, "seconds") ?? Number.NaN };
    const step = reading.lead - (last?.lead ?? reading.lead);
    if (last && last.boot !== reading.boot) events.setRule(row, REBOOT);
    else if (Math.abs(step) >= SMALLEST_STEP) events.setRule(row, CLOCK_STEP);
    else events.drop(row);
    events.setField(row, "seconds", `${step}`);
    last = reading;
  }
}
