import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { answersIn, GENERATORS, generate } from "../../bench/generators/index.mjs";
import { PROJECT, sandbox } from "../support/sandbox.js";

const reportOf = async (...args) => JSON.parse((await sandbox().run(["analyze", "--json", ...args])).stdout);

describe.each(Object.keys(GENERATORS))("a synthetic %s log", (format) => {
  test.each([1, 2, 3])("gives the answers that seed %i put into it", async (seed) => {
    const path = sandbox().path("synthetic.log");
    const truth = generate(format, path, { seed, bytes: 1.5e6, days: 10, gapShare: 0.001 });
    const report = await reportOf(path, "--year", "2024");
    expect(truth.kicks ?? truth.quiet.length).toBeGreaterThan(0);
    expect(report.inputs[0]).toMatchObject({ format, skipped: 0 });
    expect(answersIn(report, truth)).toEqual(truth);
  });
});

describe("the samples", () => {
  const sample = (name) => join(PROJECT, "samples", name);

  test("are what their script writes", () => {
    const box = sandbox();
    execFileSync(process.execPath, [sample("make-samples.mjs"), box.home]);
    for (const name of readdirSync(box.home, { recursive: true }).filter((path) => /\.\w+$/.test(path))) {
      expect(box.read(name)).toBe(readFileSync(sample(name), "utf8"));
    }
  });

  test("show 120 kicks across 7 orchestrators, each ending in exit status 143", async () => {
    const { pairing } = await reportOf(sample("daemon.log"));
    expect(pairing).toMatchObject({ kicks: 120, paired: 120, withMessage: 118, exits: { crashed: 2, stopped: 0 } });
    expect(pairing.usualStatus).toEqual({ status: "exit status 143", count: 120 });
    expect(pairing.byGroup).toHaveLength(7);
    expect(pairing.byChance).toBeLessThan(1);
  });

  test("show a fleet that was quiet for 12h 36m, with or without its log", async () => {
    const both = await reportOf(sample("overnight"));
    expect(both.summary).toMatch(/quiet between 02:12 and 02:16 .* 7 items open.* 12h 36m: .* upgrade/);
    expect(both.gaps[0].segments.map(({ state, cause }) => cause ?? state)).toEqual(["quiet", "sleep", "quiet"]);
    expect((await reportOf(sample("overnight/heartbeat.ndjson"))).summary).toContain("12h 36m");
  });
});
