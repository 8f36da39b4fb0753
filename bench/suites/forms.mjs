import { rmSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "../generators/random.mjs";
import { transcripts } from "../generators/transcripts.mjs";
import { ms, table } from "../table.mjs";
import { FORMS, PROJECT, quietgap, RULES } from "../workbench.mjs";

/** Every form of report and every way in, on small, large and dense inputs. */
export function forms(bench, { bytes, days }) {
  const size = bytes / 20;
  const log = (format, options, ...flags) => ({ ...bench.input(format, { bytes: size, ...options }), flags });
  const sample = (name, ...flags) => ({ file: join(PROJECT, "samples", name), flags, isFolder: !name.includes(".") });
  const mb = `${size / 1e6} MB`;
  const inputs = {
    "The argus sample": () => sample("daemon.log"),
    "The same, with `--context 3`": () => sample("daemon.log", "--context", "3"),
    "The sample of transcripts": () => sample("agents"),
    "100 kB dated, with `--rules`": () => log("dated", { bytes: 1e5 }, "--rules", RULES),
    [`${mb} dated, with \`--rules\``]: () => log("dated", {}, "--rules", RULES),
    [`${mb} argus`]: () => log("argus"),
    [`${mb} argus, with \`--context 3\``]: () => log("argus", {}, "--context", "3"),
    [`${mb} argus, dense with kicks`]: () => log("argus", { eventShare: 0.9, sessions: 5000 }),
    [`${mb} claude, dense with sessions`]: () => log("claude"),
    [`${mb} systemd, dense with kicks`]: () => log("systemd", { eventShare: 0.5 }),
    [`${mb} of transcripts`]: () => {
      const file = bench.path("transcripts");
      transcripts(file, seededRandom(bench.seed), { bytes: size });
      return { file, isFolder: true, discard: () => rmSync(file, { recursive: true }) };
    },
    [`${days / 5} days of ticks`]: () => bench.input("journal", { days: days / 5 }),
    [`${days / 5} days of ticks, no two alike`]: () => bench.input("journal", { days: days / 5, churn: 1 }),
  };
  const row = table("Every form of report", "Input", ...Object.keys(FORMS), "From a pipe", "Peak memory");
  for (const [name, make] of Object.entries(inputs)) {
    const { file, flags = [], isFolder, discard } = make();
    const commands = Object.values(FORMS).map((form) => form([file, ...flags]));
    if (!isFolder) commands.push(["sh", "-c", 'cat "$0" | "$@"', file, ...quietgap("analyze", "-", ...flags)]);
    row(
      name,
      ...bench.time(commands, { rounds: 3 }).map(ms),
      ...(isFolder ? [""] : []),
      `${bench.peak(commands[0])} MB`,
    );
    discard?.();
  }
}
