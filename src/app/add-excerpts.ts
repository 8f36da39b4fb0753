import { Rereader } from "../logs/excerpts/rereader.js";
import type { Excerpt, Place, Report } from "../model/report.js";
import { groupBy } from "../util/collections.js";
import { citedPlaces, type Quotation, quotationNotes } from "../wording/excerpts.js";
import { leadGap } from "../wording/select.js";

const LINES_UNASKED = 3;
/** A report can cite millions of lines. */
const MOST_EXCERPTS = 300;

/** Makes the report, and adds the lines that it cites, each with `context` lines before it. */
export async function withExcerpts(
  context: number | "lead",
  makeReport: (rereader: Rereader) => Promise<Report>,
): Promise<Report> {
  const isUnasked = context === "lead";
  const rereader = new Rereader(isUnasked);
  try {
    const report = await makeReport(rereader);
    const places = isUnasked ? (leadGap(report)?.evidence ?? []) : citedPlaces(report);
    const found = await quote(places, isUnasked ? LINES_UNASKED : context, rereader);
    const notes = quotationNotes(isUnasked ? { ...found, private: [] } : found);
    return { ...report, excerpts: found.excerpts, notes: [...notes, ...report.notes] };
  } finally {
    rereader.close();
  }
}

async function quote(cited: Iterable<Place>, before: number, rereader: Rereader): Promise<Quotation> {
  const places = new Map<string, Place>();
  const [unshown, lost] = [new Set<string>(), new Set<string>()];
  for (const { file, line } of cited) {
    if (rereader.mayQuote(file)) places.set(`${line} ${file}`, { file, line });
    else unshown.add(file);
    if (places.size > MOST_EXCERPTS) break;
  }
  const chosen = [...places.values()].slice(0, MOST_EXCERPTS);
  const linesUpTo = ({ line }: Place) =>
    Array.from({ length: Math.min(line, before + 1) }, (_, index) => Math.max(1, line - before) + index);

  const texts = new Map<string, Map<number, string | null>>();
  for (const [file, own] of groupBy(chosen, ({ file }) => file))
    texts.set(file, await rereader.fetch(file, own.flatMap(linesUpTo)));
  const excerpts = chosen.flatMap((place): Excerpt[] => {
    const own = texts.get(place.file);
    if (own?.has(place.line))
      return [{ ...place, lines: linesUpTo(place).map((line) => ({ line, text: own.get(line) ?? null })) }];
    lost.add(place.file);
    return [];
  });
  return { excerpts, isCut: places.size > chosen.length, private: [...unshown], lost: [...lost] };
}
