import type { Records } from "../model/records.js";
import { describeError, errorCode } from "../system/errors.js";
import { openInput, type SeekableInput, STDIN, type StreamedInput, sampleOf } from "../system/input.js";
import { LineSplitter, LONGEST_LINE } from "../system/line-splitter.js";
import { MIB, readBytes } from "../system/read-file.js";
import { fileIdentity } from "../system/same-file.js";
import { sumBy } from "../util/collections.js";
import { MINUTE } from "../util/duration.js";
import { Failure } from "../util/failure.js";
import { type TimeOptions, whyUndatable } from "./assemble/date-files.js";
import { LeftOut } from "./assemble/left-out.js";
import { Notes } from "./assemble/notes.js";
import { mergeFiles, noteSkipped } from "./assemble/records.js";
import { ScannedFile } from "./assemble/scanned-file.js";
import { detect, headerOf, type Wishes } from "./detect.js";
import type { Rereader } from "./excerpts/rereader.js";
import { journal } from "./journal/format.js";
import { whyNoLog } from "./refusals.js";
import { RangeScanner } from "./scan/range-scanner.js";
import type { PackedSummary } from "./scan/range-summary.js";
import { RANGE_SIZE, RANGE_WORK, type RangeTask, scanRange } from "./scan/ranges.js";
import type { TextPool } from "./scan/text-pool.js";
import { type Done, shareOut } from "./scan/threads.js";
import { TranscriptReader, whyPacked } from "./transcripts/read-many.js";

/** A smaller file is read at once, so that thousands of them never stand open together. */
const QUEUED_FROM = MIB;
/** Short enough for a change of the clocks always to break a streak of lines. */
const LONGEST_STEP = 30 * MINUTE;

export interface FileRequest {
  path: string;
  /** False for a file that we found ourselves, which is left out if it holds nothing recognisable. */
  named: boolean;
  /** It was found among an agent's private files, so it is never read as a log. */
  onlyTranscript?: boolean;
}

export interface ReadOptions extends Wishes, TimeOptions {
  minSilenceMs: number;
  session?: string;
  /** Where a journal's actions are, if it has any. */
  actionsBeside?(journal: string): string | undefined;
  threads?: number;
  rangeSize?: number;
  /** Other records stand beside these, so it is no failure if no file can be read. */
  areExtra?: boolean;
  /** Given when lines will be quoted. */
  rereader?: Rereader;
  /** `total` is 0 when it is not known. */
  onProgress?(file: string, done: number, total: number): void;
}

/** Reads journals and logs of any format. A named file that cannot be read or understood is a failure. */
export async function readFiles(requests: readonly FileRequest[], options: ReadOptions): Promise<Records> {
  const reader = new InputReader(options);
  try {
    const actions = new Set<string>();
    for (const request of await reader.transcripts.readPlainFiles(requests)) {
      const format = await reader.open(request);
      const beside = format === journal.name ? options.actionsBeside?.(request.path) : undefined;
      if (beside) actions.add(beside);
    }
    const read = new Set(actions.size > 0 ? requests.map(({ path }) => fileIdentity(path)) : []);
    for (const path of actions) if (!read.has(fileIdentity(path))) await reader.open({ path, named: false });
    await reader.scanQueued();
    await reader.scanWaiting();
  } finally {
    reader.close();
  }
  return reader.merge();
}

class InputReader {
  private readonly pools = new Map<string, TextPool>();
  private readonly notes = new Notes();
  private readonly leftOut = new LeftOut(this.notes);
  private readonly files: ScannedFile[] = [];
  private readonly queued: { task: RangeTask; file: ScannedFile; rangeCount: number }[] = [];
  private readonly held = new Set<SeekableInput | StreamedInput>();
  /** With `--session`, journals wait for the logs, which may be all that knows the session's name. */
  private readonly waiting = new Map<ScannedFile, SeekableInput | StreamedInput>();

  readonly transcripts: TranscriptReader;

  constructor(private readonly options: ReadOptions) {
    this.transcripts = new TranscriptReader(options);
  }

