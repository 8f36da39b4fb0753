import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { ms, table, times, verdict } from "../table.mjs";
import { quietgap } from "../workbench.mjs";

/** Ten times the input may take eleven times the time. */
export function scaling(bench, { bytes }) {
  const base = bytes / 50;
  const patterns = ["--kick", "revive task=(?<session>\\S+)", "--exit", "exited task=(?<session>\\S+)"];
  const cases = {
    Lines: (scale) => bench.input("argus", { bytes: scale * base }),
    Sessions: (scale) => bench.input("claude", { bytes: scale * base }),
    Kicks: (scale) => bench.input("supervisord", { bytes: scale * base, eventShare: 0.9 }),
    Gaps: (scale) => bench.input("journal", { days: (scale * base) / 4e5, gapShare: 0.05 }),
    "Lines, with `--kick` and `--exit`": (scale) => ({
      ...bench.input("dated", { bytes: scale * base }),
      flags: patterns,
    }),
    "Lines, with `--session`": (scale) => ({
      ...bench.input("systemd", { bytes: scale * base }),
      flags: ["--session", "worker-7"],
    }),
    Files: (scale) => rotated(bench, (scale * base) / 10, 200 * scale),
  };
  const row = table("Ten times the input", "Of", "Once", "Ten times", "Ratio (target 11× at most)");
  for (const [name, make] of Object.entries(cases)) {
    const inputs = [1, 10].map(make);
    const [small, large] = bench.time(
      inputs.map(({ file, flags = [] }) => quietgap("analyze", file, ...flags)),
      { rounds: 3 },
    );
    row(name, ms(small), ms(large), `${times(large / small)}, ${verdict(large <= 11 * small)}`);
    for (const { discard } of inputs) discard();
  }
}

function rotated(bench, bytes, count) {
  const whole = bench.input("argus", { bytes });
  const lines = readFileSync(whole.file, "utf8").split(/(?<=\n)/);
  const folder = bench.path(`rotated-${count}`);
  mkdirSync(folder);
  for (let part = 0, size = lines.length / count; part < count; part++) {
    writeFileSync(`${folder}/daemon.log.${count - part}`, lines.slice(part * size, (part + 1) * size).join(""));
  }
  whole.discard();
  return { file: folder, discard: () => rmSync(folder, { recursive: true }) };
}
