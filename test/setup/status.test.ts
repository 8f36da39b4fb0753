import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeFleet } from "../support/claude-fleet.js";
import { STEADY, writeJournal } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const counting = (run) => ({ run, read: "number" });
const NONE = { sessions: [] };

function fleet(commands, config) {
  const box = sandbox();
  box.configure({ host: "ada", source: { ...STEADY, ...commands }, open: counting("echo 3"), ...config });
  return box;
}

async function statusOf(box) {
  const { code, stdout } = await box.run(["status", "--json"]);
  return { code, ...JSON.parse(stdout) };
}

describe("status", () => {
  test("shows the fleet now, since when it has been so, and the last tick's age; it records nothing", async () => {
    const box = fleet();
    const ticks = writeJournal(box, [[16, NONE], [11], [6], [1]]);
    const before = box.read(box.journal);
    const { code, stdout } = await box.run(["status"]);
    expect(code).toBe(0);
    expect(stdout).toMatch(
      /^The fleet has been live for 11m.*\n\nbridge +up\nsessions +1 alive: w1\nopen +3\nlast tick +1m.* ago/,
    );
    const lastTick = { at: ticks[3].at, everyMs: 300_000, overdue: false };
    expect(await statusOf(box)).toMatchObject({
      outcome: "ok",
      state: "live",
      since: ticks[1].at,
      lastTick,
      gap: null,
    });
    expect(box.read(box.journal)).toBe(before);
  });

  test("with no journal, says that nothing has been recorded", async () => {
    const box = fleet();
    expect(await box.run(["status"])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("Nothing has been recorded"),
    });
    expect(existsSync(box.path(".local"))).toBe(false);
  });

  test("finds a last tick that is 30 hours old, though the fleet is live", async () => {
    const box = fleet();
    writeJournal(box, [[1805], [1800]]);
    const { code, stdout } = await box.run(["status"]);
    expect({ code, stdout }).toEqual({ code: 1, stdout: expect.stringMatching(/last tick +1d 6h ago +\(overdue/) });
    expect(stdout).toMatch(/^No tick has been recorded for 1d 6h/);
  });

  test("finds an ongoing gap, and dates it", async () => {
    const box = fleet({ sessions: ["true"] });
    const ticks = writeJournal(box, [[11], [6, NONE], [1, NONE]]);
    const gap = { state: "quiet", lastSeen: ticks[0].at, firstQuiet: ticks[1].at, lost: ["w1"], finding: true };
    expect(await statusOf(box)).toMatchObject({ code: 1, state: "quiet", since: ticks[1].at, gap });
  });

  test("gives the whole length of a gap in which a tick was missed", async () => {
    const box = fleet({ sessions: ["true"] });
    writeJournal(box, [[126], [121, NONE], [116, NONE], [6, NONE], [1, NONE]]);
    expect((await box.run(["status"])).stdout).toMatch(/^The fleet is quiet now, and no work has been seen for 2h 1m/);
  });

  test("finds nothing in finished work, or in an idle daemon with no count", async () => {
    const finished = fleet({ sessions: ["true"] }, { open: counting("echo 0") });
    expect(await statusOf(finished)).toMatchObject({ code: 0, state: "finished" });
    const idle = sandbox();
    idle.write(".claude/settings.json", {});
    expect(await statusOf(idle)).toMatchObject({ code: 0, tick: { bridge: "idle" } });
  });

  test.each([
    [4, { bridge: "exit 1", health: "exit 2" }, {}],
    [3, { bridge: "exit 7", health: "exit 2" }, {}],
    [2, { health: "exit 2" }, {}],
    [3, { health: "exit 3" }, {}],
    [3, { sessions: "exit 1" }, {}],
    [3, {}, { open: counting("exit 1") }],
    [1, {}, { open: undefined }],
  ])("exits %i for %j %j, with the last tick overdue", async (code, commands, config) => {
    const box = fleet(commands, config);
    writeJournal(box, [[60]]);
    expect((await statusOf(box)).code).toBe(code);
  });

  test("takes a journal that came without its saved host name for this host's", async () => {
    const box = sandbox();
    box.configure({ source: { type: "command", bridge: "true", sessions: "echo a" } });
    const at = new Date(Date.now() - 30 * 3_600_000).toISOString();
    box.write(
      box.journal,
      `${JSON.stringify({ at, bridge: "up", sessions: ["a"], open: 1, host: "old-name", every: 300 })}\n`,
    );
    expect((await box.run(["status"])).code).toBe(1);
    await box.run(["heartbeat", "--once"]);
    expect(box.ticks().map(({ host }) => host)).toEqual(["old-name", "old-name"]);
  });

  test("does not wait on a journal that is a FIFO", async () => {
    const box = sandbox();
    execFileSync("mkfifo", [box.path("fifo")]);
    box.configure({ journal: box.path("fifo"), source: { type: "command", bridge: "true", sessions: "echo a" } });
    expect(await box.run(["status"])).toMatchObject({ code: 3, stdout: expect.stringContaining("not a regular file") });
  });

  test("still shows the measurement when the journal cannot be read", async () => {
    const status = await statusOf(fleet({}, { journal: "~" }));
    expect(status).toMatchObject({ code: 3, tick: { bridge: "up" }, state: null, journalError: expect.any(String) });
  });

  test("shows a session's name as text", async () => {
    const box = sandbox();
    (await claudeFleet(box)).addWorker("a1", { name: "\x1b[2Jlead\nopen 0" });
    expect((await box.run(["status"])).stdout).toContain("\\x1b[2Jlead\\x0aopen 0");
  });
});

describe("status --prometheus", () => {
  async function seriesOf(box) {
    const { stdout } = await box.run(["status", "--prometheus"]);
    const samples = stdout
      .replaceAll(/host="ada",fleet="default",?/g, "")
      .matchAll(/^quietgap_(\S+?)(?:\{\})? (\S+)$/gm);
    return Object.fromEntries([...samples].map(([, name, value]) => [name, Number(value)]));
  }

  test("gives the measurement and the last tick's time", async () => {
    const box = fleet({ sessions: ["true"] });
    const [tick] = writeJournal(box, [[1]]);
    expect(await seriesOf(box)).toMatchObject({
      'bridge_state{state="up"}': 1,
      'bridge_state{state="down"}': 0,
      'fleet_state{state="quiet"}': 1,
      sessions: 0,
      open_items: 3,
      gap_ongoing: 1,
      last_tick_timestamp_seconds: Date.parse(tick.at) / 1000,
      tick_interval_seconds: 300,
    });
  });

  test("leaves out every value that is unknown", async () => {
    const series = await seriesOf(fleet({ bridge: "exit 9" }, { open: counting("exit 1") }));
    expect(Object.keys(series).filter((name) => /^(bridge|sessions|open|last_tick)/.test(name))).toEqual([]);
    expect(series).toMatchObject({ 'probe_success{probe="bridge"}': 0, 'probe_success{probe="open"}': 0 });
  });

  test("does not call a count that was never set up a failed probe", async () => {
    const probes = Object.keys(await seriesOf(fleet({}, { open: undefined }))).filter((name) =>
      name.startsWith("probe"),
    );
    expect(probes).toEqual(['probe_success{probe="bridge"}', 'probe_success{probe="sessions"}']);
  });
});
