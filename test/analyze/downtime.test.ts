// All these logs are synthetic.
import { describe, expect, test } from "vitest";
import { claude, expectStatesToFillWindow, MINUTE, minute, reportOn, runOn, second, ticks } from "../support/logs.js";
import { boot, pm2, supervisord, syslog, systemd, unit } from "../support/supervisor-lines.js";

const HOUR = 3600;
const LOGIN_LOST = "auth: proactive refresh failed, signalling re-auth required";
const firstSentence = ({ headlines }) => headlines[0].says;

describe("a supervisor that speaks only when something happens", () => {
  const healthy = [pm2.daemon(0), pm2.start(1), pm2.line(120 * HOUR, "[PM2][WORKER] Started")];

  test("has no gap while its app runs, however long it is silent", async () => {
    const report = await reportOn(healthy);
    expect(report).toMatchObject({ gaps: [], findings: 0 });
    expect(report.summary).toMatch(/^No crash, restart or outage is logged/);
  });

  test.each([
    ["its last line", healthy, 120 * 60],
    ["a journal's last tick", ticks(0, 60), 60],
  ])("has no lane drawn past %s", async (_, lines, last) => {
    const flags = ["--until", minute(2 * last)];
    expect((await reportOn(lines, flags)).lanes[0]).toMatchObject({ runs: [{ to: null }], knownUntil: minute(last) });
    const lane = /│(─+)$/m.exec((await runOn(lines, flags)).stdout)[1];
    const axis = /└(.+)$/m.exec((await runOn(lines, flags)).stdout)[1];
    expect(lane.length / axis.length).toBeCloseTo(0.5, 1);
  });

  test("proves nothing after its last line", async () => {
    const report = await reportOn(healthy, ["--until", minute(150 * 60)]);
    expect(report.summary).toContain("nothing logged since 00:00");
    expect(report.timelines[0].totals.unobserved).toBe(30 * 60 * MINUTE);
    expectStatesToFillWindow(report);
  });

  test("cannot prove quiet without its own start", async () => {
    const lines = [pm2.start(1), pm2.exit(60, "shop:0", 1), pm2.start(2 * HOUR)];
    expect((await reportOn(lines)).gaps).toMatchObject([{ state: "silent", finding: false }]);
    expect((await reportOn([pm2.daemon(0), lines])).gaps).toMatchObject([{ state: "quiet", cause: "crash" }]);
  });

  test("is not silent while a session runs that began before the log did", async () => {
    const lines = [pm2.start(1), pm2.exit(60), pm2.start(2 * HOUR), pm2.restart(3 * HOUR, "mail:1")];
    expect((await reportOn(lines)).gaps).toEqual([]);
  });

  test("has no gap for a quiet shorter than --min-silence, and one for a quiet just that long", async () => {
    const down = (length) => [pm2.daemon(0), pm2.start(1), pm2.exit(60, "shop:0", 1), pm2.start(60 + length)];
    expect(await reportOn(down(1799))).toMatchObject({ gaps: [], stops: [] });
    expect(await reportOn(down(1800))).toMatchObject({ gaps: { length: 1 }, stops: { length: 1 } });
  });
});

