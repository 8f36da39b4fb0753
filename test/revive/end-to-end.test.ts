import { expect, test } from "vitest";
import { claudeCampaign } from "../support/campaign.js";

// No wait is skipped here, so this test takes the 20 s of revive's second look.
test("a killed fleet's coordinator comes back once, and analyze finds the gap and the launch", async () => {
  const box = await claudeCampaign();
  box.configure({}, { open: { run: ["cat", box.path("open")], read: "number" } });
  const tick = () => box.run(["heartbeat", "--once"]);
  const agents = [
    box.fleet.addWorker("a1", { name: "lead", cwd: box.app, status: "busy" }),
    box.fleet.addWorker("b2", { name: "writer", cwd: box.path("writer") }),
  ];
  await tick();
  expect((await box.run(["revive"])).code).toBe(0);

  await Promise.all(agents.map((agent) => agent.kill()));
  await tick();
  const overlapping = await Promise.all([box.spawn(["revive"]), box.spawn(["revive"])]);
  expect(overlapping.map(({ code }) => code)).toEqual([0, 0]);
  await tick();
  expect(await box.run(["revive"])).toMatchObject({ code: 1, stdout: expect.stringContaining("writer is absent") });
  expect(box.launches()).toHaveLength(1);
  expect(box.launches()[0].at(-1)).toContain("The fleet went quiet between");

  const [live, quiet, back] = box.ticks();
  const report = JSON.parse((await box.run(["analyze", "--json"])).stdout);
  expect(report.gaps).toMatchObject([
    { state: "quiet", lastSeen: live.at, firstQuiet: quiet.at, backAt: back.at, lost: ["a1", "b2"], open: 7 },
  ]);
  const launches = report.actions.filter(({ action }) => action === "launch");
  expect(launches).toMatchObject([{ file: expect.stringMatching(/actions.ndjson$/), line: 1 }]);
  expect(Date.parse(launches[0].at) - Date.parse(quiet.at)).toBeGreaterThanOrEqual(20_000);
});
