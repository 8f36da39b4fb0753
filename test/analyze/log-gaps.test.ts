import { describe, expect, test } from "vitest";
import {
  argus,
  claude,
  expectStatesToFillWindow,
  minute,
  NOBODY,
  reportOn,
  runOn,
  second,
  ticks,
} from "../support/logs.js";

const LOGIN_LOST = "auth: proactive refresh failed, signalling re-auth required";
const working = [claude.start(0), claude.bg(1, "spawned a1 (shell)"), claude.bg(2, "spawned b2 (shell)")];

describe("Claude Code's daemon log alone", () => {
  test("that ends in an upgrade with workers alive leads with an ongoing gap", async () => {
    const report = await reportOn([working, claude.bg(200, "spawned c3 (shell)"), claude.shutdown(210, "upgrade", 4)]);
    expect(report.gaps.at(-1)).toMatchObject({
      state: "unknown",
      cause: "shutdown",
      detail: "upgrade",
      lastSeen: minute(210),
      backAt: null,
    });
    expect(report.summary).toMatch(
      /^Nothing shows the fleet running since 03:30 .*where the record ends: the daemon had stopped for an upgrade/,
    );
    expect(report.unknowns.join()).toContain("logs only their starts and exits");
  });

  test("shows no gap when a successor adopts the workers", async () => {
    const adopt = claude.bg(10.01, "adopt: adopted=2 respawned=0 dead=0");
    expect((await reportOn([working, claude.shutdown(10, "upgrade", 2), claude.start(10.005), adopt])).gaps).toEqual(
      [],
    );
  });

  test("proves quiet from an idle exit to the next session, which is routine", async () => {
    const lines = [
      working,
      claude.shutdown(5, "idle_exit", 0),
      claude.start(100),
      claude.daemon(100, "workers=0"),
      claude.bg(110, "spawned c3 (shell)"),
    ];
    const report = await reportOn(lines);
    expect(report.gaps).toMatchObject([
      { state: "quiet", lastSeen: minute(2), firstQuiet: minute(5), backAt: minute(110), finding: false },
    ]);
    expectStatesToFillWindow(report);
  });

  test("dates a hard death between the last proof of life and its discovery", async () => {
    const lines = [
      working,
      claude.start(300),
      claude.bg(300.01, "adopt: adopted=0 respawned=0 dead=2"),
      claude.bg(320, "spawned c3 (shell)"),
    ];
    const { gaps } = await reportOn(lines);
    expect(gaps).toMatchObject([
      { state: "quiet", cause: "crash", lastSeen: minute(2), firstQuiet: minute(300.01), backAt: minute(320) },
    ]);
  });

  test("does not take a start that lost the lock race for a hard death", async () => {
    const report = await reportOn([
      working,
      claude.start(5),
      claude.daemon(5.001, "another daemon won the lock race (pid=1) — exiting"),
    ]);
    expect(report).toMatchObject({ gaps: [], notes: [] });
  });

  test("shows a login outage as stalled, and a retry as nothing", async () => {
    const retry = claude.daemon(3, "auth: proactive refresh failed, retrying in ~60s (token still valid)");
    const outage = [working, retry, claude.daemon(10, LOGIN_LOST), claude.bg(20, "spawned c3 (shell)")];
    const { gaps } = await reportOn([outage, claude.daemon(200, "auth: token found via keychain re-check")]);
    expect(gaps).toMatchObject([{ state: "stalled", cause: "login", firstQuiet: minute(10), backAt: minute(200) }]);
    expect((await reportOn(outage)).gaps).toMatchObject([{ state: "stalled", backAt: null }]);
  });

  test("takes a silence while a session runs for no gap", async () => {
    const chatter = [20, 40, 60].map((at) => claude.bg(at, "spare spawned host pid=9"));
    const lines = [working, chatter, claude.bg(70, "settled a1 (done)")];
    expect((await reportOn(lines)).gaps).toEqual([]);
    expect((await runOn(lines, ["--check"])).code).toBe(0);
  });

  test.each([
    ["quiet", "a hard death", [claude.start(300), claude.bg(301, "adopt: adopted=0 respawned=0 dead=2")]],
    ["unknown", "an unanswered shutdown", [claude.shutdown(10, "upgrade", 2)]],
  ])("shows a session with no exit line as %s after %s", async (state, _, ending) => {
    const { gaps, lanes } = await reportOn([working, ending], ["--session", "a1"]);
    expect(gaps).toMatchObject([{ state, backAt: null }]);
    expect(lanes[0].runs).toEqual([{ from: minute(1), to: expect.any(String) }]);
  });

  test("ends a proven quiet when the daemon counts live sessions again", async () => {
    const lines = [
      working,
      claude.shutdown(5, "signal", 0),
      claude.start(10),
      claude.bg(10, "adopt: adopted=0 respawned=2 dead=0"),
    ];
    expect((await reportOn(lines)).gaps).toMatchObject([{ state: "quiet", backAt: minute(10) }]);
  });

  test("ends a login outage with no closing line when a new daemon takes on a session", async () => {
    const lines = [
      working,
      claude.daemon(10, LOGIN_LOST),
      claude.shutdown(20, "upgrade", 2),
      claude.start(20),
      claude.bg(25, "spawned c3 (shell)"),
    ];
    expect((await reportOn(lines)).gaps).toMatchObject([{ state: "stalled", backAt: minute(25) }]);
  });

  test("shows a login outage in one session's history", async () => {
    expect((await reportOn([working, claude.daemon(10, LOGIN_LOST)], ["--session", "a1"])).gaps).toMatchObject([
      { cause: "login" },
    ]);
  });

  test("sees no gap before the first activity", async () => {
    expect((await reportOn([claude.start(0), claude.bg(500, "spawned a1 (shell)")])).gaps).toEqual([]);
  });
});

