import { describe, expect, test } from "vitest";
import { pairsIn, reportOn, runOn, second, T0 } from "../support/logs.js";

describe("a systemd journal", () => {
  const at = (seconds, program, message) => `${second(seconds).slice(0, 19)}+0000 box ${program}: ${message}`;
  const unit = (seconds, message, pid = 1) => at(seconds, `systemd[${pid}]`, message);

  test("makes one exit of its three lines, and shows an escalation", async () => {
    const report = await reportOn([
      unit(0, "Stopping web.service - The web server..."),
      unit(90, "web.service: State 'stop-sigterm' timed out. Killing."),
      unit(90, "web.service: Main process exited, code=killed, status=9/KILL"),
      unit(90, "web.service: Failed with result 'timeout'."),
      unit(90, "Stopped web.service - The web server."),
      unit(90, "Stopped target multi-user.target - Multi-User System."),
    ]);
    const exit = { line: 5, status: "signal 9/KILL" };
    expect(report).toMatchObject({
      kicks: [{ session: "web.service", name: "The web server", escalated: true, exit }],
      exits: [],
    });
  });

  test("ties a description to its unit on older systems, whose lines share no key", async () => {
    const report = await reportOn([
      unit(0, "Stopping The web server..."),
      unit(0, "Stopping The database..."),
      unit(1, "db.service: Succeeded."),
      unit(1, "Stopped The database."),
      unit(2, "web.service: Main process exited, code=exited, status=143/n/a"),
      unit(2, "Starting The web server..."),
    ]);
    expect(report.kicks.map(({ session, exit }) => [session, exit.line])).toEqual([
      ["web.service", 5],
      ["db.service", 4],
    ]);
  });

  test("ties several units that stop together to their descriptions in order", async () => {
    const lines = [
      "Stopping Db...",
      "Stopping Cache...",
      "db.service: main process exited, code=exited, status=1/FAILURE",
      "cache.service: Succeeded.",
      "Stopped Db.",
      "Stopped Cache.",
    ];
    const { kicks } = await reportOn(lines.map((message) => unit(0, message)));
    expect(kicks.map(({ session, exit }) => [session, exit.status])).toEqual([
      ["db.service", "exit status 1/FAILURE"],
      ["cache.service", "clean exit"],
    ]);
  });

  test("follows a user's unit from one manager to the next", async () => {
    const lines = [
      unit(0, "Started web.service - Web.", 900),
      "-- Reboot --",
      at(600, "cron[2]", "hi"),
      unit(700, "Started web.service - Web.", 950),
    ];
    expect((await reportOn(lines, ["--session", "web"])).gaps).toMatchObject([
      { cause: "reboot", backAt: second(700) },
    ]);
  });

  test("takes a watchdog and a client's signal for kicks, and keeps each user's units apart", async () => {
    const report = await reportOn([
      unit(0, "a.service: Watchdog timeout (limit 3min)!"),
      unit(0, "b.service: Sent signal SIGTERM to main process 7 (b) on client request.", 900),
      unit(1, "a.service: Main process exited, code=dumped, status=6/ABRT"),
      unit(1, "b.service: Deactivated successfully.", 901),
    ]);
    expect(pairsIn(report)).toEqual([
      [1, 3],
      [2, null],
    ]);
    expect(report.exits).toMatchObject([{ session: "b.service", group: "systemd[901]" }]);
  });

  test.each(["-- Reboot --", "-- Boot 5f1352760aa4490e946c08e5c1fe1c12 --"])(
    "closes kicks and finds a gap at %s",
    async (marker) => {
      const report = await reportOn([
        unit(0, "Stopping a.service..."),
        marker,
        at(7200, "cron[2]", "hi"),
        unit(7201, "a.service: Succeeded."),
      ]);
      expect(report).toMatchObject({
        kicks: [{ exit: null }],
        gaps: [{ state: "unknown", cause: "reboot", finding: true }],
        inputs: [{ skipped: 0 }],
      });
    },
  );

  test("explains a silence by a suspend, in syslog's form too", async () => {
    const lines = [
      "Aug 28 01:00:00 box kernel: [  812.1] PM: suspend entry (deep)",
      "Aug 28 09:00:00.123456 box kernel: [  813.9] PM: suspend exit",
    ];
    expect((await reportOn(lines)).gaps).toMatchObject([{ state: "silent", cause: "sleep" }]);
  });

  test("in JSON reads byte arrays, and tells a clock step, a sleep and a reboot apart", async () => {
    const record = (wall, monotonic, fields = {}) =>
      JSON.stringify({
        __REALTIME_TIMESTAMP: `${(T0 + wall * 1000) * 1000}`,
        __MONOTONIC_TIMESTAMP: `${monotonic * 1e6}`,
        _BOOT_ID: "a".repeat(32),
        ...fields,
      });
    const kernel = (MESSAGE) => ({ SYSLOG_IDENTIFIER: "kernel", MESSAGE });
    const manager = (text) => ({
      SYSLOG_IDENTIFIER: "systemd",
      _PID: "1",
      UNIT: "a.service",
      MESSAGE: [...Buffer.from(text)],
    });
    const report = await reportOn([
      record(0, 10, manager("Stopping Thé thing...")),
      record(1, 11, manager("Stopped Thé thing.")),
      record(5000, 12),
      record(5001, 13, kernel("PM: suspend entry (deep)")),
      record(9000, 14, kernel("PM: suspend exit")),
      record(20_000, 3, { _BOOT_ID: "b".repeat(32) }),
    ]);
    expect(report.kicks).toMatchObject([{ session: "a.service", name: "Thé thing", exit: { line: 2 } }]);
    expect(report.gaps.map(({ cause }) => cause)).toEqual(["sleep", "reboot"]);
    expect(report.notes).toEqual([expect.stringContaining("stepped forward by 1h 23m at input.log:3")]);
  });

  describe("with --session", () => {
    const busy = Array.from({ length: 20 }, (_, index) => at(100 + 300 * index, "cron[2]", "busy"));
    const crashes = [10, 20, 30].flatMap((seconds) => [
      unit(seconds - 5, "Started web.service - Web."),
      unit(seconds, "web.service: Main process exited, code=exited, status=1/FAILURE"),
    ]);
    const lines = [crashes, unit(40, "Stopping other.service..."), busy, unit(7000, "Started web.service - Web.")];

    test("gives one unit's crashes and downtime, though the log was busy", async () => {
      const report = await reportOn(lines, ["--session", "web"]);
      expect(report).toMatchObject({ kicks: [], crashLoops: [{ session: "web.service", crashes: 3 }] });
      expect(report.gaps.at(-1)).toMatchObject({ state: "quiet", lastSeen: second(30), backAt: second(7000) });
      expect(report.lanes[0].runs).toHaveLength(4);
      expect((await reportOn(lines)).gaps).toEqual([]);
    });

    test("refuses a name that the log does not know, and suggests some", async () => {
      expect(await runOn(lines, ["--session", "we"])).toMatchObject({
        code: 3,
        stderr: expect.stringContaining("web.service (Web)"),
      });
    });
  });
});

