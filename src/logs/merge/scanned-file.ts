import { DETAIL, EventTable, FILE, LINE, SESSION } from "../../model/event-table.js";
import type { Input } from "../../model/report.js";
import type { Dialect, LogFormat } from "../format.js";
import { formatNamed } from "../formats.js";
import { type PackedSummary, SKIPS_LOCATED } from "../range-summary.js";
import { TickCollector } from "../ticks/collector.js";
import type { LogHeader } from "../time/header.js";
import { RunTracker } from "../time/runs.js";

export interface FileFacts {
  /** As the user gave it. */
  name: string;
  /** False for a file found in a folder or beside a journal, which is left out if it cannot be understood. */
  named: boolean;
  modifiedAt: number;
  dialect: Dialect;
  header?: LogHeader;
}

/** A range's summary, and for one from another thread, how its text ids map to ours. */
export interface ScannedRange {
  summary: PackedSummary;
  textIds?: Int32Array;
}

/** A file's ranges, joined. Line numbers are now the file's own, and times are still raw. */
export class ScannedFile {
  readonly format: LogFormat;
  readonly input: Input;
  readonly events: EventTable;
  readonly dated: RunTracker;
  readonly activity: RunTracker;
  readonly ticks = new TickCollector();
  overlong = 0;

  constructor(
    readonly facts: FileFacts,
    ranges: readonly ScannedRange[],
  ) {
    this.format = formatNamed(facts.dialect.format);
    this.input = { file: facts.name, format: this.format.name, lines: 0, skipped: 0, skippedAt: [], rules: {} };
    const eventCount = ranges.reduce((sum, { summary }) => sum + summary.events.at.length, 0);
    this.events = new EventTable(this.format.rules, eventCount);
    this.dated = new RunTracker(facts.dialect.longestStep);
    this.activity = new RunTracker(facts.dialect.longestStep);
    for (const range of ranges) this.join(range);
  }

  get isBlank(): boolean {
    return this.input.skipped === 0 && !this.hasRecords;
  }

  get hasRecords(): boolean {
    return (
      this.dated.runs.length > 0 ||
      this.ticks.pack().size > 0 ||
      (this.format.name === "actions" && this.events.length > 0)
    );
  }

  /** Gives the file its place in the report's list of inputs. */
  numberAs(index: number): void {
    for (let row = 0; row < this.events.length; row++) this.events.set(row, FILE, index);
  }

  private join({ summary, textIds }: ScannedRange): void {
    const { input, events } = this;
    const before = input.lines;
    const firstRow = events.length;
    events.append(summary.events);
    for (let row = firstRow; row < events.length; row++) {
      events.set(row, LINE, events.get(row, LINE) + before);
      if (!textIds) continue;
      for (let column = SESSION; column <= DETAIL; column++) {
        events.set(row, column, textIds[events.get(row, column)] as number);
      }
    }
    this.dated.join(summary.dated, before);
    this.activity.join(summary.activity, before);
    this.ticks.join(summary.ticks, before, input.file);
    input.skippedAt = [...input.skippedAt, ...summary.skippedAt.map((line) => line + before)].slice(0, SKIPS_LOCATED);
    input.skipped += summary.skipped;
    input.lines += summary.lines;
    this.overlong += summary.overlong;
  }
}
