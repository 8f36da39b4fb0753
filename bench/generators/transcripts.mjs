import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { HOUR, iso, MINUTE, SECOND, START, writeLog } from "./log-file.mjs";
import { claudeLines, codexLines } from "./transcript-lines.mjs";

const WORDS =
  `const return function the of task worker Process { } ( ) => ; "text" <div> </div> user_id task_queue taskName
  check make link package.json import from await async if else for Error: test passed failed \n \n \t 0 1 42 null`.split(
    " ",
  );

/** Text that is like code and its output, so that a reader's searches meet their first bytes as often as they would. */
function textSource(random) {
  const text = Array.from({ length: 100_000 }, () => random.pick(WORDS)).join(" ");
  return (length) => text.substr(random.between(0, text.length - length), length);
}

/**
 * A synthetic folder of sessions, as under `~/.claude/projects`, and the stops that it is known to hold.
 * Sizes follow real ones: half a megabyte to the median file, and a kilobyte to the median line.
 */
export function transcripts(folder, random, { bytes, program = "claude" }) {
  const { between } = random;
  const say = textSource(random);
  const truth = { files: 0, stops: [], lostJobs: 0 };
  for (let written = 0; written < bytes; truth.files++) {
    const session = `${random.hex()}-0000-4000-8000-${String(truth.files).padStart(12, "0")}`;
    const project = `app${truth.files % 40}`;
    mkdirSync(join(folder, `-home-ada-${project}`), { recursive: true });
    const size = Math.min(bytes, 40_000 * 2 ** (random.next() * 7));
    writeLog(join(folder, `-home-ada-${project}`, `${session}.jsonl`), (log) => {
      const options = { session, cwd: `/home/ada/${project}`, say };
      const agent = (program === "codex" ? codexLines : claudeLines)((line) => log.write(line), options);
      const start = START + truth.files * HOUR + between(0, HOUR);
      agent.open?.(start);
      writeSession(agent, random, { start, session, truth, isFull: () => log.bytes >= size });
      written += log.bytes;
    });
  }
  truth.stops.sort((a, b) => a.from.localeCompare(b.from));
  return truth;
}

function writeSession(agent, random, { start, session, truth, isFull }) {
  const { between, next } = random;
  let now = start;
  const soon = () => (now += between(200, 20 * SECOND));
  const stop = (line, cause, isLast) => {
    const from = iso(now);
    now += between(31 * MINUTE, 9 * HOUR);
    truth.stops.push({ session, line, cause, from, to: isLast ? null : iso(now) });
  };
  for (let isLast = false; !isLast; ) {
    agent.prompt(now);
    for (let calls = between(1, 24); calls > 0; calls--) {
      const line = agent.call(soon(), "Bash", { length: between(30, 900), thinks: next() < 0.4 && between(100, 1500) });
      if (next() < 0.002) stop(line, "tool-pending");
      else soon();
      agent.result(now, { length: next() < 0.03 ? between(5000, 40_000) : between(20, 1500) });
      if (next() < 0.1) agent.attach?.(now, between(100, 3000));
    }
    if (agent.startJob && next() < 0.05) {
      const [job, isLost] = [`b${random.hex()}`, next() < 0.2];
      agent.startJob(soon(), job);
      agent.endJob(soon(), job, isLost ? "killed" : "completed");
      truth.lostJobs += Number(isLost);
    }
    isLast = isFull();
    if (next() < 0.02) {
      const line = agent.limits
        ? agent.fail(soon(), "usage_limit_exceeded")
        : agent.fail(soon(), "rate_limit", "You've hit your limit · resets 2pm (Europe/Berlin)");
      stop(line, "usage-limit", isLast);
      continue;
    }
    const line = agent.finish(soon());
    if (isLast || next() < 0.15) stop(line, "finished", isLast);
    else now += between(SECOND, 10 * MINUTE);
  }
}
