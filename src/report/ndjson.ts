import type { Report } from "../model/report.js";
import { printableJson } from "../util/text.js";
import { type DatedList, type ItemOf, listIn, TO_JSON } from "./json.js";

const PIECE_LENGTH = 64 * 1024;

/** The records of all these lists, in time order. At one instant, the list that is named first comes first. */
function* recordsOf(report: Report): Generator<object> {
  function queue<Name extends DatedList>(type: string, name: Name, timeOf: (item: ItemOf<Name>) => number) {
    const items = listIn(report, name);
    let next = 0;
    let item = items.at(next);
    return {
      time: () => (item ? timeOf(item) : Number.POSITIVE_INFINITY),
      take() {
        const record = { type, ...TO_JSON[name](item as ItemOf<Name>) };
        item = items.at(++next);
        return record;
      },
    };
  }
  const queues = [
    queue("kick", "kicks", ({ at }) => at),
    queue("exit", "exits", ({ at }) => at),
    queue("lost-job", "lostJobs", ({ endedAt }) => endedAt),
    queue("stop", "stops", ({ from }) => from),
    queue("gap", "gaps", ({ lastSeen, segments }) => lastSeen ?? segments[0]?.from ?? report.window.from),
  ];
  for (;;) {
    const earliest = queues.reduce((best, other) => (other.time() < best.time() ? other : best));
    if (earliest.time() === Number.POSITIVE_INFINITY) break;
    yield earliest.take();
  }
  for (const excerpt of report.excerpts) yield { type: "excerpt", ...excerpt };
}

/** The records as newline-delimited JSON, in pieces. */
export function* ndjsonPieces(report: Report): Generator<string> {
  let piece = "";
  for (const record of recordsOf(report)) {
    piece += `${JSON.stringify(record)}\n`;
    if (piece.length < PIECE_LENGTH) continue;
    yield printableJson(piece);
    piece = "";
  }
  yield printableJson(piece);
}

export const renderNdjson = async (report: Report): Promise<string> => [...ndjsonPieces(report)].join("");
