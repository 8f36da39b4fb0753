import type { Report } from "../model/report.js";
import { printableJson } from "../util/text.js";
import { exitToJson, gapToJson, kickToJson } from "./json.js";

const PIECE_LENGTH = 64 * 1024;

/** One record for each gap, kick and exit with no kick, in time order. */
function* recordsOf({ gaps, kicks, exits, window }: Report): Generator<object> {
  const never = Number.POSITIVE_INFINITY;
  for (let [gap, kick, exit] = [0, 0, 0]; ; ) {
    const [nextGap, nextKick, nextExit] = [gaps[gap], kicks[kick], exits[exit]];
    const gapAt = nextGap ? (nextGap.lastSeen ?? nextGap.segments[0]?.from ?? window.from) : never;
    const first = Math.min(gapAt, nextKick?.at ?? never, nextExit?.at ?? never);
    if (nextKick?.at === first && ++kick) yield { type: "kick", ...kickToJson(nextKick) };
    else if (nextExit?.at === first && ++exit) yield { type: "exit", ...exitToJson(nextExit) };
    else if (nextGap && ++gap) yield { type: "gap", ...gapToJson(nextGap) };
    else return;
  }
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
