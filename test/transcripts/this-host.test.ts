import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { describe, expect, onTestFinished, test } from "vitest";
import { claudeFleet } from "../support/claude-fleet.js";
import { MINUTE, text } from "../support/logs.js";
import { startProcess } from "../support/processes.js";
import { STEADY, writeJournal } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";
import { claudeSession, codexSession, uuid } from "../support/transcripts.js";

const ago = (minutes) => Date.now() - minutes * MINUTE;
const DAY = 24 * 60;

/** Saves a session that worked for ten minutes and then halted, that many minutes ago. */
function save(box, short, minutes, halt, { root = ".claude", ...options } = {}) {
  const start = ago(minutes + 10);
  const lines = claudeSession(short, (agent, time) => [agent.work(0, 10), halt(agent, time(10))], {
    start,
    ...options,
  });
  const path = box.write(`${root}/projects/-home-ada-app/${uuid(short)}.jsonl`, text(lines));
  utimesSync(path, new Date(ago(minutes)), new Date(ago(minutes)));
  return path;
}
const onLimit = (agent, at) =>
  agent.fail(at, "rate_limit", `Claude AI usage limit reached|${Math.round(at / 1000) + 3600}`);
const onCall = (agent, at) => agent.call(at);
const onFinish = (agent, at) => agent.finish(at);

async function bare(box, flags = [], options = {}) {
  const { stdout, stderr } = await box.run(["analyze", "--json", ...flags], options);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

describe("a bare analyze with no journal", () => {
  test("reads the last seven days of both programs, says so, leads with the latest, and writes nothing", async () => {
    const box = sandbox();
    save(box, "0dd0dd00", 9 * DAY, onLimit);
    save(box, "aaaaaaaa", 5 * DAY, onLimit);
    const rollout = codexSession(
      "bbbbbbbb",
      (agent, time) => [agent.work(0, 10), agent.fail(time(10), "unauthorized")],
      { start: ago(130) },
    );
    box.write(`.codex/sessions/2026/08/28/rollout-1-${uuid("bbbbbbbb")}.jsonl`, text(rollout));
    const state = () =>
      readdirSync(box.home, { recursive: true }).map((name) => [name, statSync(box.path(name)).mtimeMs]);
    const before = state();
    const { summary, notes, inputs } = await bare(box);
    expect(summary).toMatch(
      /^Your agents stopped at .* on an expired login, and have done nothing in the 2h since\. Your agents also stopped .* usage limit/,
    );
    expect(inputs.map(({ format }) => format)).toEqual(["claude-transcript", "codex-transcript"]);
    expect(notes[0]).toMatch(
      /2 transcripts in .*\.claude\/projects and .*\.codex\/sessions were read, for the last 7 days/,
    );
    expect(state()).toEqual(before);
    expect((await bare(box, ["--since", "10d"])).inputs).toHaveLength(3);
  });

  test("looks where CLAUDE_CONFIG_DIR and CODEX_HOME point", async () => {
    const box = sandbox();
    save(box, "0dd0dd00", 60, onLimit);
    const moved = save(box, "aaaaaaaa", 60, onLimit, { root: "c" });
    const rollout = box.write(
      "x/archived_sessions/rollout-1.jsonl",
      text(codexSession("bbbbbbbb", (agent, time) => agent.finish(time(0)), { start: ago(90) })),
    );
    const { inputs } = await bare(box, [], { env: { CLAUDE_CONFIG_DIR: box.path("c"), CODEX_HOME: box.path("x") } });
    expect(inputs.map(({ file }) => file)).toEqual([moved, rollout]);
  });

  test("says when the last transcript was written, if none is recent", async () => {
    const box = sandbox();
    save(box, "aaaaaaaa", 9 * DAY, onLimit);
    const { code, stderr } = await box.run(["analyze"]);
    expect([code, stderr]).toEqual([3, expect.stringContaining("no transcript has been written since")]);
    expect((await bare(box, ["--since", "8h"])).gaps).toMatchObject([{ cause: "usage-limit", backAt: null }]);
  });

  test("takes a call that was made a moment ago for work", async () => {
    const box = sandbox();
    save(box, "aaaaaaaa", 1, onCall);
    const { gaps, stops, findings, timelines } = await bare(box);
    expect([gaps, stops, findings, timelines[0].segments.at(-1).state]).toEqual([[], [], 0, "live"]);
  });

  test("finds a call that others outlived only if its process is alive", async () => {
    const box = sandbox();
    save(box, "aaaaaaaa", 300, onCall);
    save(box, "bbbbbbbb", 5, onFinish);
    const { pid, procStart } = startProcess();
    box.write(`.claude/sessions/${pid}.json`, { pid, procStart: "1", sessionId: uuid("aaaaaaaa") });
    expect((await bare(box)).findings).toBe(0);
    box.write(`.claude/sessions/${pid}.json`, { pid, procStart, sessionId: uuid("aaaaaaaa") });
    expect((await bare(box)).gaps).toMatchObject([{ cause: "tool-pending", finding: true }]);
  });

  test.runIf(process.platform === "linux")("knows that Codex is alive by the rollout that it holds open", async () => {
    const box = sandbox();
    const lines = codexSession("aaaaaaaa", (agent, time) => agent.call(time(0)), { start: ago(300) });
    const rollout = box.write(`.codex/sessions/rollout-2026-08-28T00-00-00-${uuid("aaaaaaaa")}.jsonl`, text(lines));
    save(box, "bbbbbbbb", 5, onFinish);
    expect((await bare(box)).findings).toBe(0);
    const standIn = box.standIn("codex-stand-in", 'exec 3>>"$1"; echo open; read line');
    const child = spawn(standIn, [rollout]);
    onTestFinished(() => void child.kill());
    await once(child.stdout, "data");
    expect((await bare(box)).gaps).toMatchObject([{ cause: "tool-pending" }]);
  });
});

describe("a fleet whose one worker has sat on a usage limit for two hours", () => {
  async function stalledFleet(short = "aaaaaaaa") {
    const box = sandbox();
    const fleet = await claudeFleet(box);
    const progress = ago(122);
    const { pid, procStart } = fleet.addWorker("aaaaaaaa", { name: "docs", progress, startedAt: ago(200) });
    box.write(`.claude/sessions/${pid}.json`, {
      pid,
      procStart,
      sessionId: uuid(short),
      status: "idle",
      statusUpdatedAt: progress,
    });
    await box.run(["heartbeat", "--once"]);
    const [tick] = box.ticks();
    const earlier = Array.from({ length: 28 }, (_, index) => 140 - 5 * index).map((minutes) => ({
      ...tick,
      at: new Date(ago(minutes)).toISOString(),
      busy: minutes > 122 ? ["aaaaaaaa"] : [],
      uptime: undefined,
      awake: undefined,
    }));
    box.write(box.journal, text(earlier.map((own) => JSON.stringify(own))));
    save(box, "0dd0dd00", 100, onCall);
    return { box, own: save(box, short, 122, onLimit) };
  }

  test.each([
    ["by its id", "aaaaaaaa"],
    ["by its process, after a /clear", "cccccccc"],
  ])("has the cause in analyze, from that worker's transcript alone, found %s", async (_, short) => {
    const { box, own } = await stalledFleet(short);
    const { gaps, inputs } = await bare(box);
    expect(inputs.map(({ file }) => file)).toEqual([box.journal, own]);
    expect(gaps).toMatchObject([{ state: "stalled", cause: "usage-limit", finding: true, backAt: null }]);
  });

  test("has the cause in triage, which says what to do", async () => {
    const { box } = await stalledFleet();
    const [worker] = JSON.parse((await box.run(["triage", "--json"])).stdout).workers;
    expect(worker.verdict).toBe("waiting");
    expect(JSON.stringify(worker)).toMatch(/a usage limit was reached.*\.jsonl:6.*The limit has reset/);
  });

  test("is not waiting once its transcript has gone on", async () => {
    const { box } = await stalledFleet();
    save(box, "aaaaaaaa", 2, onFinish);
    const [worker] = JSON.parse((await box.run(["triage", "--json"])).stdout).workers;
    expect(worker.verdict).toBe("idle");
  });

  test("has the cause in status", async () => {
    const { box } = await stalledFleet();
    const { code, stdout } = await box.run(["status"]);
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/stalled for 2h 2m.*\nA usage limit was reached\. It reset at/),
    ]);
  });
});

