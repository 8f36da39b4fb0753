import type { SessionKey } from "../../model/event.js";
import type { CrashLoop, Exit } from "../../model/report.js";
import { MINUTE } from "../../util/duration.js";

const LEAST_CRASHES = 3;
const LONGEST_PAUSE = 5 * MINUTE;

/** Finds three or more crashes of one session, each within five minutes of the one before. */
export class CrashLoops {
  readonly found: CrashLoop[] = [];
  /** For each session: how many crashes its current streak has, and where in `exits` it began and got to. */
  private readonly lengths: Int32Array;
  private readonly firsts: Int32Array;
  private readonly lasts: Int32Array;
  private readonly open = new Map<SessionKey, CrashLoop>();

  constructor(
    private readonly exits: readonly Exit[],
    sessionCount: number,
  ) {
    this.lengths = new Int32Array(sessionCount);
    this.firsts = new Int32Array(sessionCount);
    this.lasts = new Int32Array(sessionCount);
  }

  /** Takes the newest of `exits` for a crash of this session. */
  addNewest(id: SessionKey): void {
    const { exits, lengths, firsts, lasts } = this;
    const index = exits.length - 1;
    const to = (exits[index] as Exit).at;
    const continues = lengths[id] !== 0 && Math.abs(to - (exits[lasts[id] as number] as Exit).at) <= LONGEST_PAUSE;
    const crashes = continues ? (lengths[id] as number) + 1 : 1;
    lengths[id] = crashes;
    lasts[id] = index;
    if (!continues) firsts[id] = index;
    if (crashes < LEAST_CRASHES) return;
    let loop = this.open.get(id);
    if (!loop || crashes === LEAST_CRASHES) {
      const { session, name, group, at, file, line } = exits[firsts[id] as number] as Exit;
      loop = { session, name, group, from: at, to: at, crashes, file, line };
      this.open.set(id, loop);
      this.found.push(loop);
    }
    loop.to = Math.max(loop.to, to);
    loop.crashes = crashes;
  }
}
