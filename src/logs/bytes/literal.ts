/** A fixed text that is compared with a line four bytes at a time. */
export class Literal {
  readonly length: number;
  readonly bytes: Buffer;
  private readonly words: Int32Array;
  /** Hides the bytes past the text's end in its last word. */
  private readonly lastMask: number;

  constructor(text: string) {
    this.bytes = Buffer.from(text);
    this.length = this.bytes.length;
    const count = Math.max(1, Math.ceil(this.length / 4));
    const padded = Buffer.concat([this.bytes], 4 * count);
    this.words = Int32Array.from({ length: count }, (_, index) => padded.readInt32LE(4 * index));
    this.lastMask = this.length === 0 ? 0 : -1 >>> (8 * (4 * count - this.length));
  }

  isAt(view: DataView, start: number, end: number): boolean {
    if (start + this.length > end) return false;
    const { words } = this;
    const last = words.length - 1;
    for (let index = 0; index < last; index++)
      if (view.getInt32(start + 4 * index, true) !== words[index]) return false;
    return (view.getInt32(start + 4 * last, true) & this.lastMask) === words[last];
  }

  /** Whether [start, end) is exactly this text. */
  fills(view: DataView, start: number, end: number): boolean {
    return end - start === this.length && this.isAt(view, start, end);
  }

  /** Where it first occurs in [start, end), or -1. */
  find(view: DataView, start: number, end: number): number {
    const first = (this.words[0] as number) & 0xff;
    for (let at = start, last = end - this.length; at <= last; at++) {
      if (view.getUint8(at) === first && this.isAt(view, at, end)) return at;
    }
    return -1;
  }
}
