import { execFileSync, spawn } from "node:child_process";
import { appendFileSync, chmodSync, existsSync, mkdirSync, statSync, truncateSync, writeSync } from "node:fs";
import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tickSchema } from "../../src/model/tick.js";
import { appendLine } from "../../src/system/append.js";
import { built, needBuild } from "../support/built.js";
import { isRunning } from "../support/processes.js";
import { hangingProbe, record, STEADY } from "../support/recording.js";
import { eventually, outputOf, sandbox, scratch } from "../support/sandbox.js";

// Each recorder signs its tick with a cadence of its own.
const startNumbered = (box, number) => box.start(["heartbeat", "--once", "--every", `${number}s`]);

describe("a tick", () => {
  test("holds every field of format 1, in a private file", async () => {
    const box = sandbox();
    const before = Date.now();
    const tick = await record(box, { source: STEADY, fleet: "docs", host: "ada", every: "90s" });
    expect(tickSchema.parse(tick)).toEqual(tick);
    expect(tick).toMatchObject({ v: 1, host: "ada", fleet: "docs", every: 90, uptime: expect.any(Number) });
    expect(Object.keys(tick)).toEqual(expect.arrayContaining(["busy", "boot", "awake"]));
    expect(Date.parse(tick.at)).toBeGreaterThanOrEqual(before);
    expect(statSync(box.journal).mode & 0o777).toBe(0o600);
  });

  test("is written even with nothing to measure, and stderr says what to do", async () => {
    const box = sandbox();
    const result = await box.run(["--once"], { launcher: "heartbeat" });
    expect(result).toMatchObject({ code: 0, stdout: "", stderr: expect.stringContaining("quietgap init") });
    expect(box.ticks()).toMatchObject([{ bridge: "?", sessions: "?", open: "?", busy: "?" }]);
  });

  test("goes to --file, and nowhere with --dry-run", async () => {
    const box = sandbox();
    box.configure({ source: STEADY });
    await box.run(["heartbeat", "--once", "--file", "new/folder/j.ndjson"]);
    expect(box.records("new/folder/j.ndjson")).toMatchObject([{ bridge: "up" }]);
    expect(JSON.parse((await box.run(["heartbeat", "--dry-run"])).stdout).sessions).toEqual(["w1"]);
    expect(existsSync(box.path(".local"))).toBe(false);
  });

  test("keeps the host name of the first tick when the host's own changes", async () => {
    const box = sandbox();
    const renamed = box.write("rename.cjs", 'require("node:os").hostname = () => "cafe-wifi-17";');
    const options = { nodeFlags: ["--require", renamed] };
    expect((await record(box, { source: STEADY })).host).toBe(hostname());
    expect((await record(box, undefined, options)).host).toBe(hostname());
    expect((await record(sandbox(), { source: STEADY }, options)).host).toBe("cafe-wifi-17");
  });

  test.each([[[]], [["--every", "5"]], [["--every", "30d"]], [["--once", "--file", ""]], [["--once", "extra"]]])(
    "is not written for the usage error %j",
    async (flags) => {
      const box = sandbox();
      const { code, stderr } = await box.run(["heartbeat", ...flags]);
      expect({ code, written: existsSync(box.journal) }).toEqual({ code: 64, written: false });
      expect(stderr).not.toMatch(/^\s+at /m);
    },
  );
});

describe("the journal", () => {
  test("gives a torn last line its newline, and changes no byte", async () => {
    const box = sandbox();
    const torn = '{"at":"2026-08-28T09:20:00Z"}\n{"at":"2026-08';
    box.write(box.journal, torn);
    box.configure({ source: STEADY });
    await box.run(["heartbeat", "--once"]);
    const text = box.read(box.journal);
    expect(text.slice(0, torn.length + 1)).toBe(`${torn}\n`);
    expect(JSON.parse(text.slice(torn.length + 1)).bridge).toBe("up");
  });

  test("is appended to without being read, however large", async () => {
    const box = sandbox();
    const size = 5 * 2 ** 30;
    truncateSync(box.write(box.journal, ""), size);
    box.configure({ source: STEADY });
    expect((await box.run(["heartbeat", "--once"])).code).toBe(0);
    expect(statSync(box.journal).size).toBeGreaterThan(size);
  });

  test("starts afresh after logrotate moves it, even in mid-measurement", async () => {
    const box = sandbox();
    await record(box, { source: STEADY });
    await record(box, { source: { ...STEADY, bridge: ["mv", box.journal, `${box.journal}.1`] } });
    expect([box.records(`${box.journal}.1`).length, box.ticks().length]).toEqual([1, 1]);
  });

  test("holds every tick that exited 0 when recorders are killed at random moments", { tags: "slow" }, async () => {
    const box = sandbox();
    needBuild();
    const started = performance.now();
    await record(box, { source: STEADY }, { launcher: "quietgap" });
    const lifetime = performance.now() - started;
    const moments = fc.sample(fc.noBias(fc.integer({ min: 0, max: 150 })), { seed: 828, numRuns: 40 });
    const survivors = [300];
    for (const [index, percent] of [0, ...moments].entries()) {
      const { child, done } = startNumbered(box, index + 1);
      await Promise.race([done, sleep((lifetime * percent) / 100)]);
      child.kill("SIGKILL");
      if ((await done).code === 0) survivors.push(index + 1);
    }
    expect(survivors.length).toBeLessThan(moments.length + 2);
    expect((await startNumbered(box, 999).done).code).toBe(0);
    expect(box.ticks().map(({ every }) => every)).toEqual(expect.arrayContaining([...survivors, 999]));
  });
});

