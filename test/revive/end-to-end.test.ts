import { expect, onTestFinished, test, vi } from "vitest";
import { claudeCampaign } from "../support/campaign.js";

test("a killed fleet's coordinator comes back once, and analyze finds the gap and the launch", async () => {
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true, advanceTimeDelta: 1 });
  onTestFinished(() => void vi.useRealTimers());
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
  let overlapping: unknown;
  const first = await box.reviveWhile(async (ms) => {
    overlapping = await box.spawn(["revive"]);
    vi.setSystemTime(Date.now() + ms);
  });
  expect([first, overlapping]).toMatchObject([{ code: 0 }, { code: 0 }]);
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
