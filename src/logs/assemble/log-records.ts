import type { DaemonEvent } from "../../model/event.js";
import type { LogRecords, Span } from "../../model/records.js";
import type { Input } from "../../model/report.js";
import { sortByTime } from "../../util/collections.js";
import type { LogFormat } from "../format.js";
import { type EventTable, FILE, RULE, SESSION } from "../scan/event-table.js";
import { isDaemonKind } from "../scan/range-summary.js";
import type { TextPool } from "../scan/text-pool.js";
import type { DatedFile } from "./date-files.js";
import { LogEvents } from "./log-events.js";
import { orderEvents } from "./order-events.js";

/** Makes one log of the files of a story, and counts what each rule matched in each of them. */
export function logRecordsOf(format: LogFormat, story: DatedFile[], inputs: Input[], texts: TextPool): LogRecords {
  const events = orderEvents(story);
  format.settle?.(events, texts);
  const typed = new LogEvents(
    events,
    texts,
    inputs.map(({ file }) => file),
  );
  const isDaemonRule = format.rules.map(({ kind }) => isDaemonKind(kind));
  const matched = new Map(story.map(({ file }) => [file.input, new Int32Array(format.rules.length + 1)]));
  const countsByFile = inputs.map((input) => matched.get(input));
  const daemonEvents: DaemonEvent[] = [];
  for (let row = 0; row < events.length; row++) {
    const rule = events.get(row, RULE);
    const counts = countsByFile[events.get(row, FILE)] as Int32Array;
    counts[rule] = (counts[rule] as number) + 1;
    const event = isDaemonRule[rule] && typed.daemonEvent(row);
    if (event) daemonEvents.push(event);
  }
  for (const [input, counts] of matched) {
    for (const [index, { name, kind }] of format.rules.entries()) {
      // Only some of the messages are looked at, so their count would mislead.
      if (kind === "hint" || kind === "label" || kind === "message") continue;
      input.rules[name] = (input.rules[name] ?? 0) + (counts[index] as number);
    }
  }

  const byStart = (spans: Span[]) => spans.sort((a, b) => a.first.at - b.first.at);
  const newest = story.reduce((best, file) => (file.last > best.last ? file : best));
  return {
    label: newest.file.input.file,
    format,
    files: story.map(({ file }) => file.input.file),
    hosts: [],
    events: typed,
    daemonEvents: sortByTime(daemonEvents),
    activity: byStart(story.flatMap(({ activity }) => activity)),
    dated: byStart(story.flatMap(({ dated }) => dated)),
    keyless: lacksKeys(events, "kick") || lacksKeys(events, "exit"),
  };
}

function lacksKeys(events: EventTable, kind: "kick" | "exit"): boolean {
  let found = false;
  for (let row = 0; row < events.length; row++) {
    if (events.rule(row).kind !== kind) continue;
    if (events.get(row, SESSION) !== 0) return false;
    found = true;
  }
  return found;
}
