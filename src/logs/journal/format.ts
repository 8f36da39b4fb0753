import type { LineReader, LogFormat } from "../format.js";
import type { RangeSummary } from "../scan/range-summary.js";
import { type Focus, TickDigest } from "./digest.js";
import type { Layouts } from "./hops.js";
import { learnLayout } from "./layouts.js";
import { faultOfTick, parseTick } from "./parse.js";
import { TickWalker } from "./walker.js";

/** The heartbeat's journal, format 1. */
export const journal: LogFormat = {
  name: "journal",
  rules: [],
  pairing: { beforeMs: 0, afterMs: 0, supervised: false },
  signature: /^\{(?=.*"at"\s*:)(?=.*"bridge"\s*:)(?=.*"(?:sessions"\s*:|bridge"\s*:\s*"(?:up|idle|down|\?)"))/,
  isOneFamily: true,
  faultOf: faultOfTick,
  reader: (summary, dialect) => new JournalReader(summary, dialect),
};

const MOST_HOPS = 4096;
const LONGEST_LESSON = 256 * 1024;
/** After this many ticks in a row of no known layout, learning each is not worth its cost for a while. */
const PATIENCE = 64;

/** They hold nothing of a range, so each thread learns them once. */
let layouts: Layouts = { first: [], size: 0 };

/** A tick of a new layout is parsed and validated in full. One of a known layout needs only its values checked. */
class JournalReader implements LineReader {
  private readonly digest: TickDigest;
  private readonly walker: TickWalker;
  private misses = 0;

  constructor(
    private readonly summary: RangeSummary,
    focus: Focus,
  ) {
    this.digest = new TickDigest(summary.ticks.texts, focus);
    this.walker = new TickWalker(this.digest);
  }

  read(block: Buffer, view: DataView, start: number, end: number): boolean {
    const { digest, walker, summary } = this;
    walker.enter(block, view);
    if (!walker.walk(layouts.first, view, start, end)) return this.parse(block.toString("utf8", start, end));
    this.misses = 0;
    summary.ticks.add(digest, digest.idleProgress(walker.progressOf), summary.line);
    return true;
  }

  private parse(line: string): boolean {
    const { digest, summary } = this;
    const tick = parseTick(line);
    if (!tick) return false;
    summary.ticks.add(digest.take(tick), digest.idleProgress(), summary.line);
    if (line.length > LONGEST_LESSON || (this.misses++ >= PATIENCE && this.misses % PATIENCE !== 0)) return true;
    if (layouts.size > MOST_HOPS) layouts = { first: [], size: 0 };
    learnLayout(layouts, line, digest.facts);
    return true;
  }
}
