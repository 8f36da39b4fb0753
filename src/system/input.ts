import { on } from "node:events";
import { closeSync, createReadStream, fstatSync, openSync } from "node:fs";
import type { Transform } from "node:stream";
import { errorCode } from "./errors.js";
import { MIB, readBytes } from "./read-file.js";

export const STDIN = "-";
const NEWLINE = 10;
const SAMPLE_SIZE = 64 * 1024;

interface Opened {
  /** When it was last written; now, for a pipe. */
  modifiedAt: number;
  close(): void;
}

/** A plain file, which can be read in any order. Bytes appended after it was opened are left out. */
export interface SeekableInput extends Opened {
  fd: number;
  size: number;
}

/** A pipe or a compressed file, which can be read once, from the start. */
export interface StreamedInput extends Opened {
  chunks: AsyncGenerator<Buffer>;
  /** How much of the file has been read, and its size, which is 0 for a pipe. */
  progress: { done: number; total: number };
  /** Set once `chunks` has ended early. */
  damage?: string;
}

export async function openInput(path: string): Promise<SeekableInput | StreamedInput> {
  const fd = path === STDIN ? 0 : openSync(path, "r");
  const close = () => void (fd !== 0 && closeSync(fd));
  try {
    const stats = fstatSync(fd);
    const modifiedAt = stats.isFile() ? stats.mtimeMs : Date.now();
    const isSeekable = stats.isFile() && stats.size > 0;
    if (isSeekable && !(await unpackerOf(readBytes(fd, 0, 4)))) return { fd, size: stats.size, modifiedAt, close };

    const progress = { done: 0, total: isSeekable ? stats.size : 0 };
    const raw = isSeekable ? fileChunks(fd, progress) : pipeChunks(fd);
    const { head, chunks } = await peek(raw, 4);
    const input: StreamedInput = { chunks, progress, modifiedAt, close };
    const unpacker = await unpackerOf(head);
    if (unpacker) input.chunks = unpack(chunks, unpacker, input);
    return input;
  } catch (error) {
    close();
    throw error;
  }
}

/** Some of the input's bytes to tell its format by: its start and, where it can seek, its middle and end. */
export async function sampleOf(input: SeekableInput | StreamedInput, size = SAMPLE_SIZE): Promise<Buffer[]> {
  if ("fd" in input) {
    if (input.size <= 3 * size) return [readBytes(input.fd, 0, input.size)];
    return [0, Math.floor(input.size / 2), input.size - size].map((start) => readBytes(input.fd, start, size));
  }
  const { head, chunks } = await peek(input.chunks, 3 * size);
  input.chunks = chunks;
  return [head.subarray(0, 3 * size)];
}

interface Unpacker {
  name: string;
  create(options: { chunkSize: number }): Transform;
}

/** Node has had zstd since 22.15. */
async function unpackerOf(head: Buffer): Promise<Unpacker | undefined> {
  const magic = head.toString("hex", 0, 4);
  const name = magic.startsWith("1f8b") ? "gzip" : magic === "28b52ffd" ? "zstd" : undefined;
  if (!name) return undefined;
  const zlib: { createGunzip: Unpacker["create"]; createZstdDecompress?: Unpacker["create"] } = await import(
    "node:zlib"
  );
  const create = name === "gzip" ? zlib.createGunzip : zlib.createZstdDecompress;
  return create && { name, create };
}

async function* fileChunks(fd: number, progress: StreamedInput["progress"]): AsyncGenerator<Buffer> {
  for (let chunk = readBytes(fd, 0, MIB); chunk.length > 0; chunk = readBytes(fd, progress.done, MIB)) {
    progress.done += chunk.length;
    yield chunk;
  }
}

async function* pipeChunks(fd: number): AsyncGenerator<Buffer> {
  yield* fd === 0 ? process.stdin : createReadStream("", { fd, autoClose: false, highWaterMark: MIB });
}

async function peek(source: AsyncGenerator<Buffer>, size: number) {
  const taken: Buffer[] = [];
  for (let length = 0; length < size; ) {
    const next = await source.next();
    if (next.done) break;
    taken.push(next.value);
    length += next.value.length;
  }
  async function* again(): AsyncGenerator<Buffer> {
    yield* taken;
    yield* source;
  }
  return { head: Buffer.concat(taken), chunks: again() };
}

async function* unpack(
  source: AsyncGenerator<Buffer>,
  { name, create }: Unpacker,
  input: StreamedInput,
): AsyncGenerator<Buffer> {
  const { Readable, pipeline } = await import("node:stream");
  const inflater = create({ chunkSize: MIB });
  // Unlike a stream's own iterator, `on` gives every chunk that came before an error.
  const inflated = on(inflater, "data", { close: ["end"], highWaterMark: 4 });
  pipeline(Readable.from(source, { highWaterMark: 2 }), inflater, () => {});
  try {
    let endsLine = true;
    for await (const [chunk] of inflated) {
      endsLine = chunk.at(-1) === NEWLINE;
      yield chunk;
    }
    // Node raises no error for zstd data that stops early.
    if (name === "zstd" && !endsLine) input.damage = "the zstd data ends in the middle of a line";
  } catch (error) {
    if (!errorCode(error)?.startsWith("Z")) throw error;
    input.damage = `the ${name} data is ${errorCode(error) === "Z_BUF_ERROR" ? "cut short" : "damaged"}`;
  } finally {
    inflater.destroy();
  }
}