describe("an argus log alone", () => {
  const down = (at, who = "daemon") => argus.line(at, `"${who} shutting down"`);
  const up = (at, who = "daemon") => argus.line(at, `"${who} listening" sockPath=/s pid=1`);

  test("proves quiet when the daemon that runs the agents shuts down", async () => {
    const { gaps } = await reportOn([up(0), argus.start(10), down(60), argus.exit(62), up(600), argus.status(900)]);
    expect(gaps).toMatchObject([{ state: "quiet", cause: "shutdown", firstQuiet: second(62), backAt: second(900) }]);
  });

  test("shows no gap for a daemon restart under the supervisor, and doubt when the daemon stays away", async () => {
    const supervisor = [up(0, "supervisor"), argus.start(10)];
    const daemon = [up(1), argus.status(30), down(60)];
    expect(
      (await reportOn({ "daemon.log": [daemon, up(70), argus.status(90)], "supervisor.log": supervisor })).gaps,
    ).toEqual([]);
    expect((await reportOn(daemon)).gaps).toMatchObject([{ state: "unknown", cause: "shutdown", backAt: null }]);
  });

  test("puts a silence down to a sleep or to a hard death", async () => {
    const woke = argus.line(7300, '"hostwatch: host suspend detected" gap=2h0m3s running=6 notified=6');
    const { gaps } = await reportOn([
      up(0),
      argus.status(60),
      woke,
      argus.status(7310),
      up(20_000),
      argus.status(20_001),
    ]);
    expect(gaps).toMatchObject([
      { state: "silent", cause: "sleep" },
      { state: "silent", cause: "crash" },
    ]);
  });

  test("never takes every session's exit for proof that none is left", async () => {
    const { gaps } = await reportOn([argus.start(0), argus.crash(10), argus.status(9000)]);
    expect(gaps).toMatchObject([{ state: "silent" }]);
  });
});

