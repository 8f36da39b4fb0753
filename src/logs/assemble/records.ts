import type { DaemonEvent, EventKind, Events } from "../../model/event.js";
import type { LogRecords, Records, Span } from "../../model/records.js";
import { LONGEST_LINE } from "../../system/line-splitter.js";
import { MIB } from "../../system/read-file.js";
import { maxBy, sortByTime } from "../../util/collections.js";
import { formatCount, plural } from "../../util/text.js";
import { actionsOf } from "../formats/actions.js";
import { journalRecordsOf } from "../journal/records.js";
import { RULE } from "../scan/event-table.js";
import { isDaemonKind } from "../scan/range-summary.js";
import { dateFiles, type TimeOptions } from "./date-files.js";
import type { LeftOut } from "./left-out.js";
import { LogEvents } from "./log-events.js";
import { type Log, logsOf } from "./logs.js";
import type { Notes } from "./notes.js";
import { orderEvents } from "./order-events.js";
import { markMissingRotations } from "./rotations.js";
import type { ScannedFile } from "./scanned-file.js";

/** What a report calls the lines of a kind, where that is not the kind in plain words. Some are not counted. */
const COUNTED_AS: Partial<Record<EventKind, string | null>> = {
  ...{ escalate: "escalation", cancel: "no-op", "daemon-stop": "shutdown", slept: "sleep" },
  ...{ hint: null, label: null, message: null },
};

/** Merges what was scanned into the records of each journal and log. */
export function mergeFiles(files: ScannedFile[], leftOut: LeftOut, options: TimeOptions, notes: Notes) {
  const inputs = files.map(({ input }) => input);
  for (const [index, file] of files.entries()) {
    file.numberAs(index);
    noteSkipped(file, notes);
  }
  const logFiles = dateFiles(
    files.filter(({ dated }) => dated.streaks.length > 0),
    options,
    notes,
  );
  const names = inputs.map(({ file }) => file);
  const logs = logsOf(logFiles, leftOut, notes).flatMap((log) => recordsOf(log, files, names) ?? []);
  // The journals' pool stays open, since the analysis looks sessions up in it.
  const pools = files.flatMap(({ events, format }) => (format.isOneFamily ? [] : events.texts));
  for (const texts of new Set(pools)) texts.close();
  const journals = journalRecordsOf(files, options.now, notes);
  const journalNames = files.flatMap(({ ticks, input }) => (ticks.size > 0 ? input.file : []));
  markMissingRotations(journals, journalNames, leftOut, notes);
  return { inputs, logs, journals, actions: actionsOf(files) } satisfies Partial<Records>;
}

export function noteSkipped({ input, overlong }: Pick<ScannedFile, "input" | "overlong">, notes: Notes): void {
  const { file, skipped, skippedAt } = input;
  if (skipped === 0) return;
  const where = `${skipped === 1 ? "line" : "lines"} ${skippedAt.join(", ")}${skipped > skippedAt.length ? ", …" : ""}`;
  const tooLong = overlong > 0 ? ` Of these, ${formatCount(overlong)} had more than ${LONGEST_LINE / MIB} MiB.` : "";
  notes.add("skipped", `Skipped ${plural(skipped, "undated or damaged line")} in ${file} (${where}).${tooLong}`);
}

/** Settles one log's events, and counts what each rule matched in each of its files. */
function recordsOf(
  { parts, hosts, qualifier, isCutShort }: Log,
  files: ScannedFile[],
  names: string[],
): LogRecords | undefined {
  const [head, ...rest] = parts;
  if (!head) return undefined;
  const { format } = head.file;
  const events = orderEvents(format, [head.events, ...rest.map((part) => part.events)]);
  format.settle?.(events);
  const traits = format.traitsOf?.(events);
  events.compact(false);
  const typed = new LogEvents(events, names);
  const isDaemonRule = format.rules.map(({ kind }) => isDaemonKind(kind));
  const matched = new Map(parts.map(({ file }) => [file, new Int32Array(format.rules.length + 1)]));
  const daemonEvents: DaemonEvent[] = [];
  for (let row = 0, file = -1, counts: Int32Array | undefined; row < events.length; row++) {
    const rule = events.get(row, RULE);
    if (events.file(row) !== file) counts = matched.get(files[events.file(row)] ?? head.file);
    file = events.file(row);
    if (counts) counts[rule] = (counts[rule] ?? 0) + 1;
    const event = isDaemonRule[rule] && typed.daemonEvent(row);
    if (event) daemonEvents.push(event);
  }
  for (const [{ input }, counts] of matched) {
    for (const [index, { kind, name = COUNTED_AS[kind] }] of format.rules.entries()) {
      const key = name ?? kind.replace("-", " ");
      if (name !== null) input.rules[key] = (input.rules[key] ?? 0) + (counts[index] ?? 0);
    }
  }

  const byStart = (spans: Span[]) => spans.sort((a, b) => a.first.at - b.first.at);
  const apart = [qualifier ?? [], head.file.facts.dialect.isExcerpt ? format.name : []].flat();
  const latest = maxBy(parts, ({ last }) => last) ?? head;
  const newest = latest.file.input.file;
  return {
    label: apart.length > 0 ? `${newest} (${apart.join(", ")})` : newest,
    format: traits ? { ...format, ...traits } : format,
    files: [...matched.keys()].map(({ input }) => input.file),
    hosts,
    events: typed,
    daemonEvents: sortByTime(daemonEvents),
    activity: byStart(parts.flatMap(({ activity }) => activity)),
    dated: byStart(parts.flatMap(({ dated }) => dated)),
    horizon: isCutShort ? latest.last : Number.POSITIVE_INFINITY,
    keyless: lacksKeys(typed, "kick") || lacksKeys(typed, "exit"),
  };
}

function lacksKeys(events: Events, kind: "kick" | "exit"): boolean {
  if (events.countOf(kind) === 0) return false;
  for (let row = 0; row < events.length; row++)
    if (events.rule(row).kind === kind && events.session(row) !== 0) return false;
  return true;
}