describe("a supervisor that gives up", () => {
  const crashes = [10, 12, 14].map((at) => [pm2.start(at), pm2.exit(at + 1, "shop:0", 1)]);

  test("leads with who was down, for how long and why, and a death inside the gap is evidence only", async () => {
    const report = await reportOn([
      pm2.daemon(0),
      crashes,
      pm2.gaveUp(15),
      pm2.daemon(31 * HOUR),
      pm2.start(31 * HOUR + 15),
    ]);
    expect(report.gaps).toMatchObject([{ state: "quiet", cause: "gave-up", durationMs: 31 * HOUR * 1000 }]);
    expect(report.stops).toMatchObject([{ name: "shop", cause: "gave-up", line: 8, finding: true, gap: 0 }]);
    expect(firstSentence(report)).toMatch(/^shop was down for 1d 7h, .*: pm2 gave up after 3 crashes in 4s\.$/);
  });

  test("on one app of several is a stop and no gap, which ends when its name starts under a new id", async () => {
    const lines = [pm2.daemon(0), pm2.start(1, "mail:1"), crashes, pm2.gaveUp(15)];
    const ongoing = await reportOn([lines, pm2.restart(60, "mail:1")]);
    expect(ongoing).toMatchObject({ gaps: [], stops: [{ name: "shop", to: null, cause: "gave-up" }] });
    expect(ongoing.summary).toMatch(/^shop has been down since 00:00 .*: pm2 gave up/);
    expect((await reportOn([lines, pm2.start(90, "shop:7")])).stops).toMatchObject([{ to: second(90) }]);
  });

  test("on several instances ends for them all when the app comes back with fewer", async () => {
    const apps = ["shop:0", "shop:1"];
    const instances = [
      apps.map((app) => pm2.start(1, app)),
      apps.flatMap((app) => [pm2.exit(9, app, 1), pm2.gaveUp(9)]),
    ];
    const report = await reportOn([pm2.daemon(0), pm2.start(0, "mail:2"), instances, pm2.start(309, "shop:3")]);
    expect(report.stops.map(({ to }) => to)).toEqual([second(309), second(309)]);
    expect(report.summary).toContain("2 services crashed");
  });

  test("on an app that it could not spawn says so of that app, though it called it online", async () => {
    const online = (at, app) => pm2.line(at, `App [${app}] online`);
    const error = (at, program) => pm2.line(at, `Error: spawn ${program} ENOENT`).replace("PM2 log", "PM2 error");
    const before = [pm2.daemon(0), ...["shop:0", "mail:1"].map((app) => [pm2.start(1, app), online(1, app)])];
    const both = [pm2.exit(60), pm2.exit(60, "mail:1"), pm2.start(60), pm2.start(60, "mail:1"), online(60, "shop:0")];
    const report = await reportOn([before, both, error(60, "node"), online(60, "mail:1"), pm2.line(660, "hello")]);
    expect(report.stops).toMatchObject([{ name: "shop", to: null, failedToStart: true, finding: true }]);
    expect(report.summary).toMatch(/^shop has been down since 00:01 .*: it failed to start \(spawn node ENOENT\)\./);
    expect(
      await reportOn([before, error(1, "ps"), pm2.line(1, "Error: spawn ENOMEM"), error(30, "node")]),
    ).toMatchObject({ stops: [], findings: 0 });
  });

  test("on an app that it could not spawn blames none that came up, and none if it cannot tell which", async () => {
    const failure = [pm2.daemon(0), pm2.start(1), pm2.start(1, "mail:1"), pm2.line(1, "Error: spawn node ENOENT")];
    const online = (at) => [pm2.line(at, "App [mail:1] online"), pm2.line(4, "App [shop:0] online")];
    expect((await reportOn([failure, online(1)])).stops).toMatchObject([{ name: "shop", finding: true }]);
    const unclear = await reportOn([failure, online(4)]);
    expect(unclear).toMatchObject({ stops: [], findings: 1 });
    expect(unclear.summary).toMatch(/^A service crashed at .* \(spawn node ENOENT\)/);
  });

  test("on an app that the system refused to spawn blames the one that was never called online", async () => {
    const starts = [pm2.daemon(0), pm2.start(1), pm2.start(1, "mail:1"), pm2.line(1, "App [shop:0] online")];
    const { summary } = await reportOn([starts, pm2.line(1, "Trace: Error: spawn E2BIG"), pm2.line(HOUR, "hello")]);
    expect(summary).toMatch(/^mail has been down since .*: it failed to start \(spawn E2BIG\)\./);
  });

  test("on its only app leaves one gap, however often a new daemon fails to spawn it", async () => {
    const attempt = (at) => [pm2.daemon(at), pm2.start(at), pm2.line(at, "Error: spawn node ENOENT")];
    const report = await reportOn([attempt(0), attempt(HOUR), attempt(2 * HOUR), pm2.start(3 * HOUR)]);
    expect(report.gaps).toMatchObject([{ from: second(0), backAt: second(3 * HOUR), state: "quiet" }]);
    expect(report.summary).toMatch(/^shop was down for 3h, .*: it failed to start \(spawn node ENOENT\)\.$/);
  });

  test("on a program that never started proves quiet from that line", async () => {
    const report = await reportOn([
      supervisord(0, "supervisord started with pid 400"),
      [1, 2, 4].map((at) => supervisord(at, "spawnerr: can't find command 'mailer'")),
      supervisord(5, "gave up: mailer entered FATAL state, too many start retries too quickly"),
      supervisord(18 * HOUR + 4, "supervisord started with pid 800"),
      supervisord(18 * HOUR + 5, "spawned: 'mailer' with pid 801"),
    ]);
    expect(report.gaps).toMatchObject([
      { state: "quiet", cause: "gave-up", from: second(5), backAt: second(18 * HOUR + 5) },
    ]);
    expect(report.summary).toMatch(/^mailer was down for 18h, .*: supervisord gave up/);
  });

  test("at systemd's start limit is an ongoing stop, and no deliberate one", async () => {
    const report = await reportOn([
      unit.start(0),
      systemd(1, "shop.service: Deactivated successfully."),
      systemd(1, "shop.service: Scheduled restart job, restart counter is at 5."),
      unit.stopped(1),
      systemd(1, "shop.service: Start request repeated too quickly."),
      systemd(1, "shop.service: Failed with result 'start-limit-hit'."),
      systemd(1, "Failed to start shop.service - shop."),
    ]);
    expect(report.stops).toMatchObject([{ cause: "gave-up", to: null, finding: true }]);
    expect(report.pairing.exits.stopped).toBe(0);
  });
});

