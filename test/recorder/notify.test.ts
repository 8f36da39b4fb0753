import { appendFileSync, existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { inbox } from "../support/inbox.js";
import { record, STEADY, writeJournal } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const ACTIONS = ".local/state/quietgap/actions.ndjson";
const QUIET = { sessions: [] };
const at = (progress) => ({ about: { w1: { name: "coder", progress } } });

/** Ticks five minutes apart, from `first` minutes ago to `last`. */
const ticks = (first, last, fields = {}) =>
  Array.from({ length: (first - last) / 5 + 1 }, (_, index) => [first - 5 * index, fields]);

/** A fleet that is whatever `sessions` says, with a webhook. */
async function watched(past, config = {}) {
  const [box, hook] = [sandbox(), await inbox()];
  const source = { type: "command", bridge: ["true"], sessions: ["cat", box.path("sessions")] };
  box.write("TODO.md", "- [ ] a\n- [ ] b\n- [ ] c\n");
  box.configure({ host: "ada", source, open: { file: box.path("TODO.md") }, notify: { url: hook.url }, ...config });
  writeJournal(box, past);
  function tick(sessions) {
    if (sessions === "?") rmSync(box.path("sessions"));
    else box.write("sessions", sessions);
    return box.run(["heartbeat", "--once"]);
  }
  return { box, hook, tick };
}
const DIED = [...ticks(60, 25), ...ticks(20, 5, QUIET)];
const HUNG = [[50, at(1)], ...ticks(45, 5, at(2))];

describe("a gap", () => {
  test("is told once when it has lasted long enough, and once when it is over", async () => {
    const { box, hook, tick } = await watched(DIED);
    for (const sessions of ["", "", "", "w1", "w1", "w1"])
      expect(await tick(sessions)).toMatchObject({ code: 0, stderr: "" });
    expect(hook.messages).toMatchObject([
      {
        method: "POST",
        event: "stopped",
        host: "ada",
        fleet: "default",
        gap: { state: "quiet", open: 3, backAt: null },
      },
      { event: "recovered", text: expect.stringMatching(/^ada\/default recovered: .*20m/) },
    ]);
    const report = JSON.parse((await box.run(["analyze", "--json"])).stdout);
    expect(report.actions.map(({ says }) => says)).toEqual([
      "word of the outage was sent",
      "word of the recovery was sent",
    ]);
    expect(report.inputs.map(({ skipped }) => skipped)).toEqual([0, 0]);
    expect(report.summary).toContain(hook.messages[1].text.replace("ada/default recovered: ", ""));
    expect(report.summary).toContain("Word of the outage was sent at");
    expect(box.read(ACTIONS)).not.toContain("s3cret");
  });

  test.each([
    ["is younger than `after`", [...ticks(60, 10), [5, QUIET]], ["", "w1", "w1"]],
    ["was over before notify was set", [...ticks(120, 90, QUIET), ...ticks(85, 5)], ["w1", ""]],
    ["is finished work", [...ticks(60, 5, { ...QUIET, open: 0 })], ["w1"]],
    ["is a stall shorter than minSilence", [[25, at(1)], ...ticks(20, 5, at(2))], ["w1\tcoder\t\t2"]],
  ])("that %s is not told", async (_, past, rosters) => {
    const { hook, tick } = await watched(past);
    for (const sessions of rosters) await tick(sessions);
    expect(hook.attempts).toBe(0);
  });

  test("that is a stall with no count of open items is routine", async () => {
    const uncounted = { ...at(2), open: "?", why: { open: "not configured" } };
    const { hook, tick } = await watched(ticks(90, 5, uncounted), { open: undefined });
    await tick("w1\tcoder\t\t2");
    expect(hook.attempts).toBe(0);
  });

  test("that is first seen when it is over gets one message", async () => {
    const { hook, tick } = await watched(ticks(600, 480));
    for (let count = 0; count < 3; count++) await tick("w1");
    expect(hook.messages).toMatchObject([
      { event: "recovered", gap: { state: "unobserved" }, text: expect.stringContaining("8h") },
    ]);
  });

  test("that turns from a stall into no sessions is still one, and a later one is another", async () => {
    const { hook, tick } = await watched(HUNG);
    for (const sessions of ["w1\tcoder\t\t2", "", "w2"]) await tick(sessions);
    expect(hook.events()).toEqual(["stopped", "recovered"]);
    const eager = await watched(ticks(20, 5));
    eager.box.configure({
      ...JSON.parse(eager.box.read(".config/quietgap/config.json")),
      notify: { url: eager.hook.url, after: "0s" },
    });
    for (const sessions of ["", "w1", "", "", "w1"]) await eager.tick(sessions);
    expect(eager.hook.events()).toEqual(["stopped", "recovered", "stopped", "recovered"]);
  });

  test("that is a stall is not over when a probe fails or a pause ends, but when work is seen", async () => {
    const { box, hook, tick } = await watched(HUNG);
    const hung = "w1\tcoder\t\t2";
    for (const sessions of [hung, "?", hung]) await tick(sessions);
    await box.run(["pause"]);
    await tick(hung);
    await box.run(["resume"]);
    await tick(hung);
    expect(hook.events()).toEqual(["stopped"]);
    await tick("w1\tcoder\t\t3");
    expect(hook.events()).toEqual(["stopped", "recovered"]);
  });

  test("is not over when agents are restarted, but when they work", async () => {
    const { box, hook, tick } = await watched(DIED, { minSilence: "1ms" });
    for (const sessions of ["", ...Array(3).fill("w1\tcoder\t\t1")]) await tick(sessions);
    expect(hook.events()).toEqual(["stopped"]);
    await tick("w1\tcoder\t\t2");
    expect(hook.events()).toEqual(["stopped", "recovered"]);
    expect(JSON.parse((await box.run(["analyze", "--json"])).stdout).gaps).toHaveLength(1);
  });

  test.each([
    ["stall", "1ms", ["stopped", "recovered"]],
    ["only rest", "30m", ["recovered"]],
  ])("in which the host slept is told once, if the agents then %s", async (_, minSilence, events) => {
    const { hook, tick } = await watched(ticks(600, 480), { minSilence });
    for (const progress of [1, 1, 1, 2, 3]) await tick(`w1\tcoder\t\t${progress}`);
    expect(hook.events()).toEqual(events);
  });

  test.each([
    ["the agents rested", ticks(20, 5, at(1))],
    ["the bridge took a while", ticks(20, 5, { bridge: "down" })],
    ["they rested, and a probe failed", [...ticks(20, 10, at(1)), [5, { sessions: "?" }]]],
  ])("in which the host slept is still told after %s", async (_, awake) => {
    const { hook, tick } = await watched([...ticks(600, 480), ...awake]);
    for (const progress of [2, 3]) await tick(`w1\tcoder\t\t${progress}`);
    expect(hook.messages).toMatchObject([{ event: "recovered", gap: { state: "unobserved" } }]);
  });

  test.each([
    ["another host wrote to the journal", ticks(475, 5, { host: "bob" }), () => {}],
    ["the journal was rotated", [], (journal) => renameSync(journal, `${journal}.1`)],
  ])("in which the host slept is told at once, though %s meanwhile", async (_, theirs, change) => {
    const { box, hook, tick } = await watched([...ticks(600, 480), ...theirs]);
    change(box.journal);
    for (let count = 0; count < 3; count++) {
      await tick("w1");
      expect(hook.events()).toEqual(["recovered"]);
    }
  });

  test("is told once, and so is its end, when the record of that has been rotated twice and compressed", async () => {
    const { box, hook, tick } = await watched(DIED);
    await tick("");
    box.write(`${ACTIONS}.2.gz`, gzipSync(box.read(ACTIONS)));
    for (const path of [ACTIONS, `${ACTIONS}.1`]) box.write(path, "");
    for (const sessions of ["", "w1"]) await tick(sessions);
    expect(hook.events()).toEqual(["stopped", "recovered"]);
  });

  test("is not told during a pause, nor afterwards if the pause ended it", async () => {
    const { box, hook, tick } = await watched(DIED);
    await box.run(["pause"]);
    await tick("");
    await box.run(["resume"]);
    await tick("w1");
    expect(hook.attempts).toBe(0);
  });

  test("is told with its true start, however far back, and once across a rotation of both files", async () => {
    const { box, hook, tick } = await watched([...ticks(20_020, 20_005), ...ticks(20_000, 5, QUIET)]);
    await tick("");
    for (const path of [box.journal, box.path(ACTIONS)]) renameSync(path, `${path}.1`);
    await tick("");
    expect(hook.messages).toMatchObject([{ gap: { lastSeen: expect.any(String) } }]);
    expect(Math.round(hook.messages[0].gap.durationMs / 60_000)).toBe(20_000);
  });

  test("of another fleet or host in the same folder neither is told nor stands for ours", async () => {
    const theirs = ticks(60, 5, { ...QUIET, fleet: "other" });
    const { box, hook, tick } = await watched([...ticks(60, 5), ...theirs].sort(([a], [b]) => b - a));
    await tick("w1");
    expect(hook.attempts).toBe(0);
    const now = new Date().toISOString();
    box.write(ACTIONS, { v: 1, at: now, action: "notify", event: "stopped", asOf: now, host: "bob", fleet: "default" });
    writeJournal(box, DIED);
    await tick("");
    expect(hook.events()).toEqual(["stopped"]);
  });

  test("is told once by recorders that overlap", async () => {
    const { box, hook } = await watched(DIED);
    box.write("sessions", "");
    const runs = await Promise.all(Array.from({ length: 4 }, () => box.spawn(["heartbeat", "--once"])));
    expect(runs.map(({ code, stderr }) => [code, stderr])).toEqual(Array(4).fill([0, ""]));
    expect(hook.events()).toEqual(["stopped"]);
  });
});

test("a bridge that is down while sessions live is told, with the reason", async () => {
  const down = { bridge: "down", why: { bridge: "the beacon is stale" } };
  const { hook, tick } = await watched([...ticks(60, 35), ...ticks(30, 5, down)]);
  await tick("w1");
  expect(hook.messages).toMatchObject([{ event: "recovered", gap: null, text: expect.stringMatching(/bridge.*30m/) }]);
});

test("a message names the cause that the daemon's log gives, and does without a log that cannot be read", async () => {
  const stamp = new Date(Date.now() - 22 * 60_000).toISOString();
  const log = `[${stamp}] [supervisor] shutting down (cause=upgrade, uptime=3600s, leases=0, live_workers=0)\n`;
  for (const [content, cause] of [
    [log, "shutdown"],
    ["\0\0\0", null],
  ]) {
    const { box, hook, tick } = await watched(DIED, { source: { type: "claude" } });
    box.write(".claude/daemon.log", content);
    expect((await tick("")).stderr).toBe("");
    expect(hook.messages).toMatchObject([{ event: "stopped", gap: { cause } }]);
    expect(hook.messages[0].text.includes("upgrade")).toBe(cause !== null);
  }
});

describe("a send that fails", () => {
  test.each([
    [500, "HTTP 500"],
    [null, "timed out after 2s"],
  ])(
    "with %s costs no tick, shows no URL, is recorded once, and is tried again",
    { tags: "slow" },
    async (status, why) => {
      const { box, hook, tick } = await watched(DIED, { timeout: "2s" });
      hook.status = status;
      for (let count = 0; count < 2; count++)
        expect(await tick("")).toMatchObject({ code: 0, stderr: `quietgap: notify failed: ${why}\n` });
      expect((await box.run(["status"])).stdout).toMatch(new RegExp(`notify +failing since .*: ${why}`));
      hook.status = 204;
      await tick("");
      await tick("");
      expect(hook.events()).toEqual(["stopped"]);
      expect(box.records(ACTIONS)).toMatchObject([{ action: "notify-failed", reason: why }, { action: "notify" }]);
    },
  );

  test.each([
    ["a gap that ends meanwhile", DIED, ["", "w1", "w1", "w1", "w1"]],
    ["a gap that was over already", ticks(600, 480), ["w1", "w1", "w1", "w1"]],
  ])("for %s is still made good", async (_, past, rosters) => {
    const { hook, tick } = await watched(past);
    hook.status = 503;
    for (const sessions of rosters) await tick(sessions);
    hook.status = 200;
    await tick("w1");
    await tick("w1");
    expect(hook.events()).toEqual(["recovered"]);
  });

  test("is not made at all if it could not be recorded", async () => {
    const { box, hook, tick } = await watched(DIED);
    mkdirSync(box.path(ACTIONS));
    expect(await tick("")).toMatchObject({ code: 0, stderr: expect.stringMatching(/notify failed: cannot write/) });
    expect(hook.attempts).toBe(0);
  });

  test("is not confused by a damaged line of the actions", async () => {
    const { box, hook, tick } = await watched(DIED);
    await tick("");
    appendFileSync(box.path(ACTIONS), '{"action":"notify","ev');
    await tick("");
    await tick("w1");
    expect(hook.events()).toEqual(["stopped", "recovered"]);
  });
});

describe("notify --test", () => {
  const NAME = "<!channel> @everyone *a* [b](c) `d` &\x1b";
  async function trial(notify, flags = []) {
    const box = sandbox();
    box.configure({ host: "ada", fleet: NAME, cwd: box.home, source: STEADY, notify });
    return { box, ...(await box.run(["notify", "--test", ...flags])) };
  }

  test("sends JSON in which a name is neither a mention nor markup", async () => {
    const hook = await inbox();
    const { box, code } = await trial({ url: hook.url });
    const [{ text, content, ...rest }] = hook.messages;
    expect(text).toContain("ada/&lt;!channel&gt; @\u200beveryone *a* [b](c) `d` &amp;\\x1b: This is a test");
    expect(content).toContain("ada/\\<!channel\\> @\u200beveryone \\*a\\* \\[b\\](c) \\`d\\` &\\\\x1b: This");
    expect(rest).toMatchObject({
      event: "test",
      fleet: NAME,
      gap: null,
      mrkdwn: false,
      allowed_mentions: { parse: [] },
    });
    expect({ code, actions: box.records(ACTIONS) }).toMatchObject({ code: 0, actions: [{ event: "test" }] });
  });

  test("sends text to a URL that asks for it, and to a command unless it asks for JSON", async () => {
    const hook = await inbox();
    await trial({ url: hook.url, format: "text" });
    expect(hook.messages).toMatchObject([
      { type: "text/plain; charset=utf-8", body: expect.stringMatching(/^ada\/<!channel>.*back\.$/) },
    ]);
    expect((await trial({ run: "cat > got" })).box.read("got")).toBe(`${hook.messages[0].body}\n`);
    expect((await trial({ run: "cat > got", format: "json" })).box.records("got")).toMatchObject([{ event: "test" }]);
  });

  test("says why it failed, without the command's output", async () => {
    const { box, code, stderr } = await trial({ run: "echo s3cret >&2; exit 9" });
    expect({ code, stderr }).toEqual({ code: 1, stderr: "quietgap: the message was not sent: the command exited 9\n" });
    expect(existsSync(box.path(ACTIONS))).toBe(false);
  });

  test.each([
    [undefined, /set "notify"/],
    [{}, /\$\.notify: expected either "url" or "run"/],
    [{ url: "http://127.0.0.1:1/s3cret", run: "cat" }, /either/],
    [{ url: "hooks.example.com/s3cret" }, /\$\.notify\.url/],
    [{ run: "cat", after: "10" }, /\$\.notify\.after/],
  ])("with %j is a usage error", async (notify, message) => {
    const { code, stderr } = await trial(notify);
    expect({ code, stderr }).toEqual({ code: 64, stderr: expect.stringMatching(message) });
    expect(stderr).not.toContain("s3cret");
  });
});

test("the ping is tried again after a 5xx, but not after a 4xx", async () => {
  for (const [status, attempts] of [
    [503, 3],
    [404, 1],
  ]) {
    const [box, hook] = [sandbox(), await inbox()];
    hook.status = status;
    box.configure({ source: STEADY, ping: hook.url });
    expect((await box.spawn(["heartbeat", "--once"])).stderr).toBe(`quietgap: ping failed: HTTP ${status}\n`);
    expect(hook.attempts).toBe(attempts);
  }
});

test("the recorder loads the analyzer only when the journal's end gives cause", async () => {
  const { box } = await watched(ticks(60, 5));
  const spy = box.write(
    "spy.cjs",
    `const fs = require("node:fs"), read = fs.readFileSync;
     fs.readFileSync = (path, ...rest) => (/notifier\\.cjs$/.test(path) && console.log("loaded"), read(path, ...rest));`,
  );
  box.write("sessions", "w1");
  await record(box, undefined, { nodeFlags: ["-r", spy] });
  box.write("sessions", "");
  expect((await box.run(["heartbeat", "--once"], { nodeFlags: ["-r", spy] })).stdout).toBe("loaded\n");
});
