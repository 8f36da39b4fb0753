import { rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { defaultSocketDir } from "../../src/fleet/claude/bridge.js";
import { claudeFleet, SECRET } from "../support/claude-fleet.js";
import { record } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const [LOCK, ROSTER] = [".claude/daemon.lock", ".claude/daemon/roster.json"];

async function fleetIn() {
  const box = sandbox();
  return { box, fleet: await claudeFleet(box) };
}

test("a live daemon is up, its workers are described, and it is never contacted", async () => {
  const { box, fleet } = await fleetIn();
  const { procStart } = fleet.addWorker("a1", { name: "coordinator", status: "busy", progress: 1787908200000 });
  for (const status of ["idle", "waiting", "shell"]) fleet.addWorker(status, { status });
  const tick = await record(box);
  expect(tick).toMatchObject({ bridge: "up", sessions: ["a1", "idle", "waiting", "shell"], busy: ["a1", "shell"] });
  expect(tick.about.a1).toEqual({ name: "coordinator", status: "busy", started: procStart, progress: 1787908200000 });
  expect(box.read(box.journal)).not.toContain(SECRET);
  expect(fleet.connections).toBe(0);
});

test("a lock whose pid is alive with another start time is down", async () => {
  const { box, fleet } = await fleetIn();
  fleet.saveLock({ procStart: "1" });
  expect(await record(box)).toMatchObject({ bridge: "down", why: { bridge: expect.stringContaining("reused") } });
});

test("a lock from before this boot is down, though its pid and start time match", async () => {
  const { box, fleet } = await fleetIn();
  fleet.saveLock({ startedAt: 1000 });
  expect(await record(box)).toMatchObject({ bridge: "down", why: { bridge: expect.stringContaining("this boot") } });
});

test("a live pid with no recorded start time is unknown", async () => {
  const { box, fleet } = await fleetIn();
  fleet.saveLock({ procStart: undefined });
  expect((await record(box)).bridge).toBe("?");
});

test("a dead daemon whose roster lists five dead workers is down, with no sessions", async () => {
  const { box, fleet } = await fleetIn();
  const agents = ["a", "b", "c", "d", "e"].map((id) => fleet.addWorker(id));
  await Promise.all([fleet.daemon, ...agents].map(({ kill }) => kill()));
  expect(await record(box)).toMatchObject({ bridge: "down", sessions: [], busy: [] });
});

test("a worker that outlives its daemon is still a session", async () => {
  const { box, fleet } = await fleetIn();
  fleet.addWorker("a1");
  rmSync(box.path(LOCK));
  expect(await record(box)).toMatchObject({ bridge: "down", sessions: ["a1"] });
});

test("a matching pid with no control socket is down", async () => {
  const { box } = await fleetIn();
  rmSync(box.path("sock/control.sock"));
  expect(await record(box)).toMatchObject({ bridge: "down", why: { bridge: expect.stringContaining("socket") } });
});

test("no lock, and an empty or absent roster, is idle with no sessions", async () => {
  const { box } = await fleetIn();
  for (const file of [LOCK, ROSTER]) {
    rmSync(box.path(file));
    expect(await record(box)).toMatchObject({ bridge: "idle", sessions: [] });
  }
});

test("a missing folder is unknown, not idle", async () => {
  expect(await record(sandbox(), { source: { type: "claude" } })).toMatchObject({ bridge: "?", sessions: "?" });
});

test.each([`{"workers":{"a":{"rvAuth":"${SECRET}"`, `{"workers":["${SECRET}"]}`, "null", ""])(
  "the damaged roster and lock %j are unknown, and are not quoted",
  async (text) => {
    const { box } = await fleetIn();
    box.write(ROSTER, text);
    expect(await record(box)).toMatchObject({ bridge: "up", sessions: "?", busy: "?" });
    box.write(LOCK, text);
    expect((await record(box)).bridge).toBe("?");
    expect(box.read(box.journal)).not.toContain(SECRET);
  },
);

test("a worker whose pid was reused, or whose roster is older than the boot, is gone", async () => {
  const { box, fleet } = await fleetIn();
  fleet.addWorker("reused", { procStart: "1" });
  fleet.addWorker("real");
  expect((await record(box)).sessions).toEqual(["real"]);
  utimesSync(box.path(ROSTER), 1, 1);
  expect((await record(box)).sessions).toEqual([]);
});

test("a worker that cannot be checked is unchecked, and alone it makes the sessions unknown", async () => {
  const { box, fleet } = await fleetIn();
  fleet.addWorker("doubt", { procStart: undefined });
  expect(await record(box)).toMatchObject({ sessions: "?", unchecked: ["doubt"] });
  fleet.addWorker("sure");
  expect(await record(box)).toMatchObject({ sessions: ["sure"], unchecked: ["doubt"], busy: "?" });
});

test("without a session file of its own process, nobody can say that a worker is not busy", async () => {
  const { box, fleet } = await fleetIn();
  const { pid } = fleet.addWorker("a1", { status: null });
  expect(await record(box)).toMatchObject({ sessions: ["a1"], busy: "?" });
  box.write(`.claude/sessions/${pid}.json`, { pid, procStart: "1", status: "idle" });
  expect((await record(box)).busy).toBe("?");
});

test("a spare is a session only once a job has claimed it, and takes the job's name", async () => {
  const { box, fleet } = await fleetIn();
  fleet.addWorker("s1", { dispatch: { source: "spare", seed: { name: "old" } } });
  expect((await record(box)).sessions).toEqual([]);
  box.write(".claude/jobs/s1/state.json", { name: "renamed", state: "done" });
  expect(await record(box)).toMatchObject({ sessions: ["s1"], about: { s1: { name: "renamed" } } });
});

test("the default socket folder is named by a hash of the fleet's folder", async () => {
  expect(await defaultSocketDir("/Users/alice/.claude/")).toBe(`/tmp/cc-daemon-${process.getuid()}/5ac5e874`);
});

test("a roster too large to hold is unknown, and costs no tick under a memory cap", async () => {
  const box = sandbox();
  await claudeFleet(box);
  box.write(".claude/daemon/roster.json", `{"workers":{},"log":[${"{},".repeat(5_000_000)}{}]}`);
  const tick = await record(box, undefined, { nodeFlags: ["--max-old-space-size=64"] });
  expect(tick).toMatchObject({ bridge: "up", sessions: "?" });
});