describe("a daemon that dies", () => {
  test("is a gap of up to the time from its last line to the next session's start", async () => {
    const report = await reportOn([pm2.daemon(0), pm2.start(1), pm2.daemon(HOUR), pm2.start(HOUR + 61)]);
    expect(report.gaps).toMatchObject([
      { cause: "crash", from: second(1), backAt: second(HOUR + 61), provenMs: 61_000 },
    ]);
    expect(report.summary).toMatch(/was down for up to 1h 1m, .*: pm2 was killed or died, with no shutdown\.$/);
    expect(report.lanes[0].runs).toEqual([
      { from: second(1), to: second(1) },
      { from: second(HOUR + 61), to: null },
    ]);
    expect(report.stops).toEqual([]);
  });

  test("with nothing running takes nothing down", async () => {
    expect((await reportOn([pm2.daemon(0), pm2.daemon(HOUR), pm2.start(HOUR + 1)])).findings).toBe(0);
  });

  test("leads before shorter login outages, which are reported although no session was alive", async () => {
    const logins = [240, 720].map((at) => [
      claude.daemon(at, LOGIN_LOST),
      claude.daemon(at + 60, "auth: token refreshed"),
    ]);
    const report = await reportOn([
      [claude.start(0), claude.bg(1, "spawned a1 (shell)"), claude.bg(10, "settled a1 (done)")],
      logins,
      [claude.bg(1500, "spawned b2 (shell)"), claude.daemon(2000, "auth: proactive refresh succeeded")],
      [claude.start(9000), claude.bg(9000, "adopt: adopted=0 dead=1"), claude.bg(9001, "spawned c3 (shell)")],
    ]);
    const findings = report.gaps.filter(({ finding }) => finding);
    expect(
      findings.map(({ cause, durationMs, evidence }) => [
        cause,
        durationMs / MINUTE,
        evidence.find(({ key }) => key).line,
      ]),
    ).toEqual([
      ["login", 60, 4],
      ["login", 60, 6],
      ["crash", 7001, 10],
    ]);
    expect(firstSentence(report)).toMatch(/down for up to 4d 20h 41m, .*died, with no shutdown, and b2 was lost\.$/);
    expectStatesToFillWindow(report);
  });

  test("names the services that came back later than the rest", async () => {
    const apps = [pm2.start(1), pm2.start(1, "mail:1")];
    const report = await reportOn([
      pm2.daemon(0),
      apps,
      pm2.daemon(HOUR),
      pm2.start(HOUR + 1),
      pm2.start(HOUR + 901, "mail:1"),
    ]);
    expect(report.stops).toMatchObject([{ name: "mail", gap: 0, finding: true }]);
    expect(report.summary).toContain("mail came back 15m later");
  });
});

