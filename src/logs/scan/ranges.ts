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

export const RANGE_WORK: Work<RangeTask, PackedSummary> = { name: "ranges", run: scanRange };
