import { LineSplitter } from "../../system/line-splitter.js";
import { MIB } from "../../system/read-file.js";
import type { Dialect } from "../format.js";
import { RangeScanner } from "./range-scanner.js";
import type { PackedSummary } from "./range-summary.js";
import type { Work } from "./threads.js";

export const RANGE_SIZE = 8 * MIB;

/** The lines that begin in [start, end) of an open file. Threads share their process's descriptors. */
export interface RangeTask {
  fd: number;
  size: number;
  start: number;
  end: number;
  dialect: Dialect;
}

let splitter: LineSplitter | undefined;
/** Ranges of one log are much alike, so the last one tells how much room the next needs. */
let eventsPerByte = 0;

export function scanRange({ fd, size, start, end, dialect }: RangeTask): PackedSummary {
  const scanner = new RangeScanner(dialect, 64 + Math.ceil(1.1 * eventsPerByte * (end - start)));
  // A splitter that an error left in the middle of a line is not used again.
  const own = splitter ?? new LineSplitter();
  splitter = undefined;
  own.readRange(fd, start, end, size, scanner);
  splitter = own;
  eventsPerByte = Math.min(1 / 32, scanner.summary.events.length / (end - start || 1));
  return scanner.summary.pack();
}

const REHEARSAL = 16 * 1024;
const rehearsed = new Set<string>();

// V8 compiles for the paths that it has seen, and begins to look only after some calls. It would miss those that only
// the start of a range takes, and compile the scanner a second time at the next range.
function rehearseAndScan(task: RangeTask): PackedSummary {
  const { start, end, dialect } = task;
  if (end - start > 16 * REHEARSAL && !rehearsed.has(dialect.format)) {
    rehearsed.add(dialect.format);
    for (let round = 0; round < 2; round++) scanRange({ ...task, end: start + REHEARSAL });
  }
  return scanRange(task);
}

export const RANGE_WORK: Work<RangeTask, PackedSummary> = { name: "ranges", run: rehearseAndScan };