test("a service that never came back from its daemon's death is a finding in a later window too", async () => {
  const lines = [pm2.daemon(0), pm2.start(1), pm2.start(1, "mail:1"), pm2.daemon(HOUR), pm2.start(HOUR + 1)];
  const report = await reportOn([lines, pm2.line(48 * HOUR, "Reloading logs...")], ["--since", second(24 * HOUR)]);
  expect(report).toMatchObject({ findings: 1, stops: [{ name: "mail", to: null, finding: true }] });
  expect(report.summary).toMatch(/^mail has been down since 01:00 .*: pm2 was killed or died/);
});

describe("an orderly shutdown", () => {
  const apps = ["shop:0", "mail:1", "jobs:2"];
  const stopAll = (at) => [apps.map((app) => pm2.kick(at, app)), apps.map((app) => pm2.exit(at + 1, app))];
  const running = [pm2.daemon(0), apps.map((app) => pm2.start(1, app))];

  test.each([
    [
      "announced first",
      [pm2.line(300, "pm2 has been killed by signal, dumping process list before exit..."), stopAll(300)],
    ],
    ["announced last", [stopAll(300), pm2.line(301, "PM2 successfully stopped")]],
  ])("that is %s is one finding", async (_, lines) => {
    const report = await reportOn([running, lines, pm2.daemon(540)]);
    expect(report).toMatchObject({
      findings: 1,
      stops: [],
      pairing: { byCause: [{ cause: "shutdown", kicks: 3, paired: 3 }] },
    });
    expect(report.gaps).toMatchObject([{ state: "quiet", cause: "shutdown", backAt: null }]);
    expect(report.summary).toMatch(/^The fleet has been down since 00:05/);
  });

  test("does not excuse a stop that came a minute before it", async () => {
    const lines = [running, pm2.start(1, "ads:3"), pm2.kick(240, "ads:3"), pm2.exit(240, "ads:3"), stopAll(300)];
    const { kicks } = await reportOn([lines, pm2.line(301, "PM2 successfully stopped")]);
    expect(kicks.map(({ cause }) => cause)).toEqual([null, "shutdown", "shutdown", "shutdown"]);
  });
});

describe("a host's boot", () => {
  const powerOff = [unit.start(0), unit.kick(60), unit.stopped(61), systemd(62, "Reached target Power-Off.")];

  test("after a power-off is a gap however short, and its kicks are routine", async () => {
    const report = await reportOn([powerOff, boot(90), unit.start(95)]);
    expect(report).toMatchObject({
      findings: 1,
      stops: [],
      gaps: [{ state: "quiet", cause: "reboot", durationMs: 28_000 }],
    });
    expect(report.summary).toMatch(/^box was down for 28s, .*powered off/);
  });

  test("is unclean only if a service was running with no order to stop", async () => {
    expect((await reportOn([unit.start(0), boot(600)])).summary).toMatch(/^box was down for up to 10m, .*uncleanly/);
    expect((await reportOn([unit.start(0), unit.kick(5), unit.stopped(6), boot(600)])).summary).not.toContain(
      "unclean",
    );
  });

  test("that never comes leaves the host down", async () => {
    expect((await reportOn(powerOff)).gaps).toMatchObject([{ state: "quiet", cause: "shutdown", backAt: null }]);
  });

  test("does not end the stop of a service that then fails to start", async () => {
    const failure = [
      systemd(95, "Starting shop.service - shop..."),
      systemd(96, "Failed to start shop.service - shop."),
    ];
    const report = await reportOn([powerOff, boot(90), failure, unit.start(990)]);
    expect(report.stops).toMatchObject([{ from: second(61), to: second(990), finding: true }]);
    expect(report.summary).toMatch(/shop (?:failed to start, and )?came back 15m later/);
  });
});

