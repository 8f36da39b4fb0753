import type { JournalRecords, TickFacts } from "../../model/records.js";
import { TextPool } from "../../model/text-pool.js";
import type { Tick } from "../../model/tick.js";
import type { SeekableInput } from "../../system/input.js";
import { maxBy } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import { Notes } from "../assemble/notes.js";
import { ScannedFile } from "../assemble/scanned-file.js";
import { scanRange } from "../scan/ranges.js";
import { link, rowOf } from "./collector.js";
import { journal } from "./format.js";
import { readingOf } from "./reading.js";
import { journalRecordsOf } from "./records.js";

export interface TailRequest {
  length: number;
  now: number;
  isOurs(owner: Pick<TickFacts, "host" | "fleet">): boolean;
  /** A tick that is not in the journal, to be put after its last. */
  fresh?: Tick;
}

/** One fleet's ticks in the last bytes of a journal. Their line numbers mean nothing. */
export function readJournalTail(input: SeekableInput | undefined, request: TailRequest): JournalRecords["ticks"] {
  const { length, now, isOurs, fresh } = request;
  const dialect = { format: journal.name, margin: false, longestStep: MINUTE };
  const range = input && { ...input, start: Math.max(0, input.size - length), end: input.size, dialect };
  const file = new ScannedFile({ name: "", named: true, modifiedAt: now, firstLine: "", dialect }, new TextPool());
  if (range) file.add(scanRange(range));
  const ours = journalRecordsOf([file], now, new Notes()).filter(isOurs);
  const ticks = maxBy(ours, (own) => own.ticks.at(-1)?.at ?? 0)?.ticks ?? [];
  if (!fresh) return ticks;

  const last = ticks.at(-1);
  const reading = readingOf(fresh);
  const row = rowOf({ ...reading, at: Math.max(reading.at, last?.at ?? 0) }, 0);
  const track = [...file.ticks.pack().values()].find(({ rows }) => rows.at(-1) === last);
  if (track) link(track, row, reading.progress);
  return [...ticks, row];
}
