// All these logs are synthetic.
import { describe, expect, test } from "vitest";
import { argus, claude, expectStatesToFillWindow, reportOn, second, ticks } from "../support/logs.js";
import { boot, pm2, supervisord, systemd, unit } from "../support/supervisor-lines.js";

const HOUR = 3600;

const between = (from, to) => ["--since", second(from), "--until", second(to)];
const two = [pm2.daemon(0), pm2.start(1), pm2.start(1, "mail:1")];
const spawned = (at, name) => supervisord(at, `spawned: '${name}' with pid 7`);
const died = (at, name) => supervisord(at, `exited: ${name} (terminated by SIGTERM; not expected)`);
const programs = [supervisord(0, "supervisord started with pid 400"), spawned(1, "a"), spawned(1, "b")];
const failsToStart = (at) => [
  systemd(at, "Starting shop.service - shop..."),
  systemd(at + 1, "Failed to start shop.service - shop."),
];

describe("a window", () => {
  test("that begins after an outage still holds the service that had not come back", async () => {
    const lines = [two, pm2.daemon(HOUR), pm2.start(HOUR), pm2.start(5 * HOUR, "mail:1")];
    const { stops, findings } = await reportOn(lines, between(2 * HOUR, 3 * HOUR));
    expect(stops).toMatchObject([{ name: "mail", from: second(HOUR), to: second(5 * HOUR), finding: true }]);
    expect(findings).toBe(1);
  });

  test("after a log's last line holds the outage that the log ended in, and says that it is assumed", async () => {
    const lines = [pm2.daemon(0), pm2.start(1), pm2.kick(HOUR), pm2.exit(HOUR)];
    const { gaps, summary } = await reportOn(lines, between(5 * HOUR, 9 * HOUR));
    expect(gaps).toMatchObject([{ state: "quiet", backAt: null, finding: true }]);
    expect(summary).toContain("the last 8h of that is assumed, not proven");
  });

  test.each([
    ["pm2", [pm2.daemon(0), pm2.start(0), pm2.start(1, "mail:1")]],
    ["systemd", [unit.start(0), unit.start(1, "mail")]],
  ])("past the end of a %s log gives one session no all-clear for that time", async (_, lines) => {
    const report = await reportOn(lines, ["--session", "shop", "--until", second(9 * HOUR)]);
    expect(report.summary).toContain("no downtime on record from 00:00:00 to 00:00:01");
    expectStatesToFillWindow(report);
  });
});

describe("a service that fails to start", () => {
  test.each([
    ["a restart", [unit.start(0), unit.kick(600), unit.stopped(600)]],
    ["a reboot", [boot(0), unit.start(1), boot(600)]],
  ])("after %s was not put away", async (_, before) => {
    const { stops } = await reportOn([before, failsToStart(601), unit.start(1500, "mail")], between(900, 1500));
    expect(stops).toMatchObject([{ to: null, failedToStart: true, finding: true }]);
  });

  test("and never ran has a timeline that fills the window", async () => {
    const lines = [unit.start(0, "mail"), failsToStart(10)[1], unit.start(900, "feed")];
    expectStatesToFillWindow(await reportOn(lines, ["--session", "shop"]));
  });
});

describe("quietgap kick beside a log", () => {
  const kicked = (lines, times, session = "a") => {
    const actions = times.map((at) => JSON.stringify({ v: 1, at: second(at), action: "kick", session }));
    return reportOn({ "daemon.log": lines, "actions.ndjson": actions });
  };

  test("causes no crash and no crash loop, and hides no real crash", async () => {
    const times = [600, 660, 720];
    const restarts = times.map((at) => [died(at, "a"), spawned(at + 1, "a")]);
    const report = await kicked([programs, restarts, died(900, "b"), spawned(901, "b")], times);
    expect(report).toMatchObject({ crashLoops: [], exits: [{ session: "b" }], findings: 4 });
    expect(report.summary).toMatch(/^quietgap restarted a 3 times .* b crashed at 00:15/);
  });

  test.each([
    [600, 1200],
    [1200, 600],
  ])("is routine only where it was a reload, here at %d s beside a restart at %d s", async (reloadAt, restartAt) => {
    const reload = [pm2.start(reloadAt), pm2.kick(reloadAt + 1, "shop:_old_0"), pm2.exit(reloadAt + 2, "shop:_old_0")];
    const both = [reload, pm2.restart(restartAt)];
    const report = await kicked([pm2.start(0), reloadAt < restartAt ? both : both.reverse()], [600, 1200], "shop:0");
    expect(report).toMatchObject({ pairing: { kicks: 2, routine: 1 }, findings: 1 });
  });

  test("is a finding if its session stays down", async () => {
    const { summary } = await kicked([programs, died(600, "a"), supervisord(9000, "idle")], [599]);
    expect(summary).toMatch(/^a has been down since 00:10 .*: quietgap stopped it on request\.$/);
  });

  test("explains the supervisor's own order", async () => {
    expect((await kicked([two, pm2.restart(600)], [599], "shop:0")).summary).toMatch(/^quietgap restarted shop/);
  });
});

describe("a journal that goes on after its log", () => {
  const beside = (sessionsAt, ...more) => {
    const journal = ticks(0, 120, (at) => ({ sessions: sessionsAt(at), busy: ["b"] }));
    return reportOn({ "heartbeat.ndjson": journal, "daemon.log": [programs, ...more] });
  };

  test("ends a stop that the log left open, or shows how long it went on", async () => {
    expect((await beside(() => ["a", "b"], died(600, "a"))).stops).toEqual([]);
    const { stops } = await beside((at) => (at < 10 ? ["a", "b"] : ["b"]), died(600, "a"));
    expect(stops).toMatchObject([{ to: null, durationMs: 6_600_000 }]);
  });
});

