import { expect, onTestFinished, test } from "vitest";
import { agentProgram, killIfRunning } from "../support/agent.mjs";
import { firstmateHome } from "../support/firstmate-home.js";
import { eventually, sandbox } from "../support/sandbox.js";
import { tmuxServer } from "../support/tmux.js";

// The sandbox's environment has no locale and no $TMUX, like cron's.
async function tick(box) {
  expect(await box.run(["heartbeat", "--once"])).toMatchObject({ code: 0, stderr: "" });
  return box.ticks().at(-1);
}

test("a task is a session while an agent runs in its window, and not once only the shell is left", async () => {
  const box = sandbox();
  const home = firstmateHome(box);
  const agent = await tmuxServer(box).openAgent("fm-café");
  home.addTask("café");
  home.setBusyState("café", "busy");
  expect(await tick(box)).toMatchObject({
    sessions: ["café"],
    busy: ["café"],
    about: { café: { started: agent.procStart } },
  });
  await agent.exit();
  expect(await tick(box)).toMatchObject({ sessions: [], busy: [] });
});

test("a crewmate is dead once its agent is, though the worktree manager above its shell stays", async () => {
  const box = sandbox();
  const home = firstmateHome(box);
  const server = tmuxServer(box);
  const pane = await server.openShell("fm-api");
  const opensAShell = 'require("node:child_process").spawnSync("bash", ["--norc"], { stdio: "inherit" })';
  server.type(pane, `${process.execPath} ${box.write("treehouse.cjs", opensAShell)}`);
  const { argv, started } = agentProgram(box);
  server.type(pane, argv.join(" "));
  const agent = await started();
  home.addTask("api");
  expect((await tick(box)).sessions).toEqual(["api"]);

  process.kill(agent.pid, "SIGKILL");
  await server.foregroundBecomes(pane, "bash");
  expect((await tick(box)).sessions).toEqual([]);
  expect((await box.run(["triage"])).stdout).toContain("api: dead");

  server.type(pane, "sleep 600");
  await server.foregroundBecomes(pane, "sleep");
  expect(await tick(box)).toMatchObject({ sessions: "?", unchecked: ["api"] });

  server.tmux("send-keys", "-t", pane, "C-c");
  await server.foregroundBecomes(pane, "bash");
  const background = agentProgram(box);
  server.type(pane, `${background.argv.join(" ")} &`);
  const { pid } = await background.started();
  onTestFinished(() => killIfRunning(pid));
  expect((await tick(box)).sessions).toEqual(["api"]);
});

test("on the wrong socket sessions are unknown, and a socket's bare name finds them", async () => {
  const box = sandbox();
  await tmuxServer(box, ["-L", "fleet"]).openAgent("fm-api");
  const { source, addTask } = firstmateHome(box);
  addTask("api");
  const sessionsOn = async (tmuxSocket) => {
    box.configure({ source: { ...source, tmuxSocket } });
    return (await tick(box)).sessions;
  };
  expect(await sessionsOn(undefined)).toBe("?");
  tmuxServer(box, ["-L", "default"]);
  expect(await sessionsOn(undefined)).toBe("?");
  expect(await sessionsOn("fleet")).toEqual(["api"]);
});

test("only a proven absence is left out of both sessions and unchecked", async () => {
  const box = sandbox();
  const home = firstmateHome(box);
  const server = tmuxServer(box);
  await server.openAgent("fm-api-k2");
  await server.openAgent("fm-wrapped", { wrapper: box.standIn("with-secrets", '"$@"; exit') });
  await server.openAgent("fm-renamed", { name: "company-agent" });
  await server.openAgent("fm-own-harness", { name: "company-agent" });
  server.tmux("split-window", "-b", "-t", (await server.openAgent("fm-split")).pane, "sh");
  const reader = await server.openShell("fm-reader");
  server.type(reader, `tail -f ${box.write("claude", "")}`);
  await server.foregroundBecomes(reader, "tail");
  const ended = await server.openShell("fm-ended");
  server.tmux("set-option", "-w", "-t", ended, "remain-on-exit", "on");
  server.type(ended, "exit");
  await eventually(() => server.show(ended, "#{pane_dead}") === "1");
  for (const id of ["api", "wrapped", "renamed", "split", "reader", "ended"]) home.addTask(id);
  home.addTask("own-harness", { harness: "company-agent" });

  expect(await tick(box)).toMatchObject({
    sessions: ["own-harness", "split", "wrapped"],
    unchecked: ["api", "reader", "renamed"],
  });
});
