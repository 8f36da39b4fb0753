import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { ms, table, times, verdict } from "../table.mjs";
import { peerFile, quietgap } from "../workbench.mjs";

const MISSING = "not installed";
const duckdb = (file, script) => ["env", `LOG=${file}`, "duckdb", "-csv", "-noheader", "-f", peerFile(script)];

/** Large inputs against other tools. No time is printed until everybody has given the known answers. */
export function peers(bench, { bytes }) {
  const linesOf = (command) => bench.run(command, { capture: true }).stdout.trim().split("\n");

  const argus = bench.checked("argus", { bytes });
  const { kicks, paired, silences } = argus.truth;
  const rivals = [
    ["ripgrep and mawk", ["rg", "mawk"], ["sh", peerFile("argus.sh"), argus.file], `kicks ${kicks} paired ${paired}`],
    ["DuckDB", ["duckdb"], duckdb(argus.file, "argus.sql"), `${kicks},${paired}`],
  ].filter(([, programs]) => bench.has(...programs));
  for (const [name, , command, counts] of rivals) {
    const lines = linesOf(command);
    assert(lines.includes(counts) && lines.length === silences.length + 1, `${name} gives another answer`);
  }
  const [argusMs, ...rivalMs] = bench.time([argus.ours, ...rivals.map(([, , command]) => command)]);
  const peak = bench.peak(argus.ours);

  const row = table("Against peers", "Work", "quietgap", "Peer", "Ratio", "Target", "Result");
  const work = `${argus.megabytes} MB argus log`;
  if (rivals.length === 0) row(work, ms(argusMs), `ripgrep, mawk and DuckDB: ${MISSING}`, "", "", "");
  for (const [index, [name]] of rivals.entries()) {
    const ratio = rivalMs[index] / argusMs;
    row(work, ms(argusMs), `${name}, ${ms(rivalMs[index])}`, `${times(ratio)} as fast`, "2×", verdict(ratio >= 2));
  }
  row("Its peak memory", `${peak} MB`, "", "", "200 MB", verdict(peak <= 200));

  const gzipped = bench.path("argus.log.gz");
  bench.run(["sh", "-c", 'gzip -c "$0" > "$1"', argus.file, gzipped]);
  const [oursGzipMs, gzipMs] = bench.time([quietgap("analyze", gzipped), ["gzip", "-dc", gzipped]], { rounds: 3 });
  rmSync(gzipped);
  const gzipRatio = oursGzipMs / Math.max(gzipMs, argusMs);
  row(
    "The same, gzipped",
    ms(oursGzipMs),
    `gzip -dc, ${ms(gzipMs)}`,
    `${times(gzipRatio)} the time`,
    "1.3× at most",
    verdict(gzipRatio <= 1.3),
  );
  argus.discard();
}
