import type { Report } from "../../model/report.js";
import { groupBy } from "../../util/collections.js";
import { ClockFace } from "../../util/time.js";
import { type Entry, entriesOf } from "../../wording/entries.js";
import { excerptsAt, type Passage, passagesOf } from "../../wording/excerpts.js";
import { citerOf, summaryPlace } from "../../wording/select.js";
import { chart } from "./chart.js";
import { COLOURED, PLAIN, widthOf, wrap } from "./layout.js";

const NARROWEST = 40;
const WIDEST = 160;
const TITLE_WIDTH = 11;

export interface TerminalOptions {
  /** In columns. The default is 80. */
  width?: number;
  colour?: boolean;
}

/** The report for a terminal: the answer, the chart, and then what backs them. */
export function renderTerminal(report: Report, options: TerminalOptions = {}): string {
  const width = Math.max(NARROWEST, Math.min(WIDEST, options.width ?? 80));
  const style = options.colour ? COLOURED : PLAIN;
  const face = new ClockFace(report.zone);
  const cite = citerOf(report);

  /** The text wrapped, with its citation at the right edge. */
  function layOut({ text, place }: Entry, room: number, paint = (line: string) => line): string[] {
    const lines = wrap(text, room).map((line) => line.replaceAll("\u00a0", " "));
    const painted = lines.map(paint);
    for (const [index, citation] of (place ? wrap(cite(place), room) : []).entries()) {
      const spare = room - widthOf(citation) - (index === 0 ? widthOf(lines.at(-1) ?? "") : room);
      const before = spare >= 2 ? `${painted.pop()}${" ".repeat(spare)}` : " ".repeat(room - widthOf(citation));
      painted.push(`${before}${style("dim", citation)}`);
    }
    return painted;
  }

  /** One passage of a file, or several in the order of its lines. Only the first has a heading. */
  const quote = ({ file, lines }: Passage, index: number) => [
    ...(index === 0 ? wrap(`Log text of ${file}`, width).map((line) => style("bold", line)) : []),
    ...lines.flatMap(({ margin, text }) =>
      wrap(
        text.replace(/^ +/, (indent) => "\u00a0".repeat(indent.length)),
        width - margin.length,
      ).map(
        (line, index) =>
          style("dim", index === 0 ? margin : " ".repeat(margin.length)) + line.replaceAll("\u00a0", " "),
      ),
    ),
  ];

  const titled = Object.entries(entriesOf(report, face));
  const places = [summaryPlace(report), ...titled.flatMap(([, entries]) => entries.map(({ place }) => place))];
  const passages = passagesOf(excerptsAt(report, places));
  const inLineOrder = (a: Passage, b: Passage) => (a.lines[0]?.line ?? 0) - (b.lines[0]?.line ?? 0);
  const later = [...groupBy(passages.slice(1), ({ file }) => file).values()];
  const answer = layOut({ text: report.summary, place: summaryPlace(report) }, width, (line) => style("bold", line));
  const sections = titled.flatMap(([title, entries]) =>
    entries
      .flatMap((entry) => layOut(entry, width - TITLE_WIDTH))
      .map((line, index) => (index === 0 ? style("bold", title.padEnd(TITLE_WIDTH)) : " ".repeat(TITLE_WIDTH)) + line),
  );
  const blocks = [
    answer,
    ...passages.slice(0, 1).map(quote),
    chart(report, face, width, style),
    sections,
    ...later.flatMap((own) => own.sort(inLineOrder).map(quote)),
  ].filter(({ length }) => length > 0);
  return `${blocks.map((lines) => lines.join("\n")).join("\n\n")}\n`;
}
