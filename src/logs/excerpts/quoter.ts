import type { Excerpt } from "../../model/report.js";
import type { LineConsumer } from "../../system/line-splitter.js";
import { MIB } from "../../system/read-file.js";
import { sumBy } from "../../util/collections.js";
import { NEWLINE, stripColours } from "../scan/ascii.js";
import { Screening } from "./screening.js";

/** A prompt is part of a command line, and no system allows a longer one. So this much of what came before is enough. */
export const LOOK_BACK = MIB;

export type Quoted = Excerpt["lines"][number]["text"];

/** Takes a file's lines in order, and keeps what may be shown of the wanted ones. Other lines are only counted. */
export class Quoter implements LineConsumer {
  readonly texts = new Map<number, Quoted>();
  /** How many lines have gone by. */
  private line = 0;
  private next = 0;
  private screening: Screening;
  /** The latest blocks that the screening has not seen. */
  private passed: Buffer[] = [];

  /** `wanted` is sorted. */
  constructor(
    private readonly wanted: readonly number[],
    private readonly hasMargin: boolean,
  ) {
    this.screening = new Screening(hasMargin);
  }

  get nextWanted(): number | undefined {
    return this.wanted[this.next];
  }

  /** The next line to come is the one after this. */
  skipTo(line: number): void {
    if (line === this.line) return;
    this.line = line;
    this.passed = [];
    this.screening = new Screening(this.hasMargin);
    while ((this.nextWanted ?? Number.POSITIVE_INFINITY) <= line) this.next++;
  }

  takeLines(bytes: Buffer): void {
    const { nextWanted } = this;
    if (nextWanted === undefined) return;
    let last = this.line;
    for (let at = bytes.indexOf(NEWLINE); at >= 0; at = bytes.indexOf(NEWLINE, at + 1)) last++;
    if (last < nextWanted) this.pass(bytes);
    else this.quote(bytes);
    this.line = last;
  }

  takeOverlongLine(): void {
    if (this.nextWanted === this.line + 1) this.next++;
    this.skipTo(this.line + 1);
  }

  private pass(bytes: Buffer): void {
    this.passed.push(Buffer.from(bytes));
    let size = sumBy(this.passed, ({ length }) => length);
    while (size - (this.passed[0]?.length ?? 0) >= LOOK_BACK) {
      size -= this.passed.shift()?.length ?? 0;
      this.screening = new Screening(this.hasMargin);
    }
  }

  private quote(bytes: Buffer): void {
    for (const block of this.passed.splice(0)) for (const text of linesOf(block)) this.screening.take(text);
    for (const [index, text] of linesOf(Buffer.from(bytes)).entries()) {
      const show = this.screening.take(text);
      if (this.nextWanted !== this.line + index + 1) continue;
      this.texts.set(this.line + index + 1, show());
      if (++this.next === this.wanted.length) return;
    }
  }
}

const linesOf = (block: Buffer) => stripColours(block).toString().split("\n").slice(0, -1);
