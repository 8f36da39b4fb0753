// Real public transcripts, which are not part of this repository. $QUIETGAP_CORPUS names their folder.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readFiles } from "../../src/logs/read-files.js";
import { sandbox } from "../support/sandbox.js";

const folder = join(process.env.QUIETGAP_CORPUS ?? "/none", "transcripts");
const answers = existsSync(folder) ? JSON.parse(readFileSync(join(folder, "answers.json"), "utf8")) : [];
const NAMES = { cancelled: "stopped_by_agent", undefined: "no_record" };

describe.skipIf(answers.length === 0)("real transcripts", () => {
  test("each has the stops and the jobs that it is known to have", async () => {
    for (const { file, stops, jobs } of answers) {
      const path = join(folder, file);
      const report = JSON.parse((await sandbox().run(["analyze", path, "--json"])).stdout);
      const found = report.stops.map(({ line, cause, from, to, resetAt }) => {
        return { line, cause, from, to, ...(resetAt && { resetAt: resetAt.replace(".000", "") }) };
      });
      expect(found, file).toEqual(stops);
      expect(report.lostJobs, file).toHaveLength(jobs.killed ?? 0);
      expect(report.inputs[0].skipped, file).toBe(0);

      const options = { minSilenceMs: 1_800_000, zone: "UTC", now: Date.now() };
      const [transcript] = (await readFiles([{ path, named: true }], options)).transcripts;
      const counts = {};
      for (const { end } of transcript.jobs) {
        const name = NAMES[end?.status] ?? end.status;
        counts[name] = (counts[name] ?? 0) + 1;
      }
      // The jobs in a fork's copied history are its parent's.
      expect(counts, file).toEqual(file.includes("fork") ? {} : jobs);
    }
  });

  test("the folder is one timeline, with every stop", async () => {
    const report = JSON.parse((await sandbox().run(["analyze", folder, "--json"])).stdout);
    expect(report.timelines.map(({ basis }) => basis)).toEqual(["transcripts"]);
    expect(report.stops).toHaveLength(answers.flatMap(({ stops }) => stops).length);
  });
});
