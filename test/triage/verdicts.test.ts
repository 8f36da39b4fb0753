import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { startProcess } from "../support/processes.js";
import { firstmateFleet, HOURS, MINUTES } from "../support/triage.js";

describe("unknown", () => {
  test.each([
    ["an empty record", (fleet) => fleet.write("state/api.meta"), "state/api.meta"],
    ["an unreadable status", ({ box }) => mkdirSync(box.path("firstmate/state/api.status")), "state/api.status"],
    ["an unreadable inbox", (fleet) => fleet.write("state/api.inbox"), "state/api.inbox"],
  ])("%s is named, and is never dead", async (_, damage, file) => {
    const fleet = firstmateFleet();
    fleet.addDead("api");
    damage(fleet);
    const worker = await fleet.box.verdictOf("api");
    expect(worker).toMatchObject({ code: 1, verdict: "unknown", evidence: expect.stringContaining(file) });
  });

  test("a remote worker is unknown until the fleet answers for it", async () => {
    const { box, addTask, fleetSays } = firstmateFleet();
    addTask("far", { remote_host: "mini", worktree: "/only/on/mini" });
    expect(await box.verdictOf("far")).toMatchObject({
      verdict: "unknown",
      next: expect.stringContaining("--ask-fleet"),
    });
    fleetSays("state: failed · source: none · unknown-remote: ssh timed out");
    expect((await box.verdictOf("far", "--ask-fleet")).verdict).toBe("unknown");
    fleetSays("state: working · source: pane · harness busy");
    expect(await box.verdictOf("far", "--ask-fleet")).toMatchObject({ code: 0, verdict: "working", jobs: "?" });
  });

  test("a missing window sends the reader to the socket, and offers no restart", async () => {
    const { box, addTask } = firstmateFleet();
    addTask("api");
    const { verdict, next, jobs } = await box.verdictOf("api");
    expect({ verdict, jobs }).toEqual({ verdict: "unknown", jobs: "?" });
    expect(next).toContain(`tmux -S ${box.path("tmux.sock")} list-windows`);
    expect(next).not.toMatch(/relaunch|kick|capture-pane/);
  });

  test("of the backends that cannot be checked, only herdr is offered its relaunch", async () => {
    const { box, addTask } = firstmateFleet();
    addTask("herd", { backend: "herdr" });
    addTask("zed", { backend: "zellij" });
    const [herd, zed] = (await box.json("triage")).workers;
    expect(herd).toMatchObject({ verdict: "unknown", next: expect.stringContaining("fm-control.sh herd relaunch") });
    expect(zed).toMatchObject({ verdict: "unknown", next: expect.not.stringContaining("relaunch") });
  });

  test.each(["exit 1", "echo usage: fm-crew-state.sh"])(
    "a state command that does `%s` rules no run out",
    async (body) => {
      const { box, addDead, script } = firstmateFleet();
      addDead("api");
      script("fm-crew-state.sh", body);
      expect((await box.verdictOf("api", "--ask-fleet")).verdict).toBe("unknown");
    },
  );
});

describe("starting", () => {
  test("goes by the fleet's record of the launch, never by the age of a process", async () => {
    const { box, addDead, addLive } = firstmateFleet();
    addDead("new", { age: 5 });
    await addLive("old");
    expect(await box.verdictOf("new")).toMatchObject({ code: 0, verdict: "starting" });
    expect((await box.verdictOf("old")).verdict).toBe("idle");
  });

  test("a launch dated next week does not hide a dead worker", async () => {
    const { box, addDead } = firstmateFleet();
    addDead("api", { age: -168 * HOURS });
    expect((await box.verdictOf("api")).verdict).toBe("dead");
  });

  test("a control lock counts only while its holder lives", async () => {
    const { box, addDead, lock } = firstmateFleet();
    addDead("api");
    const holder = startProcess();
    lock(".control-api.lock", holder);
    expect((await box.verdictOf("api")).verdict).toBe("starting");
    await holder.kill();
    expect((await box.verdictOf("api")).verdict).toBe("dead");
  });
});

describe("conflict", () => {
  test("two names for one worktree are one worktree, and both sides are shown", async () => {
    const { box, addDead } = firstmateFleet();
    addDead("api");
    symlinkSync(box.path("wt/api"), box.path("alias"));
    addDead("web", { worktree: `${box.path("alias")}/` });
    const worker = await box.verdictOf("web");
    expect(worker).toMatchObject({
      code: 1,
      verdict: "conflict",
      evidence: expect.stringMatching(/api\.meta.*web\.meta/s),
    });
    expect(worker.steps.filter(({ command }) => command)).toEqual([]);
  });

  test("a worktree that is gone blocks the task", async () => {
    const { box, addDead } = firstmateFleet();
    addDead("api", { worktree: box.path("deleted") });
    expect(await box.verdictOf("api")).toMatchObject({ verdict: "conflict", next: expect.stringContaining("blocked") });
  });
});

