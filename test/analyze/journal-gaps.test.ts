import { describe, expect, test } from "vitest";
import { expectStatesToFillWindow, MINUTE, minute, NOBODY, reportOn, runOn, tick, ticks } from "../support/logs.js";

const IDLE = { busy: [], about: { a1: { progress: 5 }, b2: { progress: 9 } } };
const NO_COUNT = { open: "?", why: { open: "not configured" } };

describe("gaps in a journal", () => {
  test("a quiet gap is bounded by the ticks on both sides, and names what was lost and open", async () => {
    const report = await reportOn([ticks(0, 130), ticks(135, 300, NOBODY), ticks(305, 400)]);
    const bounds = { lastSeen: minute(130), firstQuiet: minute(135), lastQuiet: minute(300), backAt: minute(305) };
    expect(report.gaps).toMatchObject([
      { state: "quiet", cause: null, host: "ada", ...bounds, lost: ["a1", "b2"], open: 7 },
    ]);
    expect(report.gaps[0].evidence.map(({ line }) => line)).toEqual([27, 28, 61, 62]);
    expect(report.summary).toMatch(
      /^The fleet went quiet between 02:10 and 02:15 on Fri 28 Aug 2026 \(UTC\), with 7 items open/,
    );
    expectStatesToFillWindow(report);
  });

  test("no sessions with nothing open, or in a pause, is no gap", async () => {
    const report = await reportOn([
      ticks(0, 30),
      ticks(35, 90, { ...NOBODY, open: 0 }),
      ticks(95, 150, { ...NOBODY, paused: true }),
    ]);
    expect(report.gaps).toEqual([]);
    expect(report.timelines[0].segments.map(({ state }) => state)).toEqual(["live", "finished", "paused"]);
  });

  test("an unknown count is not 0, so no sessions beside it is quiet", async () => {
    const { gaps } = await reportOn([ticks(0, 30), ticks(35, 90, { ...NOBODY, open: "?" })]);
    expect(gaps).toMatchObject([{ state: "quiet", open: "?", backAt: null }]);
  });

  test("unknown sessions are never called quiet, and nobody is called lost", async () => {
    const blind = { bridge: "?", sessions: "?", busy: "?", why: { sessions: "timed out after 10s" } };
    const report = await reportOn([ticks(0, 30), ticks(35, 90, blind), ticks(95, 120)]);
    expect(report.gaps).toMatchObject([
      { state: "unknown", firstQuiet: null, lastQuiet: null, lost: [], detail: "timed out after 10s" },
    ]);
    expect(report.timelines[0].sessions.map(({ value }) => value)).toEqual([2, null, 2]);
  });

  test("a session that could not be checked is not lost", async () => {
    const { gaps } = await reportOn([ticks(0, 30), ticks(200, 220, { sessions: ["c3"], unchecked: ["b2"] })]);
    expect(gaps).toMatchObject([{ state: "unobserved", lost: ["a1"] }]);
  });

  test("one gap takes the gravest of its states, and lists them all", async () => {
    const { gaps } = await reportOn([
      ticks(0, 30),
      ticks(35, 40, { sessions: "?" }),
      ticks(100, 120, NOBODY),
      ticks(125, 130),
    ]);
    expect(gaps).toMatchObject([{ state: "quiet", lastSeen: minute(30), firstQuiet: minute(100) }]);
    expect(gaps[0].segments.map(({ state }) => state)).toEqual(["unknown", "unobserved", "quiet"]);
  });

  test.each([
    ["recorder", {}],
    ["reboot", { boot: "b2", uptime: 60, awake: 60 }],
    ["sleep", { awake: 1000 + 30 * 60 + 20 }],
    [null, { boot: "?", uptime: "?", awake: "?" }],
  ])("five hours without ticks are unobserved, with cause %s", async (cause, clocks) => {
    const report = await reportOn([ticks(0, 30), tick(330, clocks)]);
    expect(report.gaps).toMatchObject([
      { state: "unobserved", cause, lastSeen: minute(30), backAt: minute(330), firstQuiet: null },
    ]);
    expect(report.timelines[0].totals).toMatchObject({ live: 30 * MINUTE, unobserved: 300 * MINUTE, quiet: 0 });
  });

  test("on macOS a later wake tells a sleep from a dead recorder", async () => {
    const mac = (woke) => ({ awake: "?", slept: woke - 1000, woke });
    const { gaps } = await reportOn([ticks(0, 10, mac(5000)), ticks(100, 110, mac(5000)), ticks(200, 210, mac(9000))]);
    expect(gaps.map(({ cause }) => cause)).toEqual(["recorder", "sleep"]);
  });

  test("without `every`, the cadence is the median step", async () => {
    const bare = (at) => JSON.stringify({ open: 1, later: true, sessions: ["a"], bridge: "up", at: minute(at) });
    const { gaps } = await reportOn([0, 20, 40, 60, 89, 109, 141, 161].map(bare));
    expect(gaps).toMatchObject([{ state: "unobserved", lastSeen: minute(109), backAt: minute(141) }]);
  });

  test("sessions that are never busy and make no progress are stalled", async () => {
    const { gaps } = await reportOn([ticks(0, 30), ticks(35, 120, IDLE), ticks(125, 140)]);
    const bounds = { lastSeen: minute(30), firstQuiet: minute(35), lastQuiet: minute(120), backAt: minute(125) };
    expect(gaps).toMatchObject([{ state: "stalled", ...bounds, lost: [], finding: true }]);
  });

  test.each([
    ["short turns between ticks", (at) => ({ busy: [], about: { a1: { progress: at } } })],
    ["`busy` unknown", { busy: "?" }],
    ["nothing open", { ...IDLE, open: 0 }],
  ])("a fleet with %s is not stalled", async (_, fields) => {
    expect((await reportOn([ticks(0, 200, fields)])).gaps).toEqual([]);
  });

  test("a session that leaves does not end a stall, and a sleep does not make one", async () => {
    const alone = { ...IDLE, sessions: ["a1"] };
    expect((await reportOn([ticks(0, 20, IDLE), ticks(25, 45, alone)])).gaps).toMatchObject([{ state: "stalled" }]);
    expect((await reportOn([ticks(0, 10, IDLE), ticks(500, 510, IDLE)])).gaps).toMatchObject([{ state: "unobserved" }]);
  });

  test("a process replaced under the same id is a restart", async () => {
    const started = (at) => ({ about: { a1: { name: "coordinator", started: at < 20 ? "100" : "200" } } });
    const { restarts } = await reportOn([ticks(0, 40, started)]);
    expect(restarts).toMatchObject([
      { session: "a1", name: "coordinator", after: minute(15), by: minute(20), line: 5 },
    ]);
  });

  test("each host has its own timeline, and one that falls silent has an ongoing gap", async () => {
    const report = await reportOn({ "a.ndjson": ticks(0, 300), "b.ndjson": ticks(60, 120, { host: "bob" }) });
    expect(report.timelines.map(({ host }) => host)).toEqual(["ada", "bob"]);
    expect(report.gaps).toMatchObject([{ host: "bob", state: "unobserved", lastSeen: minute(120), backAt: null }]);
    expectStatesToFillWindow(report);
  });

  test("journals that name no host are kept apart if they ran side by side, and joined if not", async () => {
    const [anonymous, nobody] = [{ host: undefined }, { ...NOBODY, host: undefined }];
    const apart = await reportOn({ a: ticks(0, 100, anonymous), b: [ticks(0, 30, anonymous), ticks(35, 100, nobody)] });
    expect(apart.gaps.map(({ timeline }) => apart.timelines[timeline].label)).toEqual(["b"]);
    expect((await reportOn({ a: ticks(0, 60, anonymous), b: ticks(40, 100, anonymous) })).timelines).toHaveLength(1);
  });

  test("sessions of one id on two hosts get a lane each", async () => {
    const { lanes } = await reportOn([
      ticks(0, 60, { sessions: ["web"] }),
      ticks(30, 60, { sessions: ["web"], host: "bob" }),
    ]);
    expect(lanes.map(({ group, runs }) => [group, runs[0].from])).toEqual([
      ["ada", minute(0)],
      ["bob", minute(30)],
    ]);
  });

  test("a second journal fills the first one's hole", async () => {
    const report = await reportOn({ "a.ndjson": [ticks(0, 30), ticks(200, 230)], "b.ndjson": ticks(20, 215) });
    expect(report.gaps).toEqual([]);
  });

  test("--session finds one session's stall while the others work", async () => {
    const lines = ticks(0, 120, (at) => ({
      busy: at < 20 ? ["a1", "b2"] : ["a1"],
      about: { a1: { progress: at }, b2: { progress: 1 } },
    }));
    expect((await reportOn([lines], ["--session", "b2"])).gaps).toMatchObject([
      { state: "stalled", firstQuiet: minute(20) },
    ]);
    expect((await reportOn([lines], ["--session", "a1"])).gaps).toEqual([]);
  });

  test("a stall that ends with no session left is dated as a stall", async () => {
    const { summary } = await reportOn([ticks(0, 30), ticks(35, 120, IDLE), ticks(125, 140, NOBODY)]);
    expect(summary).toMatch(/^The fleet stalled between 00:30 and 00:35 .* By 02:05 no session was left\.$/);
  });

  test("a reboot between two ticks that came on time is the cause of the quiet after it", async () => {
    expect((await reportOn([ticks(0, 30), ticks(35, 60, { ...NOBODY, boot: "b2" })])).gaps).toMatchObject([
      { cause: "reboot" },
    ]);
  });

  test("ticks that name no fleet are the default one's", async () => {
    expect((await reportOn([ticks(0, 30, { fleet: undefined }), ticks(35, 90)])).gaps).toEqual([]);
  });

  test("--session follows one session through the ticks", async () => {
    const about = { busy: ["b2"], about: { b2: { name: "tester" } } };
    const report = await reportOn(
      [ticks(0, 30, about), ticks(35, 60, { sessions: ["a1"] }), ticks(65, 90, about)],
      ["--session", "tester"],
    );
    expect(report.gaps).toMatchObject([{ state: "quiet", lastSeen: minute(30), backAt: minute(65), lost: ["b2"] }]);
  });
});

