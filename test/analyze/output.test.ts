import { spawn } from "node:child_process";
import { linkSync, openSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv";
import widthOf from "fast-string-width";
import { describe, expect, test } from "vitest";
import { generate } from "../../bench/generators/index.mjs";
import { built } from "../support/built.js";
import { argus, NOBODY, reportOn, runOn, text, tick, ticks } from "../support/logs.js";
import { outputOf, PROJECT, sandbox } from "../support/sandbox.js";

const SAMPLES = ["samples/daemon.log", "samples/overnight"].map((name) => join(PROJECT, name));
const HOSTILE = "\x1b[2J\x9b<img src=x onerror=alert(1)>|```[a](http://x) @all\u202e\n# 世界";
const hostileLog = [argus.kick(0, "1", JSON.stringify(HOSTILE)), argus.exit(1), argus.status(9000)];
const analyze = async (args, options) => (await sandbox().run(["analyze", ...args], options)).stdout;
const rowOf = (screen, label) =>
  screen
    .split("\n")
    .find((line) => line.startsWith(label))
    .split("│")[1];

describe("the terminal report", () => {
  test.each([40, 80, 132])("fits %i columns", async (columns) => {
    const env = { COLUMNS: `${columns}` };
    const screens = [
      ...(await Promise.all(SAMPLES.map((path) => analyze([path], { env })))),
      (await runOn(hostileLog, [], { env })).stdout,
    ];
    for (const screen of screens) expect(Math.max(...screen.split("\n").map((line) => widthOf(line)))).toBe(columns);
  });

  test.each(["argus", "claude", "journal"])("stays within two screens for a large %s log", async (format) => {
    const path = sandbox().path("large.log");
    generate(format, path, { bytes: 8e6, days: 20, gapShare: 0.005 });
    expect((await analyze([path])).split("\n").length).toBeLessThan(75);
  });

  test("draws a hole at its true width, and neither it nor an unknown as zero", async () => {
    const lines = [ticks(0, 60), ticks(540, 600), ticks(605, 660, { sessions: "?" }), ticks(665, 700)];
    const screen = (await runOn(lines, [], { env: { COLUMNS: "150" } })).stdout;
    expect(rowOf(screen, "state")).toMatch(/^█{12} {96}█{13}\?{12}█{7}$/);
    expect(screen).toMatch(/^ +2 ┤─{12} {96}─{13} {12}─{7}\n +1 ┤\n +0 ┤\n/m);
  });

  test("never hides a gap that is shorter than a column", async () => {
    const screen = (await runOn([ticks(0, 5000), tick(5005, NOBODY), ticks(5010, 9000)])).stdout;
    expect(rowOf(screen, "state")).toMatch(/^█+▄█+$/);
  });

  test("wraps a name or an id of a megabyte", async () => {
    const long = "x".repeat(1e6);
    const files = {
      "daemon.log": [argus.kick(0, "1", long)],
      "journal.ndjson": [tick(0, { sessions: [long] }), tick(5, NOBODY)],
    };
    const { code, stdout } = await runOn(files);
    expect(code).toBe(0);
    expect(stdout).not.toMatch(/.{81}/);
  });

  test("has colour only when asked, and shows a log's control codes as text", async () => {
    expect((await runOn(hostileLog)).stdout).toSatisfy(
      (screen) => screen.includes("\\x1b[2J") && !/[^\n\P{Cc}]|\u202e/u.test(screen),
    );
    expect((await runOn(hostileLog, [], { env: { FORCE_COLOR: "1" } })).stdout).toContain("\x1b[1m");
    for (const flag of ["--json", "--ndjson"])
      expect((await runOn(hostileLog, [flag])).stdout).not.toMatch(/[^\n\P{Cc}]/u);
  });
});

describe("every form", () => {
  test.each(SAMPLES)("tells the same story of %s", async (sample) => {
    const box = sandbox();
    const json = JSON.parse((await box.run(["analyze", sample, "--json", "--html", "page.html"])).stdout);
    const flat = (form) => form.replace(/\s+/g, " ");
    for (const form of [
      await analyze([sample]),
      await analyze([sample, "--markdown"]),
      box.read("page.html").replace(/<[^>]+>/g, " "),
    ])
      expect(flat(form)).toContain(json.summary);
    const records = (await analyze([sample, "--ndjson"])).trimEnd().split("\n").map(JSON.parse);
    for (const type of ["gap", "kick", "exit"]) {
      expect(records.filter((record) => record.type === type)).toEqual(
        json[`${type}s`].map((item) => ({ type, ...item })),
      );
    }
    const times = records.map(({ at, lastSeen }) => at ?? lastSeen);
    expect(times).toEqual(times.toSorted());
  });

  test("of JSON, and each tick, fits its published schema", async () => {
    const validator = (name) =>
      new Ajv({ validateFormats: false }).compile(
        JSON.parse(readFileSync(built(`dist/schemas/${name}.schema.json`), "utf8")),
      );
    const [isReport, isTick] = [validator("report"), validator("tick")];
    for (const sample of [...SAMPLES, join(PROJECT, "test/fixtures/format-1")]) {
      const report = JSON.parse(await analyze([sample, "--json"]));
      expect(isReport(report), JSON.stringify(isReport.errors)).toBe(true);
      expect(isReport({ ...report, window: { from: 0, to: 1 } })).toBe(false);
    }
    expect(
      sandbox()
        .records(join(SAMPLES[1], "heartbeat.ndjson"))
        .every((line) => isTick(line)),
    ).toBe(true);
    expect(isTick({ at: "now" })).toBe(false);
  });

  test("keeps a hostile name inert in Markdown", async () => {
    const markdown = (await runOn(hostileLog, ["--markdown"])).stdout;
    const [, fence, chart] = /^(`{3,})text\n(.*?)\n\1$/ms.exec(markdown);
    expect(chart).not.toContain(fence);
    const prose = markdown.replace(chart, "");
    expect(prose).toContain("&lt;img src=x onerror=alert(1)&gt;\\|\\`\\`\\`\\[a\\]");
    expect(prose).not.toMatch(/<img|:\/\/|@all|^# |[^\n\P{Cc}]/mu);
  });
});

describe("--html", () => {
  test.each([
    ["an input", "daemon.log"],
    ["a symbolic link to an input", "soft.html"],
    ["a hard link to an input", "hard.html"],
    ["a journal that is no input", "other.ndjson"],
    ["a log that is no input", "other.log"],
    ["a log that cannot be read as it is", "either-way.log"],
    ["the configured journal, though there is none yet", ".local/state/quietgap/heartbeat.ndjson"],
  ])("refuses %s", async (_, out) => {
    const box = sandbox();
    const files = {
      "daemon.log": text(hostileLog),
      "other.log": text(hostileLog),
      "other.ndjson": text(ticks(0, 10)),
      "either-way.log": "01/02/2026 09:00:00 ok\n",
    };
    for (const [name, content] of Object.entries(files)) box.write(name, content);
    symlinkSync("daemon.log", box.path("soft.html"));
    linkSync(box.path("daemon.log"), box.path("hard.html"));
    expect(await box.run(["analyze", "daemon.log", "--html", out])).toMatchObject({ code: 64, stdout: "" });
    for (const [name, content] of Object.entries(files)) expect(box.read(name)).toBe(content);
  });

  test("refuses the rules file", async () => {
    const box = sandbox();
    const rules = JSON.stringify({ name: "mine", rules: [{ kind: "kick", match: "stop {session}" }] });
    box.write("rules.json", rules);
    expect((await box.run(["analyze", SAMPLES[0], "--rules", "rules.json", "--html", "rules.json"])).code).toBe(64);
    expect(box.read("rules.json")).toBe(rules);
  });

  test("replaces an earlier page, and names one that it cannot write", async () => {
    const box = sandbox();
    for (const sample of SAMPLES) expect((await box.run(["analyze", sample, "--html", "page.html"])).code).toBe(0);
    expect(box.read("page.html")).toContain("12h 36m");
    expect(await box.run(["analyze", SAMPLES[0], "--html", "page.html/x"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("cannot write page.html/x"),
    });
  });

  test("leaves nothing behind on Ctrl-C", async () => {
    const box = sandbox();
    const child = spawn(process.execPath, [built("bin/analyze.cjs"), "-", "--html", "page.html"], {
      cwd: box.home,
      env: box.env,
    });
    await new Promise((taken) => child.stdin.write(text(hostileLog).repeat(5000), taken));
    child.kill("SIGINT");
    expect(await outputOf(child)).toMatchObject({ signal: "SIGINT", stderr: "" });
    expect(readdirSync(box.home)).toEqual([]);
  });
});

describe("the output stream", () => {
  test.each(["--json", "--ndjson"])("closed early, ends %s in silence", async (flag) => {
    const box = sandbox();
    generate("claude", box.path("large.log"), { bytes: 3e6 });
    const { child, done } = box.start(["analyze", "large.log", flag]);
    child.stdout.once("data", () => child.stdout.destroy());
    expect(await done).toMatchObject({ code: 0, stderr: "" });
  });

  test.skipIf(process.platform !== "linux")("on a full disk is exit 3", async () => {
    const result = await sandbox().run(["analyze", SAMPLES[0]], {
      stdio: ["ignore", openSync("/dev/full", "w"), "pipe"],
    });
    expect(result).toMatchObject({ code: 3, stderr: expect.stringContaining("no space left") });
  });
});

test.each([
  ["--since", "yesterdayish"],
  ["--since", "2026-13-45"],
  ["--min-silence", "30"],
  ["--within", "0s"],
  ["--year", "26"],
  ["--format", "xml"],
  ["--json", "--markdown"],
  ["--nonsense"],
])("the mistake %s %s is exit 64, with no stack trace", async (...flags) => {
  const { code, stdout, stderr } = await runOn(
    hostileLog,
    flags.filter((flag) => typeof flag === "string"),
  );
  expect({ code, stdout }).toEqual({ code: 64, stdout: "" });
  expect(stderr).toContain(flags[0]);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test("a report that lists a revive's refusal says since when", async () => {
  const refusal = JSON.stringify({
    v: 1,
    at: JSON.parse(tick(140)).at,
    action: "refuse",
    revival: "docs",
    reason: "bridge down",
    host: "ada",
  });
  const { summary } = await reportOn({
    "heartbeat.ndjson": [ticks(0, 130), ticks(135, 200, NOBODY)],
    "actions.ndjson": [refusal],
  });
  expect(summary).toContain("Revive refused from 02:20: bridge down.");
});
