import { readSync } from "node:fs";
import { MIB } from "./read-file.js";

export const LONGEST_LINE = 16 * MIB;
/** A reader may look this many bytes past the end of a block through its view. */
const PADDING = 64;
/** Small enough to stay in the processor's cache between the read and the scan. */
const READ_SIZE = 256 * 1024;
const NEWLINE = 10;

export interface LineConsumer {
  /** `bytes` is whole lines, ending in a newline. It may be changed, and is reused after the call. */
  takeLines(bytes: Buffer, view: DataView): void;
  takeOverlongLine(): void;
}

/** Cuts bytes into blocks of whole lines, in one reused buffer. */
export class LineSplitter {
  private buffer = Buffer.allocUnsafeSlow(2 * READ_SIZE + PADDING);
  private view = new DataView(this.buffer.buffer);
  /** The length of the unfinished line at the start of the buffer. */
  private held = 0;
  private discarding = false;

  /** Reads the lines that begin in [start, end) of a file whose first `size` bytes count. */
  readRange(fd: number, start: number, end: number, size: number, consumer: LineConsumer): void {
    let position = start === 0 ? 0 : this.nextLineStart(fd, start - 1, end);
    if (position >= end) return;
    const stop = this.nextLineStart(fd, end - 1, size);
    while (position < stop) {
      this.makeRoom();
      const count = readSync(fd, this.buffer, this.held, Math.min(READ_SIZE, stop - position), position);
      if (count === 0) throw new Error("it was truncated while it was being read");
      position += count;
      this.advance(count, consumer);
    }
    this.finish(consumer);
  }

  feed(chunk: Uint8Array, consumer: LineConsumer): void {
    for (let from = 0; from < chunk.length; from += READ_SIZE) {
      const part = chunk.subarray(from, from + READ_SIZE);
      this.makeRoom();
      this.buffer.set(part, this.held);
      this.advance(part.length, consumer);
    }
  }

  /** Passes on a last line that has no newline. */
  finish(consumer: LineConsumer): void {
    if (this.held > 0 || this.discarding) this.feed(Uint8Array.of(NEWLINE), consumer);
  }

  private advance(count: number, consumer: LineConsumer): void {
    const { buffer } = this;
    let filled = this.held + count;
    let searched = this.held;
    if (this.discarding || filled > LONGEST_LINE) {
      const lineEnd = buffer.subarray(0, filled).indexOf(NEWLINE, searched);
      if (this.discarding || lineEnd < 0 || lineEnd > LONGEST_LINE) {
        this.discarding = lineEnd < 0;
        if (lineEnd >= 0) consumer.takeOverlongLine();
        filled = lineEnd < 0 ? 0 : buffer.copy(buffer, 0, lineEnd + 1, filled);
        searched = 0;
      }
    }
    const found = buffer.subarray(searched, filled).lastIndexOf(NEWLINE);
    const whole = found < 0 ? 0 : searched + found + 1;
    if (whole > 0) {
      consumer.takeLines(buffer.subarray(0, whole), this.view);
      buffer.copyWithin(0, whole, filled);
    }
    this.held = filled - whole;
  }

  private makeRoom(): void {
    if (this.held + READ_SIZE + PADDING <= this.buffer.length) return;
    // Pages that are never touched cost nothing, so the buffer grows once, to its limit.
    const larger = Buffer.allocUnsafeSlow(LONGEST_LINE + READ_SIZE + PADDING);
    this.buffer.copy(larger, 0, 0, this.held);
    this.buffer = larger;
    this.view = new DataView(larger.buffer);
  }

  private nextLineStart(fd: number, from: number, limit: number): number {
    for (let position = from, step = 4096; position < limit; step = READ_SIZE) {
      const count = readSync(fd, this.buffer, 0, Math.min(step, limit - position), position);
      if (count === 0) break;
      const found = this.buffer.subarray(0, count).indexOf(NEWLINE);
      if (found >= 0) return position + found + 1;
      position += count;
    }
    return limit;
  }
}