describe("a log beside a journal", () => {
  const journal = [ticks(0, 130), ticks(135, 300, NOBODY), ticks(305, 400)];

  test("narrows the range and names the cause, and its silences are not reported", async () => {
    const log = [
      working,
      claude.bg(131, "settled a1 (killed)"),
      claude.shutdown(132, "signal", 0),
      claude.start(302),
      claude.bg(303, "spawned a1 (shell)"),
    ];
    const report = await reportOn({ "heartbeat.ndjson": journal, "daemon.log": log });
    const bounds = { lastSeen: minute(131), firstQuiet: minute(132), lastQuiet: minute(300), backAt: minute(303) };
    expect(report.gaps).toMatchObject([
      { state: "quiet", cause: "shutdown", detail: "signal", ...bounds, lost: ["a1", "b2"], open: 7 },
    ]);
    expectStatesToFillWindow(report);
  });

  test("names an expired login as the cause of a stall", async () => {
    const log = [working, claude.daemon(32, LOGIN_LOST)];
    const { gaps } = await reportOn({
      "heartbeat.ndjson": [ticks(0, 30), ticks(35, 200, { busy: [] })],
      "daemon.log": log,
    });
    expect(gaps).toMatchObject([
      { state: "stalled", cause: "login", lastSeen: minute(30), firstQuiet: minute(32), backAt: null },
    ]);
  });

  test("is overruled by ticks that saw sessions after its last shutdown", async () => {
    const files = {
      "heartbeat.ndjson": [ticks(0, 100), ticks(200, 220)],
      "daemon.log": [working, claude.shutdown(12, "signal", 0)],
    };
    expect((await reportOn(files)).gaps).toMatchObject([{ state: "unobserved" }]);
  });

  test("names a login outage that the daemon noticed late, or that emptied the fleet", async () => {
    const files = {
      "heartbeat.ndjson": [ticks(0, 30), ticks(35, 100, { busy: [] }), ticks(105, 120, NOBODY)],
      "daemon.log": [working, claude.daemon(41, LOGIN_LOST)],
    };
    expect((await reportOn(files)).gaps).toMatchObject([{ state: "quiet", cause: "login", firstQuiet: minute(35) }]);
  });

  test("does not hold a login outage open against ticks that show work", async () => {
    expect(
      (await reportOn({ "heartbeat.ndjson": ticks(0, 200), "daemon.log": [working, claude.daemon(10, LOGIN_LOST)] }))
        .gaps,
    ).toEqual([]);
  });

  test.each([
    ["an old shutdown", claude.shutdown(12, "upgrade", 2)],
    ["a later hard death", claude.start(402)],
  ])("does not blame %s for a gap when ticks saw the bridge up in between", async (_, line) => {
    expect((await reportOn({ "heartbeat.ndjson": journal, "daemon.log": [working, line] })).gaps[0]).toMatchObject({
      state: "quiet",
      cause: null,
      backAt: minute(305),
    });
  });

  test("names the cause in one session's history too", async () => {
    const files = { "heartbeat.ndjson": journal, "daemon.log": [working, claude.shutdown(132, "upgrade", 2)] };
    expect((await reportOn(files, ["--session", "a1"])).gaps).toMatchObject([{ state: "quiet", detail: "upgrade" }]);
  });

  test("tells of a shutdown after the last tick", async () => {
    const { gaps } = await reportOn({
      "heartbeat.ndjson": ticks(0, 100),
      "daemon.log": [working, claude.shutdown(102, "upgrade", 2)],
    });
    expect(gaps).toMatchObject([{ state: "unknown", cause: "shutdown", backAt: null }]);
  });

  test("speaks for the time before the first tick", async () => {
    const report = await reportOn({
      "heartbeat.ndjson": ticks(300, 330),
      "daemon.log": [working, claude.shutdown(3, "signal", 0), claude.start(290), claude.bg(290, "spawned c3 (shell)")],
    });
    expect(report.gaps).toMatchObject([{ state: "quiet", cause: "shutdown", backAt: minute(290) }]);
    expectStatesToFillWindow(report);
  });

  test("explains a restart that the journal also saw", async () => {
    const restarted = ticks(0, 40, (at) => ({ about: { a1: { name: "lead", started: `${at < 20}` } } }));
    const report = await reportOn({
      "heartbeat.ndjson": restarted,
      "daemon.log": [working, claude.bg(17, "settled a1 (crashed): exit 1")],
    });
    expect(report).toMatchObject({ restarts: [], exits: [{ name: "lead", status: "crashed" }] });
  });
});