  /** Returns the name of the file's format, if it has one. */
  async open({ path, named, onlyTranscript }: FileRequest): Promise<string | undefined> {
    const name = path === STDIN ? "stdin" : path;
    let input: SeekableInput | StreamedInput | undefined;
    try {
      input = await openInput(path);
      const transcript = await this.transcripts.read(input, path, name);
      if (transcript && "chunks" in input) this.noteDamage(input, transcript);
      if (!transcript && onlyTranscript) {
        const why = damageOf(input) ?? whyPacked(input, path);
        if (why) this.leftOut.addLost({ name, named }, why);
        else this.leftOut.addNoLog({ name, named }, "it is no transcript of a known kind");
      }
      if (transcript || onlyTranscript) return undefined;
      const [file, ...more] = await this.identify(input, name, named);
      if (!file) return undefined;
      this.files.push(file, ...more);
      this.options.rereader?.add(file, input, path);
      if (file.format === journal && this.options.session !== undefined) {
        this.held.add(input);
        this.waiting.set(file, input);
      } else await this.scan(input, file, more);
      return file.facts.dialect.format;
    } catch (error) {
      if (error instanceof Failure) throw error;
      if (named || (input && !onlyTranscript)) throw cannotRead(name, describeError(error));
      // Agents delete and move their transcripts as they run.
      if (onlyTranscript && errorCode(error) === "ENOENT") this.leftOut.addNoLog({ name, named }, describeError(error));
      else this.leftOut.addLost({ name, named }, `it cannot be read: ${describeError(error)}`);
      return undefined;
    } finally {
      if (input && !this.held.has(input)) input.close();
    }
  }

  async scanQueued(): Promise<void> {
    const { options } = this;
    const queued = this.queued.splice(0);
    const total = sumBy(queued, ({ task }) => task.end - task.start);
    const take = ({ task, result: summary, error = "" }: Done<PackedSummary>) => {
      const { file, rangeCount, task: range } = queued[task] as (typeof queued)[number];
      if (!summary) throw cannotRead(file.facts.name, error);
      options.rereader?.markRange(file, range.start);
      file.add(summary, rangeCount);
      options.onProgress?.(file.facts.name, (total * (task + 1)) / queued.length, total);
    };
    const tasks = queued.map(({ task }) => task);
    await shareOut(RANGE_WORK, tasks, { bytes: total, threads: options.threads }, take);
  }

  async scanWaiting(): Promise<void> {
    const { session = "" } = this.options;
    if (this.waiting.size === 0) return;
    const sessionIds = this.files.flatMap((file) => file.idsNamed(session));
    for (const [file, input] of this.waiting) {
      file.facts.dialect.sessionIds = sessionIds;
      await this.scan(input, file).catch((error) => Promise.reject(cannotRead(file.facts.name, describeError(error))));
    }
    await this.scanQueued();
  }

  close(): void {
    for (const input of this.held) input.close();
  }

  merge(): Records {
    const { leftOut } = this;
    const files = this.files.filter((file) => {
      const isVouchedFor = this.options.format === file.format.name;
      const why = !file.hasRecords ? file.whyUnread() : isVouchedFor ? undefined : whyUndatable(file);
      if (file.isBlank && !file.input.damage) leftOut.addEmpty(file.facts);
      else if (why) leftOut.addLost(file.facts, file.input.damage ?? why);
      return !why;
    });
    const { found } = this.transcripts;
    if (files.length + found.length === 0 && !this.options.areExtra) throw leftOut.asFailure();
    const records = mergeFiles(files, leftOut, this.options, this.notes);
    for (const { input } of found) noteSkipped({ input, overlong: 0 }, this.notes);
    const inputs = [...records.inputs, ...found.map(({ input }) => input), ...leftOut.lost];
    const transcripts = found.map(({ transcript }) => transcript);
    return { ...records, inputs, transcripts, notes: this.notes.list() };
  }

