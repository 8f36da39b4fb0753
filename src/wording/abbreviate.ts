// Shortens labels that stand in one column, and keeps the parts in which they differ.

/** Words, and the marks between them. A long word is cut in pieces, so that a part of it can be kept. */
const piecesOf = (label: string): string[] => label.match(/[\p{L}\p{M}\d]{1,12}|./gsu) ?? [];

const written = (pieces: string[], kept: ReadonlySet<number>): string =>
  pieces
    .map((piece, index) => (kept.has(index) ? piece : index === 0 || kept.has(index - 1) ? "…" : ""))
    .join("")
    .replace(/ ?… ?/g, "…");

/** The places of a label's pieces, from the one that it can least do without. */
function byWorth(own: string[], others: string[][], isBrief: boolean): number[] {
  const partings = others.flatMap((other) => {
    const parting = own.findIndex((piece, index) => piece !== other[index]);
    if (parting < 0) return own.length < other.length ? own.length - 1 : [];
    // Where the other just ends, the next word says more than the mark before it.
    return parting === other.length ? Math.min(parting + 1, own.length - 1) : parting;
  });
  // In a path, the last name says what it is.
  const lastName = own.includes("/") ? own.lastIndexOf("/") + 1 : undefined;
  // In a phrase, it is enough to keep where it parts from the one most like it.
  const needed = own.includes(" ") && lastName === undefined && isBrief ? [Math.max(0, ...partings)] : partings;
  const anchors = [...new Set([...needed, lastName ?? needed[0] ?? 0])];
  const cost = (index: number) =>
    Math.min(
      ...anchors.map((anchor) => (index <= anchor ? anchor - index : (anchor === lastName ? 1 : 4) * (index - anchor))),
    );
  // Of the places where it parts from others, the last is where it parts from the one most like it.
  return [...own.keys()].sort((a, b) => cost(a) - cost(b) || b - a);
}

/** Of `ip-10-0-12-231.eu-west-1.compute.internal` beside `ip-10-0-12-232.…`, what is left is `ip-10-0-12-231.eu…`. */
export function abbreviate(labels: string[], width: number, widthOf = (text: string) => text.length): string[] {
  const all = labels.map(piecesOf);
  const shortened = (isBrief: boolean) =>
    all.map((own, place) => {
      const label = labels[place] as string;
      if (widthOf(label) <= width) return label;
      const kept = new Set<number>();
      for (const index of byWorth(own, all, isBrief)) {
        if (widthOf(written(own, new Set(kept).add(index))) > width && kept.size > 0) break;
        kept.add(index);
      }
      return written(own, kept);
    });
  const brief = shortened(true);
  return new Set(brief).size === new Set(labels).size ? brief : shortened(false);
}