describe("a journal's clock", () => {
  const shifted = (by) => (at) => ({ at: minute(at + by) });

  test("set back, gives no negative time and hides no gap", async () => {
    const report = await reportOn([
      ticks(0, 120),
      ticks(125, 135, shifted(-60)),
      tick(140, { ...NOBODY, at: minute(80) }),
      ticks(145, 240, shifted(-60)),
    ]);
    expect(report.gaps.map(({ state }) => state)).toEqual(["quiet"]);
    expect(report.notes.join()).toContain("stepped back by 1h");
    expectStatesToFillWindow(report);
  });

  const bare = (from, to, fields) =>
    ticks(from, to, { every: undefined, boot: undefined, uptime: undefined, awake: undefined, ...fields });

  test("set back just before a gap, leaves the gap its own instants", async () => {
    const { gaps } = await reportOn([bare(0, 60), bare(20, 40, NOBODY), bare(45, 90)]);
    expect(gaps).toMatchObject([
      { lastSeen: minute(15), firstQuiet: minute(20), lastQuiet: minute(40), backAt: minute(45) },
    ]);
  });

  test("is not blamed for blocks of bare ticks that were joined out of order", async () => {
    const { gaps } = await reportOn([bare(0, 30), bare(125, 150), bare(35, 120, NOBODY)]);
    expect(gaps).toMatchObject([{ state: "quiet", lastSeen: minute(30), firstQuiet: minute(35), backAt: minute(125) }]);
  });

  test("34 days ahead in 300 s of uptime, is a gap that the clock explains", async () => {
    const report = await reportOn([ticks(0, 30), ticks(35, 60, shifted(34 * 24 * 60))]);
    expect(report.gaps).toMatchObject([{ state: "unobserved", cause: "clock" }]);
    expect(report.notes.join()).toContain("stepped forward by 34d");
    expectStatesToFillWindow(report);
  });

  test("wrong for a while and then right, is mended by the uptime", async () => {
    const report = await reportOn([ticks(0, 30), ticks(35, 90, shifted(9000)), ticks(95, 120)]);
    expect(report).toMatchObject({ gaps: [], window: { to: minute(120) } });
  });

  test("that dates one tick 2066 loses only that tick", async () => {
    const report = await reportOn([
      ticks(0, 30),
      tick(35, { at: "2066-01-01T00:00:00.000Z" }),
      ticks(40, 60),
      ticks(65, 90, NOBODY),
    ]);
    expect(report.gaps).toMatchObject([{ state: "quiet", firstQuiet: minute(65) }]);
    expect(report.notes.join()).toMatch(/Set aside .*2066.*input.log:8/);
  });
});

