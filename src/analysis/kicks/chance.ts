import type { LogRecords } from "../../model/records.js";
import type { TextId } from "../../model/text-pool.js";
import { SECOND } from "../../util/duration.js";
import type { Census } from "../sessions/census.js";

/** If each session's exits fell at random over its time on record, this many kicks would have one within reach. */
export function pairsByChance(
  log: LogRecords,
  census: Census,
  kicked: TextId[],
  kicksOf: Int32Array,
  reachMs: number,
): number {
  const { events, dated, keyless } = log;
  const logStart = dated[0]?.first.at ?? 0;
  const logEnd = dated.reduce((latest, { last }) => Math.max(latest, last.at), logStart);
  const rate = (exits: number, from: number, to: number) => exits / Math.max(SECOND, to - from);
  const ofAll = keyless
    ? rate(
        census.exits.reduce((sum, count) => sum + count),
        logStart,
        logEnd,
      )
    : 0;
  let expected = 0;
  for (const session of kicked) {
    const first = (census.firstRow[session] as number) - 1;
    const last = (census.lastRow[session] as number) - 1;
    let own = ofAll;
    if (!keyless && first >= 0) {
      // A session that did not begin with a start, or end with an exit, may have lived as long as the log.
      const from = events.rule(first).kind === "start" ? events.time(first) : logStart;
      const to = events.rule(last).kind === "exit" ? events.time(last) : logEnd;
      own = rate(census.exits[session] as number, from, to);
    }
    expected += (kicksOf[session] as number) * (1 - Math.exp(-own * reachMs));
  }
  return expected;
}
