import { maxBy } from "../../../util/collections.js";
import { SECOND } from "../../../util/duration.js";
import { SCOPE_MARK } from "../../assemble/log-events.js";
import { type EventTable, GROUP, NAME, NUMBER, SESSION } from "../../scan/event-table.js";
import type { TextId, TextPool } from "../../scan/text-pool.js";
import { STARTING, STOPPED, STOPPING } from "./rules.js";

const JOB = /^(\S+\.(?:service|scope|socket|mount|automount|timer|target|slice|path|swap|device))(?: - (.*))?$/;
const RUNS_PROCESSES = /\.(?:service|scope)$/;
const SYSTEM_MANAGER = 1;
/** A unit and its job are logged together. */
const TOGETHER = SECOND;
const LARGEST_BATCH = 32;

const isUnitEvent = (events: EventTable, row: number) => events.get(row, SESSION) + events.get(row, NAME) !== 0;

/** Gives every event its unit as the session and its description as the name. */
export function identifyUnits(events: EventTable, texts: TextPool): void {
  splitJobs(events, texts);
  const unitOf = linkDescriptions(events, texts);
  const sessions = new Map<number, { session: TextId; group: TextId } | undefined>();
  for (let row = 0; row < events.length; row++) {
    if (!isUnitEvent(events, row)) continue;
    const name = events.get(row, NAME);
    const unit = events.get(row, SESSION) || (unitOf.get(name) ?? 0);
    const manager = events.get(row, NUMBER);
    const key = (unit || name) * 2 ** 23 + manager;
    if (!sessions.has(key)) sessions.set(key, identify(texts, unit, name, manager));
    const identity = sessions.get(key);
    if (!identity) events.drop(row);
    events.set(row, SESSION, identity?.session ?? 0);
    events.set(row, GROUP, identity?.group ?? 0);
  }
}

// Each user's manager has units of its own, under the same names as everybody else's.
function identify(texts: TextPool, unit: TextId, name: TextId, manager: number) {
  if (unit !== 0 && !RUNS_PROCESSES.test(texts.text(unit))) return undefined;
  if (manager <= SYSTEM_MANAGER) return { session: unit || name, group: 0 };
  const session = texts.idOf(`${manager}${SCOPE_MARK}${texts.text(unit || name)}`);
  return { session, group: texts.idOf(`systemd[${manager}]`) };
}

function splitJobs(events: EventTable, texts: TextPool): void {
  const parts = new Map<TextId, { unit: TextId; name: TextId }>();
  for (let row = 0; row < events.length; row++) {
    const job = events.get(row, NAME);
    if (job === 0) continue;
    let split = parts.get(job);
    if (!split) {
      const [, unit, description] = JOB.exec(texts.text(job)) ?? [];
      split = unit ? { unit: texts.idOf(unit), name: texts.idOf(description) } : { unit: 0, name: job };
      parts.set(job, split);
    }
    if (split.unit !== 0) events.set(row, SESSION, split.unit);
    events.set(row, NAME, split.name);
  }
}

/** Older systems never print a unit and its description on one line, but print them one after the other. */
function linkDescriptions(events: EventTable, texts: TextPool): Map<TextId, TextId> {
  const byName = new Map<TextId, Map<TextId, number>>();
  const byUnit = new Map<TextId, Map<TextId, number>>();
  const vote = (votes: typeof byName, key: TextId, choice: TextId, weight: number) => {
    const tally = votes.get(key) ?? new Map<TextId, number>();
    votes.set(key, tally.set(choice, (tally.get(choice) ?? 0) + weight));
  };
  const stopping = new Uint8Array(texts.size);
  let batch: TextId[] = [];
  const lastOfManager = new Map<number, number>();

  for (let row = 0; row < events.length; row++) {
    if (!isUnitEvent(events, row)) continue;
    const rule = events.rule(row);
    const name = events.get(row, NAME);
    const before = lastOfManager.get(events.get(row, NUMBER));
    lastOfManager.set(events.get(row, NUMBER), row);
    if (name === 0) continue;
    const follows = rule === STOPPED || rule.kind === "label" || (rule === STARTING && stopping[name] === 1);
    const isStated = events.get(row, SESSION) !== 0;
    if (rule === STOPPED && batch.length === 0 && !isStated) batch = unitsStoppedTogether(events, row, stopping);
    const unit = batch.shift() ?? (events.get(row, SESSION) || unitJustBefore(events, row, before, follows));
    stopping[name] = Number(rule === STOPPING);
    if (unit === 0) continue;
    vote(byName, name, unit, isStated ? 1000 : 1);
    vote(byUnit, unit, name, isStated ? 1000 : 1);
  }

  const winner = (tally: Map<TextId, number> | undefined) => maxBy(tally ?? [], ([, votes]) => votes)?.[0] ?? 0;
  const links = [...byName].map(([name, tally]) => [name, winner(tally)] as const);
  return new Map(links.filter(([name, unit]) => winner(byUnit.get(unit)) === name));
}

function unitJustBefore(events: EventTable, row: number, before: number | undefined, follows: boolean): TextId {
  if (before === undefined || events.get(before, NAME) !== 0) return 0;
  if (Math.abs(events.time(row) - events.time(before)) > TOGETHER) return 0;
  const { kind } = events.rule(before);
  // After "Scheduled restart job", whatever job comes next is that unit's.
  return kind === "label" || (kind === "exit" && follows) ? events.get(before, SESSION) : 0;
}

/** Where several kicked units exit and are then all called stopped, the two lists are in the same order. */
function unitsStoppedTogether(events: EventTable, row: number, stopping: Uint8Array): TextId[] {
  let count = 0;
  const isKickedStop = (at: number) =>
    at < events.length && events.rule(at) === STOPPED && stopping[events.get(at, NAME)];
  while (count < LARGEST_BATCH && isKickedStop(row + count)) count++;
  if (count < 2) return [];
  const units = new Set<TextId>();
  for (
    let at = row - 1;
    at >= 0 && units.size < count && events.rule(at).kind === "exit" && events.get(at, NAME) === 0;
    at--
  ) {
    units.add(events.get(at, SESSION));
  }
  return units.size === count ? [...units].reverse() : [];
}
