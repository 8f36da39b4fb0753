import assert from "node:assert/strict";
import { statSync, writeFileSync } from "node:fs";
import { STYLES } from "../generators/journal.mjs";
import { ms, table, times, verdict } from "../table.mjs";
import { peerFile, quietgap } from "../workbench.mjs";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;

/** Journals of fleets whose agents come and go, beside DuckDB; other recorders' journals; and the end of a long gap. */
export function journals(bench, { days }) {
  againstDuckDb(bench, days);
  otherRecorders(bench, days / 10);
  longGap(bench, days);
}

const sizeOf = (file) => `${Math.round(statSync(file).size / 1e6)} MB`;

function againstDuckDb(bench, days) {
  const half = Math.round((days * 180) / 365);
  const cases = [
    [`${days} days of minute ticks, 6 agents, one replaced every 20 ticks`, { days }, 1, 200],
    ["The same, with one replaced at every tick", { days, churn: 1 }, 2, 300],
    [
      `${half} days of 5-minute ticks, 50 agents, one replaced at every tick`,
      { days: half, agents: 50, every: 300, churn: 1 },
      2,
      200,
    ],
  ];
  const row = table("Journals", "Work", "quietgap", "DuckDB", "Ratio", "Target", "Peak memory", "Target");
  for (const [name, options, mostRatio, mostMemory] of cases) {
    const { file, truth, ours, discard } = bench.checked("journal", options);
    const query = ["env", `LOG=${file}`, "duckdb", "-csv", "-noheader", "-f", peerFile("journal.sql")];
    const peers = bench.has("duckdb") ? [query] : [];
    for (const peer of peers) {
      const lines = bench
        .run(peer, { capture: true, variables: { EVERY: `${options.every ?? 60}` } })
        .stdout.split("\n");
      assert.equal(lines.filter(Boolean).length, 2 * truth.quiet.length + truth.unobserved.length);
    }
    const [oursMs, duckMs] = bench.time([ours, ...peers], { variables: { EVERY: `${options.every ?? 60}` } });
    const against = duckMs
      ? [
          ms(duckMs),
          `${times(oursMs / duckMs)} the time`,
          `${mostRatio}× at most, ${verdict(oursMs <= mostRatio * duckMs)}`,
        ]
      : ["not installed", "", ""];
    const peak = bench.peak(ours);
    row(
      `${name}, ${sizeOf(file)}`,
      ms(oursMs),
      ...against,
      `${peak} MB`,
      `${mostMemory} MB, ${verdict(peak <= mostMemory)}`,
    );
    discard();
  }
}

function otherRecorders(bench, days) {
  const row = table(`${days} days of ticks, written in other ways`, "Ticks", "Size", "Time", "Peak memory");
  const cases = Object.keys(STYLES).map((style) => [style, { days, style }]);
  for (const [name, options] of [
    ...cases,
    ["20 hosts in one file, each for a twentieth", { days: days / 20, hosts: 20 }],
  ]) {
    const { file, ours, discard } = bench.checked("journal", options);
    row(name, sizeOf(file), ms(bench.time([ours], { rounds: 3 })[0]), `${bench.peak(ours)} MB`);
    discard();
  }
}

function longGap(bench, days) {
  const start = Math.floor((Date.now() - days * DAY) / MINUTE) * MINUTE;
  const { file, truth, discard } = bench.input("journal", { days, start, isAbandoned: true });
  const config = bench.path("abandoned.json");
  writeFileSync(
    config,
    JSON.stringify({
      host: "synthetic",
      journal: file,
      source: { type: "command", bridge: ["true"], sessions: ["true"] },
    }),
  );
  // Findings are exit 1.
  const options = { codes: [0, 1] };
  const status = bench.run(quietgap("status", "--json", "--config", config), { ...options, capture: true });
  assert(status.stdout.includes(truth.firstQuiet), "status does not find where the gap began");
  const row = table(
    `A fleet that has been quiet for ${days} days, ${sizeOf(file)}`,
    "Command",
    "Time",
    "Target",
    "Peak memory",
    "Target",
  );
  for (const name of ["status", "triage"]) {
    const command = quietgap(name, "--config", config);
    const [[own], peak] = [bench.time([command], options), bench.peak(command, options)];
    row(`\`${name}\``, ms(own), `500 ms, ${verdict(own <= 500)}`, `${peak} MB`, `120 MB, ${verdict(peak <= 120)}`);
  }
  discard();
}