describe("a stop that never ends", () => {
  test("is routine for a service that was stopped on purpose, and a finding for one that crashed", async () => {
    const { stops } = await reportOn([
      unit.start(0),
      unit.start(0, "mail"),
      unit.kick(5),
      unit.stopped(6),
      unit.killed(9, "mail"),
    ]);
    expect(stops.map(({ name, cause, finding }) => [name, cause, finding])).toEqual([
      ["shop", null, false],
      ["mail", "crash", true],
    ]);
  });

  test.each([
    ["a finding if it had been running", [unit.start(0)], true],
    ["a finding if it had been starting for long", [systemd(-900, "Starting shop.service - shop...")], true],
    ["routine if it never came up", [systemd(0, "Starting shop.service - shop...")], false],
  ])("of a service that is killed and then fails to start is %s", async (_, start, finding) => {
    const failure = systemd(121, "Failed to start shop.service - shop.");
    expect((await reportOn([start, unit.killed(120), failure])).stops).toMatchObject([
      { failedToStart: true, finding },
    ]);
  });

  test("is not opened by a oneshot's end, nor by a worker whose id never returns", async () => {
    const job = [systemd(0, "Starting job.service - job..."), systemd(1, "Finished job.service - job.")];
    expect((await reportOn([job, unit.start(9)])).stops).toEqual([]);
    expect((await reportOn([claude.bg(0, "spawned a1 (shell)"), claude.bg(1, "settled a1 (crashed)")])).stops).toEqual(
      [],
    );
  });

  test("is a line of --ndjson", async () => {
    const { stdout } = await runOn([unit.start(0), unit.killed(9)], ["--ndjson"]);
    expect(
      stdout
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line).type),
    ).toEqual(["exit", "stop"]);
  });
});

describe("a user's unit that has crashed", () => {
  const manager = (at, pid, message) => syslog(at, `systemd[${pid}]`, message);
  const started = (at, pid) => manager(at, pid, "Started shop.service - shop.");
  const login = (at, uid) => systemd(at, `Started user@${uid}.service - User Manager for UID ${uid}.`);
  const crashed = [started(1, 900), manager(60, 900, "shop.service: Main process exited, code=killed, status=9/KILL")];
  const logout = (at, pid) => manager(at, pid, "Reached target exit.target - Exit the Session.");
  const killed = (at, uid) => unit.killed(at, `user@${uid}`);
  const left = (at, uid) => [unit.kick(at, `user@${uid}`), unit.stopped(at, `user@${uid}`)];
  const otherWork = manager(2 * HOUR, 900, "Started mail.service - mail.");

  // biome-ignore format: a table
  test.each([
    ["another user logs in", [login(0, 1000), crashed, login(HOUR, 1001), started(HOUR, 950)], null],
    ["another user logs in, and its own login is not on record", [crashed, login(HOUR, 1001), started(HOUR, 950)], null],
    ["another user logs in twice", [crashed, login(900, 1001), left(1800, 1001), login(HOUR, 1001), started(HOUR, 950)], null],
    ["another manager is killed while its own goes on", [crashed, killed(1800, 120), started(HOUR, 950), otherWork], null],
    ["the system starts a unit of that name", [crashed, logout(1800, 900), unit.start(HOUR)], null],
    ["another manager starts one while its own goes on", [crashed, started(HOUR, 950), otherWork], null],
    ["its user logs out and in", [login(0, 1000), crashed, logout(1800, 900), started(HOUR, 950)], second(HOUR)],
    ["its manager is killed and replaced", [login(0, 1000), crashed, killed(1800, 1000), started(HOUR, 950)], second(HOUR)],
    ["only the system tells of its manager's restart", [login(0, 1000), crashed, left(1800, 1000), started(HOUR, 950)], second(HOUR)],
    ["only a second login shows a boot", [login(0, 1000), crashed, login(HOUR, 1000), started(HOUR, 950), otherWork], second(HOUR)],
    ["a later manager starts it, in a journal of two units", [unit.start(0, "db"), crashed, started(HOUR, 950)], second(HOUR)],
    ["the host boots", [login(0, 1000), crashed, boot(1800), started(HOUR, 950), otherWork], second(HOUR)],
    ["the host boots with its clock behind", [login(0, 1000), crashed, boot(30), started(HOUR, 950)], second(HOUR)],
    ["a later manager starts it, in a journal of that unit alone", [crashed, started(HOUR, 950)], second(HOUR)],
  ])("is back only when a successor of its manager starts it: %s", async (_, lines, to) => {
    const { stops } = await reportOn([lines, syslog(3 * HOUR, "cron[2]", "hello")]);
    expect(stops.filter(({ session }) => session === "shop.service")).toMatchObject([{ from: second(60), to }]);
  });
});

