// npm run bench -- [SUITE…] [--seed N] [--mb N] [--days N] [--runs N] [--keep FOLDER]
import { availableParallelism, cpus } from "node:os";
import { parseArgs } from "node:util";
import { commands } from "./suites/commands.mjs";
import { formats } from "./suites/formats.mjs";
import { forms } from "./suites/forms.mjs";
import { journals } from "./suites/journals.mjs";
import { peers } from "./suites/peers.mjs";
import { scaling } from "./suites/scaling.mjs";
import { transcripts } from "./suites/transcripts.mjs";
import { workbench } from "./workbench.mjs";

const SUITES = { peers, formats, journals, commands, forms, scaling, transcripts };
const number = (fallback) => ({ type: "string", default: `${fallback}` });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: number(1), mb: number(1000), days: number(365), runs: number(7), keep: { type: "string" } },
});
const unknown = positionals.find((name) => !(name in SUITES));
if (unknown) throw new Error(`There is no suite "${unknown}". Choose from: ${Object.keys(SUITES).join(", ")}.`);

console.log(`Node ${process.version}, ${availableParallelism()} cores of ${cpus()[0]?.model}, seed ${values.seed}.`);
for (const name of positionals.length > 0 ? positionals : Object.keys(SUITES)) {
  const began = performance.now();
  // Each suite has a home of its own, since a config or a journal left by one would change what the next reads.
  const bench = workbench({ seed: Number(values.seed), runs: Number(values.runs), keep: values.keep });
  try {
    SUITES[name](bench, { bytes: values.mb * 1e6, days: Number(values.days) });
  } catch (error) {
    // A wrong answer ends its suite, and fails the run; the other suites still have something to tell.
    console.error(error);
    process.exitCode = 1;
  } finally {
    bench.close();
  }
  console.error(`\nThe suite "${name}" took ${Math.round((performance.now() - began) / 1000)} s.`);
}
