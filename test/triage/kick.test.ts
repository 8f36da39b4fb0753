import { existsSync, mkdirSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeFleet } from "../support/claude-fleet.js";
import { instantMinutes } from "../support/clocks.js";
import { isRunning, startProcess } from "../support/processes.js";
import { eventually } from "../support/sandbox.js";
import { firstmateFleet, gitProject, triageBox } from "../support/triage.js";

const ACTIONS = ".local/state/quietgap/actions.ndjson";
const JOB = [["sh", "-c", "sleep 600; :"]];
const UNTIL_GO = "touch begun; for _ in $(seq 400); do [ -e go ] && break; sleep 0.05; done; touch ended";
const startedAt = Date.now() - 3_600_000;

function setUp() {
  const fleet = firstmateFleet();
  const { box } = fleet;
  fleet.script("fm-control.sh", `printf "%s\\n" "$FM_HOME" "$@" > ${box.path("restarted")}`);
  async function expectRefusal(reason, ...flags) {
    const report = await box.json("kick", "api", ...flags);
    expect(report).toMatchObject({ code: 1, result: "refused", command: null });
    expect(report.reasons.join("\n")).toMatch(reason);
    expect([existsSync(box.path("restarted")), existsSync(box.path(ACTIONS))]).toEqual([false, false]);
  }
  return { ...fleet, expectRefusal };
}

function commandFleet(restart) {
  const box = triageBox();
  box.configure({ source: { type: "command", bridge: ["true"], sessions: ["echo", "w1"] }, restart });
  return box;
}