test("a log's last line can end a gap that began after its journal's last tick", async () => {
  const log = [programs, died(3 * HOUR, "a"), died(3 * HOUR, "b"), spawned(9 * HOUR, "a")];
  const { gaps } = await reportOn({ "h.ndjson": ticks(0, 60, { sessions: ["a", "b"], busy: ["a"] }), "d.log": log });
  expect(gaps).toMatchObject([{ backAt: second(9 * HOUR) }]);
});

describe("the summary", () => {
  test("names the app that a new daemon never started", async () => {
    expect((await reportOn([two, pm2.daemon(HOUR), pm2.start(HOUR)])).summary).toContain("mail did not come back");
  });

  test("gives no all-clear for a daemon that ran nothing", async () => {
    expect((await reportOn([pm2.daemon(0), pm2.daemon(HOUR)])).summary).toMatch(/^No session is named/);
  });

  test("tells a crash loop only if it counts as a finding", async () => {
    const life = (at) => [claude.bg(at, "spawned aaaa0001 (spare)"), claude.bg(at, "settled aaaa0001 (killed)")];
    expect(await reportOn([claude.start(0), [1, 2, 3].map(life)])).toMatchObject({ crashLoops: [{}], findings: 1 });
  });

  test("tells a brief outage and what led to it in one sentence", async () => {
    const lines = [programs.slice(0, 2), [10, 11, 12].map((at) => [died(at, "a"), spawned(at, "a")]), died(13, "a")];
    const { summary } = await reportOn([lines, supervisord(14, "gave up: a entered FATAL state"), spawned(600, "a")]);
    expect(summary).toMatch(/^a was down for [^.]*: supervisord gave up after 4 crashes in 3s\.$/);
  });

  test("does not take one host's stop for the story of its namesake's crash", async () => {
    const down = [two, pm2.exit(HOUR, "mail:1", 1)];
    const back = [two, pm2.exit(HOUR - 5, "mail:1", 1), pm2.start(HOUR - 5, "mail:1")];
    expect((await reportOn({ "a/pm2.log": down, "b/pm2.log": back })).summary).toContain("b/pm2.log/mail crashed");
  });

  test("puts a daemon's death, however brief, before restarts and before a shutdown that ends the log", async () => {
    const lines = [two, pm2.restart(60), pm2.daemon(90), pm2.start(90), pm2.line(900, "PM2 successfully stopped")];
    expect((await reportOn(lines)).summary).toMatch(/^[^.]*killed or died.*pm2 restarted shop.*pm2 was shut down\.$/);
  });

  test("counts an outage once, however many services shared it", async () => {
    const { findings, stops } = await reportOn([
      programs,
      died(60, "a"),
      died(60, "b"),
      spawned(HOUR, "a"),
      spawned(HOUR, "b"),
    ]);
    expect({ findings, stops: stops.length }).toEqual({ findings: 2 + 1, stops: 2 });
  });

  test("tells only of the message that was about this outage", async () => {
    const sent = (at, event) => JSON.stringify({ v: 1, at: second(at), action: "notify", event });
    const journal = ticks(0, 120, (at) => (at > 30 ? { sessions: [], busy: [] } : {}));
    const { summary } = await reportOn({
      "h.ndjson": journal,
      "actions.ndjson": [sent(1801, "recovered"), sent(2700, "stopped")],
    });
    expect(summary).toMatch(/Word of the outage was sent at 00:45/);
  });

  test("tells the story of two instances once", async () => {
    const both = (write) => [write("shop:0"), write("shop:1")];
    const lines = [pm2.daemon(0), both((app) => pm2.start(1, app)), both((app) => pm2.exit(HOUR, app, 1))];
    const { summary } = await reportOn(lines, ["--session", "shop"]);
    expect(summary.match(/shop has been down/g)).toHaveLength(1);
  });

  test("follows one app to its new id, and puts its brief crash after its restarts", async () => {
    const restarts = [100, 200].map((at) => pm2.restart(at, "shop:4"));
    const lines = [pm2.daemon(0), pm2.start(1), pm2.exit(60, "shop:0", 1), pm2.start(62, "shop:4"), restarts];
    const { gaps, summary } = await reportOn(lines, ["--session", "shop"]);
    expect(gaps).toMatchObject([{ from: second(60), backAt: second(62) }]);
    expect(summary).toMatch(/^pm2 restarted shop twice/);
  });

  test.each([
    ["a brief time down", [pm2.start(14), pm2.line(900, "idle")]],
    ["the daemon's death", [pm2.start(12), pm2.daemon(HOUR), pm2.start(HOUR)]],
  ])("tells one session's crash loop, although %s follows it", async (_, after) => {
    const loop = [10, 11, 12].map((at) => [pm2.start(at - 1), pm2.exit(at, "shop:0", 1)]);
    expect((await reportOn([pm2.daemon(0), loop, after], ["--session", "shop"])).summary).toContain("crash loop");
  });

  test("tells a crash that is the last line before a silence", async () => {
    const { summary } = await reportOn([argus.start(0), argus.crash(60), argus.status(9 * HOUR)]);
    expect(summary).toMatch(/^Session 1 crashed .* no activity/);
  });

  test("gives one reason once", async () => {
    const { summary } = await reportOn([0, 1, 2].map((hour) => [pm2.daemon(hour * HOUR), pm2.start(hour * HOUR)]));
    expect(summary).toMatch(/^[^.]*was killed or died[^.]*\. [^.]*, for the same reason\.$/);
  });

  test("does not call a last stop a restart", async () => {
    const { summary } = await reportOn([two, pm2.restart(600), pm2.kick(900), pm2.exit(900)]);
    expect(summary).toMatch(/^pm2 stopped or restarted shop twice/);
  });
});
