import { execFileSync } from "node:child_process";
import { appendFileSync, symlinkSync, truncateSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { argus, claude, minute, NOBODY, pairsIn, reportOn, runOn, second, text, tick, ticks } from "../support/logs.js";
import { sandbox } from "../support/sandbox.js";

const LOG = [argus.start(0), argus.kick(10), argus.exit(11), argus.start(12), argus.status(9000), argus.crash(9001)];
const JOURNAL = [...ticks(0, 30), ...ticks(35, 60, NOBODY), ...ticks(65, 70)];
const essence = ({ summary, window, pairing, timelines }) => ({
  summary,
  window,
  pairing,
  totals: timelines.map(({ totals }) => totals),
});

describe.each([
  ["a log", LOG],
  ["a journal", JOURNAL],
])("%s gives the same answer", (_, lines) => {
  test.each([
    ["gzipped", () => gzipSync(text(lines))],
    [
      "gzipped in two members",
      () => Buffer.concat([gzipSync(text(lines.slice(0, 2))), gzipSync(text(lines.slice(2)))]),
    ],
    ["with a BOM and CRLF", () => `\uFEFF${lines.join("\r\n")}\r\n`],
    ["with no final newline", () => lines.join("\n")],
    ["with blank lines and trailing spaces", () => `\n${lines.join("  \n \n")}`],
    ["in colour", () => text(lines.map((line) => `\x1b[2m${line.slice(0, 12)}\x1b[0;32m${line.slice(12)}\x1b[K`))],
    ["under a title", () => `Incident log, exported from the box\n=====\n${text(lines)}`],
    [
      "pasted from a ticket",
      () => text(["Here it is:", "```", lines.map((line) => `>   ${line}`), "```", "Any idea?"]),
    ],
    [
      "with a stack trace",
      () => text(lines.toSpliced(2, 0, "panic: oh no", "\tmain.go:12 +0x1d", `\t${argus.kick(10.5, "9")}`)),
    ],
    ["with NULs before a line", () => text(lines.with(1, `${"\0".repeat(300)}${lines[1]}`))],
    ["with its older half after its newer", () => text([lines.slice(4), lines.slice(0, 4)])],
    ["with some lines twice", () => text([lines.slice(0, 4), lines.slice(1)])],
    ["newest first", () => text(lines.toReversed())],
  ])("%s", async (_, save) => {
    expect(essence(await reportOn({ "input.log": save() }))).toEqual(essence(await reportOn(lines)));
  });

  test("on standard input, plain or gzipped", async () => {
    const expected = essence(await reportOn(lines));
    for (const input of [text(lines), gzipSync(text(lines))])
      expect(essence(await reportOn({}, ["-"], { input }))).toEqual(expected);
  });
});

test("a journal from another recorder may hold nulls, `date`'s times, and its host in any case", async () => {
  const respell = (line, index) => {
    const at = JSON.parse(line).at.replace("T", " ").replace(".000Z", "+0000");
    return JSON.stringify({ ...JSON.parse(line), at, why: null, host: index === 3 ? "ADA." : "ada" });
  };
  expect(essence(await reportOn(JOURNAL.map(respell)))).toEqual(essence(await reportOn(JOURNAL)));
});

describe("several files", () => {
  test("a kick in daemon.log.1.gz pairs with its exit in daemon.log, and shared lines count once", async () => {
    const report = await reportOn({
      "daemon.log": [LOG[0], ...LOG.slice(2)].slice(1),
      "daemon.log.1.gz": gzipSync(text(LOG.slice(0, 2))),
      "daemon.log.bak": LOG,
    });
    expect(report.pairing).toMatchObject({ kicks: 1, paired: 1 });
    expect(report.exits).toHaveLength(1);
    const rotated = await reportOn({ "daemon.log": LOG.slice(2), "daemon.log.1.gz": gzipSync(text(LOG.slice(0, 2))) });
    expect(rotated.kicks).toMatchObject([{ file: "daemon.log.1.gz", exit: { file: "daemon.log", line: 1 } }]);
  });

  test("of different formats are each told by content, whatever their names", async () => {
    const { inputs } = await reportOn({
      "a.txt": LOG,
      "b.txt": JOURNAL,
      "c.txt": [claude.bg(0, "spawned a1 (shell)")],
    });
    expect(inputs.map(({ format }) => format)).toEqual(["argus", "journal", "claude"]);
  });

  test("that ran side by side keep their own silences", async () => {
    const every = (step) => Array.from({ length: 7200 / step + 1 }, (_, index) => `${second(index * step)} hello`);
    const { gaps, timelines } = await reportOn({ "busy.log": every(60), "sparse.log": every(7200) });
    expect(gaps.map((gap) => timelines[gap.timeline].label)).toEqual(["sparse.log"]);
  });

  test("in a folder are read, and those that are no logs are left out by name", async () => {
    const box = sandbox();
    for (const [name, content] of Object.entries({
      "daemon.log": text(LOG),
      "daemon.pid": "4120\n",
      "new.log": "",
      ".env": "SECRET=1",
    }))
      box.write(`logs/${name}`, content);
    const report = JSON.parse((await box.run(["analyze", "logs", "logs/daemon.log", "--json"])).stdout);
    expect(pairsIn(report)).toEqual([[2, 3]]);
    expect(report.notes).toEqual([
      expect.stringContaining("Left out logs/daemon.pid"),
      "Left out logs/new.log: it is empty.",
    ]);
  });
});

describe("damage", () => {
  test("is counted, and the first few lines are located", async () => {
    const bad = [
      "null",
      "[]",
      '{"at":"soon"}',
      tick(7, { open: -1 }),
      tick(8, { sessions: 3 }),
      tick(9).slice(0, 60),
      tick(9, { bridge: "ok" }),
    ];
    const report = await reportOn([tick(0), tick(5), bad, tick(10)]);
    expect(report).toMatchObject({ gaps: [], inputs: [{ lines: 10, skipped: 7, skippedAt: [3, 4, 5, 6, 7] }] });
    expect(report.notes.join()).toContain("lines 3, 4, 5, 6, 7, …");
  });

  test("a last line that is still being written makes no event", async () => {
    const report = await reportOn({ "daemon.log": `${text(LOG.slice(0, 2))}${LOG[2].replace(/ stopped.*/, " stop")}` });
    expect(report).toMatchObject({ kicks: [{ exit: null }], exits: [], inputs: [{ skipped: 1 }] });
  });

  test("a cut gzip gives what was read, and says that it was cut", async () => {
    const whole = gzipSync(text(Array.from({ length: 5000 }, (_, index) => argus.kick(index * 7, `${index * 7919}`))));
    const report = await reportOn({ "daemon.log.gz": whole.subarray(0, whole.length / 2) });
    expect(report.kicks.length).toBeGreaterThan(2000);
    expect(report.notes.join()).toContain("cut short");
    expect(report.unknowns.join()).toContain("cut short");
  });

  test("a gzip in a folder that is cut before its first line is no all-clear", async () => {
    const box = sandbox();
    const lines = text([argus.status(0), argus.status(7)]);
    box.write("logs/daemon.log", lines);
    box.write("logs/daemon.log.1.gz", gzipSync(lines).subarray(0, 12));
    const { code, stdout } = await box.run(["analyze", "logs", "--check", "--json"]);
    const { summary, unknowns } = JSON.parse(stdout);
    expect(code).toBe(3);
    expect(summary).toContain("Nothing is known of logs/daemon.log.1.gz, since the gzip data is cut short.");
    expect(unknowns).toContain("What logs/daemon.log.1.gz held: the gzip data is cut short.");
  });

  const steady = (count) => Array.from({ length: count }, (_, index) => `${second(index)} ok`);
  test.each([
    ["is UTF-16", Buffer.from(`\uFEFF${text(steady(3))}`, "utf16le"), "it is UTF-16"],
    ["is compressed with xz", Buffer.from("fd377a585a000004", "hex"), "it is compressed with xz"],
    ["is compressed twice", gzipSync(gzipSync(text(steady(3)))), "it is compressed twice"],
    [
      "is compressed with lz4, yet legible",
      Buffer.concat([Buffer.from("04224d180a", "hex"), Buffer.from(text(steady(3)))]),
      "it is compressed with lz4",
    ],
    ["ends its lines in a bare CR", steady(4).join("\r"), "its lines end in a bare CR"],
    ["has dates that read either way", "01/02/2026 09:00:00 ok\n", "the date 01/02/2026 could be read either way"],
    [
      "has no valid tick",
      text([tick(0, { open: -1 })]),
      String.raw`no line is a valid journal line \(in the first, .*\)`,
    ],
    [
      "has a silence full of unread stamps",
      text([steady(4), Array(6).fill("Frimaire 3 00:30:00 ok"), `${minute(60)} ok`]),
      "6 lines with a stamp cannot be dated as the others are, such as line 5, so a silence could be false",
    ],
  ])("a log in a folder that %s is no all-clear", async (_, content, cause) => {
    const box = sandbox();
    box.write("logs/daemon.log", text([argus.status(0), argus.status(7)]));
    box.write("logs/other.log", content);
    const { code, stdout } = await box.run(["analyze", "logs", "--check", "--json"]);
    expect(code).toBe(3);
    expect(JSON.parse(stdout).summary).toMatch(new RegExp(`Nothing is known of logs/other.log, since ${cause}\\.$`));
  });

  test.each(["db.log", "messages", "messages-20260828"])(
    "a link %s in a folder that leads nowhere is no all-clear",
    async (name) => {
      const box = sandbox();
      box.write("logs/daemon.log", text([argus.status(0), argus.status(7)]));
      symlinkSync("gone", box.path("logs/README"));
      expect((await box.run(["analyze", "logs", "--check"])).code).toBe(0);
      symlinkSync("gone", box.path(`logs/${name}`));
      const { code, stdout } = await box.run(["analyze", "logs", "--check", "--json"]);
      expect(code).toBe(3);
      expect(JSON.parse(stdout).summary).toContain(`Nothing is known of logs/${name}, since it cannot be read`);
    },
  );

  test("what is no log at all does not keep a folder from its all-clear", async () => {
    const box = sandbox();
    box.write("logs/daemon.log", text([argus.status(0), argus.status(7)]));
    box.write("logs/daemon.pid", "4120\n");
    box.write("logs/state.db", Buffer.from("SQLite format 3\0\0\0"));
    box.write("logs/new.log", "");
    box.write("logs/app.jar", Buffer.from("504b03041400", "hex"));
    box.write("logs/download.out", " 1%\r 2%\r 3%\r 4%\r");
    expect((await box.run(["analyze", "logs", "--check"])).code).toBe(0);
  });

  test("a cut gzip with no finding before the cut is no all-clear", async () => {
    const whole = gzipSync(text(Array.from({ length: 5000 }, (_, index) => argus.status(index * 7))));
    const cut = await runOn({ "daemon.log.gz": whole.subarray(0, whole.length / 2) }, ["--check", "--json"]);
    expect(cut.code).toBe(3);
    expect(JSON.parse(cut.stdout).summary).toMatch(
      /Nothing is known of daemon.log.gz after line [\d,]+, since the gzip data is cut short\.$/,
    );
    expect((await runOn({ "daemon.log.gz": whole }, ["--check"])).code).toBe(0);
  });

  test.each(["file", "stdin"])(
    "a line over 16 MiB in a %s is skipped and counted, without being held",
    { tags: "slow" },
    async (way) => {
      const box = sandbox();
      const path = box.write("daemon.log", `${text(LOG.slice(0, 2))}x`);
      truncateSync(path, 300e6);
      appendFileSync(path, `\n${text(LOG.slice(2))}`);
      const probe = box.write(
        "peak.cjs",
        'process.on("exit", () => require("fs").writeFileSync("peak", String(process.resourceUsage().maxRSS)));',
      );
      const args = ["analyze", way === "file" ? path : "-", "--json"];
      const input = way === "file" ? undefined : execFileSync("gzip", ["-1c", path], { maxBuffer: 1e8 });
      const report = JSON.parse(
        (await box.run(args, { input, nodeFlags: ["--max-old-space-size=64", "-r", probe] })).stdout,
      );
      expect(report).toMatchObject({
        kicks: [{ exit: { line: 4 } }],
        inputs: [{ lines: 7, skipped: 1, skippedAt: [3] }],
      });
      expect(Number(box.read("peak"))).toBeLessThan(250_000);
    },
  );

  test.each([
    ["UTF-16", Buffer.from(`\uFEFF${text(LOG)}`, "utf16le"), "it is UTF-16"],
    ["UTF-16 with no BOM", Buffer.from(text(LOG), "utf16le"), "it is UTF-16"],
    ["binary", Buffer.from([0x7f, 0x45, 0x4c, 0x46, 2, 1, 0, 0, 0, 200, 10, 201]), "it is binary"],
    ["empty", "", "it is empty"],
    ["prose", "Dear diary,\nnothing happened.\n", "no line has a date"],
    ["CR-only", `${LOG.join("\r")}\r`, "bare CR"],
    ["wholly damaged", `${tick(0, { open: "many" })}\n`, "no line is a valid journal line .in the first, ..open"],
    ["pretty-printed", JOURNAL.map((line) => JSON.stringify(JSON.parse(line), null, 2)).join("\n"), "jq -c"],
    ["JSON array", `[${JOURNAL.join(",\n")}]`, "jq -c"],
    ["barely begun gzip", gzipSync(text(LOG)).subarray(0, 12), "cut short"],
  ])("a %s file is exit 3, with the cause", async (_, content, cause) => {
    const { code, stdout, stderr } = await runOn({ "input.log": content });
    expect({ code, stdout }).toEqual({ code: 3, stdout: "" });
    expect(stderr).toMatch(new RegExp(`^quietgap: nothing recognisable in input.log: .*${cause}.*\n$`));
  });

  test("a missing file is exit 3, even beside a good one", async () => {
    const { code, stderr } = await runOn(LOG, ["gone.log"]);
    expect({ code, stderr }).toEqual({
      code: 3,
      stderr: "quietgap: cannot read gone.log: no such file or directory (ENOENT)\n",
    });
  });
});

describe("with no file", () => {
  test("the configured journal is read up to now, so an old last tick is an ongoing gap", async () => {
    const box = sandbox();
    box.write(box.journal, text(ticks(0, 30)));
    box.write(".claude/daemon.log", text([claude.bg(1, "retire a1: idle-prompt, idle 61m")]));
    const { code, stdout } = await box.run(["analyze", "--json", "--check"]);
    expect(code).toBe(1);
    expect(JSON.parse(stdout)).toMatchObject({
      gaps: [{ state: "unobserved", lastSeen: minute(30), backAt: null }],
      kicks: [{ session: "a1" }],
    });
  });

  test("and no journal, it says how to start one", async () => {
    expect(await sandbox().run(["analyze"])).toMatchObject({
      code: 3,
      stderr: expect.stringContaining("quietgap init"),
    });
  });
});
