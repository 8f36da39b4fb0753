import { randomUUID } from "node:crypto";
import { closeSync, openSync, unlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { LineConsumer } from "../../system/line-splitter.js";
import { MIB, readBytes } from "../../system/read-file.js";
import type { RangeScanner } from "../scan/range-scanner.js";
import { LOOK_BACK, type Quoter } from "./quoter.js";

const MOST_IN_MEMORY = 32 * MIB;

interface Block {
  linesBefore: number;
  length: number;
  /** The bytes, or where they are in the spare file. */
  held: Buffer | number;
  isNearSilence: boolean;
}

/** What the copies of all streams share: a limit on memory, and a file for the rest. */
export class Room {
  used = 0;
  private fd: number | undefined;
  private size = 0;

  /** Returns where the bytes went. The file has no name once it is open, so nothing is left behind however we end. */
  spill(bytes: Buffer): number {
    if (this.fd === undefined) {
      const path = join(tmpdir(), `quietgap-${randomUUID()}`);
      this.fd = openSync(path, "wx+", 0o600);
      unlinkSync(path);
    }
    writeFileSync(this.fd, bytes);
    this.size += bytes.length;
    return this.size - bytes.length;
  }

  read({ held, length }: Block): Buffer {
    return typeof held === "number" ? readBytes(this.fd as number, held, length) : held;
  }

  close(): void {
    if (this.fd !== undefined) closeSync(this.fd);
  }
}

/**
 * Keeps a stream's lines as they go by to its scanner, since which are wanted is known only at the end.
 * With `onlySilences` it writes no file, and keeps only the blocks around each silence and at each end.
 */
export class PipeCopy implements LineConsumer {
  private readonly blocks: Block[] = [];
  private isFull = false;

  constructor(
    private readonly scanner: RangeScanner,
    private readonly room: Room,
    private readonly onlySilences: boolean,
  ) {}

  takeLines(bytes: Buffer, view: DataView): void {
    const { summary } = this.scanner;
    const streaks = summary.streakCount;
    // The scanner may change the bytes.
    const block = this.keep(bytes, summary.line);
    this.scanner.takeLines(bytes, view);
    if (!block || !this.onlySilences) return;
    if (summary.streakCount > streaks) for (const near of this.blocks.slice(-2)) near.isNearSilence = true;
    if (this.blocks.at(-3)?.isNearSilence === false) this.room.used -= this.blocks.splice(-3, 1)[0]?.length ?? 0;
  }

  takeOverlongLine(): void {
    this.scanner.takeOverlongLine();
  }

  replay(quoter: Quoter): void {
    for (const [index, block] of this.blocks.entries()) {
      const { nextWanted } = quoter;
      if (nextWanted === undefined) return;
      if (this.isFarBefore(index, nextWanted)) continue;
      quoter.skipTo(block.linesBefore);
      quoter.takeLines(this.room.read(block));
    }
  }

  private isFarBefore(index: number, line: number): boolean {
    let between = 0;
    for (let later = index + 1; between < LOOK_BACK; later++) {
      if ((this.blocks[later + 1]?.linesBefore ?? line) >= line) return false;
      between += this.blocks[later]?.length ?? 0;
    }
    return true;
  }

  private keep(bytes: Buffer, linesBefore: number): Block | undefined {
    const { room } = this;
    const fits = room.used + bytes.length <= MOST_IN_MEMORY;
    if (this.isFull || (!fits && this.onlySilences)) return undefined;
    try {
      const held = fits ? Buffer.from(bytes) : room.spill(bytes);
      if (fits) room.used += bytes.length;
      this.blocks.push({ linesBefore, length: bytes.length, held, isNearSilence: false });
      return this.blocks.at(-1);
    } catch {
      // A full disk costs the lines, which the report then says, and not the report.
      this.isFull = true;
      return undefined;
    }
  }
}
