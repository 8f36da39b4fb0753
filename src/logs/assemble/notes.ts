import { moreLikeIt } from "../../util/text.js";

const KEPT_OF_A_KIND = 5;

/** Collects notes, and keeps a file with ten thousand oddities from giving ten thousand of them. */
export class Notes {
  private readonly kinds = new Map<string, { kept: string[]; more: number }>();

  add(kind: string, note: string): void {
    const entry = this.kinds.get(kind) ?? { kept: [], more: 0 };
    this.kinds.set(kind, entry);
    if (entry.kept.length < KEPT_OF_A_KIND) entry.kept.push(note);
    else entry.more++;
  }

  list(): string[] {
    return [...this.kinds.values()].flatMap(({ kept, more }) =>
      more === 0 ? kept : kept.with(-1, `${kept.at(-1)} ${moreLikeIt(more)}`),
    );
  }
}
