/** The number of a text in a pool. 0 is the empty text, which stands for "none". */
export type TextId = number;

/** In bytes. No id, name or status is longer, and a damaged line must not fill the memory or a report. */
export const LONGEST_TEXT = 512;
const LONGEST_STRING = 2 ** 28;
/** The share of the slots that may be taken. Each holds its text's hash, so passing over one costs little. */
const FULLEST = 0.8;

/** Texts end to end. Text `n` lies between `ends[n - 1]` and `ends[n]`. */
export interface PackedTexts {
  bytes: Uint8Array;
  ends: Uint32Array;
}

/** Numbers each distinct text, straight from its bytes, so that a million events need not make a million strings. */
export class TextPool {
  size = 1;
  private bytes = Buffer.allocUnsafeSlow(256);
  private view = new DataView(this.bytes.buffer);
  private ends = new Uint32Array(16);
  /** Open addressing, in pairs of hash and id. An id of 0 is a free slot. */
  private slots = new Int32Array(64);
  private plain = "";
  private readonly decoded: (string | undefined)[] = [];
  private readonly encoded = new Map<string, TextId>();

  /** A pool that gives back the packed texts by their numbers, and must be given no others. */
  static toRead({ bytes, ends }: PackedTexts): TextPool {
    const pool = new TextPool();
    return Object.assign(pool, { bytes: Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length), ends });
  }

  idOfBytes(view: DataView, start: number, fullEnd: number): TextId {
    const end = Math.min(fullEnd, start + LONGEST_TEXT);
    if (end <= start) return 0;
    const hash = hashOf(view, start, end);
    const { slots } = this;
    let slot = firstSlot(slots, hash);
    for (let id = slots[slot + 1] as number; id > 0; id = slots[slot + 1] as number) {
      if (slots[slot] === hash && this.holds(id, view, start, end)) return id;
      slot = nextSlot(slots, slot);
    }
    slots[slot] = hash;
    slots[slot + 1] = this.size;
    return this.add(view, start, end);
  }

  idOf(text: string | null | undefined): TextId {
    if (!text) return 0;
    let id = this.encoded.get(text);
    if (id === undefined) {
      const bytes = Buffer.from(text.slice(0, LONGEST_TEXT));
      id = this.idOfBytes(new DataView(bytes.buffer, bytes.byteOffset, bytes.length), 0, bytes.length);
      // The key is decoded afresh, because a slice of a line would keep the whole line alive.
      this.encoded.set(this.text(id), id);
    }
    return id;
  }

  /** For a text that recurs, such as a status. */
  text(id: TextId): string {
    this.decoded[id] ??= this.decode(id);
    return this.decoded[id];
  }

  /** For a text that the caller keeps. */
  decode(id: TextId): string {
    if (id === 0) return "";
    const start = this.ends[id - 1] as number;
    const end = this.ends[id] as number;
    return end <= this.plain.length ? this.plain.slice(start, end) : this.bytes.toString(undefined, start, end);
  }

  /** From now on the pool is only read. In plain ASCII, bytes and characters line up, so one string serves for all. */
  close(): void {
    const used = this.ends[this.size - 1] as number;
    const all = used < LONGEST_STRING ? this.bytes.toString(undefined, 0, used) : "";
    this.plain = all.length === used && !all.includes("\uFFFD") ? all : "";
    if (this.plain) this.bytes = Buffer.alloc(0);
    this.view = new DataView(new ArrayBuffer(0));
    this.slots = new Int32Array(0);
  }

  pack(): PackedTexts {
    // These are copies, because a view would take all the spare room with it to another thread.
    return {
      bytes: new Uint8Array(this.bytes.subarray(0, this.ends[this.size - 1])),
      ends: this.ends.slice(0, this.size),
    };
  }

  /** Makes room for this many texts in all, as long as those so far. Growing by steps leaves as much again behind. */
  reserve(count: number): void {
    const length = Math.min(LONGEST_STRING, Math.ceil((count * (this.ends[this.size - 1] as number)) / this.size));
    if (length > this.bytes.length) this.growBytes(length);
    if (count > this.ends.length) this.growEnds(count);
    if (2 * count > FULLEST * this.slots.length) this.spread(Math.ceil(count / FULLEST));
  }

  /** Takes in another pool's texts. The result maps that pool's ids to ours. */
  absorb({ bytes, ends }: PackedTexts): Int32Array {
    const view = new DataView(bytes.buffer, bytes.byteOffset);
    const ids = new Int32Array(ends.length);
    for (let id = 1; id < ends.length; id++) ids[id] = this.idOfBytes(view, ends[id - 1] as number, ends[id] as number);
    return ids;
  }

  holds(id: TextId, view: DataView, start: number, end: number): boolean {
    const own = this.view;
    let mine = this.ends[id - 1] as number;
    if ((this.ends[id] as number) - mine !== end - start) return false;
    let at = start;
    for (; at + 4 <= end; at += 4, mine += 4) if (view.getInt32(at, true) !== own.getInt32(mine, true)) return false;
    for (; at < end; at++, mine++) if (view.getUint8(at) !== own.getUint8(mine)) return false;
    return true;
  }

  private add(view: DataView, start: number, end: number): TextId {
    const id = this.size++;
    let used = this.ends[id - 1] as number;
    if (used + end - start > this.bytes.length) this.growBytes(2 * (used + end - start));
    if (id === this.ends.length) this.growEnds(2 * id);
    const own = this.view;
    let at = start;
    for (; at + 4 <= end; at += 4, used += 4) own.setInt32(used, view.getInt32(at, true), true);
    for (; at < end; at++) own.setUint8(used++, view.getUint8(at));
    this.ends[id] = used;
    if (2 * this.size > FULLEST * this.slots.length) this.spread(this.slots.length);
    return id;
  }

  private growBytes(length: number): void {
    const larger = Buffer.allocUnsafeSlow(length);
    larger.set(this.bytes);
    this.bytes = larger;
    this.view = new DataView(larger.buffer);
  }

  private growEnds(length: number): void {
    const larger = new Uint32Array(length);
    larger.set(this.ends);
    this.ends = larger;
  }

  private spread(slotCount: number): void {
    const old = this.slots;
    const slots = new Int32Array(2 * slotCount);
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = firstSlot(slots, old[from] as number);
      while (slots[slot + 1] !== 0) slot = nextSlot(slots, slot);
      slots[slot] = old[from] as number;
      slots[slot + 1] = old[from + 1] as number;
    }
    this.slots = slots;
  }
}

const firstSlot = (slots: Int32Array, hash: number) => (((hash >>> 0) * 2 ** -33 * slots.length) | 0) << 1;
const nextSlot = (slots: Int32Array, slot: number) => (slot + 2 < slots.length ? slot + 2 : 0);

function hashOf(view: DataView, start: number, end: number): number {
  let hash = end - start;
  let at = start;
  for (; at + 4 <= end; at += 4) {
    hash = Math.imul(hash ^ view.getInt32(at, true), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  for (; at < end; at++) hash = Math.imul(hash ^ view.getUint8(at), 0x01000193);
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return hash ^ (hash >>> 13);
}
