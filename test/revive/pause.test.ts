import { mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ACTIONS, commandCampaign, STATE } from "../support/campaign.js";

const PAUSE = `${STATE}/.quietgap-pause-default`;

async function tickIsPaused(box) {
  expect((await box.run(["heartbeat", "--once"])).code).toBe(0);
  return box.ticks().at(-1).paused;
}

describe("a pause", () => {
  test("makes revive stand down and marks the ticks, until resume", async () => {
    const box = commandCampaign();
    expect(await box.run(["pause"])).toMatchObject({ code: 0, stdout: expect.stringContaining("quietgap resume") });
    expect(await box.revive()).toMatchObject({ code: 0, stdout: expect.stringContaining("paused") });
    expect(box.launches()).toEqual([]);
    expect(await tickIsPaused(box)).toBe(true);

    expect(JSON.parse((await box.run(["resume", "--json"])).stdout).wasPaused).toBe(true);
    expect(await tickIsPaused(box)).toBeUndefined();
    await box.revive();
    expect(box.deeds()).toEqual(["pause", "resume", "launch", "launched"]);
  });

  test("marks a tick that goes to another file", async () => {
    const box = commandCampaign();
    await box.run(["pause"]);
    await box.run(["--once", "--file", "elsewhere/ticks.ndjson"], { launcher: "heartbeat" });
    expect(box.records("elsewhere/ticks.ndjson")).toMatchObject([{ paused: true }]);
  });

  test("belongs to one fleet, though another shares its folder", async () => {
    const box = commandCampaign();
    await box.run(["pause", "--config", box.write("other.json", { fleet: "a/b" })]);
    expect(box.actions()).toMatchObject([{ action: "pause", fleet: "a/b" }]);
    expect(await tickIsPaused(box)).toBeUndefined();
  });

  test("takes a span or a local time as its end, and keeps its start when it is extended", async () => {
    const box = commandCampaign();
    const pause = async (until) =>
      JSON.parse((await box.run(["pause", "--json", "--until", until], { env: { TZ: "Asia/Tokyo" } })).stdout).pause;
    const first = await pause("2h");
    expect(Math.round((Date.parse(first.until) - Date.parse(first.since)) / 60_000)).toBe(120);
    expect(await pause("2999-01-01 09:00")).toEqual({ since: first.since, until: "2999-01-01T00:00:00.000Z" });
    expect(await tickIsPaused(box)).toBe(true);
  });

  test("ends by itself", async () => {
    const box = commandCampaign();
    box.write(PAUSE, { since: Date.now() - 2000, until: Date.now() - 1000 });
    expect(await tickIsPaused(box)).toBeUndefined();
    await box.revive();
    expect(box.launches()).toHaveLength(1);
  });

  test.each(["tomorrow", "2", "", "2020-01-01", "now", "99999999999w"])("refuses --until %j", async (until) => {
    const box = commandCampaign();
    expect(await box.run(["pause", "--until", until])).toMatchObject({
      code: 64,
      stderr: expect.stringContaining("--until"),
    });
    expect(box.actions()).toEqual([]);
  });

  test.each(['{"since":', '{"since":1,"until":1e20}'])(
    "saved as %s allows no launch and hides no gap, and resume mends it",
    async (damaged) => {
      const box = commandCampaign();
      box.write(PAUSE, damaged);
      expect(await box.revive()).toMatchObject({ code: 3, stderr: expect.stringContaining("quietgap resume") });
      expect(box.launches()).toEqual([]);
      expect(await tickIsPaused(box)).toBeUndefined();
      await box.run(["resume"]);
      expect((await box.revive()).code).toBe(0);
    },
  );

  test("holds even when it cannot be put on record", async () => {
    const box = commandCampaign();
    mkdirSync(box.path(ACTIONS), { recursive: true });
    expect(await box.run(["pause"])).toMatchObject({ code: 3, stderr: expect.stringContaining("paused, but") });
    expect(await tickIsPaused(box)).toBe(true);
  });
});
