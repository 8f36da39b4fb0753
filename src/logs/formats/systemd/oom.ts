import { SECOND } from "../../../util/duration.js";
import { type Draft, SCOPE_MARK } from "../../format.js";
import { KERNEL_KILL, OOMD_KILL, STOPPED, VICTIM } from "./rules.js";
import { unitIn } from "./units.js";

/** A manager notices a kill within this time. */
const NOTICED = 2 * SECOND;
/** And the rest of the unit has stopped within this. */
const STOPPED_BY = 100 * SECOND;
/** No more events than this are looked through, so that a storm of kills takes linear time. */
const FURTHEST = 500;

/** Makes a kill for want of memory the kick of the unit that it ended, or else of a process that is its own session. */
export function tieOomKills(events: Draft): void {
  let group: string | null = null;
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule === VICTIM) group = events.field(row, "status");
    else if (rule === KERNEL_KILL || rule === OOMD_KILL) {
      tie(events, row, rule === OOMD_KILL ? events.field(row, "status") : group);
      group = null;
    } else if (rule.kind === "kick" && rule.cause === "oom" && rule.match && !endsSoon(events, row)) {
      // The unit lives on, so its next exit must not answer this.
      events.setField(row, "session", `killed in${SCOPE_MARK}${unitAt(events, row)}`);
    }
  }
}

/** The line is two events: a kick, and at `row` an exit, which a unit's own exit replaces. */
function tie(events: Draft, row: number, group: string | null): void {
  const unit = group?.split("/").findLast((name) => /\.(?:service|scope)$/.test(name));
  const near = following(events, row, NOTICED).filter((next) =>
    group ? unitAt(events, next) === unit : unitAt(events, next),
  );
  const report = near.find((next) => events.rule(next).kind === "kick" && events.rule(next).cause === "oom");
  const exits = near.filter((next) => events.rule(next).kind === "exit" && events.rule(next) !== STOPPED);
  const isOneUnit = new Set(exits.map((exit) => events.field(exit, "session"))).size === 1;
  const killed = exits.find((exit) => events.field(exit, "status") === "9/KILL") ?? (isOneUnit ? exits[0] : undefined);
  const own = report === undefined ? killed : endsSoon(events, report) ? report : undefined;
  if (report !== undefined) events.drop(report);
  if (own !== undefined) {
    for (const field of ["session", "group"] as const) events.setField(row - 1, field, events.field(own, field));
    events.drop(row);
    return;
  }
  const isProcess = events.rule(row) === KERNEL_KILL;
  const [id, name] = isProcess ? [events.field(row, "pid"), events.field(row, "status")] : [unit ?? group, null];
  for (const each of [row - 1, row]) {
    events.setField(each, "session", `killed${SCOPE_MARK}${id}`);
    events.setField(each, "name", name);
    events.setField(each, "status", null);
  }
}

const unitAt = (events: Draft, row: number) => unitIn(events.field(row, "session"));

function endsSoon(events: Draft, kick: number): boolean {
  const session = events.field(kick, "session");
  const isExit = (row: number) => events.rule(row).kind === "exit" && events.field(row, "session") === session;
  return following(events, kick, STOPPED_BY).some(isExit);
}

function following(events: Draft, row: number, withinMs: number): number[] {
  const rows: number[] = [];
  const last = Math.min(events.length - 1, row + FURTHEST);
  for (let next = row + 1; next <= last && events.time(next) - events.time(row) <= withinMs; next++) rows.push(next);
  return rows;
}
