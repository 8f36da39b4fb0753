import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { lstatSync, mkdirSync, readdirSync, readFileSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jobsOf, programName } from "../../src/fleet/jobs.js";
import { readProcessTree } from "../../src/system/process-tree.js";
import { agentProgram, startAgent } from "../support/agent.mjs";
import { firstmateHome } from "../support/firstmate-home.js";
import { isRunning } from "../support/processes.js";
import { eventually } from "../support/sandbox.js";
import { tmuxServer } from "../support/tmux.js";
import { gitProject, HOURS, MINUTES, triageBox } from "../support/triage.js";

/** Real tmux, a real repository and real processes. Only firstmate's own scripts are stand-ins. */
function realFleet() {
  const box = triageBox();
  const home = firstmateHome(box);
  const repository = gitProject(box);
  const server = tmuxServer(box);
  async function launch(id, { state = "idle", since = 0, ...options } = {}) {
    home.addTask(id, { age: 24 * HOURS, ...repository.addWorktree(id) });
    home.setBusyState(id, state, since);
    return server.openAgent(`fm-${id}`, options);
  }
  home.script("fm-crew-state.sh", "echo 'state: unknown · source: none'");
  const shell = (command) => execFileSync("sh", ["-c", command], { env: box.env, encoding: "utf8", stdio: "pipe" });
  return { box, ...home, ...repository, ...server, launch, shell };
}

test("a window whose name only starts with the task's is not the task's", async () => {
  const { box, addTask, addWorktree, openAgent, shell } = realFleet();
  await openAgent("fm-api-k2");
  addTask("api", addWorktree("api"));
  const { verdict, steps } = await box.verdictOf("api");
  expect(verdict).toBe("unknown");
  expect(shell(steps[1].command)).toContain("fm-api-k2");
  expect(steps).toHaveLength(2);
});

test("an agent that exited to a shell is dead, though its state file says busy", async () => {
  const { box, launch } = realFleet();
  const agent = await launch("api", { state: "busy" });
  expect((await box.verdictOf("api")).verdict).toBe("working");
  await agent.exit();
  expect(await box.verdictOf("api")).toMatchObject({ code: 1, verdict: "dead" });
});

test("22 minutes between turns, and 20 silent minutes in a tool call, are neither stuck nor dead", async () => {
  const { box, launch } = realFleet();
  await launch("rests", { since: 22 * MINUTES, commands: [["sleep", "600"]] });
  await launch("builds", { state: "busy", since: 20 * MINUTES, commands: [["bash", "-c", "sleep 600; :"]] });
  await box.jobsBecome("builds", ["sleep"]);
  expect(await box.json("triage")).toMatchObject({
    code: 0,
    workers: [{ verdict: "working" }, { verdict: "idle", jobs: [] }],
  });
});

test("an agent under a wrapper's name is not dead", async () => {
  const { box, launch } = realFleet();
  await launch("beneath", { wrapper: box.standIn("with-secrets", '"$@"; exit') });
  await launch("renamed", { name: "company-agent" });
  expect((await box.json("triage")).workers).toMatchObject([{ verdict: "idle" }, { verdict: "unknown" }]);
});

test("eight hours of sleep do not make a suspect", async () => {
  const { box, launch } = realFleet();
  await launch("api", { state: "busy", since: 8 * HOURS + 20 * MINUTES });
  expect((await box.verdictOf("api")).verdict).toBe("suspect");
  box.hostSlept(8 * HOURS);
  await box.journalOf([8 * HOURS + 25 * MINUTES], [8 * HOURS + 5 * MINUTES]);
  expect(await box.verdictOf("api")).toMatchObject({ code: 0, verdict: "working" });
});

test("two tasks that name one worktree are a conflict, and neither can be kicked", async () => {
  const { box, launch, addTask, openShell, project } = realFleet();
  const agent = await launch("api");
  await openShell("fm-web");
  addTask("web", { worktree: box.path("wt/api"), project });
  for (const id of ["api", "web"]) {
    const report = await box.json("kick", id, "--force", "--kill-jobs");
    expect(report).toMatchObject({ code: 1, result: "refused", worker: { verdict: "conflict" } });
  }
  expect(isRunning(agent.pid)).toBe(true);
});

test("the command that looks at a suspect shows its pane", async () => {
  const { box, launch, shell } = realFleet();
  await launch("api", { since: HOURS });
  const { verdict, steps } = await box.verdictOf("api");
  expect(verdict).toBe("suspect");
  expect(shell(steps[0].command).replaceAll("\n", "")).toContain("claude.cjs");
});

test("a kick's bare tmux reaches the configured server, and the worker comes back", async () => {
  const { box, launch, script } = realFleet();
  await (await launch("api")).exit();
  const { argv, started } = agentProgram(box);
  script("fm-control.sh", `tmux send-keys -t "=firstmate:=fm-$1" '${argv.join(" ")}' Enter`);
  expect(await box.json("kick", "api")).toMatchObject({ code: 0, worker: { verdict: "dead" } });
  await started();
  expect((await box.verdictOf("api")).verdict).toBe("idle");
});

test("a real ps gives the same jobs as /proc", async () => {
  const box = triageBox();
  const { pid } = await startAgent(box, {
    commands: [
      ["sleep", "600"],
      ["sh", "-c", "tail -f /dev/null | cat"],
    ],
  });
  const jobsBy = async (name) => {
    const tree = await readProcessTree({ timeoutMs: 20_000 }, { name, proc: "/proc" });
    return jobsOf(tree.value.get(pid)).map((job) => `${programName(job)} ${job.pid}`);
  };
  await eventually(async () => /^tail \d+,cat \d+$/.test(await jobsBy("linux")));
  expect(await jobsBy("darwin")).toEqual(await jobsBy("linux"));
});

test("triage leaves every byte of the home and the repository as it was", async () => {
  const { box, launch, commit, squash, project, write } = realFleet();
  for (const id of ["squashed", "diverged", "conflicting"]) {
    await launch(id);
    commit(box.path("wt", id), `${id}.js`);
    // A changed time makes `git status` want to rewrite the index.
    utimesSync(box.path("wt", id, "README"), 1, 1);
  }
  squash("squashed");
  commit(project, "conflicting.js", "theirs\n");
  write("state/diverged.inbox/001.msg", "hello", HOURS);
  mkdirSync(box.path("tmp"));
  const snapshot = () =>
    readdirSync(box.home, { recursive: true }).map((name) => {
      const path = join(box.home, name);
      return `${name} ${lstatSync(path).isFile() ? createHash("sha256").update(readFileSync(path)).digest("hex") : ""}`;
    });

  const before = snapshot();
  const { stdout } = await box.run(["triage", "--ask-fleet", "--json"], { env: { TMPDIR: box.path("tmp") } });
  expect(JSON.parse(stdout).workers.map(({ verdict }) => verdict)).toEqual(["idle", "suspect", "landed"]);
  expect(snapshot()).toEqual(before);
});
