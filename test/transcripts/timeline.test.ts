import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { argus, claude, expectStatesToFillWindow, MINUTE, minute, reportOn, runOn, ticks } from "../support/logs.js";
import { PROJECT, sandbox } from "../support/sandbox.js";
import { at, claudeSession, codexSession, gapsIn, LIMIT, stopsIn, uuid } from "../support/transcripts.js";

const limited = (short, stop, back) =>
  claudeSession(short, (agent) => {
    agent.work(0, stop);
    agent.fail(at(stop), "rate_limit", LIMIT);
    if (back === undefined) return;
    agent.work(back, back + 10);
    agent.finish(at(back + 10));
  });
const working = (short, from, to, options) =>
  claudeSession(short, (agent) => [agent.work(from, to), agent.finish(at(to))], options);
const pending = (short, stop, options) =>
  claudeSession(short, (agent) => [agent.work(0, stop), agent.call(at(stop))], options);

async function reportOf(sessions, flags) {
  const report = await reportOn(Object.fromEntries(sessions.map((lines, index) => [`${index}.jsonl`, lines])), flags);
  expectStatesToFillWindow(report);
  return report;
}

test("a session has one name, whether the daemon's log or its transcript tells of it", async () => {
  const { stdout } = await sandbox().run(["analyze", join(PROJECT, "samples/agents"), "--json"]);
  const { summary, kicks } = JSON.parse(stdout);
  expect(summary).toContain("daemon killed etl/c93f6b18 at 23:04");
  expect(kicks).toMatchObject([{ session: "c93f6b18", name: "c93f6b18", group: "etl" }]);
});

test("the sample's night is told in a few sentences", async () => {
  const { stdout } = await sandbox().run(["analyze", join(PROJECT, "samples/agents"), "--json"]);
  const { summary, timeLost } = JSON.parse(stdout);
  expect(summary).toMatch(
    /^Your agents stopped at 01:12 on Fri 28 Aug 2026 \(UTC\) on a usage limit, and did nothing for 7h 2m: 5h 14m of it after the limit had reset\. web\/7be2d530 stopped .* while a tool call was pending.* Stopping etl\/c93f6b18 killed 1 background job and 1h 2m of its work\.$/,
  );
  expect(timeLost).toEqual([
    { cause: "usage-limit", stops: 2, stalledMs: 422 * MINUTE, stoppedMs: 846 * MINUTE + 20_000 },
    { cause: "tool-pending", stops: 1, stalledMs: 0, stoppedMs: 99 * MINUTE },
  ]);
});

describe("agents' transcripts", () => {
  test("make one timeline, with a lane for each session, whichever program wrote them", async () => {
    const ofCodex = codexSession("bbbbbbbb", (agent) => [agent.work(0, 70), agent.finish(at(70))], { cwd: "/srv/web" });
    const report = await reportOf([limited("aaaaaaaa", 60, 400), ofCodex]);
    expect(gapsIn(report)).toEqual([["usage-limit", 70, 400]]);
    expect(report.gaps[0]).toMatchObject({ state: "stalled", resetAt: minute(180), finding: true });
    expect(report.lanes.map(({ group, name }) => `${group}/${name}`).sort()).toEqual(["app/aaaaaaaa", "web/bbbbbbbb"]);
  });

  test("show no gap and no finding where every turn ended", async () => {
    const files = { "a.jsonl": working("aaaaaaaa", 0, 20), "b.jsonl": working("bbbbbbbb", 300, 320) };
    const { code, stdout } = await runOn(files, ["--check", "--markdown"]);
    expect([code, stdout]).toEqual([0, expect.stringContaining("met no limit, error or long wait")]);
    expect(stdout).not.toContain("the turn ended");
    expect((await reportOn(files)).timelines[0].totals.finished).toBe(280 * MINUTE);
  });

  test("that end on a failure end in a gap, which lasts until now", async () => {
    const report = await reportOf([limited("aaaaaaaa", 60), working("bbbbbbbb", 0, 50)], ["--until", minute(600)]);
    expect(gapsIn(report)).toEqual([["usage-limit", 60, null]]);
    expect(report.summary).toContain("have done nothing in the 9h since: 7h of it after the limit had reset");
  });

  test("keep a failure that others outlived as a finding, which ranks as an hour", async () => {
    const asked = claudeSession("cccccccc", (agent) => [
      agent.call(at(100), "AskUserQuestion"),
      agent.result(at(190)),
      agent.finish(at(191)),
    ]);
    const report = await reportOf([limited("aaaaaaaa", 10), working("bbbbbbbb", 0, 600), asked]);
    expect(report.gaps).toEqual([]);
    expect(report.headlines.map(({ says }) => says)).toEqual([
      expect.stringMatching(/^app\/cccccccc stopped .* to ask a question, and did nothing for 1h 30m/),
      expect.stringMatching(/^app\/aaaaaaaa stopped .* on a usage limit, and has not been resumed/),
    ]);
  });

  test("are not at work because new sessions keep failing", async () => {
    const attempts = Array.from({ length: 30 }, (_, index) =>
      claudeSession(`c${index}`.padEnd(7, "a") + (index % 10), (agent) => {
        agent.prompt(at(70 + 10 * index));
        agent.fail(at(70.1 + 10 * index), "rate_limit", LIMIT);
      }),
    );
    const report = await reportOf([limited("aaaaaaaa", 60), ...attempts, working("bbbbbbbb", 400, 410)]);
    expect(gapsIn(report)).toEqual([["usage-limit", 60, 400]]);
    expect(report.headlines).toHaveLength(1);
    // It was hit again after 03:00, so no time was lost after its reset.
    expect(report.gaps[0].resetAt).toBe(minute(27 * 60));
    expect(report.summary).not.toContain("after the limit");
  });

  test("let a call that was never answered hold a gap only if it is the newest activity", async () => {
    const closed = await reportOf([pending("aaaaaaaa", 10), working("bbbbbbbb", 300, 310)]);
    expect([closed.gaps, closed.findings]).toEqual([[], 0]);
    const newest = await reportOf([pending("aaaaaaaa", 60), working("bbbbbbbb", 0, 50)]);
    expect(gapsIn(newest)).toEqual([["tool-pending", 60, null]]);
    expect(newest.unknowns.join()).toContain("a permission prompt, a hung tool and a sleeping machine look alike");
  });

  test("tell one session's history by its short id", async () => {
    const report = await reportOf(
      [limited("aaaaaaaa", 10, 300), working("bbbbbbbb", 0, 600)],
      ["--session", "aaaaaaaa"],
    );
    expect(gapsIn(report)).toEqual([["usage-limit", 10, 300]]);
    expect(report.summary).toMatch(/^app\/aaaaaaaa stopped at 00:10/);
  });
});