  private async identify(input: SeekableInput | StreamedInput, name: string, named: boolean) {
    let samples = await sampleOf(input);
    let detected = detect(samples, this.options);
    if (!(detected.known && detected.value) && sumBy(samples, ({ length }) => length) > 128 * 1024) {
      // A huge first line, or the hole that copytruncate leaves, can fill the whole of a small sample.
      samples = await sampleOf(input, "fd" in input ? MIB : LONGEST_LINE / 2);
      detected = detect(samples, this.options);
    }
    const [start = Buffer.alloc(0)] = samples;
    if (!detected.known || !detected.value) {
      const why = damageOf(input) ?? (detected.known ? undefined : detected.why);
      if (why) this.leftOut.addLost({ name, named }, why);
      else if (samples.every((sample) => sample.toString().trim() === "")) this.leftOut.addEmpty({ name, named });
      else this.leftOut.addNoLog({ name, named }, whyNoLog(start));
      return [];
    }
    const head = start.toString("utf8", 0, 4096);
    const [order] = detected.value[0].stamps?.orders ?? [];
    if (order) this.notes.add("order", `Dates in ${name} are read as ${order} (--format).`);
    const facts = {
      name,
      named,
      modifiedAt: input.modifiedAt,
      firstLine: head.trim().split("\n")[0] ?? "",
      header: headerOf(head),
    };
    const longestStep = Math.min(LONGEST_STEP, this.options.minSilenceMs);
    return detected.value.map(
      (way) =>
        new ScannedFile({ ...facts, dialect: { ...way, session: this.options.session, longestStep } }, this.pools),
    );
  }

  /** `more` are other ways to read the same input. */
  private async scan(input: SeekableInput | StreamedInput, file: ScannedFile, more: ScannedFile[] = []): Promise<void> {
    if (file.format.readWhole) {
      const chunks = "fd" in input ? [readBytes(input.fd, 0, input.size)] : [];
      if ("chunks" in input) for await (const chunk of input.chunks) chunks.push(chunk);
      await file.format.readWhole(Buffer.concat(chunks).toString(), file);
    } else if ("fd" in input) for (const each of [file, ...more]) this.scanOrQueue(input, each);
    else await this.scanStream(input, [file, ...more], file.facts.name);
    if ("chunks" in input) this.noteDamage(input, file);
  }

  private scanOrQueue(input: SeekableInput, file: ScannedFile): void {
    const { fd, size } = input;
    const { rangeSize } = this.options;
    const { dialect } = file.facts;
    if (size < QUEUED_FROM && rangeSize === undefined) {
      file.add(scanRange({ fd, size, start: 0, end: size, dialect }));
      return;
    }
    this.held.add(input);
    for (let start = 0, step = rangeSize ?? RANGE_SIZE; start < size; start += step) {
      this.queued.push({
        file,
        rangeCount: Math.ceil(size / step),
        task: { fd, size, start, end: Math.min(size, start + step), dialect },
      });
    }
  }

  private async scanStream(input: StreamedInput, files: ScannedFile[], name: string): Promise<void> {
    const scans = files.map((file) => {
      const scanner = new RangeScanner(file.facts.dialect);
      const consumer = this.options.rereader?.tap(file, scanner) ?? scanner;
      return { file, scanner, consumer, splitter: new LineSplitter() };
    });
    let bytes = 0;
    for await (const chunk of input.chunks) {
      for (const { consumer, splitter } of scans) splitter.feed(chunk, consumer);
      bytes += chunk.length;
      const { done, total } = input.progress;
      this.options.onProgress?.(name, total > 0 ? done : bytes, total);
    }
    for (const { file, scanner, consumer, splitter } of scans) {
      splitter.finish(consumer);
      file.add(scanner.summary.pack());
    }
  }

  private noteDamage(input: StreamedInput, { input: read }: Pick<ScannedFile, "input">): void {
    if (!input.damage) return;
    read.damage = input.damage;
    this.notes.add("cut", `In ${read.file}, ${input.damage} after line ${read.lines}; what came before was read.`);
  }
}

const damageOf = (input: SeekableInput | StreamedInput) => ("chunks" in input ? input.damage : undefined);
const cannotRead = (name: string, why: string) => new Failure("unreadable", `cannot read ${name}: ${why}`);