describe("the summary", () => {
  const app = [pm2.daemon(0), pm2.start(1), pm2.start(1, "mail:1")];
  const memory = (at) => [
    pm2.line(at, "[PM2][WORKER] Process 0 restarted because it exceeds --max-memory-restart value"),
    pm2.restart(at),
  ];
  const watch = (at) => [
    pm2.line(at, "Change detected on path logs/out.log for app mail - restarting"),
    pm2.restart(at, "mail:1"),
  ];

  test("groups restarts by cause, the most numerous first, with no delay finer than the stamps", async () => {
    const lines = [app, [60, 90].map(memory), [100, 101, 102].map(watch)];
    expect((await reportOn(lines)).summary).toBe(
      "pm2 restarted mail 3 times between 00:01:40 and 00:01:42 on Fri 28 Aug 2026 (UTC), because a watched file changed (logs/out.log). " +
        "pm2 restarted shop twice between 00:01:00 and 00:01:30, for passing its memory limit.",
    );
    const { stdout } = await runOn(lines);
    expect((await reportOn(lines)).pairing.byCause).toEqual([
      { cause: "watch", kicks: 3, paired: 3 },
      { cause: "memory", kicks: 2, paired: 2 },
    ]);
    expect(stdout).not.toMatch(/\b0s|chance|running jobs/);
  });

  test("puts an outage before restarts, and a brief one after them", async () => {
    const down = (from, to) => [pm2.line(from, "PM2 successfully stopped"), pm2.daemon(to), pm2.start(to)];
    const { headlines } = await reportOn([app, memory(60), down(100, 160), down(HOUR, 2 * HOUR)]);
    expect(headlines.map(({ kind, from }) => [kind, from]).slice(0, 3)).toEqual([
      ["gap", second(HOUR)],
      ["kicks", second(60)],
      ["gap", second(100)],
    ]);
  });

  test("always has the latest outage among its three", async () => {
    const down = (day, hours) => [
      pm2.line(day * 24 * HOUR, "PM2 successfully stopped"),
      pm2.start((day * 24 + hours) * HOUR),
    ];
    const { summary } = await reportOn([pm2.start(0), down(1, 9), down(2.3, 8), down(3.9, 7), down(6.6, 1)]);
    expect([...summary.matchAll(/down for (\w+)/g)].map(([, length]) => length)).toEqual(["9h", "8h", "1h"]);
  });

  test("tells of a crash that forms no loop, which is a finding", async () => {
    const lines = [app, pm2.exit(16, "shop:0", 3), pm2.start(16)];
    expect((await reportOn(lines)).summary).toMatch(
      /^shop crashed at 00:00 .*\(exit status 3\), 15s after its start\.$/,
    );
    expect((await runOn(lines, ["--check"])).code).toBe(1);
  });

  test("tells of a loop of clean exits, but not of a job that runs every few minutes", async () => {
    const loop = await reportOn([pm2.start(0), [10, 20].map((at) => [pm2.exit(at), pm2.start(at)]), pm2.exit(30)]);
    expect(loop.crashLoops).toMatchObject([{ crashes: 3, clean: true, line: 2 }]);
    expect(loop.summary).toMatch(/^shop was in a restart loop/);
    expect((await reportOn([0, 120, 240, 360].map((at) => [pm2.start(at), pm2.exit(at + 5)]))).findings).toBe(0);
  });

  test("names the OOM killer and the watchdog", async () => {
    const oom = systemd(9, "shop.service: A process of this unit has been killed by the OOM killer.");
    expect(firstSentence(await reportOn([unit.start(0), oom, unit.killed(9)]))).toMatch(
      /: the OOM killer killed it\.$/,
    );
    const watchdog = systemd(9, "shop.service: Watchdog timeout (limit 3min)!");
    expect(firstSentence(await reportOn([unit.start(0), watchdog, unit.killed(9), unit.start(10)]))).toMatch(
      /^systemd restarted shop .* watchdog/,
    );
  });

  test("gives the cause of an exit that no kick explains", async () => {
    const lines = [unit.start(0), unit.killed(9), systemd(9, "shop.service: Failed with result 'watchdog'.")];
    expect(firstSentence(await reportOn(lines))).toMatch(/: it crashed on a watchdog timeout \(signal 9\/KILL\)\.$/);
    expect(firstSentence(await reportOn([lines, unit.start(10)]))).toMatch(/^shop crashed on a watchdog timeout at /);
  });

  test("shows low memory beside a killed agent, and not as proof", async () => {
    const { summary } = await reportOn([
      claude
        .daemon(0, "bg: low memory (90MB free) — retiring settled workers before spawning a1")
        .replace("supervisor", "bg"),
      claude.bg(0, "claimed-spare a1 (fleet)"),
      claude.bg(0.25, "settled a1 (killed)"),
    ]);
    expect(summary).toMatch(
      /^a1 was killed at .*, 15s after its start; .*low on memory \(input.log:1\), which does not prove/,
    );
  });
});

