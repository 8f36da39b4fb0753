import type { FormatTraits, Rule } from "../model/event.js";
import type { ScannedFile } from "./assemble/scanned-file.js";
import type { EventTable } from "./scan/event-table.js";
import type { RangeSummary } from "./scan/range-summary.js";
import type { TextPool } from "./scan/text-pool.js";
import type { StampLayout } from "./time/stamp-finder.js";
import type { LogHeader } from "./time/year.js";

/** The user's own rules, as sources of regular expressions. */
export interface Patterns {
  kick: string;
  exit: string;
  start?: string;
}

/** How one file is to be read. It is plain data, so that it can be sent to another thread. */
export interface Dialect {
  format: string;
  /** The lines are indented or quoted, as in a ticket. */
  margin: boolean;
  /** How a log of no known format writes its times. */
  stamps?: StampLayout;
  patterns?: Patterns;
  /** The patterns see nothing of a line from this text on. */
  promptMark?: string;
  /** The value of `--session`. */
  session?: string;
  /** The ids that the logs know by that name, which ticks may not. */
  sessionIds?: string[];
  /** Streaks of lines break at a step of this length. */
  longestStep: number;
}

/** Reads the lines of one range. It must give the same answer wherever a range happens to begin. */
export interface LineReader {
  /** Returns false for a line that cannot be dated or is damaged. `view` lies over the same bytes as `block`. */
  read(block: Buffer, view: DataView, start: number, end: number): boolean;
}

export interface LogFormat extends FormatTraits {
  rules: readonly Rule[];
  /** A line that only this format has. */
  signature: RegExp;
  /** The form that most of its lines have, if the signature is rarer. */
  shape?: RegExp;
  /** Lines of that shape are this format's even when a sample holds no signature. */
  shapeSuffices?: boolean;
  /** What follows this in a line is a private prompt. */
  promptMark?: string;
  /** All its files in one folder tell one story, whatever their names. */
  oneStoryPerFolder?: boolean;
  /** What is wrong with a line, for a file of which none could be read. */
  faultOf?(line: string): string | undefined;
  /** Reads what the start of a file tells of its year and zone. */
  header?(head: string): LogHeader | undefined;
  reader(summary: RangeSummary, dialect: Dialect): LineReader;
  /** Takes the place of `reader`, for files that are always small. */
  readWhole?(text: string, file: ScannedFile): Promise<void>;
  /** Runs on each file's events, in the order of its lines. */
  settleFile?(events: EventTable): void;
  /** Runs once on a log's events, in order, for what no single line can tell, such as a repeated exit. */
  settle?(events: EventTable, texts: TextPool): void;
}
