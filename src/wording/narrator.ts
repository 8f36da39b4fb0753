import type { ClockFace } from "../util/time.js";

/** Writes the times of one passage. The first has its year and zone, and later ones repeat only what has changed. */
export class Narrator {
  private last: number | undefined;
  private readonly subjects = new Set<string>();

  constructor(readonly face: ClockFace) {}

  /** The subject of a sentence, with "also" if an earlier one had it. */
  also(subject: string): string {
    const isRepeat = this.subjects.has(subject);
    this.subjects.add(subject);
    return isRepeat ? `${subject} also` : subject;
  }

  /** `02:10 on Fri 28 Aug 2026 (UTC)`, then `02:15` */
  at(instant: number, seconds = false): string {
    return `${this.face.time(instant, seconds)}${this.dateOf(instant)}`;
  }

  /** Two instants around a word, with a shared date said once. */
  range(from: number, word: string, to: number): string {
    const { face } = this;
    const seconds = face.stamp(from) === face.stamp(to);
    if (face.date(from) !== face.date(to)) return `${this.at(from)} ${word} ${this.at(to)}`;
    return `${face.times(from, word, to, seconds)}${this.dateOf(to)}`;
  }

  private dateOf(instant: number): string {
    const date = this.face.date(instant);
    const before = this.last === undefined ? undefined : this.face.date(this.last);
    this.last = instant;
    if (before === undefined) return ` on ${date} (${this.face.zone})`;
    if (before === date) return "";
    return ` on ${before.endsWith(date.slice(-5)) ? date.slice(0, -5) : date}`;
  }
}

/** A sentence can open with a name, whose case must stay as it is. */
export const opening = (words: string): string =>
  words.replace(/^(?=(?:the|session) )./, (letter) => letter.toUpperCase());
