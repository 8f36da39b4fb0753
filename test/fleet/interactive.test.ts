import { expect, test } from "vitest";
import { claudeFleet } from "../support/claude-fleet.js";
import { startProcess } from "../support/processes.js";
import { record } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

function inTerminal(box, id, fields = {}) {
  const agent = startProcess();
  const { pid, procStart } = agent;
  const sessionId = `${id}-0000-4000-8000-000000000001`;
  const usual = { kind: "interactive", cwd: box.home, name: "app", status: "idle", statusUpdatedAt: 1000 };
  box.write(`.claude/sessions/${pid}.json`, { pid, procStart, sessionId, ...usual, ...fields });
  return agent;
}
const workers = async (box) => JSON.parse((await box.run(["triage", "--json"])).stdout).workers;

test("where no daemon has run, sessions in terminals are the fleet, with or without init", async () => {
  const box = sandbox();
  inTerminal(box, "aaaa0001", { status: "busy", name: undefined, cwd: "/srv/docs" });
  inTerminal(box, "bbbb0002", { procStart: "1" });
  const about = { aaaa0001: { name: "docs", status: "busy", progress: 1000 } };
  expect(await record(box)).toMatchObject({ bridge: "idle", sessions: ["aaaa0001"], busy: ["aaaa0001"], about });
  await box.run(["init"]);
  expect(await record(box)).toMatchObject({ sessions: ["aaaa0001"] });
  expect((await record(box, { source: { type: "claude" } })).sessions).toEqual([]);
});

test("beside a daemon they count only when asked for, and no worker counts twice", async () => {
  const box = sandbox();
  const fleet = await claudeFleet(box);
  fleet.addWorker("cccc0003");
  inTerminal(box, "aaaa0001");
  inTerminal(box, "dddd0004", { kind: "bg" });
  expect((await record(box)).sessions).toEqual(["cccc0003"]);
  expect((await record(box, { source: { ...fleet.source, interactive: true } })).sessions).toEqual([
    "cccc0003",
    "aaaa0001",
  ]);
  const initial = async (...flags) =>
    JSON.parse((await box.run(["init", "--force", "--json", ...flags])).stdout).config.source.interactive;
  expect([await initial(), await initial("--interactive")]).toEqual([undefined, true]);
});

test("init counts them where a daemon once ran and is gone", async () => {
  const box = sandbox();
  box.write(".claude/daemon.log", "");
  inTerminal(box, "aaaa0001");
  await box.run(["init"]);
  expect(await record(box)).toMatchObject({ sessions: ["aaaa0001"] });
});

test("two terminals on one session are two, and the file that a resumed one left is none", async () => {
  const box = sandbox();
  await inTerminal(box, "aaaa0001").kill();
  inTerminal(box, "aaaa0001");
  const { pid } = inTerminal(box, "aaaa0001");
  expect((await record(box)).sessions.toSorted()).toEqual(["aaaa0001", expect.stringMatching(/^pid-\d+$/)]);
  box.write(`.claude/sessions/${pid}.json`, "{");
  expect(await record(box)).toMatchObject({ sessions: ["aaaa0001"], unchecked: [`pid-${pid}`], busy: "?" });
});

test("triage tells of one that waits or died, but not of old files, and kick leaves it alone", async () => {
  const box = sandbox();
  await inTerminal(box, "bbbb0002").kill();
  const agent = inTerminal(box, "aaaa0001", { status: "waiting" });
  await record(box);
  expect(await workers(box)).toMatchObject([{ id: "aaaa0001", verdict: "waiting" }]);
  await agent.kill();
  expect(await workers(box)).toMatchObject([{ id: "aaaa0001", verdict: "dead" }]);
  expect(JSON.stringify(await workers(box))).not.toContain("respawn");
  expect(await box.run(["kick", "aaaa0001"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("terminal session"),
  });
});
