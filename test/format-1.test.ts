// The synthetic files in fixtures/format-1 are frozen: every later release must read them whole, as they are.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readActionHistory } from "../src/store/action-history.js";
import { fakeCrontab, fire, installCopy } from "./support/crontab.mjs";
import { sandbox } from "./support/sandbox.js";

const fixture = (name) => join(import.meta.dirname, "fixtures/format-1", name);

test("the fixtures have not been edited", () => {
  const digest = (name) =>
    createHash("sha256")
      .update(readFileSync(fixture(name)))
      .digest("hex")
      .slice(0, 16);
  expect(["heartbeat.ndjson", "actions.ndjson"].map(digest)).toEqual(["b49820b89246fc8d", "38937cfd24bbdabd"]);
  expect(["config.json", "crontab", "host", "pause"].map((name) => digest(`home/${name}`))).toEqual([
    "0d5df1041c67ba12",
    "88e0839e4785caf8",
    "18c4f85a180cf29d",
    "9c721fafcc563241",
  ]);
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

test("a config, a crontab, a pause and a host's name that 0.1.0 wrote go on working after an upgrade in place", async () => {
  // 0.1.0 wrote these files; only their paths, the mark that follows from the config's path, and the host are invented.
  const box = sandbox();
  const configFile = box.path(".config/quietgap/config.json");
  const mark = createHash("sha256").update(configFile).digest("hex").slice(0, 8);
  const stored = (name) =>
    readFileSync(fixture(`home/${name}`), "utf8")
      .replaceAll("/home/synthetic", box.home)
      .replaceAll("/usr/bin/node", process.execPath)
      .replaceAll("57fceb17", mark);
  box.write(configFile, stored("config.json"));
  box.write(".local/state/quietgap/.quietgap-host", stored("host"));
  box.write(".local/state/quietgap/.quietgap-pause-docs", stored("pause"));
  box.write("app/README", "");
  const crontab = fakeCrontab(box, stored("crontab"));
  const quietgap = installCopy(box, "pkg");

  for (const job of ["heartbeat", "revive"])
    expect(await fire(box, crontab.line(job))).toMatchObject({ code: 0, stderr: "" });
  expect(box.ticks()).toMatchObject([{ host: "synthetic", fleet: "docs", sessions: ["web"], open: 3, paused: true }]);
  expect((await quietgap(["revive"])).stdout).toContain("paused until 00:00 on Thu 1 Jan 2099");
  expect(await quietgap(["cron", "status"])).toMatchObject({ code: 0 });
  await quietgap(["cron", "remove"]);
  expect(String(crontab.bytes())).toBe("0 3 * * * backup\n");
});