describe("a subagent", () => {
  const parent = claudeSession("aaaaaaaa", (agent) => [
    agent.call(at(0), "Agent"),
    agent.result(at(200)),
    agent.finish(at(201)),
  ]);

  test("keeps its parent at work, and has no lane of its own", async () => {
    const report = await reportOf([parent, working("aaaaaaaa", 1, 199, { agent: "a1" })]);
    expect([stopsIn(report), report.sessionCount]).toEqual([[["finished", 201, null]], 1]);
  });

  test("names the cause of its parent's wait", async () => {
    const asking = claudeSession(
      "aaaaaaaa",
      (agent) => [
        agent.work(1, 50),
        agent.call(at(50), "AskUserQuestion"),
        agent.result(at(198)),
        agent.finish(at(199)),
      ],
      { agent: "a1" },
    );
    const report = await reportOf([parent, asking]);
    expect(gapsIn(report)).toEqual([["question", 50, 198]]);
    expect(report.stops[0].file).toBe("1.jsonl");
  });

  test("of Codex's belongs to the thread that spawned it", async () => {
    const source = { subagent: { thread_spawn: { parent_thread_id: uuid("aaaaaaaa") } } };
    const report = await reportOf([
      codexSession("aaaaaaaa", (agent) => [agent.call(at(0)), agent.result(at(100)), agent.finish(at(101))]),
      codexSession("bbbbbbbb", (agent) => [agent.work(1, 99), agent.finish(at(99))], { meta: { source } }),
    ]);
    expect([stopsIn(report), report.sessionCount]).toEqual([[["finished", 101, null]], 1]);
  });
});

test("a fork's copied history counts once, and its first turn ends its parent's stop", async () => {
  const original = claudeSession("aaaaaaaa", (agent) => {
    agent.work(0, 10);
    agent.startJob(at(10), "b1");
    agent.endJob(at(11), "b1", "killed");
    agent.fail(at(12), "rate_limit", LIMIT);
  });
  const copied = original.map((line) => line.replace(`"sessionId":"aaaaaaaa`, `"sessionId":"bbbbbbbb`));
  const report = await reportOf([[...copied, ...working("bbbbbbbb", 300, 310)], original]);
  expect(stopsIn(report)).toEqual([
    ["usage-limit", 12, 300],
    ["finished", 310, null],
  ]);
  expect([report.lostJobs.length, report.sessionCount]).toEqual([1, 2]);
});

