import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { seededRandom } from "../generators/random.mjs";
import { transcripts as generate } from "../generators/transcripts.mjs";
import { ms, table, times, verdict } from "../table.mjs";
import { quietgap } from "../workbench.mjs";

const CCUSAGE = ["ccusage", "claude", "session", "--offline", "--json"];

/** A home full of transcripts, against ccusage, which reads the same files to count their tokens. */
export function transcripts(bench, { bytes }) {
  const truth = generate(bench.path(".claude/projects"), seededRandom(1), { bytes });
  const ours = quietgap("analyze", "--since", "2020-01-01", "--json");
  const answerOf = (command) => JSON.parse(bench.run(command, { capture: true }).stdout);
  const { inputs, stops, lostJobs } = answerOf(ours);
  const found = stops.map(({ session, line, cause, from, to }) => ({ session, line, cause, from, to }));
  assert.deepEqual({ files: inputs.length, stops: found, lostJobs: lostJobs.length }, truth);

  const row = table("Transcripts", "Work", "quietgap", "Peer", "Ratio", "Target", "Result");
  const work = `${bytes / 1e6} MB in ${truth.files} files`;
  if (bench.has("ccusage")) {
    assert.equal(answerOf(CCUSAGE).sessions.length, truth.files);
    const [oursMs, peerMs] = bench.time([ours, CCUSAGE]);
    const ratio = peerMs / oursMs;
    row(work, ms(oursMs), `ccusage, ${ms(peerMs)}`, `${times(ratio)} as fast`, "2×", verdict(ratio >= 2));
  } else row(work, ms(bench.time([ours])[0]), "ccusage: not installed", "", "", "");
  const peak = bench.peak(ours);
  row("Its peak memory", `${peak} MB`, "", "", "200 MB", verdict(peak <= 200));
  rmSync(bench.path(".claude"), { recursive: true });
}
