import { rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { commandCampaign } from "../support/campaign.js";
import { claudeFleet } from "../support/claude-fleet.js";
import { STEADY, writeJournal } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";
import { triageBox } from "../support/triage.js";

const DAYS = 1440;
const NONE = { sessions: [] };

function fleet(commands) {
  const box = sandbox();
  box.configure({ host: "ada", source: { ...STEADY, ...commands }, open: { run: "echo 3", read: "number" } });
  return box;
}

/** Moves the journal aside as logrotate does. */
function rotate(box, suffix) {
  const content = box.read(box.journal);
  box.write(box.journal + suffix, suffix.endsWith(".gz") ? gzipSync(content) : content);
  rmSync(box.journal);
}

describe("after logrotate", () => {
  test.each([
    [".1", ".2.gz", false],
    [".2.gz", ".10.gz", true],
    ["-20260302.gz", "-20260223.gz", true],
  ])("status finds a recorder that is three days dead in %s", async (newer, older, isCreated) => {
    const box = fleet();
    const ticks = writeJournal(box, [[3 * DAYS + 5], [3 * DAYS]]);
    rotate(box, newer);
    writeJournal(box, [[9 * DAYS]]);
    rotate(box, older);
    if (isCreated) box.write(box.journal, "");
    const stdout = expect.stringMatching(/^No tick has been recorded for 3d/);
    expect(await box.run(["status"])).toMatchObject({ code: 1, stdout });
    expect(JSON.parse((await box.run(["status", "--json"])).stdout).lastTick.at).toBe(ticks[1].at);
  });

  test.each([".1", ".1.gz"])("a journal that came without its saved host name is still known in %s", async (suffix) => {
    const box = sandbox();
    box.configure({ source: STEADY });
    writeJournal(box, [[3 * DAYS]]);
    rotate(box, suffix);
    const stdout = expect.stringMatching(/^No tick has been recorded for 3d/);
    expect(await box.run(["status"])).toMatchObject({ code: 1, stdout });
  });

  test("status and analyze give the same start to a gap that began two rotations ago", async () => {
    const box = fleet({ sessions: ["true"] });
    const [live, quiet] = writeJournal(box, [[21], [16, NONE]]);
    rotate(box, ".2.gz");
    writeJournal(box, [[11, NONE]]);
    rotate(box, ".1");
    writeJournal(box, [
      [6, NONE],
      [1, NONE],
    ]);
    const onset = { lastSeen: live.at, firstQuiet: quiet.at };
    expect(JSON.parse((await box.run(["status", "--json"])).stdout).gap).toMatchObject(onset);
    expect(JSON.parse((await box.run(["analyze", "--json"])).stdout).gaps).toMatchObject([onset]);
  });

  test.each([
    [".1.zst", Buffer.from("28b52ffd0458", "hex")],
    [".1.gz", gzipSync("x".repeat(99)).subarray(0, 14)],
  ])("status is never ok when the last tick may be in a %s that it cannot read", async (suffix, bytes) => {
    const box = fleet();
    box.write(box.journal + suffix, bytes);
    expect(await box.run(["status"])).toMatchObject({ code: 3, stdout: expect.stringContaining(suffix) });
    writeJournal(box, [[6], [1]]);
    const status = JSON.parse((await box.run(["status", "--json"])).stdout);
    expect(status).toMatchObject({ outcome: "ok", sinceOrEarlier: true });
  });

  test("triage still brackets a worker's death", async () => {
    const box = triageBox();
    await (await claudeFleet(box)).addWorker("w1", { startedAt: Date.parse("2026-08-28T01:00Z") }).kill();
    const tick = (at, sessions) =>
      `${JSON.stringify({ at: `2026-08-28T${at}:00Z`, bridge: "up", sessions, open: 3 })}\n`;
    box.write(box.journal, tick("02:00", ["w1"]) + tick("02:05", []));
    rotate(box, ".1.gz");
    expect((await box.verdictOf("w1")).evidence).toMatch(/alive at 02:00 on Fri 28 Aug 2026.*gone at 02:05/);
  });

  test("the handoff still says when the fleet went quiet", async () => {
    const box = commandCampaign();
    const anyHost = { host: undefined };
    writeJournal(box, [
      [11, anyHost],
      [6, { ...NONE, ...anyHost }],
      [1, { ...NONE, ...anyHost }],
    ]);
    rotate(box, ".1.gz");
    expect((await box.revive("--dry-run", "--json")).stdout).toContain("The fleet went quiet between");
  });
});
