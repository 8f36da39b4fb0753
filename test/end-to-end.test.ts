import { expect, test } from "vitest";
import { claudeFleet } from "./support/claude-fleet.js";
import { sandbox } from "./support/sandbox.js";

test("a fleet of real processes is recorded and killed, and analyze brackets the moment", async () => {
  const box = sandbox();
  const fleet = await claudeFleet(box);
  const workers = ["a1", "b2", "c3"].map((id) => fleet.addWorker(id, { status: "busy" }));
  box.configure({ source: fleet.source, open: { run: ["echo", "7"], read: "number" } });
  const beat = async () =>
    expect(await box.run(["--once"], { launcher: "heartbeat" })).toMatchObject({ code: 0, stdout: "", stderr: "" });

  await beat();
  await beat();
  const before = Date.now();
  await Promise.all([fleet.daemon, ...workers].map(({ kill }) => kill()));
  const after = Date.now();
  await beat();
  await beat();

  const { code, stdout } = await box.run(["--json", "--check"], { launcher: "analyze" });
  const { gaps } = JSON.parse(stdout);
  const [, lastSeen, firstQuiet] = box.ticks().map(({ at }) => at);
  expect(code).toBe(1);
  expect(gaps).toMatchObject([
    { state: "quiet", lastSeen, firstQuiet, backAt: null, lost: ["a1", "b2", "c3"], open: 7 },
  ]);
  expect(Date.parse(lastSeen)).toBeLessThanOrEqual(before);
  expect(Date.parse(firstQuiet)).toBeGreaterThanOrEqual(after);
});

test.each([
  "",
  "heartbeat",
  "analyze",
  "init",
  "status",
  "cron",
  "cron install",
  "cron status",
  "cron remove",
  "manifest",
  "manifest check",
  "revive",
  "pause",
  "resume",
  "triage",
  "kick",
])("`quietgap %s --help` has an example and the exit codes", async (command) => {
  const { code, stdout } = await sandbox().run([...command.split(" ").filter(Boolean), "--help"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/\nExamples?:\n {2}\S.*\nExit codes:\n {2}0 /s);
});
