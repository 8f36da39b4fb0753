import { MINUTE } from "../../model/duration.js";
import type { CrashLoop, Exit } from "../../model/report.js";

const LEAST_CRASHES = 3;
const LONGEST_PAUSE = 5 * MINUTE;

/** Three or more crashes of one session, each within five minutes of the one before. `exits` is in time order. */
export function findCrashLoops(exits: readonly Exit[]): CrashLoop[] {
  const loops: CrashLoop[] = [];
  // Two generations of recent crashes, so that a session that is long gone is forgotten at no cost.
  let recent = new Map<string, CrashLoop>();
  let older = recent;
  let generationStart = Number.NEGATIVE_INFINITY;
  for (const { session, name, group, at, kind, file, line } of exits) {
    if (kind !== "crashed" && kind !== "unclear") continue;
    if (at - generationStart > LONGEST_PAUSE && recent.size > 64) {
      [older, recent] = [recent, new Map()];
      generationStart = at;
    }
    const last = recent.get(session) ?? older.get(session);
    const continues = last !== undefined && last.group === group && at - last.to <= LONGEST_PAUSE;
    const loop = continues ? last : { session, name, group, from: at, to: at, crashes: 0, file, line };
    recent.set(session, loop);
    loop.to = at;
    if (++loop.crashes === LEAST_CRASHES) loops.push(loop);
  }
  return loops.sort((a, b) => a.from - b.from);
}