describe("a validation run", () => {
  test("is asked about only on request, and outranks a dead window and a missing worktree", async () => {
    const { box, addDead, script } = firstmateFleet();
    addDead("api", { worktree: box.path("deleted") });
    script("fm-crew-state.sh", 'echo "$FM_HOME $*" > asked; echo "state: working · source: run-step · ci"');
    await box.verdictOf("api");
    expect(existsSync(box.path("asked"))).toBe(false);
    expect(await box.verdictOf("api", "--ask-fleet")).toMatchObject({ code: 0, verdict: "validating" });
    expect(box.read("asked")).toBe(`${box.path("firstmate")} api\n`);
  });

  test.each([
    ["parked", "validating"],
    ["done", "done"],
    ["failed", "failed"],
  ])("that is %s needs attention as %s", async (state, verdict) => {
    const { box, addDead, fleetSays } = firstmateFleet();
    addDead("api");
    fleetSays(`state: ${state} · source: run-step · review`);
    expect(await box.verdictOf("api", "--ask-fleet")).toMatchObject({ code: 1, verdict });
  });
});

describe("a live worker", () => {
  test.each([
    ["done", "idle", "working: tests\ndone [at=1790000300]: PR ready\n"],
    ["failed", "idle", "failed: cannot build\r\n\r\nsome-new-verb: ignored\r\n"],
    ["working", "busy", "done: PR ready\n"],
    ["idle", "idle", "done: PR ready\nworking: review comments\n"],
    ["waiting", "idle", "needs-decision [key=db]: which one?\nworking: the rest meanwhile\n"],
    ["waiting", "busy", "blocked [key=a]: x\nblocked [key=b]: y\nresolved [key=a]: go\n"],
    ["idle", "idle", "blocked: x\nneeds-decision [key=b]: y\nresolved: go\ncaptain-held [key=b]: later\nworking: on\n"],
    ["waiting", "idle", "paused: until the release\n"],
    ["idle", "idle", "paused: until the release\nworking: released\n"],
  ])("is %s when it is %s and has said %j", async (verdict, state, status) => {
    const { box, addLive, write } = firstmateFleet();
    await addLive("api", { state });
    write("state/api.status", status);
    const code = ["working", "idle"].includes(verdict) ? 0 : 1;
    expect(await box.verdictOf("api")).toMatchObject({ verdict, code });
  });

  test.each([
    ["working", "busy", 55],
    ["suspect", "busy", 61],
    ["idle", "idle", 25],
    ["suspect", "idle", 31],
  ])("is %s when it has been %s for %i minutes", async (verdict, state, minutes) => {
    const { box, addLive } = firstmateFleet();
    await addLive("api", { state, since: minutes * MINUTES });
    expect((await box.verdictOf("api")).verdict).toBe(verdict);
  });

  test("that has been busy for hours is working if a turn has just ended, or a job runs", async () => {
    const { box, addLive, write } = firstmateFleet();
    await addLive("turns", { state: "busy", since: 3 * HOURS });
    write("state/turns.turn-ended", "", 5 * MINUTES);
    await addLive("job", { state: "busy", since: 3 * HOURS, commands: [["sh", "-c", "sleep 600; :"]] });
    const { code, workers } = await box.json("triage");
    expect([code, ...workers.map(({ verdict }) => verdict)]).toEqual([0, "working", "working"]);
  });

  test("is suspect though a doubtful job runs beneath it, and that job still stops a kick", async () => {
    const { box, addLive } = firstmateFleet();
    await addLive("api", { harness: "my-agent", since: 3 * HOURS, commands: [["sleep", "600"]] });
    expect(await box.verdictOf("api")).toMatchObject({ verdict: "suspect", jobs: [{ program: "sleep" }] });
    expect((await box.json("kick", "api")).result).toBe("refused");
  });

  test("with no busy record is not called between turns, and is suspect only after the longer limit", async () => {
    const { box, addLive, write } = firstmateFleet();
    await addLive("api", { state: null });
    write("state/api.turn-ended", "", 45 * MINUTES);
    expect(await box.verdictOf("api")).toMatchObject({
      verdict: "idle",
      evidence: expect.not.stringContaining("between turns"),
      notKnown: expect.stringContaining("in a turn"),
    });
    write("state/api.turn-ended", "", 61 * MINUTES);
    expect((await box.verdictOf("api")).verdict).toBe("suspect");
  });

  test("is suspect once a steer has been unread for six minutes, and a relaunch is the last step", async () => {
    const { box, addLive, write } = firstmateFleet();
    await addLive("api");
    write("state/api.inbox/002.msg", "private words", 1 * MINUTES);
    write("state/api.inbox/handled/000.msg", "", HOURS);
    expect((await box.verdictOf("api")).verdict).toBe("idle");
    write("state/api.inbox/001.msg", "private words", 7 * MINUTES);
    const worker = await box.verdictOf("api");
    expect(worker).toMatchObject({ code: 1, verdict: "suspect", evidence: expect.stringContaining("001.msg") });
    expect(worker.next).toMatch(/capture-pane.*fm-send\.sh api.*fm-control\.sh api interrupt.*quietgap kick api$/s);
  });

  test("that is a secondmate may rest for as long as it likes", async () => {
    const { box, addLive } = firstmateFleet();
    await addLive("mate", { kind: "secondmate", since: 5 * HOURS });
    expect((await box.verdictOf("mate")).verdict).toBe("idle");
  });
});