describe("other supervisors", () => {
  const local = (seconds) => second(seconds).slice(0, 19);

  test("supervisord's repeated waiting is one kick for each program", async () => {
    const say = (seconds, text) => `${local(seconds).replace("T", " ")},123 WARN ${text}`;
    const report = await reportOn([
      say(0, "waiting for a, b to die"),
      say(1, "stopped: a (terminated by SIGTERM)"),
      say(3, "waiting for b to die"),
      say(100, "killing 'b' (77) with SIGKILL"),
      say(101, "stopped: b (terminated by SIGKILL)"),
      say(9000, "exited: c (exit status 0; expected)"),
    ]);
    expect(report.kicks).toMatchObject([
      { session: "a", escalated: false, exit: { line: 2 } },
      { session: "b", escalated: true, exit: { line: 5 } },
    ]);
    expect(report.exits).toMatchObject([{ kind: "ended" }]);
  });

  test("pm2's no-op closes a kick, its escalation finds one, and its SIGINT proves nothing", async () => {
    const say = (seconds, text) => `${local(seconds)}: PM2 log: ${text}`;
    const report = await reportOn([
      say(0, "Stopping app:idle id:1"),
      `${local(0)}: PM2 error: app=idle id=1 does not have a pid`,
      say(1, "Stopping app:web id:0"),
      say(3, "Process with pid 77 still alive after 1600ms, sending it SIGKILL now..."),
      say(3, "App [web:0] exited with code [0] via signal [SIGKILL]"),
      say(9, "App [idle:1] exited with code [1] via signal [SIGINT]"),
    ]);
    expect(report.kicks).toMatchObject([
      { exit: null, escalated: false },
      { session: "web:0", name: "web", escalated: true, exit: { status: "signal SIGKILL" } },
    ]);
    expect(report.exits).toMatchObject([{ status: "exit status 1", kind: "crashed" }]);
    expect(report.pairing.unconfirmed).toBe(0);
  });

  test("pm2's reload pairs under its temporary id", async () => {
    const lines = ["Stopping app:api id:_old_0", "App [api:_old_0] exited with code [0] via signal [SIGINT]"];
    expect(pairsIn(await reportOn(lines.map((text) => `${local(0)}: PM2 log: ${text}`)))).toEqual([[1, 2]]);
  });

  test("a kick in one host's log is not answered in another's", async () => {
    const say = (seconds, text) => `${local(seconds).replace("T", " ")},000 INFO ${text}`;
    const report = await reportOn({
      "a/supervisord.log": [say(0, "spawned: 'web' with pid 4"), say(600, "waiting for web to stop")],
      "b/supervisord.log": [say(500, "reaped unknown pid 3"), say(1200, "exited: web (exit status 1; not expected)")],
    });
    expect(pairsIn(report)).toEqual([[2, null]]);
  });

  test("an older pm2 is read too", async () => {
    const report = await reportOn([
      "2016-04-05 08:15:40: Starting execution sequence in -fork mode- for app name:web id:0",
      "2016-04-05 08:16:40: Stopping app:web id:0",
      "2016-04-05 08:16:41: App [web] with id [0] and pid [77], exited with code [0] via signal [SIGINT]",
    ]);
    expect(report).toMatchObject({ inputs: [{ format: "pm2", rules: { start: 1 } }], kicks: [{ exit: { line: 3 } }] });
  });

  test("launchd's service is the same under any pid", async () => {
    const say = (seconds, service, text) => `${local(seconds).replace("T", " ")}.000100 (${service}) <Notice>: ${text}`;
    const report = await reportOn([
      say(0, "gui/501/com.example.job [70]", "signaled service: Terminated: 15"),
      say(1, "gui/501/com.example.job", "exited due to SIGTERM | sent by launchd[1]"),
      say(2, "gui/501/com.example.job [71]", "xpcproxy exited due to exit(78)"),
      say(2, "gui/501/com.example.job [71]", "exited due to exit(78)"),
    ]);
    expect(report).toMatchObject({
      kicks: [{ name: "com.example.job", exit: { line: 2 } }],
      exits: [{ status: "exit(78)" }],
    });
  });
});
