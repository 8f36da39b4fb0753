import assert from "node:assert/strict";
import { PAUSES, supervisors } from "../generators/supervisors.mjs";
import { ms, table, times, verdict } from "../table.mjs";
import { PATTERNS, peerFile, RULES } from "../workbench.mjs";

/** A name, the generator and its options, and what `analyze` is asked. Only the plain formats are put to lnav. */
const VARIANTS = [
  ["dated, with Apache's stamps", "dated", { style: "apache" }],
  ["dated, as JSON lines", "dated", { style: "json" }],
  ["dated, with `--rules`", "dated", {}, { rules: RULES }],
  ["dated, with `--kick` and `--exit`", "dated", {}, PATTERNS],
  ["supervisord, under Compose", "supervisord", { style: "compose" }],
];

/** Every format of log, against lnav, which is so slow that the logs are a fifth of the full size. */
export function formats(bench, { bytes }) {
  const fifth = bytes / 5;
  const headers = ["Kicks and exits", "quietgap", "Peak memory", "lnav", "Ratio (target 2×)"];
  const row = table(`${fifth / 1e6} MB of each format`, "Format", ...headers, "Share of our argus speed (target 33%)");
  const plain = ["argus", "claude", ...Object.keys(supervisors)].map((format) => [format, format]);
  let argusMs;
  for (const [name, format, options, asked] of [...plain, ...VARIANTS]) {
    const input = bench.checked(format, { bytes: fifth, ...options }, asked);
    const [oursMs] = bench.time([input.ours], { rounds: 3 });
    argusMs ??= oursMs;
    const share = argusMs / oursMs;
    row(
      name,
      eventsIn(input),
      ms(oursMs),
      `${bench.peak(input.ours)} MB`,
      ...(options || format === "argus" ? ["", ""] : againstLnav(bench, input, oursMs)),
      `${Math.round(100 * share)}%, ${verdict(share >= 1 / 3)}`,
    );
    input.discard();
  }

  const dense = bench.checked("claude", { bytes });
  const denseRow = table("The densest log", "Work", "Kicks and exits", "Form", "Time", "Peak memory", "Target");
  for (const [form, flags, limit] of [
    ["Terminal", [], 500],
    ["`--json`", ["--json"]],
  ]) {
    const began = performance.now();
    const peak = bench.peak([...dense.ours, ...flags]);
    const target = limit ? `${limit} MB, ${verdict(peak <= limit)}` : "";
    denseRow(
      `${dense.megabytes} MB claude log`,
      eventsIn(dense),
      form,
      ms(performance.now() - began),
      `${peak} MB`,
      target,
    );
  }
  dense.discard();
}

const eventsIn = ({ truth }) => (truth.kicks + truth.paired + truth.unkickedExits).toLocaleString("en-US");

/** One run both checks and times it. It is asked for the pauses between lines, which a terse log has too. */
function againstLnav(bench, { file, truth }, oursMs) {
  if (!bench.has("lnav")) return ["not installed", ""];
  const lnav = bench.run(["lnav", "-n", "-f", peerFile("silences.lnav"), file], {
    capture: true,
    variables: { TZ: "UTC" },
  });
  assert.equal(Number(lnav.stdout.match(/\d+/)), truth.silences ? PAUSES : 0, `lnav gives another answer for ${file}`);
  return [ms(lnav.ms), `${times(lnav.ms / oursMs)}, ${verdict(lnav.ms >= 2 * oursMs)}`];
}
