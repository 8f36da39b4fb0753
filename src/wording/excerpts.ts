// Which lines a report quotes, and how it says so.

import type { Excerpt, Place, Report } from "../model/report.js";
import { compareText } from "../util/collections.js";
import { formatCount, plural } from "../util/text.js";
import { chiefExits, chiefGaps, chiefLoops, chiefStops, keyEvidence, leadGap, slowestKick } from "./select.js";

const SEVERAL = 30;
const HOLDS_LOG_TEXT =
  "This report holds log text. Prompts, command lines and likely secrets are withheld, but read it before you share it.";

type MaybePlace = { file: string | null; line: number | null } | null | undefined;

/** The lines that a report cites, those that matter most first. A line can come more than once. */
export function* citedPlaces(report: Report): Generator<Place> {
  const { headlines, patterns, gaps, stops, crashLoops, bridgeOutages, kicks, exits } = report;
  const lists: Iterable<MaybePlace>[] = [
    headlines.slice(0, 1),
    leadGap(report)?.evidence ?? [],
    ...[headlines.slice(0, SEVERAL), patterns.slice(0, SEVERAL)],
    ...[chiefGaps(report, SEVERAL).map(keyEvidence), chiefStops(report, SEVERAL), chiefLoops(report, SEVERAL)],
    chiefExits(report, SEVERAL),
    [slowestKick(report)],
    [kicks.find(({ exit, noOp }) => !exit && !noOp)],
    kicks.slice(0, SEVERAL).flatMap((kick) => [kick, kick.exit]),
    ...[gaps.flatMap(({ evidence }) => evidence), stops, crashLoops, bridgeOutages, patterns, exits],
  ];
  const cited = (place: MaybePlace) => (place?.file && place.line ? [{ file: place.file, line: place.line }] : []);
  for (const list of lists) for (const place of list) yield* cited(place);
  for (const kick of kicks) yield* [kick, kick.exit].flatMap(cited);
}

export interface Quotation {
  excerpts: Excerpt[];
  /** More lines are cited than were quoted. */
  isCut: boolean;
  /** The files with a cited line that is never shown, and with one that could not be read again. */
  private: string[];
  lost: string[];
}

const nameFiles = (files: string[]) =>
  `${files.slice(0, 2).join(", ")}${files.length > 2 ? ` and ${plural(files.length - 2, "other file")}` : ""}`;

export const quotationNotes = ({ excerpts, isCut, private: unshown, lost }: Quotation): string[] =>
  [
    excerpts.length > 0 && HOLDS_LOG_TEXT,
    isCut &&
      `Only the ${formatCount(excerpts.length)} cited lines that matter most are quoted; a shorter window gives others.`,
    unshown.length > 0 && `No text is shown of ${nameFiles(unshown)}: only a log's lines are ever quoted.`,
    lost.length > 0 && `Some cited lines of ${nameFiles(lost)} could not be read again, and are not quoted.`,
  ].filter((note) => note !== false);

/** Lines of one file that follow each other. */
export interface Passage {
  file: string;
  /** `margin` is the line's number, after a `>` if it is cited. */
  lines: { line: number; text: string; isCited: boolean; margin: string }[];
}

/** The excerpts with each line once, in the order of their weight. Those that touch are joined. */
export function passagesOf(excerpts: readonly Excerpt[]): Passage[] {
  const passages: (Passage & { rank: number })[] = [];
  const inFileOrder = [...excerpts.entries()].sort(([, a], [, b]) => compareText(a.file, b.file) || a.line - b.line);
  for (const [rank, { file, line: cited, lines }] of inFileOrder) {
    let passage = passages.at(-1);
    const reached = passage?.file === file ? (passage.lines.at(-1)?.line ?? -1) : -1;
    if (!passage || reached + 1 < (lines[0]?.line ?? cited)) {
      passage = { file, lines: [], rank };
      passages.push(passage);
    }
    passage.rank = Math.min(passage.rank, rank);
    for (const { line, text } of lines) {
      if (line <= reached) continue;
      passage.lines.push({
        line,
        text: text?.replaceAll("\t", "    ") ?? "[withheld]",
        isCited: line === cited,
        margin: "",
      });
    }
  }
  for (const { lines } of passages) {
    const width = String(lines.at(-1)?.line).length;
    for (const own of lines) own.margin = `${own.isCited ? ">" : " "} ${String(own.line).padStart(width)}  `;
  }
  return passages.sort((a, b) => a.rank - b.rank);
}

/** The excerpts of these places, and of the lines around the leading gap. */
export function excerptsAt(report: Report, places: readonly (Place | undefined)[]): Excerpt[] {
  const wanted = [...(leadGap(report)?.evidence ?? []), ...places];
  return report.excerpts.filter(({ file, line }) => wanted.some((own) => own?.line === line && own.file === file));
}
