/** Tells which lines hold a rare text, with one search for each occurrence instead of one for each line. */
export class Finder {
  private readonly needle: Buffer;
  private block: Buffer | undefined;
  private next = 0;

  constructor(text: string) {
    this.needle = Buffer.from(text);
  }

  /** Where the text first occurs in [start, end), or -1. The lines of a block must be asked about in order. */
  find(block: Buffer, start: number, end: number): number {
    if (block !== this.block || this.next < start) {
      const found = block.indexOf(this.needle, start);
      this.block = block;
      this.next = found < 0 ? block.length : found;
    }
    return this.next < end ? this.next : -1;
  }
}
