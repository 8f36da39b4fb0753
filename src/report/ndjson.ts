import type { Report } from "../model/report.js";
import { printableJson } from "../util/text.js";
import { type DatedList, type ItemOf, TO_JSON } from "./json.js";

const PIECE_LENGTH = 64 * 1024;

/** The records of all these lists, in time order. At one instant, the list that is named first comes first. */
function* recordsOf(report: Report): Generator<object> {
  function queue<List extends DatedList>(type: string, list: List, timeOf: (item: ItemOf<List>) => number) {
    const items: ItemOf<List>[] = report[list];
    let next = 0;
    return {
      time: () => (next < items.length ? timeOf(items[next] as ItemOf<List>) : Number.POSITIVE_INFINITY),
      take: () => ({ type, ...TO_JSON[list](items[next++] as ItemOf<List>) }),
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
export async function* ndjsonPieces(report: Report): AsyncGenerator<string> {
  // Its streams are slow to load, and most programs that import the library never ask for this form.
  const lines = (await import("ndjson")).default.stringify();
  let piece = "";
  lines.on("data", (line: string) => {
    piece += line;
  });
  const take = () => {
    const taken = piece;
    piece = "";
    return printableJson(taken);
  };
  // The stream starts to flow on the next turn. From then on each record comes out as it goes in.
  await new Promise((flowing) => lines.once("resume", flowing));
  for (const record of recordsOf(report)) {
    if (!lines.write(record)) await new Promise((drained) => lines.once("drain", drained));
    if (piece.length >= PIECE_LENGTH) yield take();
  }
  await new Promise((ended) => lines.once("end", ended).end());
  yield take();
}

export async function renderNdjson(report: Report): Promise<string> {
  let text = "";
  for await (const piece of ndjsonPieces(report)) text += piece;
  return text;
}
