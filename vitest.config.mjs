import { readdirSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { defineConfig } from "vitest/config";
import { BaseSequencer } from "vitest/node";

const shared = {
  setupFiles: ["test/support/isolate.ts"],
  tags: [{ name: "slow", description: "It reads tens of megabytes, or waits for real timeouts." }],
  testTimeout: 60_000,
  hookTimeout: 60_000,
  expect: { poll: { timeout: 15_000 } },
  // Compiling and loading src costs more than most files' tests, so both are done once.
  isolate: false,
  experimental: { fsModuleCache: true },
};

// Every test imports the whole command line, so by imports alone each save would rerun them all.
const WATCHED_AREAS = [
  [/\/src\/(logs|analysis|wording|report\/(?!html|status|triage))/, "test/analyze"],
  [/\/src\/(fleet\/|app\/record)/, "test/fleet"],
  [/\/src\/app\/(revive|pause)/, "test/revive"],
  [/\/src\/.*(triage|app\/kick)/, "test/triage"],
  [/\/src\/(app\/(schedule|init|status)|report\/status)/, "test/setup"],
];

const quickTestsIn = (folder) =>
  readdirSync(join(import.meta.dirname, folder))
    .filter((name) => name.endsWith(".test.ts") && name !== "properties.test.ts")
    .map((name) => join(folder, name));

// Starting a child costs in proportion to the parent's memory, so the analyzer's tests, which fill it, go last.
class AnalyzerLast extends BaseSequencer {
  async sort(files) {
    const isAnalyzer = ({ moduleId }) => Number(/\/test\/(analyze|transcripts|report|html)/.test(moduleId));
    return (await super.sort(files)).sort((a, b) => isAnalyzer(a) - isAnalyzer(b));
  }
}

export default defineConfig({
  test: {
    // Much of the time goes on waiting for child processes, so there are more workers than cores.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: AnalyzerLast },
    watchTriggerPatterns: WATCHED_AREAS.map(([pattern, folder]) => ({
      pattern,
      testsToRun: () => quickTestsIn(folder),
    })),
    projects: [
      { test: { ...shared, name: "main", include: ["test/**/*.test.ts"], exclude: ["test/system/**"] } },
      { test: { ...shared, name: "system", include: ["test/system/**/*.test.ts"], testTimeout: 240_000 } },
    ],
  },
});
