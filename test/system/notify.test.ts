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
  const arrival = (count) => eventually(async () => (await messages())[count - 1], 40_000);
  return { url, messages, arrival };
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
  return { ...server, panes, hang: () => box.write("hang", ""), resume: () => rmSync(box.path("hang")) };
}

test("two commands lead to a message when the agents hang, a second when they resume, and a third when they exit", async () => {
  const box = sandbox();
  const [topic, agents] = await Promise.all([ntfyTopic(box), agentsInTmux(box)]);
  const soon = ["--every", "2s", "--min-silence", "4s", "--notify-after", "4s"];
  const { stdout } = await box.spawn(["init", "--open", "TODO.md", "--notify", topic.url, ...soon]);
  const recorder = box.start(stdout.trimEnd().split("run: quietgap ")[1].split(" "));
  onTestFinished(() => void recorder.child.kill("SIGKILL"));
  await eventually(() => ticksSoFar(box) >= 4);
  expect(await topic.messages()).toEqual([]);

  agents.hang();
  expect(await topic.arrival(1)).toMatch(/^\S+\/default: .*stalled.* 2 items open/);
  const told = ticksSoFar(box);
  await eventually(() => ticksSoFar(box) >= told + 2);
  agents.resume();
  expect(await topic.arrival(2)).toMatch(/^\S+\/default recovered: .*stalled/);
  box.write("exit", "");
  expect(await topic.arrival(3)).toMatch(/^\S+\/default: .*quiet/);

  recorder.child.kill("SIGTERM");
  expect(await recorder.done).toMatchObject({ code: 0, stderr: "" });
  expect(await topic.messages()).toHaveLength(3);
  expect(box.read(box.journal)).not.toContain("s3cret");
  const { workers } = JSON.parse((await box.run(["triage", "--json"])).stdout);
  expect(workers).toMatchObject(["coder", "reviewer"].map((name) => ({ name, verdict: "dead" })));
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
  await sleep(1500);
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
