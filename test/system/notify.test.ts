import { rmSync } from "node:fs";
import { createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { fakeCrontab, fire } from "../support/crontab.mjs";
import { startProcess } from "../support/processes.js";
import { record, ticksSoFar } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";
import { tmuxServer } from "../support/tmux.js";

/** A topic on a real ntfy server, which listens on loopback and has no upstream. */
async function ntfyTopic(box) {
  const probe = createServer();
  await new Promise((listening) => probe.listen(0, "127.0.0.1", listening));
  const address = `127.0.0.1:${probe.address().port}`;
  await new Promise((closed) => probe.close(closed));
  const config = box.write(
    "ntfy.yml",
    `listen-http: "${address}"\nweb-root: disable\nvisitor-request-limit-exempt-hosts: 127.0.0.1\n`,
  );
  startProcess("ntfy", ["serve", "--config", config], { env: box.env });
  await eventually(() =>
    fetch(`http://${address}/v1/health`).then(
      ({ ok }) => ok,
      () => false,
    ),
  );
  const url = `http://${address}/agents`;
  async function messages() {
    const lines = (await (await fetch(`${url}/json?poll=1`)).text()).split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line).message);
  }
  return { url, messages };
}

/** Two stand-in agents in real tmux. They print while they work, and are silent while they hang. */
async function agentsInTmux(box) {
  const server = tmuxServer(box, []);
  const script = box.write(
    "agent/claude.cjs",
    `const has = (name) => require("node:fs").existsSync(${JSON.stringify(box.home)} + "/" + name);
     setInterval(() => (has("exit") ? process.exit() : has("hang") || console.log("s3cret work")), 200);`,
  );
  const panes = [await server.openShell("coder"), await server.openShell("reviewer")];
  for (const pane of panes) server.type(pane, `${process.execPath} ${script}`);
  for (const pane of panes)
    await eventually(() => server.tmux("capture-pane", "-p", "-t", pane).includes("s3cret work"));
  box.write("TODO.md", "- [x] plan\n- [ ] build\n- [ ] ship\n");
  const lastOutput = () => server.show(panes[0], "#{window_activity}");
  return {
    ...server,
    panes,
    hang: () => box.write("hang", ""),
    resume: () => rmSync(box.path("hang")),
    /** Waits for output that tmux dates later than the last. */
    async print() {
      const last = lastOutput();
      await eventually(() => lastOutput() !== last);
    },
    async exit() {
      box.write("exit", "");
      for (const pane of panes) await server.foregroundBecomes(pane, "bash");
    },
  };
}

const nextCommand = (stdout) => stdout.trimEnd().split("run: quietgap ")[1].split(" ");

test("two commands lead to a message when the agents hang, a second when they resume, and a third when they exit", async () => {
  const box = sandbox();
  const crontab = fakeCrontab(box);
  const [topic, agents] = await Promise.all([ntfyTopic(box), agentsInTmux(box)]);
  const soon = ["--min-silence", "3s", "--notify-after", "3s"];
  const { stdout } = await box.spawn(["init", "--open", "TODO.md", "--notify", topic.url, ...soon]);
  expect((await box.spawn(nextCommand(stdout))).code).toBe(0);
  // The line is fired far more often than its cadence, so however slow this machine is, no tick is overdue.
  const tick = async () => expect(await fire(box, crontab.line("heartbeat"))).toMatchObject({ code: 0, stderr: "" });
  const ticksUntilMessage = (count) =>
    eventually(() => tick().then(async () => (await topic.messages())[count - 1]), 60_000);
  for (let count = 0; count < 4; count++) await agents.print().then(tick);
  expect(await topic.messages()).toEqual([]);

  agents.hang();
  expect(await ticksUntilMessage(1)).toMatch(/^\S+\/default: .*stalled.* 2 items open/);
  for (let count = 0; count < 2; count++) await tick();
  agents.resume();
  expect(await ticksUntilMessage(2)).toMatch(/^\S+\/default recovered: .*stalled/);
  await agents.exit();
  expect(await ticksUntilMessage(3)).toMatch(/^\S+\/default: .*quiet/);
  await tick();
  expect(await topic.messages()).toHaveLength(3);
  expect(box.read(box.journal)).not.toContain("s3cret");
  const { workers } = JSON.parse((await box.run(["triage", "--json"])).stdout);
  expect(workers).toMatchObject(["coder", "reviewer"].map((name) => ({ name, verdict: "dead" })));
});

test("at a cadence that cron cannot keep, the second command is the loop, and it sends the message", async () => {
  const box = sandbox();
  const [topic, agents] = await Promise.all([ntfyTopic(box), agentsInTmux(box)]);
  const soon = ["--every", "1s", "--notify-after", "1s"];
  const { stdout } = await box.spawn(["init", "--open", "TODO.md", "--notify", topic.url, ...soon]);
  await agents.exit();
  const recorder = box.start(nextCommand(stdout));
  onTestFinished(() => void recorder.child.kill("SIGKILL"));
  // A late tick is part of this gap, and can make no other.
  await eventually(async () => (await topic.messages()).length > 0, 60_000);
  const told = ticksSoFar(box);
  await eventually(() => ticksSoFar(box) >= told + 2);
  recorder.child.kill("SIGTERM");
  expect(await recorder.done).toMatchObject({ code: 0, stderr: "" });
  expect(await topic.messages()).toEqual([expect.stringMatching(/^\S+\/default: .*2 items open/)]);
});

test("with every default, the crontab's line sends both messages, and ntfy takes text too", async () => {
  const box = sandbox();
  const crontab = fakeCrontab(box);
  const [topic, agents] = await Promise.all([ntfyTopic(box), agentsInTmux(box)]);
  await box.spawn(["init", "--open", "TODO.md", "--notify", topic.url, "--notify-format", "text"]);
  expect((await box.spawn(["cron", "install"])).code).toBe(0);
  const tick = async () => expect(await fire(box, crontab.line("heartbeat"))).toMatchObject({ code: 0, stderr: "" });
  agents.hang();
  await sleep(2500);
  await tick();

  // Half an hour of the same, without the wait.
  const [hung] = box.ticks();
  const ago = (minutes) => ({
    ...hung,
    at: new Date(Date.now() - minutes * 60_000).toISOString(),
    uptime: "?",
    awake: "?",
  });
  box.write(box.journal, [35, 30, 25, 20, 15, 10, 5].map((minutes) => `${JSON.stringify(ago(minutes))}\n`).join(""));
  await tick();
  agents.resume();
  await agents.print();
  await tick();
  expect(await topic.messages()).toEqual([
    expect.stringMatching(/default: .*stalled/),
    expect.stringMatching(/recovered: .*35m/),
  ]);
});

test("in a split window, a pane that keeps printing hides no hang, and a working agent shows no stall", async () => {
  const box = sandbox();
  const { tmux, panes, hang } = await agentsInTmux(box);
  const [pane] = panes;
  tmux("split-window", "-d", "-t", pane, "sh", "-c", "while sleep 0.2; do date; done");
  const look = async () => {
    const { busy, about } = await record(box, { source: { type: "tmux" } });
    return { isBusy: busy.includes(pane), ...about[pane] };
  };
  for (let count = 0; count < 5; count++, await sleep(2000))
    expect(await look()).toMatchObject({ isBusy: true, name: "coder.0" });
  hang();
  await sleep(11_000);
  const hung = await look();
  await sleep(1500);
  expect(await look()).toEqual({ ...hung, isBusy: false });
});
