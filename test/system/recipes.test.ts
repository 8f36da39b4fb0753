import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { exampleUnder } from "../support/docs.js";
import { startProcess } from "../support/processes.js";
import { record, STEADY, ticksSoFar } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";
import { tmuxServer } from "../support/tmux.js";

const recipe = (heading) => exampleUnder("recording.md", heading);

test("the tmux recipe tells live windows, none, and a server that it cannot ask", async () => {
  const box = sandbox();
  const { tmux, show } = tmuxServer(box, ["-L", "fleet"]);
  tmux("set-option", "-g", "remain-on-exit", "on");
  const pane = tmux("new-window", "-d", "-P", "-F", "#{pane_id}", "-n", "agent-1", "sleep", "600");
  const about = { [pane]: { name: "agent-1", started: expect.any(String) } };
  expect(await record(box, recipe("tmux windows"))).toMatchObject({ bridge: "up", sessions: [pane], about });

  process.kill(Number(show(pane, "#{pane_pid}")));
  await eventually(() => show(pane, "#{pane_dead}") === "1");
  expect(await record(box)).toMatchObject({ bridge: "up", sessions: [] });

  mkdirSync(box.path("other"));
  expect((await record(box, undefined, { env: { TMUX_TMPDIR: box.path("other") } })).sessions).toBe("?");
  expect(await record(box, undefined, { env: { PATH: box.path("other") } })).toMatchObject({
    bridge: "?",
    sessions: "?",
  });
});

test("the process recipe tells live agents, none, and a pgrep that fails", async () => {
  const box = sandbox();
  const name = `qg-${process.pid}`;
  symlinkSync("/bin/sleep", box.path(name));
  const agents = [startProcess(box.path(name)), startProcess(box.path(name))];
  const tick = await record(box, recipe("Plain processes").replaceAll("my-agent", name));
  expect(tick.sessions.toSorted()).toEqual(agents.map(({ pid }) => String(pid)).sort());
  expect(tick.about[agents[0].pid].started).toBe(agents[0].procStart);

  await Promise.all(agents.map(({ kill }) => kill()));
  expect((await record(box)).sessions).toEqual([]);
  box.standIn("pgrep", "exit 3");
  expect((await record(box)).sessions).toBe("?");
});

test.each([
  [`echo '[{"number":1},{"number":2}]'`, 2],
  ["echo '[]'", 0],
  ["echo 'To get started with GitHub CLI, please run: gh auth login' >&2; exit 4", "?"],
])("the GitHub recipe reads a gh that does %j as %j", async (script, open) => {
  const box = sandbox();
  box.standIn("gh", script);
  expect((await record(box, { source: STEADY, ...JSON.parse(recipe("A GitHub issue count")) })).open).toBe(open);
});

test("the LaunchAgent is a valid property list, and its arguments keep recording", async () => {
  const toJson = "import json, plistlib, sys; print(json.dumps(plistlib.loads(sys.stdin.buffer.read())))";
  const agent = JSON.parse(execFileSync("python3", ["-c", toJson], { input: recipe("macOS: a LaunchAgent") }));
  const box = sandbox();
  box.configure({ source: STEADY });
  const { child, done } = box.start(agent.ProgramArguments.slice(1));
  await eventually(() => ticksSoFar(box) > 0).finally(() => child.kill("SIGTERM"));
  expect({ code: (await done).code, keptAlive: agent.KeepAlive }).toEqual({ code: 0, keptAlive: true });
});
