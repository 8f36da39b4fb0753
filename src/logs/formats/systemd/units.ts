import { maxBy } from "../../../util/collections.js";
import { SECOND } from "../../../util/duration.js";
import { type Draft, SCOPE_MARK } from "../../format.js";
import { STARTING, STOPPED, STOPPING } from "./rules.js";

const JOB = /^(\S+\.(?:service|scope|socket|mount|automount|timer|target|slice|path|swap|device))(?: - (.*))?$/s;
const RUNS_PROCESSES = /^\S+\.(?:service|scope)$/;
const TRANSIENT = /^run-(?:[ur][\da-f]+|p\d+-i\d+|\d+)\./;
const COMMAND_LINE = /^(?:\[(?:systemd-run|run0)\] "?|"?(?=\.{0,2}\/))([^\s"]*)/;
const SYSTEM_MANAGER = "1";
/** A unit and its job are logged together. */
const TOGETHER = SECOND;
const LARGEST_BATCH = 32;

/** A line of a manager about a unit, which it names by its unit, its description, or both. */
interface UnitLine {
  row: number;
  manager: string;
  unit: string | null;
  description: string | null;
}

/** Gives every event its unit as the session and its description as the name. */
export function identifyUnits(events: Draft): void {
  const lines = unitLines(events);
  const unitOf = linkDescriptions(events, lines);
  const commands = new Map<string, number>();
  for (const { row, manager, description, ...line } of lines) {
    const unit = line.unit ?? unitOf.get(description ?? "");
    if (unit && !RUNS_PROCESSES.test(unit)) {
      events.drop(row);
      continue;
    }
    // A transient unit's description is its whole command line, secrets included. Only the program is kept.
    const program = COMMAND_LINE.exec(description ?? "")?.[1];
    const name = program ?? (TRANSIENT.test(unit ?? "") ? null : description);
    const isHidden = !unit && description !== null && program !== undefined;
    if (isHidden && !commands.has(description)) commands.set(description, commands.size);
    // Each user's manager has units of its own, under the same names as everybody else's.
    const isShared = manager === SYSTEM_MANAGER;
    const scope = isHidden ? `${manager} ${commands.get(description)}` : isShared ? "" : manager;
    events.setField(row, "session", scope ? `${scope}${SCOPE_MARK}${unit ?? name}` : (unit ?? name));
    events.setField(row, "name", name);
    if (!isShared) events.setField(row, "group", `systemd[${manager}]`);
  }
}

function unitLines(events: Draft): UnitLine[] {
  const lines: UnitLine[] = [];
  const jobs = new Map<string | null, RegExpExecArray | null>();
  for (let row = 0; row < events.length; row++) {
    const [unit, job] = [events.field(row, "session"), events.field(row, "name")];
    if (unit === null && job === null) continue;
    if (!jobs.has(job)) jobs.set(job, JOB.exec(job ?? ""));
    const parts = jobs.get(job);
    const manager = events.field(row, "pid") ?? SYSTEM_MANAGER;
    lines.push({ row, manager, unit: parts?.[1] ?? unit, description: parts ? parts[2] || null : job });
  }
  return lines;
}

/** Older systems never print a unit and its description on one line, but print them one after the other. */
function linkDescriptions(events: Draft, lines: UnitLine[]): Map<string, string> {
  const byDescription = new Map<string, Map<string, number>>();
  const byUnit = new Map<string, Map<string, number>>();
  const vote = (votes: typeof byUnit, key: string, choice: string, weight: number) => {
    const tally = votes.get(key) ?? new Map<string, number>();
    votes.set(key, tally.set(choice, (tally.get(choice) ?? 0) + weight));
  };
  const stopping = new Map<string | null, boolean>();
  const lastOfManager = new Map<string, UnitLine>();
  let batch: string[] = [];

  for (const [index, line] of lines.entries()) {
    const { row, description, unit: stated } = line;
    const [rule, before] = [events.rule(row), lastOfManager.get(line.manager)];
    lastOfManager.set(line.manager, line);
    if (description === null) continue;
    const follows = rule === STOPPED || rule.kind === "label" || (rule === STARTING && stopping.get(description));
    if (rule === STOPPED && batch.length === 0 && !stated) batch = unitsStoppedTogether(events, lines, index, stopping);
    const unit = batch.shift() ?? stated ?? (before && unitJustBefore(events, row, before, follows === true));
    stopping.set(description, rule === STOPPING);
    if (!unit) continue;
    vote(byDescription, description, unit, stated ? 1000 : 1);
    vote(byUnit, unit, description, stated ? 1000 : 1);
  }

  const winner = (tally: Map<string, number> | undefined) => maxBy(tally ?? [], ([, votes]) => votes)?.[0] ?? "";
  const links = [...byDescription].map(([description, tally]) => [description, winner(tally)] as const);
  return new Map(links.filter(([description, unit]) => winner(byUnit.get(unit)) === description));
}

function unitJustBefore(events: Draft, row: number, before: UnitLine, follows: boolean): string | null {
  if (before.description !== null || Math.abs(events.time(row) - events.time(before.row)) > TOGETHER) return null;
  const { kind } = events.rule(before.row);
  // After "Scheduled restart job", whatever job comes next is that unit's.
  return kind === "label" || (kind === "exit" && follows) ? before.unit : null;
}

/** Where several kicked units exit and are then all called stopped, the two lists are in the same order. */
function unitsStoppedTogether(events: Draft, lines: UnitLine[], index: number, stopping: Map<string | null, boolean>) {
  const isKickedStop = (line?: UnitLine) => line && events.rule(line.row) === STOPPED && stopping.get(line.description);
  let count = 0;
  while (count < LARGEST_BATCH && isKickedStop(lines[index + count])) count++;
  const units = new Set<string>();
  for (let at = index - 1; count > 1 && units.size < count; at--) {
    const line = lines[at];
    if (!line?.unit || line.description !== null || events.rule(line.row).kind !== "exit") return [];
    units.add(line.unit);
  }
  return [...units].reverse();
}