describe("with a journal that has none of its sessions, a bare analyze", () => {
  const LIMIT = /Your agents stopped at .* on a usage limit/;

  test("still tells of last night just after the first tick", async () => {
    const box = sandbox();
    save(box, "0dd0dd00", 9 * DAY, onLimit);
    save(box, "aaaaaaaa", 120, onLimit);
    await box.run(["heartbeat", "--once"]);
    const { summary, inputs } = await bare(box);
    expect(summary).toMatch(LIMIT);
    expect(inputs).toHaveLength(2);
  });

  test("says how to read a transcript that ran beside the journal, which it leaves out", async () => {
    const box = sandbox();
    box.configure({ host: "ada", source: STEADY });
    save(box, "aaaaaaaa", 120, onLimit);
    writeJournal(box, [[200], [1]]);
    expect((await bare(box)).notes).toEqual([expect.stringMatching(/^Left out 1 recent .* analyze \S+\/projects$/)]);
  });

  test("says that nothing is known of the only transcript, if that cannot be read", async () => {
    const box = sandbox();
    const path = save(box, "aaaaaaaa", 120, onLimit);
    writeFileSync(path, gzipSync(readFileSync(path)).subarray(0, 12));
    utimesSync(path, new Date(ago(120)), new Date(ago(120)));
    await box.run(["heartbeat", "--once"]);
    expect((await bare(box)).summary).toContain(`Nothing is known of ${path}, since the gzip data is cut short.`);
  });

  // A link to itself stands for a folder that may not be entered, since root may enter any.
  test.each([
    ["a project's folder", ".claude/projects/-home-ada-app", ".claude/projects/-home-ada-app"],
    ["the daemon's folder", "daemon", "daemon/daemon.log"],
  ])("says that nothing is known of %s that cannot be entered", async (_, folder, unknown) => {
    const box = sandbox();
    box.configure({ host: "ada", source: { type: "claude", dir: box.path(folder === "daemon" ? folder : ".claude") } });
    box.write(".claude/projects/.keep", "");
    symlinkSync(box.path(folder), box.path(folder));
    writeJournal(box, [[10], [5], [1]]);
    const { summary, inputs } = await bare(box);
    expect(summary).toContain("Nothing is known of ");
    expect(inputs).toContainEqual(
      expect.objectContaining({ file: box.path(unknown), damage: expect.stringContaining("ELOOP") }),
    );
  });

  test("of a fleet in tmux tells why an agent stopped that has since exited", async () => {
    const box = sandbox();
    box.configure({ host: "ada", source: { type: "tmux", socket: "none" } });
    save(box, "aaaaaaaa", 120, onLimit);
    writeJournal(box, [[200], [1]]);
    expect((await bare(box)).summary).toMatch(LIMIT);
  });
});
