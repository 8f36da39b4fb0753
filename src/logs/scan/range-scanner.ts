import type { LineConsumer } from "../../system/line-splitter.js";
import type { Dialect, LineReader } from "../format.js";
import { formatOf } from "../formats.js";
import { GREATER, NEWLINE, RETURN, SPACE, stripColours, TAB } from "./ascii.js";
import { Literal } from "./literal.js";
import { RangeSummary } from "./range-summary.js";
import { Template } from "./templates.js";

const BYTE_ORDER_MARK = new Literal("\uFEFF");

/** Walks lines as people's files really hold them, and hands each, cleaned, to its format. */
export class RangeScanner implements LineConsumer {
  readonly summary: RangeSummary;
  private readonly reader: LineReader;
  private readonly margin: boolean;
  private readonly prefix: Template | undefined;

  constructor(dialect: Dialect, expectedEvents = 64) {
    const format = formatOf(dialect);
    this.summary = new RangeSummary(format.rules, dialect.longestStep, expectedEvents);
    this.reader = format.reader(this.summary, dialect);
    this.margin = dialect.margin;
    this.prefix = dialect.prefix && new Template(dialect.prefix.match, ["syslog", "weekday", "epoch"]);
  }

  takeLines(bytes: Buffer, view: DataView): void {
    const block = stripColours(bytes);
    const hasNuls = block.includes(0);
    if (this.margin || this.prefix || hasNuls) this.takeOddLines(block, view, hasNuls);
    else this.takeCleanLines(block, view);
  }

  takeOverlongLine(): void {
    this.summary.line++;
    this.summary.skip(true);
  }

  private takeCleanLines(block: Buffer, view: DataView): void {
    const { summary, reader } = this;
    for (let start = 0, { length } = block; start < length; ) {
      const lineEnd = block.indexOf(NEWLINE, start);
      const end = lineEnd > start && view.getUint8(lineEnd - 1) > SPACE ? lineEnd : trimEnd(view, start, lineEnd);
      summary.line++;
      if (end > start && !reader.read(block, view, start, end)) this.readAfterMark(block, view, start, end);
      start = lineEnd + 1;
    }
  }

  private takeOddLines(block: Buffer, view: DataView, hasNuls: boolean): void {
    for (let start = 0; start < block.length; ) {
      const lineEnd = block.indexOf(NEWLINE, start);
      this.summary.line++;
      this.readOddLine(block, view, start, trimEnd(view, start, lineEnd), hasNuls);
      start = lineEnd + 1;
    }
  }

  private readOddLine(block: Buffer, view: DataView, start: number, end: number, hasNuls = false): void {
    // A crash or a copytruncate leaves NULs where bytes were lost. What follows them is often a whole line.
    const afterNuls = hasNuls ? block.subarray(start, end).lastIndexOf(0) + 1 : 0;
    let from = start + afterNuls;
    if (BYTE_ORDER_MARK.isAt(view, from, end)) from += BYTE_ORDER_MARK.length;
    while (this.margin && from < end && (isBlank(view.getUint8(from)) || view.getUint8(from) === GREATER)) from++;
    if (this.prefix) from = Math.max(from, this.prefix.match(this.summary, view, from, end));
    const wasRead = from === end || this.reader.read(block, view, from, end);
    if (!wasRead || afterNuls > 0) this.summary.skip();
  }

  private readAfterMark(block: Buffer, view: DataView, start: number, end: number): void {
    if (BYTE_ORDER_MARK.isAt(view, start, end)) this.readOddLine(block, view, start, end);
    else this.summary.skip();
  }
}

function trimEnd(view: DataView, start: number, lineEnd: number): number {
  let end = lineEnd;
  while (end > start && isBlank(view.getUint8(end - 1))) end--;
  return end;
}

function isBlank(byte: number): boolean {
  return byte <= SPACE && (byte === RETURN || byte === SPACE || byte === TAB);
}
