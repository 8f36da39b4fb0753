import { join } from "node:path";
import { ms, table } from "../table.mjs";
import { PROJECT, quietgap } from "../workbench.mjs";

/** Every form of report and every way in, on small, large and dense inputs. */
export function forms(bench, { bytes, days }) {
  const tenth = bytes / 10;
  const inputs = {
    "The argus sample": { file: join(PROJECT, "samples/daemon.log") },
    [`${tenth / 1e6} MB argus`]: bench.input("argus", { bytes: tenth }),
    [`${tenth / 1e6} MB argus, dense with kicks`]: bench.input("argus", {
      bytes: tenth,
      eventShare: 0.9,
      sessions: 5000,
    }),
    [`${tenth / 1e6} MB claude, dense with sessions`]: bench.input("claude", { bytes: tenth }),
    [`${tenth / 1e6} MB systemd, dense with kicks`]: bench.input("systemd", { bytes: tenth, eventShare: 0.5 }),
    [`${days} days of ticks`]: bench.input("journal", { days }),
    [`${days / 5} days of ticks, no two alike`]: bench.input("journal", { days: days / 5, churn: 1 }),
  };
  const ways = {
    Terminal: (file) => quietgap("analyze", file),
    "`--json`": (file) => quietgap("analyze", file, "--json"),
    "`--ndjson`": (file) => quietgap("analyze", file, "--ndjson"),
    "`--markdown`": (file) => quietgap("analyze", file, "--markdown"),
    "`--html`": (file) => quietgap("analyze", file, "--html", "page.html"),
    "From a pipe": (file) => ["sh", "-c", 'cat "$0" | "$@"', file, ...quietgap("analyze", "-")],
    Library: (file) => [process.execPath, join(PROJECT, "bench/library.mjs"), file],
  };
  const row = table("Every form of report", "Input", ...Object.keys(ways), "Peak memory");
  for (const [name, { file, discard }] of Object.entries(inputs)) {
    const commands = Object.values(ways).map((way) => way(file));
    row(name, ...bench.time(commands, { rounds: 3 }).map(ms), `${bench.peak(commands[0])} MB`);
    discard?.();
  }
}
