import { expect, test } from "vitest";
import { agentProgram } from "../support/agent.mjs";
import { record } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";
import { tmuxServer } from "../support/tmux.js";

const source = { type: "tmux", socket: "fleet" };
const json = async (box, args, options) => JSON.parse((await box.run([...args, "--json"], options)).stdout);

test("a pane is a session while an agent runs in it, and dead to triage once it has left", async () => {
  const box = sandbox();
  const { openAgent, openShell, type, foregroundBecomes } = tmuxServer(box, ["-L", "fleet"]);
  const coder = await openAgent("coder");
  const wrapped = await openAgent("wrapped", { name: "codex", wrapper: "timeout --foreground 600" });
  const own = await openAgent("own", { name: "my-agent" });
  const pager = await openShell("pager");
  type(pager, "sleep 600");
  await foregroundBecomes(pager, "sleep");
  const tick = await record(box, { source });
  expect(tick).toMatchObject({ bridge: "up", sessions: [coder.pane, wrapped.pane] });
  expect(tick.about[coder.pane]).toEqual({ name: "coder", started: coder.procStart, progress: expect.any(Number) });
  for (const program of ["my-agent", "my-agent.js", "/opt/my-agent.mjs"])
    expect((await record(box, { source: { ...source, programs: [program] } })).sessions).toContain(own.pane);

  await coder.exit();
  const { workers } = await json(box, ["triage"]);
  expect(workers.map(({ id, verdict }) => [id, verdict === "dead"])).toEqual([
    [coder.pane, true],
    [wrapped.pane, false],
    [own.pane, false],
  ]);
  await wrapped.exit();
  await own.exit();
  expect(await record(box)).toMatchObject({ bridge: "up", sessions: [] });
});

test("no server is down with unknown sessions, and no tmux is unknown altogether", async () => {
  const box = sandbox();
  const why = { sessions: "no tmux server answers on the socket fleet" };
  expect(await record(box, { source })).toMatchObject({ bridge: "down", sessions: "?", why });
  expect(await record(box, undefined, { env: { PATH: box.home } })).toMatchObject({ bridge: "?", sessions: "?" });
});

test("a window that two tmux sessions share counts once, and a title is never its name", async () => {
  const box = sandbox();
  const { tmux, show, openAgent } = tmuxServer(box, ["-L", "fleet"]);
  const { pane } = await openAgent("coder");
  tmux("new-session", "-d", "-s", "view", "-t", "firstmate");
  tmux("select-pane", "-t", pane, "-T", "fix the s3cret");
  tmux("set-option", "-w", "-t", pane, "automatic-rename-format", "#{pane_title}");
  tmux("set-option", "-w", "-t", pane, "automatic-rename", "on");
  await eventually(() => show(pane, "#{window_name}").includes("s3cret"));
  expect(await record(box, { source })).toMatchObject({ sessions: [pane], about: { [pane]: { name: "firstmate:1" } } });
});

test("a variable at the start of a window's command is never its name", async () => {
  const box = sandbox();
  const { tmux, show } = tmuxServer(box, ["-L", "fleet"]);
  const { argv, started } = agentProgram(box);
  tmux("set-option", "-g", "automatic-rename", "off");
  const pane = tmux("new-window", "-d", "-P", "-F", "#{pane_id}", `TOKEN=s3cret ${argv.join(" ")}`);
  await started();
  expect(show(pane, "#{window_name}")).toContain("s3cret");
  expect((await record(box, { source })).about[pane].name).toBe("firstmate:1");
});

test("init finds the server that has agents, before an idle Claude folder but after a running daemon", async () => {
  const box = sandbox();
  tmuxServer(box, []);
  const { openAgent } = tmuxServer(box, ["-L", "fleet"]);
  await openAgent("own", { name: "my-agent" });
  const found = async (...flags) => (await json(box, ["init", "--force", ...flags])).config.source;
  expect(await box.run(["init"])).toMatchObject({ code: 64, stderr: expect.stringContaining("--programs NAME") });
  expect((await box.run(["init", "--socket", "fleet"])).stdout).toContain("No pane runs a known agent");
  expect(await found("--programs", "my-agent")).toEqual({ ...source, programs: ["my-agent"] });
  await openAgent("coder");
  box.write(".claude/daemon/roster.json", { workers: {} });
  expect(await found()).toEqual(source);
  box.write(".claude/daemon.lock", { pid: process.pid });
  expect((await found()).type).toBe("claude");
});

test("inside tmux, init takes that server, wherever its socket is", async () => {
  const box = sandbox();
  await tmuxServer(box).openAgent("coder");
  const { config, tick } = await json(box, ["init"], { env: { TMUX: `${box.path("tmux.sock")},1,0` } });
  expect({ source: config.source, count: tick.sessions.length }).toEqual({
    source: { type: "tmux", socket: box.path("tmux.sock") },
    count: 1,
  });
});
