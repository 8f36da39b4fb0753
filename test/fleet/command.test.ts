import { existsSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { measure } from "../../src/app/record.js";
import { resolveConfig } from "../../src/config/load.js";
import { tries } from "../support/fuzz.js";
import { isRunning, startProcess } from "../support/processes.js";
import { hangingProbe, record, STEADY } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";

const CAPPED = { nodeFlags: ["--max-old-space-size=64"] };
const printing = (text) => ["printf", "%s", text];
const tickOf = async (config) => (await measure(resolveConfig({ source: STEADY, ...config }, sandbox().home))).tick;
const tickWith = (commands) => tickOf({ source: { ...STEADY, ...commands } });
const rows = (...verdicts) => JSON.stringify({ rows: verdicts.map((verdict) => ({ verdict })) });

describe("the command source", () => {
  test.each([
    ["exit 0", "up", ["w1"]],
    ["exit 1", "down", "?"],
    ["exit 2", "?", "?"],
    ["kill -9 $$", "?", "?"],
    [["no-such-program"], "?", "?"],
  ])(
    "reads a bridge of %j as %s, and believes sessions only behind one that is up",
    async (command, bridge, sessions) => {
      expect(await tickWith({ bridge: command })).toMatchObject({ bridge, sessions });
    },
  );

  test.each([
    [0, ["w1"]],
    [1, "?"],
    [2, "?"],
    [3, "?"],
  ])("gives, when health exits %i, the sessions %j", async (code, sessions) => {
    expect(await tickWith({ health: `exit ${code}` })).toMatchObject({ bridge: "up", sessions });
  });

  test("checks each pid that is listed, and takes names, blank lines, CRLF and repeats", async () => {
    const [alive, dead] = [startProcess(), startProcess()];
    await dead.kill();
    const tick = await tickWith({ sessions: printing(`a\tthe lead\t${alive.pid}\r\n\nb\t\t${dead.pid}\nc\nc\n`) });
    expect(tick).toMatchObject({ sessions: ["a", "c"], busy: "?" });
    expect(tick.about).toEqual({ a: { name: "the lead", started: alive.procStart } });
  });

  test("takes no output for no sessions", async () => {
    expect((await tickWith({ sessions: ["true"] })).sessions).toEqual([]);
  });

  test.each(["error: not logged in", "[]", '{"error":1}', "a\tname\tpid", "\x1b[31mw1"])(
    "does not take %j for a list of sessions",
    async (output) => expect((await tickWith({ sessions: printing(output) })).sessions).toBe("?"),
  );
});

describe("the open count", () => {
  test.each([
    ["number", "      7\r\n", 7],
    ["number", "0", 0],
    ["number", "\uFEFF7", 7],
    ...["", "-1", "1.5", "1e3", "0 errors", "null", "1\n2"].map((output) => ["number", output, "?"]),
    ["lines", "a\r\n\r\nb", 2],
    ["lines", "", 0],
    ["json-array", '[{"number":1},{"number":2}]', 2],
    ["json-array", "[]", 0],
    ["json-array", JSON.stringify(['a,"]', "\\", [1, 2], { b: [] }], null, 2), 4],
    ["campaign", `{"log":[1],"old":${rows("open", "open")}, "rows" : [{"verdict":"open"}],"more":{}}`, 1],
    ["campaign", rows("open").slice(0, -1), "?"],
    ["campaign", '{"rows":{}}', "?"],
    ...["", "{}", "null", "[1,", "[][]", "[1}", "[1,]", "[1] x"].map((output) => ["json-array", output, "?"]),
    ["campaign", rows("open", "landed", "open"), 2],
    ["campaign", rows("landed"), 0],
    ...["", "{}", rows("landed", "undetermined"), rows("other")].map((output) => ["campaign", output, "?"]),
  ])("read as %s from %j is %j", async (read, output, open) => {
    const tick = await tickOf({ open: { run: printing(output), read } });
    expect(tick.open).toBe(open);
    expect(tick.why?.open !== undefined).toBe(open === "?");
  });

  test("of a long array is unknown wherever a stray comma falls", async () => {
    for (const length of [9998, 9999, 10_000]) {
      const open = { run: printing(`[${"1,".repeat(length)}]`), read: "json-array" };
      expect((await tickOf({ open })).open).toBe("?");
    }
  });

  test("is not 0 when the start of a pipeline fails", async () => {
    expect((await tickOf({ open: { run: "false | wc -l", read: "number" } })).open).toBe("?");
  });

  test("says when it is not configured", async () => {
    expect(await tickOf({})).toMatchObject({ open: "?", why: { open: "not configured" } });
  });

  test("runs an array with no shell, in cwd", async () => {
    const box = sandbox();
    box.write("$(touch pwned)", "5");
    expect((await tickOf({ cwd: box.home, open: { run: ["cat", "$(touch pwned)"], read: "number" } })).open).toBe(5);
    expect(existsSync(box.path("pwned"))).toBe(false);
  });
});

describe("a probe", () => {
  test("that worked last tick and now fails is unknown, and neither its command nor its output is recorded", async () => {
    const box = sandbox();
    box.standIn("count", "echo 7");
    expect((await record(box, { source: STEADY, open: { run: "count --token s3cret", read: "number" } })).open).toBe(7);
    for (const [script, why] of [
      ["echo s3cret; echo s3cret >&2; exit 4", "exited 4"],
      ["echo bad token s3cret", "the output is not a whole number"],
    ]) {
      box.standIn("count", script);
      expect(await record(box)).toMatchObject({ open: "?", why: { open: why }, sessions: ["w1"] });
    }
    expect(box.read(box.journal)).not.toContain("s3cret");
  });

  test.each(["TOKEN=s3cret", "curl https://example.com/s3cret"])(
    "whose array starts with %j by mistake is not quoted in the tick",
    async (word) => {
      const tick = await tickOf({ open: { run: [word, "count"], read: "number" } });
      expect(tick.why.open).toBe("the program that the array's first word names was not found");
    },
  );

  test("that hangs is ended with its whole process group", async () => {
    const box = sandbox();
    const probe = hangingProbe(box);
    const tick = await record(box, { source: STEADY, timeout: "2s", open: { run: probe.command, read: "lines" } });
    expect(tick).toMatchObject({ open: "?", why: { open: "timed out after 2s" } });
    const pids = await probe.pids();
    await eventually(() => !pids.some(isRunning));
  });

  test("for the count runs side by side with the fleet's", async () => {
    const box = sandbox();
    const meet = (name) => `touch ${name}; until [ -e a -a -e c ]; do sleep 0.05; done`;
    const source = { type: "command", bridge: meet("a"), sessions: ["true"] };
    const tick = await record(box, { cwd: box.home, source, open: { run: meet("c"), read: "lines" } });
    expect(tick).toMatchObject({ bridge: "up", sessions: [], open: 0 });
  });

  test("that floods is cut off at 16 MiB, under a memory cap", async () => {
    const config = { timeout: "50s", source: STEADY, open: { run: ["yes"], read: "lines" } };
    const tick = await record(sandbox(), config, CAPPED);
    expect(tick).toMatchObject({ open: "?", why: { open: "printed more than 16 MiB" } });
  });

  test.each([
    ["five million lines", "lines", () => "ab\n".repeat(5_000_000), 5_000_000],
    ["five million objects", "json-array", () => `[${"{},".repeat(4_999_999)}{}]`, "?"],
    ["400,000 objects", "json-array", () => `[${"{},".repeat(399_999)}{}]`, 400_000],
    [
      "800,000 rows",
      "campaign",
      () => rows("open", "landed").replace(/\[(.*)\]/, (_, two) => `[${Array(400_000).fill(two)}]`),
      "?",
    ],
    ["one item of five million objects", "json-array", () => `[[${"{},".repeat(4_999_999)}{}]]`, "?"],
  ])(
    "that prints %s, just under the limit, costs no tick under a memory cap",
    { tags: "slow" },
    async (_, read, output, count) => {
      const box = sandbox();
      const open = { run: ["cat", box.write("big", output())], read };
      expect((await record(box, { timeout: "50s", source: STEADY, open }, CAPPED)).open).toBe(count);
    },
  );

  test("that lists a session after millions of blank lines is read under a memory cap", { tags: "slow" }, async () => {
    const box = sandbox();
    const source = { ...STEADY, sessions: ["cat", box.write("big", `${"\n".repeat(16_000_000)}w1`)] };
    expect((await record(box, { timeout: "50s", source }, CAPPED)).sessions).toEqual(["w1"]);
  });

  test("that is noisy on stderr, or leaves a helper holding it, still answers", async () => {
    const box = sandbox();
    const run = `head -c 20000000 /dev/zero >&2; sleep 600 >/dev/null & echo $! > ${box.path("helper")}; echo 3`;
    const tick = await tickOf({ open: { run, read: "number" } });
    process.kill(Number(box.read("helper")));
    expect(tick.open).toBe(3);
  });

  test("whose folder is missing is unknown, not down", async () => {
    expect(await tickOf({ cwd: "missing" })).toMatchObject({
      bridge: "?",
      why: { bridge: "its working folder does not exist" },
    });
  });

  test("that fails in any way never yields 0, [] or up", async () => {
    const output = fc.oneof(fc.constantFrom("", "0", "[]", rows(), "w1"), fc.string());
    const ending = fc.oneof(
      fc.integer({ min: 1, max: 255 }).map((code) => `exit ${code}`),
      fc.constantFrom("kill -KILL $$", "kill -TERM $$", "exec sleep 600", "exec no-such-program"),
    );
    const failing = fc.tuple(output, ending).map(([text, end]) => ["sh", "-c", `printf %s "$0"; ${end}`, text]);
    const read = fc.constantFrom("number", "lines", "json-array", "campaign");
    const property = fc.asyncProperty(
      failing,
      fc.constantFrom("bridge", "health", "sessions"),
      read,
      async (run, part, read) => {
        const source = { ...STEADY, sessions: ["true"], [part]: run };
        const tick = await tickOf({ timeout: "200ms", source, open: { run, read } });
        expect(tick).toMatchObject({ sessions: "?", busy: "?", open: "?" });
        expect(Object.keys(tick.why)).toEqual(expect.arrayContaining(["sessions", "open"]));
        if (part === "bridge") expect(tick.bridge).not.toBe("up");
      },
    );
    await fc.assert(property, tries(20));
  });
});
