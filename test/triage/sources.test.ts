import { describe, expect, test } from "vitest";
import { startAgent } from "../support/agent.mjs";
import { argusDaemon, argusSession } from "../support/argus-daemon.mjs";
import { claudeFleet, SECRET } from "../support/claude-fleet.js";
import { MINUTES, triageBox } from "../support/triage.js";

const minutesAgo = (minutes) => Date.now() - minutes * 60_000;
const startedAt = minutesAgo(600);
const verdicts = ({ workers }) => Object.fromEntries(workers.map(({ id, verdict }) => [id, verdict]));

describe("Claude Code's workers", () => {
  test("get each verdict that their files have evidence for, and no secret is shown", async () => {
    const box = triageBox();
    const { addWorker, source } = await claudeFleet(box);
    box.configure({ source, open: { run: ["echo", "3"], read: "number" } });
    addWorker("new");
    addWorker("unproven", { startedAt, procStart: undefined });
    addWorker("asks", { startedAt, status: "waiting" });
    addWorker("works", { startedAt, status: "shell", progress: minutesAgo(20) });
    addWorker("spins", { startedAt, status: "busy", progress: minutesAgo(61) });
    addWorker("rests", { startedAt, progress: minutesAgo(22) });
    addWorker("forgot", { startedAt, progress: minutesAgo(31) });
    await addWorker("died", { startedAt, status: "busy" }).kill();
    const report = await box.json("triage");
    expect(verdicts(report)).toEqual({
      new: "starting",
      unproven: "unknown",
      asks: "waiting",
      works: "working",
      spins: "suspect",
      rests: "idle",
      forgot: "suspect",
      died: "dead",
    });
    expect(report.workers.find(({ id }) => id === "died").next).toMatch(/\n {2}claude respawn died$/);
    expect(JSON.stringify(report)).not.toContain(SECRET);
  });

  test.each([
    ["idle", "no count is configured", undefined],
    ["idle", "nothing is open", { run: ["echo", "0"], read: "number" }],
    ["suspect", "the count fails", { run: ["false"], read: "number" }],
  ])("are %s after hours of rest when %s", async (verdict, _, open) => {
    const box = triageBox();
    const { addWorker, source } = await claudeFleet(box);
    box.configure({ source, open });
    addWorker("w1", { startedAt, progress: minutesAgo(300) });
    expect((await box.verdictOf("w1")).verdict).toBe(verdict);
  });
});

test("argus gives no instants, so the journal says since when a worker has been idle", async () => {
  const box = triageBox();
  const [resting, building] = [
    await startAgent(box),
    await startAgent(box, { commands: [["sh", "-c", "sleep 600; :"]] }),
  ];
  const silent = (id, { pid }) => argusSession(id, { Idle: true, PID: pid, TotalWritten: 500 });
  await argusDaemon(box, { sessions: [silent("1", resting), silent("2", resting), silent("3", building)] });
  box.configure({ source: { type: "argus" }, open: { run: ["echo", "3"], read: "number" } });
  expect(await box.verdictOf("1")).toMatchObject({ verdict: "idle", notKnown: expect.stringContaining("Since when") });

  await box.run(["heartbeat", "--once"]);
  const [{ about }] = box.ticks();
  await box.journalOf([40 * MINUTES, 0, { about: { ...about, 2: { ...about[2], progress: 100 } } }], [5 * MINUTES]);
  const report = await box.json("triage");
  expect(verdicts(report)).toEqual({ 1: "suspect", 2: "idle", 3: "working" });
  expect(report.workers[0].evidence[0]).toMatch(/40m.*the journal/);
});

test("the journal brackets a worker's death, and a tick that could not check it proves nothing", async () => {
  const box = triageBox();
  const { addWorker } = await claudeFleet(box);
  await addWorker("w1", { startedAt }).kill();
  expect((await box.verdictOf("w1")).notKnown).toContain("Since when it has been dead");

  const ticks = [["w1"], ["w1"], "?", ["w2"], [], []].map((sessions, index) => {
    const unchecked = index === 3 ? ["w1"] : undefined;
    return `${JSON.stringify({ at: `2026-08-28T02:0${index}:00Z`, bridge: "up", sessions, open: 3, unchecked })}\n`;
  });
  box.write(box.journal, ticks.join(""));
  expect((await box.verdictOf("w1")).evidence).toMatch(/alive at 02:01 on Fri 28 Aug 2026.*gone at 02:04/);
});

describe("a fleet in trouble never gets a clean report:", () => {
  test.each([
    ["a dead bridge", { bridge: ["false"] }, 4],
    ["a dead daemon", { health: "exit 2" }, 2],
    ["a failing list", { sessions: ["false"] }, 3],
  ])("%s", async (_, commands, code) => {
    const box = triageBox();
    box.configure({ source: { type: "command", bridge: ["true"], sessions: ["true"], ...commands } });
    const stderr = expect.stringContaining("cannot list the workers");
    expect(await box.run(["triage", "--json"])).toMatchObject({ code, stdout: "", stderr });
    expect(await box.verdictOf("w1")).toMatchObject({ code: 1, verdict: "unknown" });
  });

  test("open work, and a list that has dropped every worker", async () => {
    const box = triageBox();
    const source = { type: "command", bridge: ["true"], sessions: ["true"] };
    box.configure({ source, open: { run: ["echo", "3"], read: "number" } });
    const stdout = expect.stringContaining("Nobody is at work on 3 open items.");
    expect(await box.run(["triage"])).toMatchObject({ code: 1, stdout });
    expect(await box.json("triage")).toMatchObject({ code: 1, unattended: true });
    await box.run(["pause"]);
    expect(await box.json("triage")).toMatchObject({ code: 0, unattended: false, notes: ["The fleet is paused."] });
  });

  test.each([
    [1, "cannot be counted", ["false"]],
    [0, "are none", ["echo", "0"]],
  ])("no workers is exit %i when the open items %s", async (code, _, run) => {
    const box = triageBox();
    box.configure({ source: { type: "command", bridge: ["true"], sessions: ["true"] }, open: { run, read: "number" } });
    expect((await box.run(["triage"])).code).toBe(code);
  });

  test("no fleet at all", async () => {
    expect(await triageBox().run(["triage"])).toMatchObject({ code: 3, stdout: "" });
  });

  test("a dead daemon that left no workers", async () => {
    const box = triageBox();
    const { daemon } = await claudeFleet(box);
    expect(await box.run(["triage"])).toMatchObject({ code: 0, stdout: "The fleet lists no workers.\n" });
    await daemon.kill();
    expect(await box.run(["triage"])).toMatchObject({ code: 4, stdout: expect.stringContaining("bridge is down") });
  });
});
