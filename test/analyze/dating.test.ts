import { utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { argus, expectStatesToFillWindow, reportOn, runOn, second, text } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

const said = (stamps) => stamps.map((stamp) => `${stamp} something happened`);
const syslog = (stamps) => stamps.map((stamp) => `${stamp} box cron[2]: ran`);
const BERLIN = ["--tz", "Europe/Berlin"];

describe("spellings of a time", () => {
  test.each([
    "2026-08-28T13:05:09Z",
    "2026-08-28T15:05:09+02:00",
    "2026-08-28 06:05:09 -0700",
    "2026-08-28 13:05:09,000 UTC",
    "2026/08/28 13:05:09",
    "2026-8-28 1:05:09 PM",
    "2026-08-28 01:05:09 PM",
    "Aug 28 13:05:09",
    "AUG 28 13:05:09",
    "Fri Aug 28 13:05:09 UTC 2026",
    '{"time":1787922309000,"lastRun":"2020-01-01T00:00:00Z"}',
    "deadline=2020-01-01T00:00:00Z time=2026-08-28T13:05:09Z",
    "1787922309 next run at 2020-01-01T00:00:00Z",
    "[28/Aug/2026:15:05:09 +0200]",
    "28.08.2026 13:05:09",
    "8/28/2026 1:05:09 PM",
    "Aug 28, 2026 1:05:09 PM",
    "1787922309",
    "1787922309.000",
    '{"level":30,"time":1787922309000,"pid":1}',
    "ts=1787922309000000000",
    `${"é".repeat(60)} 2026-08-28T13:05:09Z`,
    `{"message":"${"x".repeat(90)}","@timestamp":"2026-08-28T13:05:09Z"}`,
  ])("%s is read", async (stamp) => {
    expect((await reportOn(said([stamp]), ["--year", "2026"])).window.from).toBe("2026-08-28T13:05:09.000Z");
  });

  test("a date that could be read either way is refused until --format says which", async () => {
    const lines = said(["01/02/2026 10:00:00"]);
    expect(await runOn(lines)).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/01\/02\/2026.*--format day-first/),
    });
    expect((await reportOn(lines, ["--format", "month-first"])).window.from).toBe("2026-01-02T10:00:00.000Z");
  });

  test("a year after a zone's abbreviation is kept", async () => {
    expect((await reportOn(said(["Thu Aug 28 15:00:00 CEST 2025"]), BERLIN)).window.from).toBe(
      "2025-08-28T13:00:00.000Z",
    );
  });

  test("a date in an indented line does not hide a silence", async () => {
    const lines = [
      `${second(0)} failed:`,
      `    last ok at ${second(1200)}`,
      `\tretry at ${second(2400)}`,
      `${second(3600)} ok`,
    ];
    expect((await reportOn(lines)).gaps).toMatchObject([{ lastSeen: second(0), backAt: second(3600) }]);
  });

  test("a date that no calendar has is a skipped line", async () => {
    const { inputs } = await reportOn(said(["2026-02-28T10:00:00Z", "2026-02-30T10:00:00Z", "2026-02-28T25:00:00Z"]));
    expect(inputs).toMatchObject([{ skipped: 2, skippedAt: [2, 3] }]);
  });
});

describe("zones", () => {
  test("the system's is assumed, and the note says so", async () => {
    const report = await reportOn(said(["2026-08-28 12:00:00"]), [], { env: { TZ: "America/New_York" } });
    expect(report.window.from).toBe("2026-08-28T16:00:00.000Z");
    expect(report.notes).toContain("No zone in input.log: read as America/New_York (--tz).");
  });

  test.each([
    ["repeated", "2025-10-26", ["01:50", "02:10", "02:30", "02:50", "02:10", "02:30", "02:50", "03:10"], 140],
    ["skipped", "2026-03-29", ["01:30", "01:50", "03:10", "03:30"], 60],
    ["second pass of the repeated", "2025-10-26", ["02:30", "02:50", "03:10"], 40],
  ])("a log through the %s hour has no gap and no disorder", async (_, date, times, minutes) => {
    const { gaps, notes, window } = await reportOn(said(times.map((time) => `${date} ${time}:00`)), BERLIN);
    expect(gaps).toEqual([]);
    expect(notes.join()).not.toContain("steps back");
    expect(Date.parse(window.to) - Date.parse(window.from)).toBe(minutes * 60_000);
  });

  test("a silence inside the repeated hour is found", async () => {
    const { gaps } = await reportOn(said(["2025-10-26 02:40:00", "2025-10-26 02:25:00"]), BERLIN);
    expect(gaps).toMatchObject([{ lastSeen: "2025-10-26T00:40:00.000Z", backAt: "2025-10-26T01:25:00.000Z" }]);
  });

  test("an unknown one is refused", async () => {
    expect(await runOn(said([second(0)]), ["--tz", "Mars/Olympus"])).toMatchObject({
      code: 64,
      stderr: expect.stringContaining("Mars/Olympus"),
    });
  });
});

