import type { LineConsumer } from "../../system/line-splitter.js";
import type { Dialect, LineReader } from "../format.js";
import { formatNamed } from "../formats.js";
import { GREATER, NEWLINE, RETURN, SPACE, TAB } from "./ascii.js";
import { stripColours } from "./colours.js";
import { Literal } from "./literal.js";
import { RangeSummary } from "./range-summary.js";

const BYTE_ORDER_MARK = new Literal("\uFEFF");

/** Walks lines as people's files really hold them, and hands each, cleaned, to its format. */
export class RangeScanner implements LineConsumer {
  readonly summary: RangeSummary;
  private readonly reader: LineReader;
  private readonly margin: boolean;

  constructor(dialect: Dialect, expectedEvents = 64) {
    const format = formatNamed(dialect.format);
    this.summary = new RangeSummary(format.rules, dialect.longestStep, expectedEvents);
    this.reader = format.reader(this.summary, dialect);
    this.margin = dialect.margin;
  }

  takeLines(bytes: Buffer, view: DataView): void {
    const block = stripColours(bytes);
    if (this.margin || block.includes(0)) this.takeOddLines(block, view);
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

  private takeOddLines(block: Buffer, view: DataView): void {
    for (let start = 0; start < block.length; ) {
      const lineEnd = block.indexOf(NEWLINE, start);
      this.summary.line++;
      this.readOddLine(block, view, start, trimEnd(view, start, lineEnd));
      start = lineEnd + 1;
    }
  }

  private readOddLine(block: Buffer, view: DataView, start: number, end: number): void {
    // A crash or a copytruncate leaves NULs where bytes were lost. What follows them is often a whole line.
    const afterNuls = block.subarray(start, end).lastIndexOf(0) + 1;
    let from = start + afterNuls;
    if (BYTE_ORDER_MARK.isAt(view, from, end)) from += BYTE_ORDER_MARK.length;
    while (this.margin && from < end && (isBlank(view.getUint8(from)) || view.getUint8(from) === GREATER)) from++;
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
