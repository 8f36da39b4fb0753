import { appendFileSync, mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { ACTIONS, commandCampaign, MANIFESTS } from "../support/campaign.js";

const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
const launched = (hours, changes) => ({ at: hoursAgo(hours), action: "launch", revival: "docs", open: 9, ...changes });
const seed = (box, lines) =>
  box.write(ACTIONS, lines.map((line) => `${typeof line === "string" ? line : JSON.stringify(line)}\n`).join(""));

/** The coordinator is retired, and the next tick comes. */
function nextTick(box) {
  box.write("sessions", "");
  return box.revive();
}

describe("the daily limit", () => {
  test("is six launches in 24 hours, and resume does not lift it", async () => {
    const box = commandCampaign();
    seed(
      box,
      [25, 23, 5, 4, 3, 2].map((hours) => launched(hours)),
    );
    expect((await nextTick(box)).code).toBe(0);
    await box.run(["resume"]);
    expect(await nextTick(box)).toMatchObject({ code: 1, stdout: expect.stringContaining("revive.maxPerDay is 6") });
    expect((await box.revive("--dry-run")).code).toBe(1);
    expect(box.launches()).toHaveLength(1);
    expect(box.deeds().at(-1)).toBe("refuse: daily limit reached");
  });

  test("can be set, and counts failed launches", async () => {
    const box = commandCampaign();
    box.configure({ maxPerDay: 1, launch: ["false"] });
    await box.revive();
    await box.revive();
    expect(box.deeds()).toEqual(["launch", "launch-failed: the launcher exited 1", "refuse: daily limit reached"]);
  });

  test("counts neither other campaigns, other fleets nor kinds of action that it does not know", async () => {
    const box = commandCampaign();
    box.configure({ maxPerDay: 1 });
    seed(box, [launched(1, { revival: "other" }), launched(1, { fleet: "other" }), launched(1, { action: "future" })]);
    expect((await box.revive()).code).toBe(0);
  });

  test("counts a damaged line as a launch and says so, until it is a day old", async () => {
    const box = commandCampaign();
    box.configure({ maxPerDay: 2 });
    seed(box, [launched(3), '{"v":1,"at":"20']);
    const refused = await box.revive();
    expect(refused.code).toBe(1);
    expect(refused.stdout).toMatch(/1 damaged line counts as a launch, from .*actions.ndjson:2/);
    seed(box, ["\0\0\0", launched(30), launched(3)]);
    expect((await box.revive()).code).toBe(0);
  });

  test("allows no launch when the record cannot be read", async () => {
    const box = commandCampaign();
    mkdirSync(box.path(ACTIONS), { recursive: true });
    expect(await box.revive()).toMatchObject({ code: 3, stdout: expect.stringContaining("actions.ndjson") });
    expect(box.launches()).toEqual([]);
  });
});

describe("launches that change nothing", () => {
  test("stop after three, until resume", async () => {
    const box = commandCampaign();
    for (let tick = 0; tick < 3; tick++) expect((await nextTick(box)).code).toBe(0);
    expect(await nextTick(box)).toMatchObject({ code: 1, stdout: expect.stringContaining("quietgap resume") });
    box.write("open", "6");
    expect((await nextTick(box)).code).toBe(1);
    expect(box.launches()).toHaveLength(3);
    expect(box.launches().filter((call) => call[3].includes("changed neither"))).toHaveLength(2);
    box.write("open", "7");
    await box.run(["resume"]);
    expect((await nextTick(box)).code).toBe(0);
  });

  test.each([
    ["a change in the open count is progress", 0, (box) => box.write("open", "6")],
    ["a commit is progress", 0, (box) => box.git("commit", "--allow-empty", "-m", "Work")],
    ["a worker's new branch is progress", 0, (box) => box.git("branch", "writer")],
    ["a tip that cannot be read is no progress", 1, (box) => box.standIn("git", "exit 128")],
    ["a damaged line is no progress", 1, (box) => appendFileSync(box.path(ACTIONS), "{\n")],
  ])("%s", async (_, code, change) => {
    const box = commandCampaign();
    const tips = { lead: box.git("rev-parse", "HEAD"), writer: null };
    seed(
      box,
      [72, 48, 25].map((hours) => launched(hours, { open: 7, tips })),
    );
    change(box);
    expect((await box.revive()).code).toBe(code);
  });
});

describe("refusals", () => {
  test("are recorded when the reason changes, and when it ends", async () => {
    const box = commandCampaign();
    const twice = () => box.revive().then(() => box.revive());
    box.write("bridge", "1");
    await twice();
    box.write("bridge", "0");
    box.write("open", "?");
    await box.revive();
    box.write("open", "7");
    box.write("sessions", "a1\tlead\n");
    await twice();
    box.write("bridge", "1");
    await box.revive();
    expect(box.deeds()).toEqual([
      "refuse: bridge down",
      "refuse: open items unknown",
      "clear: coordinator alive",
      "refuse: bridge down",
    ]);
  });

  test("of a faulty manifest are recorded once, apart from the others', and end when it is mended", async () => {
    const box = commandCampaign();
    box.write(`${MANIFESTS}/other.json`, "{");
    box.write("sessions", "a1\tlead\n");
    await box.revive();
    await box.revive();
    box.saveManifest({ revival: "mended" }, "other");
    await box.revive();
    expect(box.deeds()).toEqual(["refuse: manifest invalid", "clear: coordinator alive"]);
  });

  test("keep their own exit code when they cannot be recorded, and say so", async () => {
    const box = commandCampaign();
    mkdirSync(box.path(ACTIONS), { recursive: true });
    box.write("bridge", "1");
    expect(await box.revive()).toMatchObject({ code: 4, stdout: expect.stringMatching(/note: .*actions.ndjson/) });
  });
});
