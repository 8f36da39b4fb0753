import { statSync } from "node:fs";
import { everyRow } from "../../domain/ticks.js";
import type { TickFacts, TickRow } from "../../model/records.js";
import type { Tick } from "../../model/tick.js";
import { describeError } from "../../system/errors.js";
import { openInput } from "../../system/input.js";
import { journalFiles } from "../../system/journal-files.js";
import { LineSplitter } from "../../system/line-splitter.js";
import { maxBy } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import { Failure } from "../../util/failure.js";
import { Notes } from "../assemble/notes.js";
import type { Dialect } from "../format.js";
import { RangeScanner } from "../scan/range-scanner.js";
import type { PackedSummary } from "../scan/range-summary.js";
import { RANGE_SIZE, RANGE_WORK, type RangeTask } from "../scan/ranges.js";
import { TextPool } from "../scan/text-pool.js";
import { shareOut } from "../scan/threads.js";
import { joinTicks, TickCollector, type TickTracks } from "./collector.js";
import { type Focus, TickDigest } from "./digest.js";
import { journal } from "./format.js";
import { journalRecordsOf, markClockStep } from "./records.js";
import { link } from "./streaks.js";

export interface TailRequest extends Focus {
  /** How many bytes to read at first. A compressed rotation is read whole or not at all. */
  length: number;
  now: number;
  isOurs(owner: Pick<TickFacts, "host" | "fleet">): boolean;
  /** A tick that is not in the journal, to be put after its last. */
  fresh?: Tick;
  /** While it says yes, the tail is made four times as long. No byte is read twice. */
  wantsMore?(ticks: TickRow[], length: number): boolean;
}

/** The ranges that were read of each file, in order. */
type Ends = Map<string, Pick<PackedSummary, "ticks" | "texts">[]>;

/** One fleet's ticks in the last bytes of a journal and its rotations. Their line numbers mean nothing. */
export async function readJournalTail(path: string, request: TailRequest) {
  const dialect = { format: journal.name, margin: false, longestStep: MINUTE, sessionIds: request.sessionIds };
  const ends: Ends = new Map();
  let [length, read] = [request.length, 0];
  let trouble: Failure | undefined;
  for (const file of journalFiles(path)) {
    const summaries: PackedSummary[] = [];
    try {
      for await (const piece of piecesOf(file, dialect, () => length - read)) {
        summaries.unshift(...piece.summaries);
        const isJunk =
          summaries.every(({ ticks }) => ticks.tracks.length === 0) && summaries.some(({ skipped }) => skipped);
        if (file !== path && piece.isFirst && isJunk)
          throw new Error("it holds no tick, or is compressed with something other than gzip");
        ends.set(file, summaries);
        read += piece.size;
        if (read < length) continue;
        const ticks = ticksIn(ends, request);
        if (!request.wantsMore?.(ticks, length)) return { ticks, hasMore: true, isWhole: false };
        length = 4 * read;
      }
    } catch (error) {
      trouble = new Failure("unreadable", `cannot read ${file}: ${describeError(error)}`);
      break;
    }
  }
  const ticks = ticksIn(ends, request);
  // An unreadable file only cuts the history short, unless the last tick may be in it.
  if (trouble && ticks.length === (request.fresh ? 1 : 0)) throw trouble;
  return { ticks, hasMore: false, isWhole: !trouble };
}

function ticksIn(ends: Ends, request: TailRequest): TickRow[] {
  const { now, isOurs, fresh } = request;
  const texts = new TextPool();
  const files = [...ends].map(([file, summaries]) => {
    const ticks: TickTracks = new Map();
    for (const summary of summaries)
      joinTicks(ticks, summary.ticks, { file, linesBefore: 0, texts, textIds: texts.absorb(summary.texts) });
    return { ticks };
  });
  const ours = journalRecordsOf(files, now, new Notes()).filter(isOurs);
  const ticks = everyRow(maxBy(ours, (own) => own.ticks.at(-1)?.at ?? 0)?.ticks ?? []);
  if (!fresh) return ticks;
  const collector = new TickCollector(texts);
  const digest = new TickDigest(collector.texts, request).take(fresh);
  const [last, row] = [ticks.at(-1), collector.add(digest, digest.idleProgress(), 0)];
  row.at = Math.max(row.at, last?.at ?? 0);
  link(last, row);
  markClockStep(last, row);
  return [...ticks, row];
}

/** A file from its end to its start, in pieces of the size that is wanted at the time. */
async function* piecesOf(path: string, dialect: Dialect, wanted: () => number) {
  // Opening a FIFO would wait for a writer.
  if (!statSync(path).isFile()) throw new Error("it is not a regular file");
  const input = await openInput(path);
  try {
    if ("chunks" in input) {
      const [scanner, splitter] = [new RangeScanner(dialect), new LineSplitter()];
      let size = 0;
      for await (const chunk of input.chunks) {
        splitter.feed(chunk, scanner);
        size += chunk.length;
      }
      if (input.damage) throw new Error(input.damage);
      splitter.finish(scanner);
      yield { size, summaries: [scanner.summary.pack()], isFirst: true };
      return;
    }
    const { fd, size } = input;
    for (let end = size; end > 0; ) {
      const from = Math.max(0, end - wanted());
      const tasks: RangeTask[] = [];
      const summaries: PackedSummary[] = [];
      for (let start = from; start < end; start += RANGE_SIZE)
        tasks.push({ fd, size, start, end: Math.min(end, start + RANGE_SIZE), dialect });
      // This thread has compiled the reader by now, so another must have more to do before it pays.
      await shareOut(RANGE_WORK, tasks, { bytes: (end - from) / 4 }, ({ result, error }) => {
        if (!result) throw new Error(error);
        summaries.push(result);
      });
      yield { size: end - from, summaries, isFirst: from === 0 };
      end = from;
    }
  } finally {
    input.close();
  }
}
