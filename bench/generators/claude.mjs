import { iso, START } from "./log-file.mjs";

/** A synthetic Claude Code daemon log. It is dense with events, and no session id recurs. */
export function claude(log, random, { bytes }) {
  const { between, pick } = random;
  const truth = { kicks: 0, paired: 0, unkickedExits: 0 };
  let now = START;
  let spawned = between(0, 1e6);
  const say = (text, step = between(100, 9000)) => {
    now += step;
    log.write(`[${iso(now)}] ${text}`);
  };
  const live = [];
  say("[supervisor] ─── daemon start ─── version=2.1.300 pid=41200 origin=service");
  while (log.bytes < bytes) {
    const roll = random.next();
    if (roll < 0.3) {
      say(`[supervisor] auth: scheduling proactive refresh in ${between(100, 28_800)}s`);
    } else if (live.length < 3 || (roll < 0.65 && live.length < 12)) {
      live.push((Math.imul(++spawned, 0x9e3779b1) >>> 0).toString(16).padStart(8, "0"));
      say(`[bg] bg claimed-spare ${live.at(-1)} (shell)`);
      say(`[bg] bg spare spawned host pid=${between(1000, 99_999)}`, 3);
    } else {
      const [id] = live.splice(between(0, live.length - 1), 1);
      const isKicked = random.next() < 0.4;
      if (isKicked) say(`[bg] bg retire ${id}: ${pick(["settled", "idle-prompt"])}, idle 61m`);
      say(
        `[bg] bg settled ${id} ${isKicked ? "(done)" : pick(["(done)", "(killed)", "(crashed): exit 1"])}`,
        between(90, 700),
      );
      truth.kicks += Number(isKicked);
      truth.paired += Number(isKicked);
      truth.unkickedExits += Number(!isKicked);
    }
  }
  return truth;
}
