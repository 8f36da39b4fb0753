import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { supervisors } from "../generators/supervisors.mjs";
import { ms, table, times, verdict } from "../table.mjs";
import { PROJECT, peerFile, quietgap } from "../workbench.mjs";

const MISSING = "not installed";
const duckdb = (file, script) => ["env", `LOG=${file}`, "duckdb", "-csv", "-noheader", "-f", peerFile(script)];

/** Large inputs against other tools. No time is printed until everybody has given the known answers. */
export function peers(bench, { bytes, days }) {
  const linesOf = (command) => bench.run(command, { capture: true }).stdout.trim().split("\n");
  function checked(format, options) {
    const input = bench.input(format, options);
    const keys = JSON.stringify(Object.fromEntries(Object.keys(input.truth).map((key) => [key, 0])));
    assert.deepEqual(
      JSON.parse(linesOf([process.execPath, join(PROJECT, "bench/answers.mjs"), input.file, keys])),
      input.truth,
    );
    return { ...input, ours: quietgap("analyze", input.file), megabytes: Math.round(statSync(input.file).size / 1e6) };
  }

  const argus = checked("argus", { bytes });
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
  const [oursGzipMs, gzipMs] = bench.time([quietgap("analyze", gzipped), ["gzip", "-dc", gzipped]]);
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

  const journal = checked("journal", { days });
  const journalWork = `${days} days of minute ticks, ${journal.megabytes} MB`;
  if (bench.has("duckdb")) {
    const query = duckdb(journal.file, "journal.sql");
    assert.equal(
      linesOf(query).filter(Boolean).length,
      2 * journal.truth.quiet.length + journal.truth.unobserved.length,
    );
    const [oursMs, duckMs] = bench.time([journal.ours, query]);
    row(
      journalWork,
      ms(oursMs),
      `DuckDB, ${ms(duckMs)}`,
      `${times(oursMs / duckMs)} the time`,
      "2× at most",
      verdict(oursMs <= 2 * duckMs),
    );
  } else {
    row(journalWork, ms(bench.time([journal.ours])[0]), `DuckDB: ${MISSING}`, "", "", "");
  }
  journal.discard();

  const headers = [
    "Format",
    "Kicks and exits",
    "quietgap",
    "Peak memory",
    "lnav",
    "Ratio (target 2×)",
    "Share of our argus speed (target 33%)",
  ];
  const formatRow = table(`${argus.megabytes} MB of each other format`, ...headers);
  for (const format of ["claude", ...Object.keys(supervisors)]) {
    const { file, truth, ours, discard } = checked(format, { bytes });
    const [oursMs] = bench.time([ours]);
    // lnav takes so long that one run both checks and times it.
    const lnav =
      bench.has("lnav") &&
      bench.run(["lnav", "-n", "-f", peerFile("silences.lnav"), file], { capture: true, variables: { TZ: "UTC" } });
    if (lnav)
      assert.equal(
        Number(lnav.stdout.match(/\d+/)),
        truth.silences?.length ?? 0,
        `lnav gives another answer for ${format}`,
      );
    const share = argusMs / oursMs;
    const against = lnav
      ? [ms(lnav.ms), `${times(lnav.ms / oursMs)}, ${verdict(lnav.ms >= 2 * oursMs)}`]
      : [MISSING, ""];
    const events = (truth.kicks + truth.paired + truth.unkickedExits).toLocaleString("en-US");
    formatRow(
      format,
      events,
      ms(oursMs),
      `${bench.peak(ours)} MB`,
      ...against,
      `${Math.round(100 * share)}%, ${verdict(share >= 1 / 3)}`,
    );
    discard();
  }
}
