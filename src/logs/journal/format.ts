import * as z from "zod/mini";
import { type Tick, tickSchema } from "../../model/tick.js";
import { check, parseJsonAs } from "../../util/validation.js";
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

/** Compiling the schema costs about as much as this many ticks take without it. */
const WORTH_COMPILING = 100;
let schema: z.ZodMiniType<Tick> = tickSchema;
let parsed = 0;

function parseTick(line: string): Tick | undefined {
  if (++parsed === WORTH_COMPILING) schema = z.compile(tickSchema);
  return parseJsonAs(schema, line) ?? z.safeParse(schema, parseLeniently(line)).data;
}

/** What is wrong with a line that is no tick. */
function faultOfTick(line: string): string | undefined {
  const value = parseLeniently(line);
  if (value === undefined) return "it is not whole JSON";
  const result = check(tickSchema, value);
  return result.valid ? undefined : result.faults.map(({ path, message }) => `${path}: ${message}`)[0];
}

// Other people's recorders write `null` for a field that they leave out, and times as `date` prints them.
function parseLeniently(line: string): unknown {
  const mend = (key: string, value: unknown) => {
    if (key !== "at" || typeof value !== "string") return value ?? undefined;
    return value.replace(/^(.{10}) /, "$1T").replace(/ ?([+-]\d\d):?(\d\d)$/, "$1:$2");
  };
  try {
    return JSON.parse(line, mend);
  } catch {
    return undefined;
  }
}
