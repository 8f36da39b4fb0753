/** A list of 32-bit integers that grows as needed, for where millions of them must cost four bytes each. */
export class IntList {
  length: number;

  constructor(private items: Int32Array = new Int32Array(0)) {
    this.length = items.length;
  }

  /** What was last put at this place, even if it lies past `length`. It is 0 if nothing was. */
  get(index: number): number {
    return index < this.items.length ? (this.items[index] as number) : 0;
  }

  set(index: number, value: number): void {
    if (index >= this.items.length) this.grow(index);
    this.items[index] = value;
  }

  push(value: number): void {
    this.set(this.length++, value);
  }

  pack(): Int32Array {
    return this.items.slice(0, this.length);
  }

  private grow(index: number): void {
    const larger = new Int32Array(2 * index + 16);
    larger.set(this.items);
    this.items = larger;
  }
}