describe("a kick", () => {
  test("runs the fleet's relaunch with the note as text, signals nothing, and records no note", async () => {
    const { box, addLive } = setUp();
    const agent = await addLive("api");
    const note = "it's $(false) {session} private";
    const { code, stdout } = await box.run(["kick", "api", "--note", note]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Kills +No jobs\..*Restarted api\.\n$/s)]);
    expect(box.read("restarted")).toBe(`${box.path("firstmate")}\napi\nrelaunch\n--note\n${note}\n`);
    expect(isRunning(agent.pid)).toBe(true);
    expect(box.records(ACTIONS)).toMatchObject([{ action: "kick", session: "api", name: "api", reason: "idle" }]);
    expect(box.read(ACTIONS)).not.toContain("private");
  });

  test("relaunches a dead worker with no flag, though its state file says busy", async () => {
    const { box, addDead, setBusyState } = setUp();
    addDead("api");
    setBusyState("api", "busy");
    expect(await box.json("kick", "api")).toMatchObject({ code: 0, result: "restarted" });
    expect(box.read("restarted")).toMatch(/--note\nYou were restarted/);
  });

  test("as a dry run says what it would run and kill, and does and records nothing", async () => {
    const { box, addLive } = setUp();
    await addLive("api", { commands: JOB });
    await box.jobsBecome("api", ["sleep"]);
    const { code, stdout } = await box.run(["kick", "api", "--dry-run", "--kill-jobs"]);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/Kills +sleep.*fm-control\.sh api relaunch.*Dry run/s)]);
    expect([existsSync(box.path("restarted")), existsSync(box.path(ACTIONS))]).toEqual([false, false]);
  });

  test("runs `claude respawn` against the configured folder, and says that a note goes nowhere", async () => {
    const box = triageBox();
    (await claudeFleet(box)).addWorker("a1b2c3d4", { name: "coordinator", startedAt });
    box.standIn("claude", 'echo "$* in $CLAUDE_CONFIG_DIR" >> restarted');
    const report = await box.json("kick", "a1b2c3d4", "--note", "hello");
    expect(report).toMatchObject({ code: 0, notes: [expect.stringContaining("not passed on")] });
    await box.run(["kick", "a1b2c3d4"], { env: { CLAUDE_CONFIG_DIR: box.path("another") } });
    expect(box.read("restarted")).toBe(`respawn a1b2c3d4 in \nrespawn a1b2c3d4 in ${box.path(".claude")}\n`);
    expect(box.records(ACTIONS)[0]).toMatchObject({ session: "a1b2c3d4", name: "coordinator" });
  });

  test("gives a shell string the id and the note as variables, and is on record before it runs", async () => {
    const box = commandFleet(`cp ${ACTIONS} seen; echo "$QUIETGAP_SESSION $QUIETGAP_NOTE" > restarted`);
    expect((await box.run(["kick", "w1", "--kill-jobs", "--note", "$(false)"])).code).toBe(0);
    expect(box.read("restarted")).toBe("w1 $(false)\n");
    expect(box.records("seen")).toMatchObject([{ action: "kick", reason: "idle, jobs unknown" }]);
  });

  test.each([
    ["exits 3", "echo token hunter2 refused >&2; exit 3", "the restart command exited 3", "hunter2"],
    ["does not exist", ["no-such-program"], "no-such-program was not found", "not found"],
  ])("fails, on record, when the restart %s", async (_, restart, reason, shown) => {
    const box = commandFleet(restart);
    expect(await box.run(["kick", "w1", "--kill-jobs"])).toMatchObject({
      code: 1,
      stdout: expect.stringContaining(shown),
    });
    expect(box.records(ACTIONS)).toMatchObject([{ action: "kick" }, { action: "kick-failed", session: "w1", reason }]);
    expect(box.read(ACTIONS)).not.toContain("hunter2");
  });

  test("does not happen if it cannot be recorded", async () => {
    const box = commandFleet("touch restarted");
    mkdirSync(box.path(ACTIONS), { recursive: true });
    expect((await box.run(["kick", "w1", "--kill-jobs"])).code).toBe(3);
    expect(existsSync(box.path("restarted"))).toBe(false);
  });

  test("that is interrupted lets the restart finish", async () => {
    const box = commandFleet(UNTIL_GO);
    const { child, done } = box.start(["kick", "w1", "--kill-jobs"], { detached: true });
    await eventually(() => existsSync(box.path("begun")));
    process.kill(-child.pid, "SIGINT");
    expect((await done).signal).toBe("SIGINT");
    box.write("go", "");
    await eventually(() => existsSync(box.path("ended")));
  });

  test("whose restart outlasts the wait is unconfirmed, and leaves it running", async () => {
    const box = commandFleet(UNTIL_GO);
    const { code, stdout } = await box.run(["kick", "w1", "--kill-jobs"], { replacing: instantMinutes() });
    expect([code, stdout]).toEqual([1, expect.stringContaining("unconfirmed")]);
    expect(box.records(ACTIONS)).toMatchObject([{ action: "kick" }]);
    box.write("go", "");
    await eventually(() => existsSync(box.path("ended")));
  });

  test.each([
    ["no restart command", undefined, "no restart command"],
    ["a placeholder that it cannot fill", ["touch", "{handoff}"], "{handoff}"],
  ])("is a usage error with %s", async (_, restart, message) => {
    const box = commandFleet(restart);
    expect(await box.run(["kick", "w1", "--kill-jobs"])).toMatchObject({
      code: 64,
      stderr: expect.stringContaining(message),
    });
    expect(existsSync(box.path(ACTIONS))).toBe(false);
  });

  test("takes a name that only one worker has, and restarts and records it by its id", async () => {
    const box = triageBox();
    const sessions = ["printf", "w1\\tlead\\nw2\\twriter\\nw3\\twriter\\nw4\\tw1\\n"];
    box.configure({ source: { type: "command", bridge: ["true"], sessions }, restart: ["touch", "{session}"] });
    expect((await box.verdictOf("Lead")).id).toBe("w1");
    expect((await box.verdictOf("w1")).name).toBe("lead");
    expect(await box.run(["kick", "writer", "--kill-jobs"])).toMatchObject({
      code: 64,
      stderr: expect.stringContaining("w2 (writer), w3 (writer)"),
    });
    expect((await box.run(["kick", "lead", "--kill-jobs"])).code).toBe(0);
    expect(existsSync(box.path("w1"))).toBe(true);
    expect(box.records(ACTIONS)).toMatchObject([{ session: "w1", name: "lead" }]);
  });

  test("as triage prints it for an overdue turn is not refused", async () => {
    const { box, addLive } = setUp();
    await addLive("api", { state: "busy", since: 7200 });
    const [, ...args] = (await box.verdictOf("api")).steps.at(-1).command.split(" ");
    expect(await box.json(...args)).toMatchObject({ code: 0, result: "restarted" });
  });

  test("is called the last resort by its help", async () => {
    expect((await triageBox().run(["kick", "--help"])).stdout).toMatch(/last resort.*jobs\s+die.*Exit codes/s);
  });
});

describe("`analyze` pairs a kick", () => {
  async function kickAndAnalyze(restart, afterwards) {
    const box = triageBox();
    const fleet = await claudeFleet(box);
    const agent = fleet.addWorker("a1b2c3d4", { name: "coordinator", startedAt });
    box.standIn("claude", restart);
    await box.run(["heartbeat", "--once"]);
    expect((await box.json("kick", "a1b2c3d4")).result).toBe("restarted");
    await afterwards?.(fleet, agent);
    await box.run(["heartbeat", "--once"]);
    return JSON.parse((await box.run(["analyze", "--json"])).stdout).kicks;
  }
  const kick = { session: "a1b2c3d4", name: "coordinator", file: expect.stringContaining("actions.ndjson"), line: 1 };

  test("with the session's exit in the daemon's log", async () => {
    const now = `$(${process.execPath} -p 'new Date().toISOString()')`;
    const kicks = await kickAndAnalyze(`echo "[${now}] [bg] bg settled $2 (killed)" >> .claude/daemon.log`);
    expect(kicks).toMatchObject([{ ...kick, exit: { file: expect.stringContaining("daemon.log"), line: 1 } }]);
  });

  test("with the tick that finds another process under its id", async () => {
    const kicks = await kickAndAnalyze("true", async ({ addWorker }, old) => {
      await old.kill();
      // macOS dates a process to the second.
      await eventually(() => addWorker("a1b2c3d4").procStart !== old.procStart);
    });
    expect(kicks).toMatchObject([{ ...kick, exit: { file: expect.stringContaining("heartbeat.ndjson"), line: 2 } }]);
  });
});

