import { utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { minute, reportOn, runOn, T0, text } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

// Every log here is synthetic. Each is written at these minutes, so that its one silence runs from 13:15 to 14:45.
const MINUTES = [785, 790, 795, 885, 890];
const SILENCE = [{ lastSeen: minute(795), backAt: minute(885) }];

function clockAt(at, hoursAhead = 0) {
  const iso = minute(at + 60 * hoursAhead);
  const hms = iso.slice(11, 19);
  const twelve = `${Number(hms.slice(0, 2)) % 12 || 12}${hms.slice(2)}`;
  return { iso: minute(at), hms, twelve, local: `${iso.slice(0, 10)} ${hms}`, epoch: T0 / 1000 + 60 * at, at };
}
const logOf = (write, hoursAhead = 0) => MINUTES.map((at) => write(clockAt(at, hoursAhead)));
const gapsIn = async (lines, flags = []) => (await reportOn(lines, ["--year", "2026", ...flags])).gaps;
const OLD = "2020-01-01T00:00:00Z";

describe("a program's own spelling gives the one silence", () => {
  test.each(
    Object.entries({
      "nginx access": ({ hms }) => `10.0.0.1 - - [28/Aug/2026:${hms} +0000] "GET /?since=${OLD} HTTP/1.1" 200 5`,
      "nginx access over IPv6": ({ hms }) => `2001:db8::10:20:30 - bo [28/Aug/2026:${hms} +0000] "GET / HTTP/2" 200 5`,
      "nginx error": ({ hms }) => `2026/08/28 ${hms} [error] 7#7: *1 open() failed`,
      "Apache error": ({ hms }) => `[Fri Aug 28 ${hms}.000123 2026] [core:notice] [pid 1] AH00094: ready`,
      Redis: ({ hms }) => `1:M 28 Aug 2026 ${hms}.000 * Background saving started`,
      "Redis 3": ({ hms }) => `1:M 28 Aug ${hms}.000 * Background saving started`,
      PostgreSQL: ({ local }) => `${local}.000 UTC [31] LOG:  checkpoint starting: time`,
      MySQL: ({ iso }) => `${iso.slice(0, -1)}123Z 0 [System] [MY-010116] [Server] starting`,
      "MySQL 5.5": ({ hms }) => `260828 ${hms} [Note] InnoDB: started`,
      Hadoop: ({ hms, at }) => `260828 ${hms.replaceAll(":", "")} 9 INFO block blk_17${at}00000111222333 gone`,
      Tomcat: ({ hms }) => `28-Aug-2026 ${hms}.000 INFO [main] Server startup`,
      "java.util.logging": ({ twelve }) => [`Aug 28, 2026 ${twelve}\u202fPM org.example.Job run`, "INFO: ok"],
      log4j: ({ local, at }) => `[${at % 2 ? "INFO " : "ERROR"}] ${local}.000 [pool 1] Job - ok`,
      Python: ({ local }) => `${local},000 - job - INFO - next at ${OLD}`,
      Celery: ({ local }) => `[${local},000: INFO/MainProcess] ok`,
      Gin: ({ hms }) => `[GIN] 2026/08/28 - ${hms} | 200 | 1ms | GET "/"`,
      logrus: ({ iso }) => `level=info msg="moved to time=${OLD}" took=12ms time="${iso}"`,
      klog: ({ hms }) => `W0828 ${hms}.000001       1 leader.go:12] lease of ${OLD}`,
      glog: ({ hms }) => `I20260828 ${hms}.000001 77 main.cc:3] ok`,
      logcat: ({ hms }) => `08-28 ${hms}.000  1702  2395 D Window: ok`,
      CRI: ({ iso }) => `${iso.slice(0, -1)}000123Z stdout F {"time":"${OLD}"}`,
      "docker compose": ({ local, at }) => [`web-1  | ${local} ok`, at % 2 ? Array(5).fill("web-1  | more") : []],
      "JSON under docker compose": ({ iso }) => `web-1  | {"due":"${OLD}","time":"${iso}"}`,
      bunyan: ({ iso }) => JSON.stringify({ name: "a", req: { time: OLD }, msg: "ok", time: iso, v: 0 }),
      pino: ({ epoch }) => JSON.stringify({ level: 30, time: epoch * 1000, msg: "ok" }),
      zap: ({ epoch }) => `{"level":"info","ts":${epoch}.0001,"msg":"ok"}`,
      "zap's console": ({ iso }) => `${iso}\tINFO\tok\t{"time": "${OLD}"}`,
      MongoDB: ({ iso }) => `{"t":{"$date":"${iso.slice(0, -1)}+00:00"},"s":"I","attr":{"time":"${OLD}"}}`,
      "JSON with a key of its own": ({ iso }) => JSON.stringify({ born: OLD, when: iso }),
      Rails: ({ iso }) => `I, [${iso.slice(0, -1)}123 #41]  INFO -- : Started GET "/" at 2020-01-01 00:00:00 +0000`,
      "Rails in development": ({ local }) => [`Started GET "/" for ::1 at ${local} +0000`, "Processing", "Completed"],
      auditd: ({ epoch }) => `type=SYSCALL msg=audit(${epoch}.000:45): arch=c000003e`,
      "RFC 5424": ({ iso }) => `<34>1 ${iso} box app 1 - - ok`,
      "Event Viewer": ({ twelve }) => `Information,8/28/2026 ${twelve} PM,Service Control Manager,7036,None,ok`,
      "PowerShell's JSON": ({ epoch }) => `{"Id":7036,"TimeCreated":"\\/Date(${epoch}000)\\/"}`,
      "Windows in Chinese": ({ twelve }) => `信息\t2026/8/28 下午 ${twelve}\tok`,
      "a date and a time in two columns": ({ hms }) => `11,08/28/26,${hms},Renew,10.0.0.7`,
      "a number in the next column": ({ local }) => `${local},4,ok`,
      "a no-break space": ({ hms }) => `2026-08-28\u00a0${hms} ok`,
      "lower-case pm": ({ twelve }) => `2026-08-28 0${twelve} pm ok`,
      "p.m.": ({ twelve }) => `28/08/2026 ${twelve}\u00a0p.\u00a0m. ok`,
      "PM with the message glued on": ({ twelve, at }) => `8/28/2026 ${twelve} PM${at % 2 ? "job done" : OLD}`,
      "a French month": ({ hms }) => `août 28 ${hms} box job[4]: 2020-01-01 00:00:00 ok`,
      "a Russian month": ({ hms }) => `28 авг 2026 ${hms} ok`,
      "a Japanese month": ({ hms }) => ` 8月 28 ${hms} box job[4]: ok`,
      "a month in full": ({ hms }) => `Friday, August 28, 2026 ${hms} ok`,
    }),
  )("%s", async (_, write) => {
    expect(await gapsIn(logOf(write))).toMatchObject(SILENCE);
  });
});

describe("a line's time is its own stamp", () => {
  test("in JSON it is the top-level key, however long the line", async () => {
    const write = ({ iso, at }) => JSON.stringify({ log: `${OLD} ${"x".repeat(at % 2 ? 9000 : 0)}`, time: iso });
    expect(await reportOn(logOf(write))).toMatchObject({ gaps: SILENCE, inputs: [{ skipped: 0 }] });
  });

  test.each([
    ["a time= in a value", { msg: "took time=12ms" }],
    ["a key quoted in a value", { msg: `got {"timestamp":"${OLD}"} \\` }],
    ["a nested key", { job: { timestamp: OLD }, list: [{ timestamp: OLD }] }],
    ["a duration named time", { time: 12 }],
  ])("and never %s", async (_, extra) => {
    const lines = logOf(({ iso, at }) => JSON.stringify({ ...(at % 2 ? extra : {}), timestamp: iso }));
    expect(await reportOn(lines)).toMatchObject({ gaps: SILENCE, inputs: [{ skipped: 0 }] });
  });

  test("a date in a message's next line does not hide the silence", async () => {
    const lines = logOf(({ iso }) => `${iso} ok`).toSpliced(3, 0, `will retry at ${minute(820)}`);
    expect(await gapsIn(lines)).toMatchObject(SILENCE);
  });

  test("a CSV's late column is found, past quoted commas and an older date", async () => {
    const rows = logOf(({ local }) => `7,"${'a, ""b"" '.repeat(50)}",${OLD},${local}`);
    expect(await gapsIn(["id,message,born,logged", rows])).toMatchObject(SILENCE);
  });

  test("a log in which every line has an at and a network's bridge is no journal", async () => {
    const { inputs } = await reportOn(logOf(({ iso }) => JSON.stringify({ at: iso, bridge: "br0" })));
    expect(inputs).toMatchObject([{ format: "dated", skipped: 0 }]);
  });

  test("one line with an at and a bridge does not make a journal", async () => {
    const lines = logOf(({ iso, at }) => JSON.stringify({ at: iso, bridge: at === 790 ? "br0" : undefined }));
    for (const flags of [[], ["--kick", "restarting", "--exit", "died"]])
      expect(await reportOn(lines, flags)).toMatchObject({ gaps: SILENCE, inputs: [{ format: "dated" }] });
  });

  test("a word after the time is neither a half of the day nor a zone", async () => {
    const morning = ["04:00:00", "04:10:00"].map((time) => `28.08.2026 ${time} PM2 is up`);
    expect((await reportOn(morning)).window.from).toBe(minute(240));
    expect(await gapsIn(logOf(({ local, at }) => `${local} ${at === 790 ? "PST file" : "ok"}`))).toMatchObject(SILENCE);
  });

  test("twelve o'clock is read in both halves of the day", async () => {
    const { window } = await reportOn(["2026-08-28 12:00:00 am ok", "2026-08-28 12:00:00 pm ok"]);
    expect(window).toEqual({ from: minute(0), to: minute(720) });
  });
});

describe("what cannot be dated is refused, with the cause", () => {
  const refusal = (pattern) => ({ code: 3, stderr: expect.stringMatching(pattern) });

  test.each([
    ["an id like an epoch", ({ epoch }) => `INFO deleting block ${epoch}`],
    ["a date after a bare time of day", ({ hms, iso }) => `${hms} next run ${iso}`],
    ["dates in a few messages", ({ at, iso }) => `[${at}.0] ${at % 10 ? "link up" : `lease ends ${iso}`}`],
  ])("%s", async (_, write) => {
    expect(await runOn(logOf(write))).toMatchObject(refusal(/no line has a date and a time of its own/));
  });

  test.each([
    ["most of a log", 5, 6],
    ["a part of a long log, which no sample holds", 20_000, 10],
  ])("a silence filled by stamps of an unknown spelling: %s", async (_, dated, undated) => {
    const lines = [
      Array(dated).fill(`${minute(0)} ok`),
      Array(undated).fill("Frimaire 3 00:30:00 ok"),
      Array(dated > 5 ? 3 * dated : 0).fill(`${minute(60)} ok`),
    ];
    const log = dated > 5 ? lines : [lines[0].slice(1), lines[1], `${minute(60)} ok`];
    expect(await runOn(log)).toMatchObject(
      refusal(/cannot be dated as the others are, such as line \d+.*--format dated/),
    );
    expect(await gapsIn(log, ["--format", "dated"])).toMatchObject([{ lastSeen: minute(0), backAt: minute(60) }]);
  });

  test("but not a stack trace before a silence, or a table of dates that fills none", async () => {
    const [trace, table] = [Array(30).fill("Caused by: no answer since 12:00:00"), Array(30).fill(`| 7 | ${OLD} |`)];
    const lines = logOf(({ iso, at }) => [`${iso} ok`, at === 795 ? trace : at === 785 ? table : []]);
    expect(await gapsIn(lines)).toMatchObject(SILENCE);
  });

  test("a two-digit year, until a flag that the refusal names says where it stands", async () => {
    const lines = logOf(({ hms }) => `26/08/28 ${hms} INFO Executor: ok`);
    expect(await runOn(lines)).toMatchObject(refusal(/26\/08\/28.*--format year-first/));
    expect(await gapsIn(lines, ["--format", "year-first"])).toMatchObject(SILENCE);
  });
});

describe("a zone's abbreviation", () => {
  const postgres = (stamps) => stamps.map((stamp) => `${stamp} [9] LOG:  ok`);

  test.each([
    ["CEST", 2],
    ["PDT", -7],
    ["ACST", 9.5],
    ["-03", -3],
  ])("%s has one meaning, and is the zone", async (name, hours) => {
    expect(await gapsIn(logOf(({ local }) => `${local} ${name} [9] LOG:  ok`, hours))).toMatchObject(SILENCE);
  });

  test("invents no silence in spring, and hides none in autumn", async () => {
    expect(await gapsIn(postgres(["2026-03-29 01:55:00 CET", "2026-03-29 03:00:00 CEST"]))).toEqual([]);
    expect(await gapsIn(postgres(["2026-10-25 02:10:00 CEST", "2026-10-25 02:20:00 CET"]))).toMatchObject([
      { lastSeen: "2026-10-25T00:10:00.000Z", backAt: "2026-10-25T01:20:00.000Z" },
    ]);
  });

  test("with several meanings is settled by --tz, and named in a note", async () => {
    const lines = logOf(({ local }) => `${local} IST [9] LOG:  ok`, 5.5);
    expect(await gapsIn(lines, ["--tz", "Asia/Kolkata"])).toMatchObject(SILENCE);
    expect((await reportOn(lines)).notes).toContain("IST in input.log could mean several zones: read as UTC (--tz).");
  });

  test("in the path of a TZ variable is the system's zone", async () => {
    const env = { TZ: ":/usr/share/zoneinfo/Europe/Berlin" };
    const lines = ["2026-01-15 00:00:00 ok", "2026-07-01 00:00:00 ok"];
    expect((await reportOn(lines, [], { env })).window).toEqual({
      from: "2026-01-14T23:00:00.000Z",
      to: "2026-06-30T22:00:00.000Z",
    });
  });
});

test("a journal in French is systemd's, and its crash loop is found", async () => {
  const crash = "systemd[1]: mail.service: Main process exited, code=exited, status=1/FAILURE";
  const lines = [10, 20, 30].flatMap((at) => [
    `déc. 03 09:00:${at} box systemd[1]: Started mail.service - Mail.`,
    `déc. 03 09:00:${at} box mail[7]: 2020-01-01 00:00:00 hello`,
    `déc. 03 09:00:${at + 1} box ${crash}`,
  ]);
  expect(await reportOn(lines, ["--year", "2025"])).toMatchObject({
    inputs: [{ format: "systemd", skipped: 0 }],
    window: { from: "2025-12-03T09:00:10.000Z" },
    gaps: [],
    crashLoops: [{ session: "mail.service" }],
  });
});

describe("files with no year, and no --year", () => {
  async function reportOnSaved(files) {
    const box = sandbox();
    for (const [name, [savedAt, ...stamps]] of Object.entries(files)) {
      const lines = stamps.map((stamp) => `${stamp} box cron[2]: ran`);
      utimesSync(box.write(name, text(lines)), new Date(savedAt), new Date(savedAt));
    }
    return JSON.parse((await box.run(["analyze", ...Object.keys(files), "--json", "--min-silence", "9d"])).stdout);
  }

  test("are one log over the new year, though only the newer could not be this year's", async () => {
    const report = await reportOnSaved({
      syslog: ["2024-01-02", "Jan  2 00:00:00", "Jan  8 00:00:00"],
      "syslog.1": ["2024-01-02", "Dec 26 00:00:00", "Jan  1 23:50:00"],
    });
    expect(report).toMatchObject({ gaps: [], timelines: [{}] });
    expect(report.window).toEqual({ from: "2022-12-26T00:00:00.000Z", to: "2023-01-08T00:00:00.000Z" });
  });

  test("are not pulled back by a rotation that was saved years before", async () => {
    const { window } = await reportOnSaved({
      syslog: ["2024-03-02", "Mar  1 00:00:00"],
      "syslog.1": ["2021-02-02", "Feb  1 00:00:00"],
    });
    expect(window).toEqual({ from: "2021-02-01T00:00:00.000Z", to: "2024-03-01T00:00:00.000Z" });
  });
});

describe("a very long line", () => {
  const token = "a".repeat(4_000_000);

  test("is read whole by the default rules", async () => {
    const lines = [
      `${minute(0)} ${token} outcome=kicked_stuck task=7`,
      `${minute(0.1)} msg="\\"${"a ".repeat(1_000_000)}" session exited task=7`,
    ];
    expect((await reportOn(lines)).kicks).toMatchObject([{ session: "7", exit: { line: 2 } }]);
  });

  test("shows a user's pattern only its first 4,096 bytes", async () => {
    const lines = [4000, 4100].map((length) => `${minute(0)} ${token.slice(0, length)} web restarts ${token}`);
    const { kicks } = await reportOn(lines, ["--kick", "(?<session>\\S+) restarts", "--exit", "(?<session>x) died"]);
    expect(kicks).toMatchObject([{ session: "web", line: 1 }]);
  });
});