describe("Claude Code's daemon", () => {
  test("that leaves after its last session ended is routine", async () => {
    const lines = [claude.start(0), claude.bg(1, "spawned a1 (shell)"), claude.bg(10, "settled a1 (done)")];
    const leaves = [claude.daemon(10.1, "idle 5s with no clients — exiting"), claude.daemon(10.1, "shutting down")];
    expect((await runOn([lines, leaves], ["--check"])).code).toBe(0);
  });

  test("has a login outage even if its log holds nothing else", async () => {
    const { gaps } = await reportOn([
      claude.daemon(0, LOGIN_LOST),
      claude.daemon(25, "auth: scheduling proactive refresh in 28560s"),
    ]);
    expect(gaps).toMatchObject([{ state: "stalled", cause: "login", durationMs: 25 * MINUTE }]);
  });

  test("proves nothing by a count that cannot be read", async () => {
    const { gaps } = await reportOn([
      claude.start(0),
      claude.bg(1, "spawned a1 (shell)"),
      claude.shutdown(5, "signal", "?"),
    ]);
    expect(gaps).toMatchObject([{ state: "unknown" }]);
  });

  test("is not quiet while a worker that it adopted runs, though no line names it", async () => {
    const lines = [
      claude.start(0),
      claude.bg(0, "adopt: adopted=1 respawned=0 dead=0"),
      claude.bg(1, "spawned a1 (shell)"),
    ];
    expect(
      (await reportOn([lines, claude.bg(2, "settled a1 (crashed)"), claude.bg(300, "spawned b2 (shell)")])).gaps,
    ).toEqual([]);
  });
});

describe("a journal's group:name and a log's name", () => {
  test("are one session, so a restart that the log has is not said to be the journal's alone", async () => {
    const id = "pool:worker_00";
    const journal = ticks(0, 40, (at) => ({ sessions: [id], busy: [id], about: { [id]: { started: `${at < 20}` } } }));
    const log = [0, 1020].map((at) => supervisord(at, "spawned: 'worker_00' with pid 9"));
    log.splice(1, 0, supervisord(1019, "exited: worker_00 (terminated by SIGKILL; not expected)"));
    const report = await reportOn({ "heartbeat.ndjson": journal, "supervisord.log": log });
    expect(report).toMatchObject({ restarts: [], sessionCount: 1, exits: [{ session: id, name: "worker_00" }] });
  });
});
