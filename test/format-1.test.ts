// The synthetic files in fixtures/format-1 are frozen: every later release must read them whole, as they are.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readActionHistory } from "../src/store/action-history.js";
import { sandbox } from "./support/sandbox.js";

const fixture = (name) => join(import.meta.dirname, "fixtures/format-1", name);

test("the fixtures have not been edited", () => {
  const digest = (name) =>
    createHash("sha256")
      .update(readFileSync(fixture(name)))
      .digest("hex")
      .slice(0, 16);
  expect(["heartbeat.ndjson", "actions.ndjson"].map(digest)).toEqual(["b49820b89246fc8d", "38937cfd24bbdabd"]);
});

test("analyze reads a journal of format 1, and the actions beside it, whole", async () => {
  const report = JSON.parse((await sandbox().run(["analyze", fixture("heartbeat.ndjson"), "--json"])).stdout);
  expect(report.inputs).toMatchObject([
    { format: "journal", lines: 9, skipped: 0 },
    { format: "actions", lines: 9, skipped: 0 },
  ]);
  const states = report.timelines.map(({ label, segments }) => [
    label,
    segments.map(({ state, cause }) => cause ?? state).join(" "),
  ]);
  expect(Object.fromEntries(states)).toEqual({
    synthetic: "unobserved live quiet sleep unknown live paused",
    "synthetic-mac/docs": "quiet sleep live",
  });
  expect(report.gaps.find(({ host }) => host === "synthetic")).toMatchObject({
    lost: ["a1b2c3d4", "e5f60718"],
    open: 7,
  });
  expect(report.kicks).toMatchObject([{ session: "e5f60718", exit: { line: 2 } }]);
  expect(report.actions).toHaveLength(9);
});

test("revive reads actions of format 1 whole", () => {
  const history = readActionHistory({ journal: fixture("heartbeat.ndjson"), fleet: "default" });
  expect(history.filter(({ record }) => record)).toHaveLength(9);
});