describe("years", () => {
  const newYear = syslog([
    "Dec 31 23:59:50",
    "Jan  1 00:00:05",
    "Dec 31 23:59:58",
    "Jan  1 00:10:00",
    "Jan  1 00:09:55",
  ]);

  async function savedAt(date, lines) {
    const box = sandbox();
    utimesSync(box.write("syslog", text(lines)), new Date(date), new Date(date));
    return JSON.parse((await box.run(["analyze", "syslog", "--json"])).stdout);
  }

  test("roll over at new year, and not at a step back of seconds", async () => {
    const report = await reportOn(newYear, ["--year", "2024"]);
    expect(report).toMatchObject({
      gaps: [],
      window: { from: "2024-12-31T23:59:50.000Z", to: "2025-01-01T00:10:00.000Z" },
    });
  });

  test("do not turn in a log that runs from newest to oldest", async () => {
    const lines = syslog(["Jan 20 10:00:00", "Jan  2 10:00:00", "Dec 20 10:00:00"]);
    expect((await savedAt("2023-03-01", lines)).window).toEqual({
      from: "2022-12-20T10:00:00.000Z",
      to: "2023-01-20T10:00:00.000Z",
    });
  });

  test("come from the file's date", async () => {
    const report = await savedAt("2023-03-01", newYear);
    expect(report.window.from).toBe("2022-12-31T23:59:50.000Z");
    expect(report.notes.join()).toContain("first line is read as 2022");
  });

  test("never put a line in the future", async () => {
    const [, day, month, , time] = new Date(Date.now() + 3 * 3_600_000).toUTCString().split(" ");
    expect(Date.parse((await reportOn(syslog([`${month} ${day} ${time}`]))).window.to)).toBeLessThan(Date.now());
  });

  test("have a 29 February only when the log does", async () => {
    expect((await savedAt("2023-06-01", syslog(["Feb 28 23:55:00", "Mar  1 00:05:00"]))).gaps).toEqual([]);
    expect((await savedAt("2025-06-01", syslog(["Feb 29 10:00:00"]))).window.from).toBe("2024-02-29T10:00:00.000Z");
  });

  test("and zones come from journalctl's header", async () => {
    const header = "-- Logs begin at Mon 2019-06-03 08:00:00 CEST, end at Tue 2021-03-02 10:00:00 CET. --";
    expect((await reportOn([header, syslog(["Mar  1 12:00:00"])])).window.from).toBe("2021-03-01T11:00:00.000Z");
  });

  test("given with --year start a rotated set, in any order", async () => {
    const files = { syslog: syslog(["Jan  1 00:05:00"]), "syslog.1": syslog(["Dec 31 23:55:00"]) };
    expect(await reportOn(files, ["--year", "2024"])).toMatchObject({
      gaps: [],
      window: { to: "2025-01-01T00:05:00.000Z" },
    });
  });
});

describe("wrong times", () => {
  const real = [0, 60, 120, 9000, 9060].map(argus.status);
  const stray = (year) => argus.status(0).replace("2026", year);

  test.each([
    ["2066 in the middle", real.toSpliced(1, 0, stray("2066"))],
    ["2066 inside the gap", real.toSpliced(3, 0, stray("2066"))],
    ["2066 at the end", [...real, stray("2066")]],
    ["2066 at the start", [stray("2066"), ...real]],
    ["1970 at the start", [stray("1970"), ...real]],
  ])("one line dated %s is set aside, and the real gap survives", async (_, lines) => {
    const report = await reportOn(lines);
    expect(report).toMatchObject({
      gaps: [{ lastSeen: second(120), backAt: second(9000) }],
      window: { from: second(0), to: second(9060) },
    });
    expect(report.notes.join()).toContain("Set aside 1 line");
  });

  test("a stray year-less line does not turn the year", async () => {
    const report = await reportOn(
      syslog(["Aug 28 10:00:00", "Aug 28 10:01:00", "Jan  1 00:00:00", "Aug 28 10:02:00"]),
      ["--year", "2025"],
    );
    expect(report).toMatchObject({ gaps: [], window: { to: "2025-08-28T10:02:00.000Z" } });
  });

  test("a clock set back is noted, and gives no negative time", async () => {
    const report = await reportOn([3600, 4200, 4800, 3700, 4300, 4900, 9000].map(argus.status));
    expect(report.gaps).toMatchObject([{ lastSeen: second(4900), backAt: second(9000) }]);
    expect(report.notes.join()).toContain("steps back by 18m 20s at input.log:4");
    expectStatesToFillWindow(report);
  });
});
