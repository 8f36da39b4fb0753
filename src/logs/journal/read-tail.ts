import { statSync } from "node:fs";
import type { TickFacts, TickRow } from "../../model/records.js";
import type { Tick } from "../../model/tick.js";
import { describeError } from "../../system/errors.js";
import { openInput } from "../../system/input.js";
import { journalFiles } from "../../system/journal-files.js";
import { LineSplitter } from "../../system/line-splitter.js";
import { maxBy } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import { Failure } from "../../util/failure.js";
import { Notes } from "../assemble/notes.js";
import type { Dialect } from "../format.js";
import { RangeScanner } from "../scan/range-scanner.js";
import { link, rowOf, TickCollector } from "./collector.js";
import { digestOf, type Focus } from "./digest.js";
import { journal } from "./format.js";
import { journalRecordsOf, markClockStep } from "./records.js";

export interface TailRequest extends Focus {
  /** How many bytes to read. A compressed rotation is read whole or not at all. */
  length: number;
  now: number;
  isOurs(owner: Pick<TickFacts, "host" | "fleet">): boolean;
  /** A tick that is not in the journal, to be put after its last. */
  fresh?: Tick;
}

/** One fleet's ticks in the last bytes of a journal and its rotations. Their line numbers mean nothing. */
export async function readJournalTail(path: string, request: TailRequest) {
  const { now, isOurs, fresh, sessionIds } = request;
  const dialect = { format: journal.name, margin: false, longestStep: MINUTE, sessionIds };
  const files: { ticks: TickCollector }[] = [];
  let left = request.length;
  let trouble: Failure | undefined;
  for (const file of journalFiles(path)) {
    if (left <= 0) break;
    try {
      const { size, summary } = await scanEnd(file, left, dialect);
      const isRotationOfJunk = file !== path && size <= left && summary.skipped > 0 && summary.ticks.size === 0;
      if (isRotationOfJunk) throw new Error("it holds no tick, or is compressed with something other than gzip");
      const ticks = new TickCollector();
      ticks.join(summary.ticks, 0, file);
      files.push({ ticks });
      left -= size;
    } catch (error) {
      trouble = new Failure("unreadable", `cannot read ${file}: ${describeError(error)}`);
      break;
    }
  }
  const ours = journalRecordsOf(files, now, new Notes()).filter(isOurs);
  const ticks: TickRow[] = maxBy(ours, (own) => own.ticks.at(-1)?.at ?? 0)?.ticks ?? [];
  // An unreadable file only cuts the history short, unless the last tick may be in it.
  if (trouble && ticks.length === 0) throw trouble;
  if (fresh) {
    const [last, row] = [ticks.at(-1), rowOf(digestOf(fresh, request), 0)];
    row.at = Math.max(row.at, last?.at ?? 0);
    link(last, row);
    markClockStep(last, row);
    ticks.push(row);
  }
  return { ticks, hasMore: left <= 0, isWhole: left > 0 && !trouble };
}

async function scanEnd(path: string, length: number, dialect: Dialect) {
  // Opening a FIFO would wait for a writer.
  if (!statSync(path).isFile()) throw new Error("it is not a regular file");
  const [scanner, splitter, input] = [new RangeScanner(dialect), new LineSplitter(), await openInput(path)];
  try {
    let size = "fd" in input ? input.size : 0;
    if ("fd" in input) splitter.readRange(input.fd, Math.max(0, size - length), size, size, scanner);
    else {
      for await (const chunk of input.chunks) {
        splitter.feed(chunk, scanner);
        size += chunk.length;
      }
      if (input.damage) throw new Error(input.damage);
      splitter.finish(scanner);
    }
    return { size, summary: scanner.summary.pack() };
  } finally {
    input.close();
  }
}
