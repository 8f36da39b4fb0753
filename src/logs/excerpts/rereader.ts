import { openInput, type SeekableInput, STDIN, type StreamedInput } from "../../system/input.js";
import { type LineConsumer, LineSplitter } from "../../system/line-splitter.js";
import { fileIdentity } from "../../system/same-file.js";
import { firstPassing } from "../../util/collections.js";
import type { ScannedFile } from "../assemble/scanned-file.js";
import type { RangeScanner } from "../scan/range-scanner.js";
import { PipeCopy, Room } from "./pipe-copy.js";
import { type Quoted, Quoter } from "./quoter.js";

interface Source {
  file: ScannedFile;
  path: string;
  identity: string | undefined;
  /** 0 for a pipe, and the packed size for a gzip. */
  size: number;
  /** Where each range of a plain file begins, so that only those near a wanted line are read again. */
  ranges: { start: number; linesBefore: number }[];
  copy?: PipeCopy;
}

/** Watches the inputs being read, and can then fetch any of their lines by number. */
export class Rereader {
  private readonly sources = new Map<string, Source>();
  private readonly room = new Room();

  /** With `onlySilences`, nobody has asked for text: only that of plain logs is fetched, and as cheaply as can be. */
  constructor(private readonly onlySilences: boolean) {}

  add(file: ScannedFile, input: SeekableInput | StreamedInput, path: string): void {
    const { quoting } = file.format;
    if (!quoting || (this.onlySilences && (!quoting.unasked || file.facts.dialect.promptMark))) return;
    const size = "fd" in input ? input.size : input.progress.total;
    this.sources.set(file.facts.name, { file, path, size, identity: identityOf(path), ranges: [] });
  }

  /** Call it before the range is added to its file. */
  markRange(file: ScannedFile, start: number): void {
    this.sourceOf(file)?.ranges.push({ start, linesBefore: file.input.lines });
  }

  /** What a stream's lines should be given to, in place of its scanner. */
  tap(file: ScannedFile, scanner: RangeScanner): LineConsumer {
    const source = this.sourceOf(file);
    const canReopen = source && source.size > 0 && !this.onlySilences;
    if (!source || canReopen) return scanner;
    source.copy = new PipeCopy(scanner, this.room, this.onlySilences);
    return source.copy;
  }

  mayQuote(name: string): boolean {
    return this.sources.has(name);
  }

  /** A line is left out if it can no longer be had, as when its file has been rotated since. */
  async fetch(name: string, lines: Iterable<number>): Promise<Map<number, Quoted>> {
    const source = this.sources.get(name);
    const wanted = [...new Set(lines)].sort((a, b) => a - b);
    const quoter = new Quoter(wanted, source?.file.facts.dialect.margin ?? false);
    if (source?.copy) source.copy.replay(quoter);
    else if (source && identityOf(source.path) === source.identity) await reread(source, quoter).catch(() => {});
    return quoter.texts;
  }

  close(): void {
    this.room.close();
  }

  /** One input can be scanned in two ways, and one of them is enough to watch. */
  private sourceOf(file: ScannedFile): Source | undefined {
    const source = this.sources.get(file.facts.name);
    return source?.file === file ? source : undefined;
  }
}

const identityOf = (path: string) => (path === STDIN ? path : fileIdentity(path));

async function reread({ path, size, ranges: marked }: Source, quoter: Quoter): Promise<void> {
  const input = await openInput(path);
  const splitter = new LineSplitter();
  try {
    if ("chunks" in input) {
      for await (const chunk of input.chunks) {
        splitter.feed(chunk, quoter);
        if (quoter.nextWanted === undefined) return;
      }
      return splitter.finish(quoter);
    }
    if (input.size < size) return;
    const ranges = marked.length > 0 ? marked : [{ start: 0, linesBefore: 0 }];
    for (let next = 0; next < ranges.length && quoter.nextWanted !== undefined; next++) {
      const { nextWanted } = quoter;
      // The range before the line's own is read too, for private text that began there.
      next = Math.max(next, firstPassing(ranges, ({ linesBefore }) => linesBefore >= nextWanted) - 2);
      const { start, linesBefore } = ranges[next] as Source["ranges"][number];
      quoter.skipTo(linesBefore);
      splitter.readRange(input.fd, start, ranges[next + 1]?.start ?? size, size, quoter);
    }
  } finally {
    input.close();
  }
}
