import { EventTable, FILE } from "../../model/event-table.js";
import type { Input } from "../../model/report.js";
import { LONGEST_LINE } from "../../system/line-splitter.js";
import { MIB } from "../../system/read-file.js";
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
  firstLine: string;
  header?: LogHeader;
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
    ranges: readonly PackedSummary[],
  ) {
    this.format = formatNamed(facts.dialect.format);
    this.input = { file: facts.name, format: this.format.name, lines: 0, skipped: 0, skippedAt: [], rules: {} };
    const eventCount = ranges.reduce((sum, { events }) => sum + events.at.length, 0);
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

  whyUnread(): string {
    if (this.isBlank) return "it is empty";
    if (this.overlong > 0) return `its lines are longer than ${LONGEST_LINE / MIB} MiB`;
    const fault = this.format.faultOf?.(this.facts.firstLine);
    return `no line is a valid ${this.format.name} line${fault ? ` (in the first, ${fault})` : ""}`;
  }

  /** Gives the file its place in the report's list of inputs. */
  numberAs(index: number): void {
    for (let row = 0; index > 0 && row < this.events.length; row++) this.events.set(row, FILE, index);
  }

  private join(summary: PackedSummary): void {
    const { input, events } = this;
    const before = input.lines;
    events.append(summary.events, before);
    this.dated.join(summary.dated, before);
    this.activity.join(summary.activity, before);
    this.ticks.join(summary.ticks, before, input.file);
    input.skippedAt = [...input.skippedAt, ...summary.skippedAt.map((line) => line + before)].slice(0, SKIPS_LOCATED);
    input.skipped += summary.skipped;
    input.lines += summary.lines;
    this.overlong += summary.overlong;
  }
}
