import { statSync } from "node:fs";
import type { SeekableInput, StreamedInput } from "../../system/input.js";
import { sampleOf } from "../../system/input.js";
import { sumBy } from "../../util/collections.js";
import { unlessThrown } from "../../util/failure.js";
import type { FileRequest, ReadOptions } from "../read-files.js";
import { shareOut } from "../scan/threads.js";
import {
  type ReadTranscript,
  readTranscriptFile,
  readTranscriptStream,
  TRANSCRIPT_WORK,
  type TranscriptTask,
  transcriptFormatOf,
} from "./read-one.js";

/** Opening a file and parsing its ends takes about as long as skimming this many bytes. */
const COST_OF_A_FILE = 64 * 1024;

/** Takes the transcripts out of a set of inputs. No flag makes one a log, whose text a report could quote. */
export class TranscriptReader {
  readonly found: ReadTranscript[] = [];

  constructor(private readonly options: ReadOptions) {}

  /** Reads the plain `.jsonl` files that are transcripts, of which there can be thousands. Returns the other requests. */
  async readPlainFiles(requests: readonly FileRequest[]): Promise<FileRequest[]> {
    const plain = requests.flatMap((request) => {
      const size = request.path.endsWith(".jsonl") ? sizeOf(request.path) : undefined;
      return size === undefined ? [] : { request, size };
    });
    const total = sumBy(plain, ({ size }) => size);
    const taken = new Set<FileRequest>();
    let done = 0;
    await shareOut(
      TRANSCRIPT_WORK,
      plain.map(({ request }) => this.taskOf(request.path)),
      { bytes: total + plain.length * COST_OF_A_FILE, threads: this.options.threads },
      ({ task, result, error }) => {
        const { request, size } = plain[task] as (typeof plain)[number];
        // One that failed is opened again with the rest, which says what is wrong.
        if (result || (request.onlyTranscript && error === undefined && size === 0)) taken.add(request);
        if (result) this.found.push(result);
        done += size;
        this.options.onProgress?.(request.path, done, total);
      },
    );
    return requests.filter((request) => !taken.has(request));
  }

  /** Reads an input of any other name or kind, if it is a transcript. */
  async read(input: SeekableInput | StreamedInput, path: string, name: string): Promise<ReadTranscript | undefined> {
    const task = { ...this.taskOf(path), name };
    let read: ReadTranscript | undefined;
    if ("fd" in input) read = readTranscriptFile(task, input.fd);
    else {
      const [head] = await sampleOf(input);
      const format = head && transcriptFormatOf(head);
      if (!format) return undefined;
      read = await readTranscriptStream(input, format, task, (bytes) => {
        const { done, total } = input.progress;
        this.options.onProgress?.(name, total > 0 ? done : bytes, total);
      });
    }
    if (read) this.found.push(read);
    return read;
  }

  private taskOf(path: string): TranscriptTask {
    const { minSilenceMs, zone, now } = this.options;
    return { path, minSilenceMs, zone, now };
  }
}

function sizeOf(path: string): number | undefined {
  const stats = unlessThrown(() => statSync(path));
  return stats?.isFile() ? stats.size : undefined;
}

export const whyPacked = (input: SeekableInput | StreamedInput, path: string): string | undefined =>
  "fd" in input && path.endsWith(".zst") ? "it is compressed with zstd, which takes Node 22.15 or later" : undefined;
