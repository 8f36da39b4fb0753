import type { Point } from "../../model/transcript.js";
import type { LineConsumer } from "../../system/line-splitter.js";
import { MIB } from "../../system/read-file.js";
import { DAY } from "../../util/duration.js";
import { CLOSE_BRACE, NEWLINE, RETURN } from "../scan/ascii.js";
import { Finder } from "../scan/literal.js";
import { SKIPS_LOCATED } from "../scan/range-summary.js";
import { recordsOn, textOf } from "./fields.js";
import type { Glancer, RecordReader, TranscriptFormat } from "./format.js";
import { Story } from "./story.js";

export interface SkimOptions {
  minSilenceMs: number;
  zone: string;
  now: number;
}

/** Held lines are kept here while their block is reused. */
const SHELF_SIZE = 4 * MIB;

interface HeldLine {
  bytes: Buffer;
  start: number;
  end: number;
  line: number;
}

/**
 * Parses only the lines that can matter. Between two replies that are close in time nothing stopped, so the lines
 * since the last message are held back, and dropped unread when the next one follows soon enough.
 */
export class Skimmer implements LineConsumer {
  readonly story: Story;
  lines = 0;
  skipped = 0;
  readonly skippedAt: number[] = [];
  private lastSkipped = 0;
  private readonly glancer: Glancer;
  private readonly reader: RecordReader;
  private readonly markers: Finder[];
  private readonly allMarkers: Finder[];
  private held: HeldLine[] = [];
  private shelved = 0;
  /** The last reply, if only usual lines have come since. */
  private reply?: Point & { message: number };
  /** The reply up to which lines were dropped. */
  private dropped?: Point;

  constructor(
    format: TranscriptFormat,
    private readonly options: SkimOptions,
    private readonly shelf: Buffer,
  ) {
    this.story = new Story(options.minSilenceMs);
    this.markers = format.markers.map((text) => new Finder(text));
    this.allMarkers = [...this.markers, ...format.jobMarkers.map((text) => new Finder(text))];
    this.glancer = format.glancer();
    this.reader = format.reader(this.story, options.zone);
  }

  static newShelf = (): Buffer => Buffer.allocUnsafeSlow(SHELF_SIZE);

  takeLines(block: Buffer, view: DataView): void {
    const { glancer, reader, story } = this;
    for (let start = 0, lineEnd = 0; start < block.length; start = lineEnd + 1) {
      lineEnd = block.indexOf(NEWLINE, start);
      const end = lineEnd > start && block[lineEnd - 1] === RETURN ? lineEnd - 1 : lineEnd;
      const line = ++this.lines;
      if (end === start) continue;
      let isMarked = reader.wantsEveryLine;
      for (const marker of story.jobs.size > 0 ? this.allMarkers : this.markers)
        isMarked ||= marker.find(block, start, end) >= 0;
      const kind = isMarked || block[end - 1] !== CLOSE_BRACE ? "unusual" : glancer.glance(block, view, start, end);
      if (kind === "noise") continue;
      this.held.push({ bytes: block, start, end, line });
      if (kind === "reply") this.takeReply({ at: glancer.at, line, message: glancer.message });
      else if (kind === "unusual") this.readHeld();
    }
    this.shelve(block);
  }

  takeOverlongLine(): void {
    this.readHeld();
    this.skip(++this.lines);
  }

  /** `isCut`: the file ends with no newline, so its last line may still be being written. */
  finish(isCut: boolean): void {
    this.readHeld();
    if (!isCut || this.skipped === 0 || this.lastSkipped !== this.lines) return;
    this.skipped--;
    if (this.skippedAt.at(-1) === this.lines) this.skippedAt.pop();
  }

  private takeReply(reply: Point & { message: number }): void {
    const last = this.reply;
    if (!last || Math.abs(reply.at - last.at) >= this.options.minSilenceMs) this.readHeld();
    else if (reply.message !== last.message && (this.held[0]?.line ?? 0) <= last.line) {
      this.held = this.held.filter(({ line }) => line > last.line);
      this.dropped = last;
    }
    this.reply = reply;
  }

  private readHeld(): void {
    if (this.dropped) this.story.passTo(this.dropped);
    for (const { bytes, start, end, line } of this.held) this.read(bytes.toString("utf8", start, end), line);
    this.held = [];
    this.reply = this.dropped = undefined;
  }

  private read(text: string, line: number): void {
    if (text.trim() === "") return;
    const { records, isDamaged } = recordsOn(text);
    if (isDamaged) this.skip(line);
    for (const record of records) {
      if (record.timestamp === undefined) continue;
      const at = Date.parse(textOf(record.timestamp));
      if (at > 0 && at < this.options.now + DAY) this.reader.read(record, { at, line });
      else this.skip(line);
    }
  }

  private skip(line: number): void {
    if (line === this.lastSkipped) return;
    this.lastSkipped = line;
    if (this.skipped++ < SKIPS_LOCATED) this.skippedAt.push(line);
  }

  private shelve(block: Buffer): void {
    const { held, shelf } = this;
    if (held[0]?.bytes !== shelf) this.shelved = 0;
    const fresh = held.filter(({ bytes }) => bytes === block);
    const [from = 0, to = 0] = [fresh[0]?.start, fresh.at(-1)?.end];
    if (this.shelved + to - from > shelf.length) {
      this.readHeld();
      return;
    }
    const shift = this.shelved - from;
    this.shelved += block.copy(shelf, this.shelved, from, to);
    for (const line of fresh) Object.assign(line, { bytes: shelf, start: line.start + shift, end: line.end + shift });
  }
}