describe("a kick is refused", () => {
  test("while jobs run and while a turn does, and each flag lifts only its own refusal", async () => {
    const { box, addLive, expectRefusal } = setUp();
    await addLive("api", { state: "busy", commands: JOB });
    await box.jobsBecome("api", ["sleep"]);
    await expectRefusal(/1 job.*\n.*mid-turn/);
    await expectRefusal(/1 job/, "--dry-run");
    await expectRefusal(/^It runs 1 job[^\n]*$/, "--force");
    await expectRefusal(/^It is mid-turn[^\n]*$/, "--kill-jobs");
    expect((await box.run(["kick", "api"])).stdout).toMatch(/^Refused to kick api\..*sleep, running for/s);
    expect((await box.json("kick", "api", "--force", "--kill-jobs")).result).toBe("restarted");
    expect(box.records(ACTIONS)).toMatchObject([{ reason: "working, mid-turn, 1 job" }]);
  });

  test("while another kick is restarting the worker", async () => {
    const box = commandFleet(UNTIL_GO);
    const first = box.spawn(["kick", "w1", "--kill-jobs"]);
    await eventually(() => existsSync(box.path("begun")));
    expect(await box.json("kick", "w1", "--kill-jobs")).toMatchObject({ code: 1, result: "refused" });
    box.write("go", "");
    expect((await first).code).toBe(0);
    expect(box.records(ACTIONS)).toHaveLength(1);
  });

  test("when a turn begins while the open items are being counted", async () => {
    const box = triageBox();
    const { addWorker, source } = await claudeFleet(box);
    const { pid, procStart } = addWorker("w1", { startedAt });
    box.write("busy.json", { pid, procStart, status: "busy" });
    const run = `sleep 1.1; cp busy.json .claude/sessions/${pid}.json; echo 1`;
    box.configure({ source, open: { run, read: "number" } });
    expect(await box.json("kick", "w1")).toMatchObject({ code: 1, reasons: [expect.stringContaining("mid-turn")] });
  });

  test("when the agent has outlived the terminal host that the roster lists", async () => {
    const box = triageBox();
    const host = startProcess();
    const { pid, procStart } = host;
    (await claudeFleet(box)).addWorker("w1", { startedAt, pid, procStart });
    await host.kill();
    const report = await box.json("kick", "w1", "--force", "--kill-jobs");
    expect(report).toMatchObject({ code: 1, result: "refused", worker: { verdict: "unknown" } });
  });

  test("while its jobs cannot be listed", async () => {
    const report = await commandFleet("true").json("kick", "w1", "--force");
    expect(report).toMatchObject({
      code: 1,
      reasons: [expect.stringContaining("cannot be listed")],
      worker: { jobs: "?" },
    });
  });

  test.each(
    Object.entries({
      unknown: ({ addTask }) => addTask("api"),
      starting: ({ addDead }) => addDead("api", { age: 5 }),
      conflict: ({ addDead, box }) => addDead("api", { worktree: box.path("deleted") }),
      secondmate: ({ addDead }) => addDead("api", { kind: "secondmate" }),
      validating({ addDead, fleetSays }) {
        addDead("api");
        fleetSays("state: working · source: run-step · ci");
      },
      landed({ addDead, box }) {
        const { addWorktree, commit, squash } = gitProject(box);
        addDead("api", addWorktree("api"));
        commit(box.path("wt/api"), "api.js");
        squash("api");
      },
      "neither alive nor gone"({ addTask, write }) {
        addTask("api");
        write("state/api.status", "failed: its window is on another socket\n");
      },
      "run cannot be ruled out"({ addDead, write, script }) {
        addDead("api");
        write("state/api.status", "done: ready\n");
        script("fm-crew-state.sh", "exit 1");
      },
    }),
  )("under every flag: %s", async (reason, arrange) => {
    const fleet = setUp();
    arrange(fleet);
    await fleet.expectRefusal(reason, "--force", "--kill-jobs");
  });
});
