import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { fakeCrontab, fire } from "../support/crontab.mjs";
import { expectToShow, reader, stepsOf } from "../support/docs.js";
import { inbox } from "../support/inbox.js";
import { eventually, PROJECT, sandbox } from "../support/sandbox.js";
import { tmuxServer } from "../support/tmux.js";

const PAGE = "docs/walk-throughs/tell-me.md";
const words = (steps) => steps.map(({ command }) => command);

test("the README's two set-up commands are the walk-through's", () => {
  const setUp = words(stepsOf("README.md")).filter((command) => command.startsWith("quietgap "));
  expect(setUp).toHaveLength(2);
  expect(words(stepsOf(PAGE))).toEqual(expect.arrayContaining(setUp));
});

test("the walk-through of being told works as written, with stand-in agents in real tmux", async () => {
  const box = sandbox();
  const [follow, crontab, hook, server] = [reader(box), fakeCrontab(box), await inbox(), tmuxServer(box, [])];
  const agent = box.write("agent/claude.cjs", 'setInterval(() => console.log("at work"), 200);');
  const panes = [await server.openShell("coder"), await server.openShell("reviewer")];
  for (const pane of panes) {
    server.type(pane, `${process.execPath} ${agent}`);
    await eventually(() => server.tmux("capture-pane", "-p", "-t", pane).includes("at work"));
  }
  const tick = async () => expect(await fire(box, crontab.line("heartbeat"))).toMatchObject({ code: 0, stderr: "" });

  /** The agents exit, and a quarter of an hour passes without the wait. */
  async function agentsDie() {
    await tick();
    for (const pane of panes) {
      server.tmux("send-keys", "-t", pane, "C-c");
      await server.foregroundBecomes(pane, "bash");
    }
    await tick();
    const [live, quiet] = box.ticks();
    const past = [live, quiet, quiet, quiet].map((seen, index) => {
      const at = new Date(Date.now() - (20 - index * 5) * 60_000).toISOString();
      return `${JSON.stringify({ ...seen, at, uptime: "?", awake: "?" })}\n`;
    });
    box.write(box.journal, past.join(""));
    await tick();
  }

  for (const step of stepsOf(PAGE)) {
    if (step.command === "quietgap triage") await agentsDie();
    await follow({ ...step, command: step.command.replace(/https:\S+/g, hook.url) });
  }
  expect(hook.events()).toEqual(["test", "stopped"]);
  expectToShow(hook.messages[1].text, readFileSync(join(PROJECT, PAGE), "utf8").match(/^```text\n(.*)/m)[1]);
  expect(crontab.line("heartbeat")).toBeUndefined();
});
