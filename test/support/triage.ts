import { execFileSync } from "node:child_process";
import { expect } from "vitest";
import { startAgent } from "./agent.mjs";
import { hostClocks } from "./clocks.js";
import { firstmateHome, paneLine } from "./firstmate-home.js";
import { eventually, sandbox } from "./sandbox.js";

export const MINUTES = 60;
export const HOURS = 3600;

/** A sandbox that runs `triage` and `kick` on a host that booted ten days ago. */
export function triageBox() {
  const box = sandbox();
  const uptime = 240 * HOURS;
  // Whether the machine that runs the tests has slept must not matter, so the command gets clocks of its own.
  const uptimeFile = box.write("uptime", `${uptime}.00 0.00\n`);
  let awake = uptime;
  function hostSlept(seconds) {
    awake = uptime - seconds;
  }

  const run = (args, { replacing = [], ...options } = {}) =>
    box.run(args, { ...options, replacing: [...hostClocks(uptimeFile, awake), ...replacing] });
  async function json(...args) {
    const { code, stdout, stderr } = await run([...args, "--json"]);
    expect(stderr).toBe("");
    return { code, ...JSON.parse(stdout) };
  }
  /** One worker of the report, with the exit code, and its lists joined for matching. */
  async function verdictOf(id, ...flags) {
    const { code, workers } = await json("triage", id, ...flags);
    const [worker] = workers;
    return { code, ...worker, evidence: worker.evidence.join("\n"), notKnown: worker.notKnown.join("\n") };
  }
  /** Waits until a worker's jobs are these programs: a shell takes a moment to start them. */
  const jobsBecome = (id, programs) =>
    eventually(async () => {
      const { jobs } = await verdictOf(id);
      return String(jobs.map(({ program }) => program).sort()) === String(programs) && jobs;
    });
  /** Writes a journal of ticks like one taken now. Each is `[secondsAgo, secondsSleptByThen, changes]`. */
  async function journalOf(...ticks) {
    await run(["heartbeat", "--once"]);
    const [fresh] = box.ticks().slice(-1);
    const lines = ticks.map(([ago, slept = 0, changes = {}]) => {
      const at = new Date(Date.parse(fresh.at) - ago * 1000).toISOString();
      return `${JSON.stringify({ ...fresh, at, uptime: uptime - ago, awake: uptime - ago - slept, ...changes })}\n`;
    });
    box.write(box.journal, lines.join(""));
  }
  return { ...box, run, json, verdictOf, jobsBecome, hostSlept, journalOf };
}

/** A firstmate home over real processes. A stand-in lists the panes, so that no tmux is needed. */
export function firstmateFleet(config) {
  const box = triageBox();
  const home = firstmateHome(box, config);
  let panes = "";
  box.standIn("tmux", `cat ${box.write("panes", panes)}`);
  function addPane(id, pid, foreground) {
    panes += paneLine(id, pid, foreground);
    box.write("panes", panes);
  }
  /** A task whose agent is alive, and has been `state` for `since` seconds. */
  async function addLive(id, { state = "idle", since = 0, commands, ...keys } = {}) {
    const agent = await startAgent(box, { commands, name: keys.harness });
    addPane(id, agent.pid, "node");
    home.addTask(id, { age: 24 * HOURS, ...keys });
    if (state) home.setBusyState(id, state, since);
    return agent;
  }
  function addDead(id, keys) {
    addPane(id, 1);
    home.addTask(id, keys);
  }
  const fleetSays = (answer) => home.script("fm-crew-state.sh", `echo '${answer}'`);
  fleetSays("state: unknown · source: none");
  return { box, ...home, addLive, addDead, fleetSays };
}

/** A real repository on `main`, with a worktree on `fm/<id>` for each task. */
export function gitProject(box) {
  const project = box.path("projects/shop");
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (folder, ...args) =>
    execFileSync("git", [...identity, ...args], { cwd: folder, env: box.env, encoding: "utf8", stdio: "pipe" }).trim();
  let commits = 0;
  function commit(folder, file, content = `${file}\n`) {
    box.write(`${folder}/${file}`, content);
    git(folder, "add", file);
    git(folder, "commit", "-m", `Change ${++commits}`);
  }
  function addWorktree(id) {
    const worktree = box.path("wt", id);
    git(project, "worktree", "add", "-b", `fm/${id}`, worktree);
    return { worktree, project };
  }
  function squash(id) {
    git(project, "merge", "--squash", `fm/${id}`);
    git(project, "commit", "-m", `Squash ${id}`);
  }
  git(box.home, "init", "-b", "main", project);
  commit(project, "README");
  return { project, git, commit, addWorktree, squash };
}
