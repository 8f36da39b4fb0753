import { faultOfTick, parseTick } from "../../system/journal.js";
import type { LineReader, LogFormat } from "../format.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { digestOf, type Focus } from "./digest.js";
import { TickShape } from "./shape.js";

const SHAPES_KEPT = 4;
/** After this many ticks in a row that fit no shape, making shapes is not worth its cost for a while. */
const PATIENCE = 16;

/** The heartbeat's journal, format 1. */
export const journal: LogFormat = {
  name: "journal",
  rules: [],
  pairing: { beforeMs: 0, afterMs: 0, supervised: false },
  signature: /^\{(?=.*"at"\s*:)(?=.*"bridge"\s*:)/,
  faultOf: faultOfTick,
  reader: (summary, dialect) => new JournalReader(summary, dialect),
};

/** Every new shape of line is parsed and validated in full. A line of a known shape needs only its numbers read. */
class JournalReader implements LineReader {
  /** The most recently used comes first. */
  private readonly shapes: TickShape[] = [];
  private misses = 0;

  constructor(
    private readonly summary: RangeSummary,
    private readonly focus: Focus,
  ) {}

  read(block: Buffer, view: DataView, start: number, end: number): boolean {
    const { shapes, summary } = this;
    for (let index = 0; index < shapes.length; index++) {
      const shape = shapes[index] as TickShape;
      if (!shape.read(view, start, end, summary.stamp)) continue;
      if (index > 0) shapes.copyWithin(1, 0, index)[0] = shape;
      this.misses = 0;
      summary.ticks.add(shape.digest, summary.line);
      return true;
    }

    const tick = parseTick(block.toString("utf8", start, end));
    if (!tick) return false;
    const digest = digestOf(tick, this.focus);
    summary.ticks.add(digest, summary.line);
    const isWorthIt = this.misses++ < PATIENCE || this.misses % PATIENCE === 0;
    const shape = isWorthIt && TickShape.of(block, view, start, end, tick, digest);
    if (shape && shapes.unshift(shape) > SHAPES_KEPT) shapes.pop();
    return true;
  }
}