describe("a short write", () => {
  const LINE = '{"tick":1}';
  const linesAfter = (write) => {
    const box = sandbox();
    appendLine(box.write("j", "old\n"), LINE, (fd, bytes) => write(fd, bytes, box.path("j")));
    return box.read("j").split("\n");
  };
  const onlyFirst = (fault) => {
    let calls = 0;
    return (fd, bytes, path) => (calls++ === 0 ? fault(fd, bytes, path) : writeSync(fd, bytes));
  };

  test.each([0, 1, LINE.length - 1, LINE.length])("of %i bytes leaves the line there once, whole", (length) => {
    const lines = linesAfter(onlyFirst((fd, bytes) => writeSync(fd, bytes.subarray(0, length))));
    expect(lines.filter((line) => line === LINE)).toHaveLength(1);
    expect([lines[0], lines.at(-1)]).toEqual(["old", ""]);
  });

  test("by a recorder killed just before ours does not swallow our line", () => {
    const tornFirst = (fd, bytes, path) => appendFileSync(path, '{"ti') ?? writeSync(fd, bytes);
    expect(linesAfter(onlyFirst(tornFirst))).toContain(LINE);
  });

  test("that keeps happening is a failure", () => {
    expect(() => linesAfter((fd, bytes) => writeSync(fd, bytes.subarray(0, 2)))).toThrow(/cannot write .*cut short/);
  });
});

describe("exit 3 names the file and the cause", () => {
  const refusal = (path, cause) => ({
    code: 3,
    stderr: expect.stringMatching(`^quietgap: cannot write ${path}: .*${cause}.*\n$`),
  });

  test("into a named pipe that nobody reads", async () => {
    const box = sandbox();
    box.configure({ source: STEADY });
    execFileSync("mkfifo", [box.path("pipe")]);
    expect(await box.run(["heartbeat", "--once", "--file", "pipe"])).toMatchObject(refusal(box.path("pipe"), "ENXIO"));
  });

  test.skipIf(!existsSync("/dev/full"))("on a full disk", async () => {
    const box = sandbox();
    box.configure({ source: STEADY });
    expect(await box.run(["heartbeat", "--once", "--file", "/dev/full"])).toMatchObject(refusal("/dev/full", "ENOSPC"));
  });

  test("when room runs out in mid-line, and the next tick is whole", async () => {
    const box = sandbox();
    box.configure({ source: STEADY, fleet: "x".repeat(2000) });
    const args = ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, built("bin/heartbeat.cjs"), "--once"];
    expect(await outputOf(spawn("sh", args, { env: box.env }))).toMatchObject(refusal(box.journal, "EFBIG"));
    await box.run(["heartbeat", "--once"]);
    const [torn, whole] = box.read(box.journal).split("\n");
    expect(torn).toMatch(/^\{.*x$/);
    expect(JSON.parse(whole).bridge).toBe("up");
  });

  test.each(["--once", "--dry-run"])("in a read-only folder, with %s", async (flag) => {
    const box = sandbox();
    box.configure({ source: { type: "argus" }, journal: box.path("locked/j") });
    mkdirSync(box.path("locked"), 0o555);
    for (const folder of [scratch.root, box.home]) chmodSync(folder, 0o755);
    // Root may write anywhere. The code is loaded first, since another user may not be able to read the checkout.
    const script = `const { main } = require(process.argv[1]); if (!process.getuid()) process.setuid(65534); main(["${flag}"])`;
    const result = await outputOf(
      spawn(process.execPath, ["-e", script, built("dist/bundles/heartbeat.cjs")], { env: box.env }),
    );
    expect(result).toMatchObject(refusal(box.path("locked/j"), "EACCES"));
  });

  test.each(["--once", "--dry-run"])("when a folder stands in the journal's place, with %s", async (flag) => {
    const box = sandbox();
    box.configure({ source: STEADY, journal: box.home });
    expect(await box.run(["heartbeat", flag])).toMatchObject(refusal(box.home, "EISDIR"));
  });
});

test.each(["SIGINT", "SIGTERM", "SIGHUP"])("%s in mid-measurement leaves no probe and no line", async (signal) => {
  const box = sandbox();
  const probe = hangingProbe(box);
  box.configure({ source: { ...STEADY, sessions: probe.command }, timeout: "5m" });
  const { child, done } = box.start(["heartbeat", "--once"]);
  const pids = await probe.pids();
  child.kill(signal);
  expect(await done).toMatchObject({ signal, stderr: "" });
  await eventually(() => !pids.some(isRunning));
  expect(existsSync(box.journal)).toBe(false);
});
