import { sumBy } from "../../util/collections.js";
import type { LogFormat } from "../format.js";
import { EventTable, PID, RULE, SESSION } from "../scan/event-table.js";
import { DISORDER } from "../time/streaks.js";

/** Puts the events of one log's files into one table, in the order of their logging, with shared lines counted once. */
export function orderEvents(format: LogFormat, tables: readonly [EventTable, ...EventTable[]]): EventTable {
  for (const events of tables) {
    format.settleFile?.(events);
    events.compact(true);
  }
  const [only] = tables;
  const total = sumBy(tables, ({ length }) => length);
  const events = tables.length === 1 ? only : new EventTable(format.rules, only.texts, total);
  if (events !== only) for (const table of tables) events.append(table.pack());

  if (events === only && events.isInOrder) return events;
  const revisited = instantsRevisited(events);
  if (revisited.size === 0) return events;
  dropSharedLines(events, revisited);
  interleave(events);
  return events;
}

/** A new pass over the same time begins with another file, or with a step back within one. */
const beginsPass = (events: EventTable, row: number) =>
  row > 0 && (events.file(row) !== events.file(row - 1) || events.time(row) < events.time(row - 1));

/** The instants of the events that do not come after all those of earlier passes. Mostly there are none. */
function instantsRevisited(events: EventTable): Set<number> {
  const instants = new Set<number>();
  let earlierPasses = Number.NEGATIVE_INFINITY;
  for (let row = 0; row < events.length; row++) {
    if (beginsPass(events, row)) earlierPasses = Math.max(earlierPasses, events.time(row - 1));
    if (events.time(row) <= earlierPasses) instants.add(events.time(row));
  }
  return instants;
}

// Equal lines within one pass are separate events, so a line counts as often as it stands in any one pass.
function dropSharedLines(events: EventTable, revisited: Set<number>): void {
  const seen = new Map<string, { kept: number; pass: number; inPass: number }>();
  let pass = 0;
  for (let row = 0; row < events.length; row++) {
    if (beginsPass(events, row)) pass++;
    if (!revisited.has(events.time(row))) continue;
    let key = `${events.time(row)} ${events.get(row, RULE)}`;
    for (let column = SESSION; column <= PID; column++) key += ` ${events.get(row, column)}`;
    const line = seen.get(key) ?? { kept: 0, pass, inPass: 0 };
    seen.set(key, line);
    line.inPass = line.pass === pass ? line.inPass + 1 : 1;
    line.pass = pass;
    if (line.inPass > line.kept) line.kept++;
    else events.drop(row);
  }
}

// Where stamps are only slightly out of order, the order of a file's lines is the better witness, and is kept.
function interleave(events: EventTable): void {
  const keys = new Float64Array(events.length);
  let isInOrder = true;
  for (let row = 0; row < events.length; row++) {
    const before = keys[row - 1] ?? Number.NEGATIVE_INFINITY;
    const at = events.time(row);
    const continues = row > 0 && events.file(row) === events.file(row - 1) && at > before - DISORDER;
    keys[row] = continues ? Math.max(before, at) : at;
    isInOrder &&= (keys[row] as number) >= before;
  }
  if (isInOrder) return;
  events.reorder(Array.from(keys.keys()).sort((a, b) => (keys[a] as number) - (keys[b] as number)));
}