describe("a worker whose window holds no agent", () => {
  test("gets a relaunch that runs as printed, whatever its id holds", async () => {
    const { box, addDead, script } = firstmateFleet();
    const id = "it's $(touch ran) {note} a*";
    addDead(id);
    script("fm-control.sh", 'printf "%s\\n" "$FM_HOME" "$TMUX" "$@"');
    const { code, verdict, steps } = await box.verdictOf(id);
    expect([code, verdict, steps[0].command]).toEqual([1, "dead", expect.stringContaining("--ask-fleet")]);
    const printed = execFileSync("sh", ["-c", steps[1].command], { cwd: box.home, encoding: "utf8" }).split("\n");
    expect(printed.slice(0, 5)).toEqual([
      box.path("firstmate"),
      `${box.path("tmux.sock")},0,0`,
      id,
      "relaunch",
      "--note",
    ]);
  });

  test("is dead if it is a secondmate, whatever request it last finished, and is relaunched in its window", async () => {
    const { box, addDead, write } = firstmateFleet();
    addDead("mate", { kind: "secondmate" });
    write("state/mate.status", "done: the last request\n");
    const { verdict, next } = await box.verdictOf("mate");
    expect([verdict, next]).toEqual(["dead", expect.stringMatching(/fm-control\.sh mate relaunch$/)]);
  });

  test("is reported failed after two relaunches", async () => {
    const { box, addDead, write } = firstmateFleet();
    addDead("api");
    const note = "## Progress note (2026-10-01T09:00:00Z)\nCarry on.\n";
    write("data/api/brief.md", `# Brief\n${note}`);
    expect((await box.verdictOf("api")).next).toContain("fm-control.sh");
    write("data/api/brief.md", `# Brief\n${note}${note}`);
    expect(await box.verdictOf("api")).toMatchObject({
      verdict: "dead",
      steps: [{ advice: expect.stringContaining("failed") }],
    });
  });

  test("is not mid-turn because the fleet still reads its state file as busy", async () => {
    const { box, addDead, write, fleetSays } = firstmateFleet();
    addDead("api");
    write("state/api.status", "done: PR ready\n");
    fleetSays("state: working · source: pane · harness busy (claude-hook)");
    expect((await box.verdictOf("api", "--ask-fleet")).verdict).toBe("done");
  });

  test("is done if that was its last word, and dead if it began another turn", async () => {
    const { box, addDead, write, setBusyState } = firstmateFleet();
    addDead("api");
    write("state/api.status", "done: PR ready\n", 5 * MINUTES);
    setBusyState("api", "busy", 6 * MINUTES);
    expect((await box.verdictOf("api")).verdict).toBe("done");
    setBusyState("api", "busy", 4 * MINUTES);
    expect((await box.verdictOf("api")).verdict).toBe("dead");
  });
});

describe("the report", () => {
  test("leads with the answer, puts those that need attention first, and shows control codes as text", async () => {
    const { box, addLive, write } = firstmateFleet();
    await addLive("a-calm");
    await addLive("b-asks");
    write("state/b-asks.status", "blocked: \x1b[2Jno token\n");
    const { code, stdout } = await box.run(["triage"]);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^1 of 2 workers needs attention\.\n\nb-asks: waiting\n.*a-calm: idle/s);
    expect(stdout).toContain('"blocked: \\x1b[2Jno token" (state/b-asks.status:1)');
  });

  test("names a config that is not the default in the commands it gives", async () => {
    const { box, addDead, source } = firstmateFleet();
    addDead("api");
    const config = box.write("other.json", { source });
    expect((await box.verdictOf("api", "--config", config)).next).toContain(`--config ${config} api`);
  });

  test("is refused for the start of an id, with the ids that exist", async () => {
    const { box, addDead } = firstmateFleet();
    addDead("api-k2");
    expect(await box.run(["triage", "api"])).toMatchObject({ code: 64, stderr: expect.stringContaining("api-k2") });
  });
});
