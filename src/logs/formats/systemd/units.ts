import { entryOf, maxBy } from "../../../util/collections.js";
import { SECOND } from "../../../util/duration.js";
import { type Draft, type FormatRule, SCOPE_MARK } from "../../format.js";
import {
  CLOSED,
  FINISHED,
  JOB_LOST,
  NO_DEPENDENCY,
  STARTED,
  STARTING,
  STOPPED,
  STOPPING,
  SWITCH_ROOT,
} from "./rules.js";

const JOB = /^(\S+\.(?:service|scope|socket|mount|automount|timer|target|slice|path|swap|device))(?: - (.*))?$/s;
export const RUNS_PROCESSES = /^\S+\.(?:service|scope)$/;
export const TRANSIENT = /^run-(?:[ur][\da-f]+|p\d+-i\d+|\d+)\./;
const COMMAND_LINE = /^(?:\[(?:systemd-run|run0)\] "?|"?(?=\.{0,2}\/))([^\s"]*)/;
/** These run while their user is logged in. */
export const LOGIN = /^user(?:-runtime-dir)?@\d+\.service$|^User (?:Manager for UID|Runtime Directory) /;
export const SYSTEM_MANAGER = "1";
/** A unit and its job are logged together. */
export const TOGETHER = SECOND;
const LARGEST_BATCH = 32;

/** How a manager names a unit: by its unit, its description, or both. */
interface Naming {
  manager: string;
  unit: string | null;
  description: string | null;
  /** Gives a row with this naming its identity. */
  set: ((row: number) => void) | undefined;
}

interface UnitLine extends Naming {
  row: number;
  /** Its unit is only inferred, from the lines around it. */
  isGuess?: boolean;
}

/** The group of the units under a user's manager. */
export const groupOf = (pid: string | null): string => `systemd[${pid}]`;

/** A session without its manager. */
export const unitIn = (session: string | null): string => session?.split(SCOPE_MARK).at(-1) ?? "";

/** Gives every event its unit as the session and its description as the name. */
export function identifyUnits(events: Draft): void {
  const namings = namingsOf(events);
  const isOlder = namings.some((naming) => naming?.unit === null);
  const lines = isOlder ? namings.flatMap((naming, row): UnitLine | [] => (naming ? { row, ...naming } : [])) : [];
  findNamesakes(events, lines);
  const unitOf = linkDescriptions(events, lines);
  const commands = new Map<string, number>();
  const setterOf = (naming: Naming) => {
    const identity = identify(naming, naming.unit ?? unitOf.get(naming.description ?? ""), commands);
    return identity ? events.setterOf(identity) : (row: number) => events.drop(row);
  };
  for (const line of lines) if (line.isGuess) namings[line.row] = line;
  for (let row = 0; row < namings.length; row++) {
    const naming = namings[row];
    if (!naming) continue;
    naming.set ??= setterOf(naming);
    naming.set(row);
  }
}

/** Undefined for a unit that runs no process. */
type Identity = Record<"session" | "name" | "group", string | null> | undefined;

function identify({ manager, description }: Naming, unit: string | undefined, commands: Map<string, number>): Identity {
  if (unit && !RUNS_PROCESSES.test(unit)) return undefined;
  // A transient unit's description is its whole command line, secrets included. Only the program is kept.
  const program = COMMAND_LINE.exec(description ?? "")?.[1];
  const name = program ?? (TRANSIENT.test(unit ?? "") ? null : description);
  const isHidden = !unit && description !== null && program !== undefined;
  if (isHidden && !commands.has(description)) commands.set(description, commands.size);
  // Each user's manager has units of its own, under the same names as everybody else's.
  const isShared = manager === SYSTEM_MANAGER;
  const scope = isHidden ? `${manager} ${commands.get(description)}` : isShared ? "" : manager;
  const session = scope ? `${scope}${SCOPE_MARK}${unit ?? name}` : (unit ?? name);
  return { session, name, group: isShared ? null : groupOf(manager) };
}

/** By row. */
function namingsOf(events: Draft): (Naming | undefined)[] {
  const namings = new Array<Naming | undefined>(events.length);
  const namingOf = events.oncePer(["session", "name", "pid"], (row): Naming | undefined => {
    const [word, job] = [events.field(row, "session"), events.field(row, "name")];
    if (word === null && job === null) return undefined;
    const parts = JOB.exec(job ?? "");
    const manager = events.field(row, "pid") ?? SYSTEM_MANAGER;
    const unit = parts?.[1] ?? word?.replace(/:$/, "") ?? null;
    return { manager, unit, description: parts ? parts[2] || null : job, set: undefined };
  });
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    if (rule.kind === "host-stop" || rule === SWITCH_ROOT) events.setField(row, "session", null);
    else namings[row] = namingOf(row);
  }
  return namings;
}

/** A path, a socket or a timer can share a service's description, and logs its stop and restart in one breath. */
function findNamesakes(events: Draft, lines: UnitLine[]): void {
  for (const [index, line] of lines.entries()) {
    const before = lines[index - 1];
    if (line.unit || !before?.unit || events.time(line.row) - events.time(before.row) > TOGETHER) continue;
    const [rule, earlier] = [events.rule(line.row), events.rule(before.row)];
    const isItsStop =
      before.description === null &&
      earlier.kind === "exit" &&
      (rule === STOPPED ? /\.(?:path|timer)$/.test(before.unit) : rule === CLOSED && before.unit.endsWith(".socket"));
    const goesOn =
      before.isGuess &&
      before.description === line.description &&
      rule === (earlier === STOPPING ? STARTED : earlier === STARTED ? undefined : STOPPING);
    if (isItsStop || goesOn) Object.assign(line, { unit: before.unit, isGuess: true });
  }
}

/** Older systems never print a unit and its description on one line, but print them one after the other. */
function linkDescriptions(events: Draft, lines: UnitLine[]): Map<string, string> {
  const byDescription = new Map<string, Map<string, number>>();
  const byUnit = new Map<string, Map<string, number>>();
  const vote = (votes: typeof byUnit, key: string, choice: string, weight: number) => {
    const tally = entryOf(votes, key);
    tally.set(choice, (tally.get(choice) ?? 0) + weight);
  };
  const link = (description: string, unit: string, weight: number) => {
    vote(byDescription, description, unit, weight);
    vote(byUnit, unit, description, weight);
  };
  const stopping = new Map<string | null, boolean>();
  const lastOfManager = new Map<string, UnitLine>();
  let batch: string[] = [];

  for (const [index, line] of lines.entries()) {
    const { row, description, unit: stated } = line;
    const [rule, before] = [events.rule(row), lastOfManager.get(line.manager)];
    lastOfManager.set(line.manager, line);
    if (rule === JOB_LOST && stated && before?.description && events.rule(before.row) === NO_DEPENDENCY)
      link(before.description, stated, 1);
    if (description === null || rule === NO_DEPENDENCY) continue;
    if (line.isGuess && stated) link(description, stated, 1 / 1000);
    if (line.isGuess || rule === CLOSED) continue;
    const follows =
      rule === STOPPED ||
      rule === FINISHED ||
      rule.kind === "no-start" ||
      (rule === STARTING && stopping.get(description));
    if (rule === STOPPED && batch.length === 0 && !stated) batch = unitsStoppedTogether(events, lines, index, stopping);
    const unit = batch.shift() ?? stated ?? (before && unitJustBefore(events, row, before, follows === true));
    stopping.set(description, rule === STOPPING);
    if (unit) link(description, unit, stated ? 1000 : 1);
  }

  // The journal of one unit names nothing else.
  const [units, descriptions] = [new Set(lines.flatMap(({ unit }) => unit ?? [])), [...stopping.keys()]];
  const [[onlyUnit], [onlyDescription]] = [units, descriptions];
  const isInJobs = () => lines.some(({ row, unit }) => unit && events.field(row, "name") !== null);
  if (units.size === 1 && descriptions.length === 1 && !isInJobs() && onlyUnit && onlyDescription)
    link(onlyDescription, onlyUnit, 1);

  const winner = (tally: Map<string, number> | undefined) => maxBy(tally ?? [], ([, votes]) => votes)?.[0] ?? "";
  const links = [...byDescription].map(([description, tally]) => [description, winner(tally)] as const);
  return new Map(links.filter(([description, unit]) => winner(byUnit.get(unit)) === description));
}

const isUnitExit = (rule: FormatRule) => rule.kind === "exit" && rule !== STOPPED && rule !== FINISHED;

function unitJustBefore(events: Draft, row: number, before: UnitLine, follows: boolean): string | null {
  if (before.description !== null || Math.abs(events.time(row) - events.time(before.row)) > TOGETHER) return null;
  const rule = events.rule(before.row);
  // After a retry, whatever job comes next is that unit's. A job that names its unit leads to no other.
  const leads = rule.kind === "retry" || (follows && (rule.kind === "gave-up" || isUnitExit(rule)));
  return leads ? before.unit : null;
}

/** Where several kicked units exit and are then all called stopped, the two lists are in the same order. */
function unitsStoppedTogether(events: Draft, lines: UnitLine[], index: number, stopping: Map<string | null, boolean>) {
  const isKickedStop = (line?: UnitLine) => line && events.rule(line.row) === STOPPED && stopping.get(line.description);
  let count = 0;
  while (count < LARGEST_BATCH && isKickedStop(lines[index + count])) count++;
  const units = new Set<string>();
  for (let at = index - 1; count > 1 && units.size < count; at--) {
    const line = lines[at];
    if (!line?.unit || line.description !== null || !isUnitExit(events.rule(line.row))) return [];
    units.add(line.unit);
  }
  return [...units].reverse();
}
