// Which files and lines are one log. Every log here is synthetic.
import { symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { argus, MINUTE, minute, pairsIn, reportOn, T0, text, ticks } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";
import { pm2 } from "../support/supervisor-lines.js";

const chatter = (from, to, word = "ok") =>
  Array.from({ length: (to - from) / 5 + 1 }, (_, index) => `${minute(from + 5 * index)} ${word}`);
const labelsOf = ({ timelines }) => timelines.map(({ label }) => label).sort();
const closedGaps = ({ gaps, timelines }) =>
  gaps.filter(({ backAt }) => backAt).map((gap) => [timelines[gap.timeline].label, gap.lastSeen, gap.backAt]);

const read = async (box) => JSON.parse((await box.run(["analyze", "logs", "--json"])).stdout);

function reportOnFolder(files) {
  const box = sandbox();
  for (const [name, content] of Object.entries(files)) box.write(`logs/${name}`, content);
  return read(box);
}

describe("files", () => {
  test.each([
    ["api.log", "worker.log"],
    ["worker.log.1", "worker.log.2"],
    ["a/worker.log", "b/worker.log"],
  ])("%s does not hide a silence of %s, however little they overlap", async (busy, silent) => {
    const report = await reportOn({
      [busy]: chatter(0, 1500, "api"),
      [silent]: [chatter(1200, 1260), chatter(1440, 4000)],
    });
    expect(closedGaps(report)).toEqual([[silent, minute(1260), minute(1440)]]);
  });

  test("of other names, far apart, have a timeline each and no silence between them", async () => {
    const report = await reportOn({ "web.log": chatter(0, 60), "db.log": chatter(3000, 3060) });
    expect([labelsOf(report), report.gaps]).toEqual([["db.log", "web.log"], []]);
  });

  test.each([
    "app.log.1",
    "app.log.old",
    "app.1.log",
    "app.log-20260828",
    "app-2026-08-28.log",
    "app.2026-08-28.0.log",
    "app__2026-08-28_00-00-00.log",
  ])("%s is a rotation of app.log", async (rotation) => {
    const report = await reportOn({ [rotation]: chatter(0, 60), "app.log": chatter(180, 240) });
    expect(closedGaps(report)).toEqual([["app.log", minute(60), minute(180)]]);
  });

  const XZ = Buffer.from("fd377a585a000004", "hex");
  test.each([
    ["a count is skipped", "app.log.2", {}, 2],
    ["the count between cannot be read", "app.log.2", { "app.log.1.xz": XZ }, 2],
    ["a date between cannot be read", "app.log-20260827", { "app.log-20260828.xz": XZ }, 2],
    ["number 0 cannot be read", "app.log.1", { "app.log.0.xz": XZ }, 2],
    ["a later part of its day cannot be read", "app.2026-08-27.0.log", { "app.2026-08-27.1.log.xz": XZ }, 2],
    ["the number is a day of the month", "app.03.log", {}, 1],
    ["the count between is empty", "app.log.2", { "app.log.1": "" }, 1],
    ["only an older date cannot be read", "app.log-20260827", { "app.log-20260826.xz": XZ }, 1],
    ["the number is a process id", "app.log.31337", {}, 1],
    ["the older one is called .zst", "app.log.1.zst", {}, 1],
  ])("are one history only if none is missing between them: %s", async (_, older, others, logs) => {
    const files = { [older]: text(chatter(0, 60)), "app.log": text(chatter(180, 240)), ...others };
    const { timelines, gaps, notes } = await reportOnFolder(files);
    expect([timelines.length, gaps.length, /rotation between .* is missing/.test(notes.join())]).toEqual([
      logs,
      2 - logs,
      logs === 2,
    ]);
  });

  const rebooted = { boot: "b2" };
  test.each([
    ["a count is skipped", {}, {}, null],
    ["a count is skipped, in which the host booted", {}, rebooted, null],
    ["the count between cannot be read", { "beat.ndjson.1.xz": XZ }, {}, null],
    ["the count between is empty", { "beat.ndjson.1": "" }, {}, "recorder"],
    [
      "the count between has only another host's ticks",
      { "beat.ndjson.1": text(ticks(0, 240, { host: "bo" })) },
      {},
      "recorder",
    ],
  ])("of a journal give a hole a cause only if none is missing there: %s", async (_, others, later, cause) => {
    const files = { "beat.ndjson.2": text(ticks(0, 60)), "beat.ndjson": text(ticks(180, 240, later)), ...others };
    const { gaps, notes } = await reportOnFolder(files);
    expect(gaps).toMatchObject([{ state: "unobserved", from: minute(60), durationMs: 120 * MINUTE, cause }]);
    expect(/rotation between .* is missing/.test(notes.join())).toBe(cause === null);
  });

  test("that are numbered by the hour have a silence where an hour has no file", async () => {
    const report = await reportOn({ "app.log.10": chatter(600, 655), "app.log.14": chatter(840, 895) });
    expect(closedGaps(report)).toEqual([["app.log.14", minute(655), minute(840)]]);
  });

  test.each([[[]], [["--session", "shop"]]])("carry no outage past a missing rotation, with %j", async (flags) => {
    const older = [pm2.daemon(0), pm2.start(1), pm2.exit(60, "shop:0", 1), pm2.gaveUp(60)];
    const files = { "pm2.log.2": older, "pm2.log": [pm2.start(90_000), pm2.line(180_000, "hello")] };
    const report = await reportOn(files, ["--since", minute(2000), "--until", minute(3000), ...flags]);
    expect(report).toMatchObject({ findings: 0, gaps: [], stops: [] });
  });

  test("are not said to assume a session's outage past a missing rotation", async () => {
    const older = [pm2.daemon(0), pm2.start(1), pm2.exit(60, "shop:0", 1), pm2.gaveUp(61)];
    const { summary } = await reportOn({ "pm2.log.2": older, "pm2.log": [pm2.start(3661, "mail:1")] }, [
      "--session",
      "shop",
    ]);
    expect(summary).toMatch(/so nothing is proven of the 1h after that\.$/);
  });

  test.each([
    ["app.1.log", "app.3.log", [], 2],
    ["app.1.log", "app.3.log", ["app.2.log"], 1],
    ["app.1.log", "app.2.log", [], 1],
    ["app.2026-08-28.0.log", "app.2026-08-28.2.log", [], 2],
    ["app.2026-08-28.0.log", "app.2026-08-28.2.log", ["app.2026-08-28.1.log"], 1],
    ["app.2026-08-27.0.log", "app.2026-08-28.2.log", [], 1],
    ["app.2026-08-28.10.log", "app.2026-08-28.14.log", [], 1],
  ])("whose counts go up from %s to %s, with %j empty, make %i", async (older, newer, empty, logs) => {
    const files = { [older]: text(chatter(0, 60)), [newer]: text(chatter(180, 240)) };
    for (const name of empty) files[name] = "";
    const { timelines, gaps } = await reportOnFolder(files);
    expect([timelines.length, gaps.length]).toEqual([logs, 2 - logs]);
  });

  test("that hold the same lines are one log, however much they overlap", async () => {
    const lines = [argus.start(0), argus.kick(4000), argus.exit(4001), argus.status(9000)];
    const report = await reportOn({ "argus.log.1": lines.slice(0, 3), "argus.log": lines });
    expect([labelsOf(report), report.pairing.kicks]).toEqual([["argus.log"], 1]);
  });

  test("are argus's companions only under the same name", async () => {
    const report = await reportOn({
      "a-daemon.log": [argus.status(0), argus.kick(10), argus.status(60)],
      "a-supervisor.log": [argus.start(0), argus.exit(11)],
      "b-daemon.log": [argus.status(0), argus.kick(10), argus.status(60)],
    });
    expect(report.kicks.map(({ file, exit }) => [file, exit?.file]).sort()).toEqual([
      ["a-daemon.log", "a-supervisor.log"],
      ["b-daemon.log", undefined],
    ]);
  });
});

describe("hosts", () => {
  const say = (at, host, message) => `${minute(at).slice(0, 19)}+0000 ${host} systemd[1]: ${message}`;
  const TWO = [
    say(0, "web1", "Started web.service - Web."),
    say(0, "web2", "Started web.service - Web."),
    say(5, "web1", "Stopping web.service - Web..."),
    say(5.1, "web2", "web.service: Main process exited, code=killed, status=11/SEGV"),
    say(5.2, "web1", "Stopped web.service - Web."),
  ];

  test("whose lines interleave have a log each, and are not paired with each other", async () => {
    const report = await reportOn({ syslog: TWO });
    expect(labelsOf(report)).toEqual(["syslog (web1)", "syslog (web2)"]);
    expect(report).toMatchObject({ kicks: [{ line: 3, exit: { line: 5 } }], exits: [{ line: 4, kind: "crashed" }] });
    expect(report.inputs[0].rules).toMatchObject({ start: 2, kick: 1, exit: 2 });
  });

  test("are told apart across a rotation, and by the user's patterns too", async () => {
    const files = { "syslog.1": TWO.slice(0, 3), syslog: TWO.slice(3) };
    expect(pairsIn(await reportOn(files))).toEqual([[3, 2]]);
    expect(pairsIn(await reportOn(files, ["--kick", "Stopping", "--exit", "exited|Stopped"]))).toEqual([[3, 2]]);
  });

  test("keep their own silences", async () => {
    const lines = Array.from({ length: 25 }, (_, step) => [
      say(5 * step, "busy", "Reloading."),
      step % 24 ? [] : say(5 * step, "calm", "Reloading."),
    ]);
    expect(closedGaps(await reportOn({ syslog: lines }))).toEqual([["syslog (calm)", minute(0), minute(120)]]);
  });

  test("are told apart in JSON, where taking turns is no reboot", async () => {
    const record = (at, host) =>
      JSON.stringify({
        __REALTIME_TIMESTAMP: `${(T0 + at * 60_000) * 1000}`,
        __MONOTONIC_TIMESTAMP: `${at * 6e7}`,
        _BOOT_ID: host.repeat(32),
        _HOSTNAME: host,
      });
    const report = await reportOn({ all: [1, 2, 3, 4].flatMap((at) => [record(at, "a"), record(at, "b")]) });
    expect([labelsOf(report), report.inputs[0].rules.reboot]).toEqual([["all (a)", "all (b)"], 0]);
  });

  test.each([
    ["ubuntu", "ubuntu", "web1", "web1"],
    ["web1", "localhost", "web1", "web1"],
    ["web1", "web1.example.com", "web1", "web1.example.com"],
    ["INFO", "WARN", "INFO", "WARN"],
  ])("named %s, %s, %s and %s are one", async (...names) => {
    const messages = ["Started a.service.", "Stopping a.service...", "Stopped a.service.", "Started a.service."];
    const report = await reportOn({ syslog: names.map((host, at) => say(at, host, messages[at])) });
    expect([labelsOf(report), pairsIn(report)]).toEqual([["syslog"], [[2, 3]]]);
  });

  test("join the journal of the name that replaced the first", async () => {
    const log = [say(0, "ubuntu", "Reloading."), say(5, "ada", "Reloading."), say(10, "ada", "Reloading.")];
    expect((await reportOn({ "logs/syslog": log, "beat.ndjson": ticks(0, 10) })).timelines).toHaveLength(1);
  });

  test("include the services of one Compose project", async () => {
    const line = (service, at, message) =>
      `${service}  | ${minute(at).slice(0, 19).replace("T", " ")},000 INFO ${message}`;
    const report = await reportOn([
      line("a-1", 0, "waiting for web to stop"),
      "db-1  | ready to accept connections",
      line("b-1", 1, "exited: web (exit status 1; not expected)"),
    ]);
    expect([labelsOf(report), pairsIn(report)]).toEqual([["input.log (a-1)", "input.log (b-1)"], [[1, null]]]);
  });
});

describe("a folder", () => {
  test("of folders is read to any depth, once, without its hidden ones", async () => {
    const box = sandbox();
    for (const name of ["a/app.log", "b/2026/app.log", ".git/app.log"]) box.write(`logs/${name}`, text(chatter(0, 10)));
    box.write("logs/README.md", "Logs of two hosts.\n");
    symlinkSync(box.path("logs"), box.path("logs/b/loop"));
    expect(labelsOf(await read(box))).toEqual(["logs/a/app.log", "logs/b/2026/app.log"]);
  });

  test("of folders is read although a link in it leads nowhere", async () => {
    const box = sandbox();
    box.write("runs/first/app.log", text(chatter(0, 60)));
    for (const link of ["latest", "latest.log"]) symlinkSync("pruned", box.path(`runs/${link}`));
    const { inputs } = JSON.parse((await box.run(["analyze", "runs", "--json"])).stdout);
    expect(inputs.map(({ file, format }) => `${file} ${format}`)).toEqual([
      "runs/first/app.log dated",
      "runs/latest.log unknown",
    ]);
  });

  test("with files of its own says that its subfolders were not read", async () => {
    const box = sandbox();
    for (const name of ["app.log", "worktrees/app.log"]) box.write(`logs/${name}`, text(chatter(0, 10)));
    const report = await read(box);
    expect([labelsOf(report), report.notes]).toEqual([
      ["logs/app.log"],
      expect.arrayContaining([expect.stringContaining("Did not read 1 subfolder of logs")]),
    ]);
  });
});

test("a relative --since runs up to now, so a journal that stopped is a finding", async () => {
  const hoursAgo = (hours) => Math.round((Date.now() - T0) / 60_000) - 60 * hours;
  const from = hoursAgo(40);
  const journal = ticks(from, from + 600);
  expect((await reportOn(journal, ["--since", "36h"])).gaps).toMatchObject([{ state: "unobserved", backAt: null }]);
  expect((await reportOn(journal, ["--since", minute(hoursAgo(36))])).gaps).toEqual([]);
});