describe("a background job", () => {
  const withJob = (end) =>
    claudeSession("aaaaaaaa", (agent) => [
      agent.work(0, 5),
      agent.startJob(at(5), "b1"),
      agent.finish(at(6)),
      end?.(agent),
    ]);
  const killed = withJob((agent) => agent.endJob(at(65.01), "b1", "killed"));
  const retire = (id) => [
    claude.start(0),
    claude.bg(0, `spawned ${id} (shell)`),
    claude.bg(65, `retire ${id}: idle-prompt, idle 60m`),
    claude.bg(65.02, `settled ${id} (done)`),
  ];

  test("that a kick of its session killed is tied to it", async () => {
    const files = { "a.jsonl": killed, "daemon.log": retire("aaaaaaaa") };
    const { lostJobs, summary } = await reportOn(files);
    const kick = { file: "daemon.log", line: 3 };
    expect(lostJobs).toMatchObject([
      { session: "aaaaaaaa", job: "b1", startedAt: minute(5), status: "killed", kick, tiedBy: "session" },
    ]);
    expect(summary).toMatch(/Stopping \S+ killed 1 background job and 1h of its work\./);
    const records = (await runOn(files, ["--ndjson"])).stdout.trim().split("\n").map(JSON.parse);
    expect(records.filter(({ type }) => type === "lost-job")).toEqual([{ type: "lost-job", ...lostJobs[0] }]);
  });

  test("is tied to a kick of quietgap's own", async () => {
    const action = { v: 1, at: minute(65), action: "kick", session: "aaaaaaaa", host: "ada", fleet: "default" };
    const { lostJobs } = await reportOn({ "a.jsonl": killed, "actions.ndjson": [JSON.stringify(action)] });
    expect(lostJobs).toMatchObject([{ kick: { file: "actions.ndjson", line: 1 }, tiedBy: "session" }]);
  });

  test("is tied by time where no id agrees, and the summary says so", async () => {
    const log = (time) => [argus.start(0), argus.kick(time * 60), argus.exit(time * 60 + 1)];
    const near = await reportOn({ "a.jsonl": killed, "daemon.log": log(65) });
    expect(near.lostJobs).toMatchObject([{ kick: { line: 2 }, tiedBy: "time" }]);
    expect(near.summary).toContain("(matched by time alone)");
    expect((await reportOn({ "a.jsonl": killed, "daemon.log": log(60) })).lostJobs).toMatchObject([{ kick: null }]);
  });

  test.each([
    ["stopped", withJob((agent) => agent.endJob(at(400), "b1", "stopped"))],
    ["unreported", withJob()],
  ])("that is %s after a kick ended with the kick", async (status, lines) => {
    const { lostJobs } = await reportOn({ "a.jsonl": lines, "daemon.log": retire("aaaaaaaa") });
    expect(lostJobs).toMatchObject([{ status, endedAt: minute(65), durationMs: 60 * MINUTE, tiedBy: "session" }]);
  });

  test.each([
    ["completed", (agent) => agent.endJob(at(9), "b1", "completed")],
    ["has no end and met no kick", undefined],
    [
      "its agent stopped",
      (agent) => [
        agent.call(at(9), "TaskStop"),
        agent.endJob(at(9), "b1", "killed"),
        agent.result(at(9), { details: { task_id: "b1" } }),
        agent.work(10, 30),
      ],
    ],
  ])("that %s is not lost", async (_, end) => {
    expect((await reportOf([withJob(end)])).lostJobs).toEqual([]);
  });
});

describe("beside a journal", () => {
  const journal = (sessions) => ticks(0, 420, (time) => ({ sessions, busy: time < 65 || time >= 400 ? sessions : [] }));

  test("a transcript names the cause of a stall, and narrows its onset", async () => {
    const alone = await reportOn({ "heartbeat.ndjson": journal(["aaaaaaaa"]) });
    expect(gapsIn(alone)).toEqual([[null, 65, 400]]);
    const report = await reportOn({
      "heartbeat.ndjson": journal(["aaaaaaaa"]),
      "a.jsonl": limited("aaaaaaaa", 62, 398),
    });
    expectStatesToFillWindow(report);
    expect(gapsIn(report)).toEqual([["usage-limit", 62, 400]]);
    expect([report.timelines.length, report.headlines.length, report.gaps[0].open]).toEqual([1, 1, 7]);
    expect(report.summary).toMatch(
      /stalled at 01:02:00 .*a usage limit was reached\. The limit reset at 03:00, and 3h 40m/,
    );
  });

  test("the onset stays a range while another session's transcript is missing", async () => {
    const files = { "heartbeat.ndjson": journal(["aaaaaaaa", "bbbbbbbb"]), "a.jsonl": limited("aaaaaaaa", 62, 398) };
    expect(gapsIn(await reportOn(files))).toEqual([["usage-limit", 65, 400]]);
  });

  test("another session's transcript explains nothing", async () => {
    const report = await reportOn({
      "heartbeat.ndjson": journal(["bbbbbbbb"]),
      "a.jsonl": limited("aaaaaaaa", 62, 398),
    });
    expect(report.gaps.find(({ timeline }) => timeline === 0).cause).toBe(null);
  });
});