describe("the window", () => {
  const night = [ticks(0, 60), ticks(65, 120, NOBODY), ticks(125, 240)];

  test("cuts a gap's segments, and keeps its true bounds", async () => {
    const report = await reportOn(night, ["--since", "2026-08-28T01:30", "--until", "2026-08-28 01:45"]);
    expect(report.gaps).toMatchObject([
      { lastSeen: minute(60), backAt: minute(125), segments: [{ from: minute(90), to: minute(105) }] },
    ]);
    expectStatesToFillWindow(report);
  });

  test("ends at the last record, unless --until says otherwise", async () => {
    expect((await reportOn(night)).gaps).toHaveLength(1);
    expect((await reportOn(night, ["--until", "now"])).gaps[1]).toMatchObject({ state: "unobserved", backAt: null });
  });

  test("is read in the zone of --tz", async () => {
    const report = await reportOn(night, ["--since", "2026-08-28T05:00", "--tz", "Europe/Berlin"]);
    expect(report).toMatchObject({ gaps: [], window: { from: minute(180) } });
  });

  test("that holds no record is an error, not a clean report", async () => {
    expect(await runOn(night, ["--since", "2026-09-30"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("--until now"),
    });
  });
});

describe("--check", () => {
  test.each([
    [0, "a live fleet", ticks(0, 60), []],
    [1, "a quiet fleet", [ticks(0, 30), tick(35, NOBODY)], []],
    [0, "a gap outside the window", [tick(0, NOBODY), ticks(5, 60)], ["--since", minute(10)]],
    [
      0,
      "an idle bridge with no open count",
      [ticks(0, 30, NO_COUNT), ticks(35, 90, { ...NOBODY, ...NO_COUNT, bridge: "idle" })],
      [],
    ],
    [1, "a dead bridge with no open count", [ticks(0, 30, NO_COUNT), ticks(35, 90, { ...NOBODY, ...NO_COUNT })], []],
    [0, "idle sessions with no open count", ticks(0, 90, { ...IDLE, ...NO_COUNT }), []],
    [1, "idle sessions with a count that failed", ticks(0, 90, { ...IDLE, open: "?", why: { open: "exited 1" } }), []],
  ])("exits %i for %s", async (code, _, lines, flags) => {
    expect((await runOn([lines], ["--check", ...flags])).code).toBe(code);
  });
});
