import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { claudeCampaign, commandCampaign, MANIFESTS, roleOf, STATE } from "../support/campaign.js";
import { SECRET } from "../support/claude-fleet.js";
import { firstmateHome } from "../support/firstmate-home.js";
import { startProcess } from "../support/processes.js";

/** Runs revive, which must not launch, and gives the exit code and the check that stopped it. */
async function stop(box) {
  const { code, stdout, stderr } = await box.revive("--json");
  expect(stderr).toBe("");
  expect(stdout).not.toContain(SECRET);
  expect(box.launches()).toEqual([]);
  const [{ checks, reason, absent }] = JSON.parse(stdout).revivals;
  return { code, reason, absent, ...checks.at(-1) };
}

async function expectLaunch(box) {
  expect(await box.revive()).toMatchObject({ code: 0, stdout: expect.stringContaining("docs: launched") });
  expect(box.launches()).toHaveLength(1);
}

describe("the manifests", () => {
  test("with none, there is nothing to do", async () => {
    const box = commandCampaign();
    box.configure({ manifests: undefined });
    expect(await box.revive()).toMatchObject({ code: 0, stdout: expect.stringContaining("no manifest") });
    expect(existsSync(box.path(STATE))).toBe(false);
  });

  test("a configured folder that is missing is not taken for an empty one", async () => {
    const box = commandCampaign();
    rmSync(box.path(MANIFESTS), { recursive: true });
    expect(await stop(box)).toMatchObject({ code: 3, check: "manifest" });
  });

  test("a named file replaces the configured ones, and counts once however often it is named", async () => {
    const box = commandCampaign();
    box.saveManifest({ state: "bad" }, "other");
    const { code, stdout } = await box.revive("--json", `${MANIFESTS}/docs.json`, box.manifest);
    expect(code).toBe(0);
    expect(JSON.parse(stdout).revivals).toMatchObject([{ file: box.manifest, result: "launched" }]);
  });

  test("a faulty one is refused with its faults, and does not block the next", async () => {
    const box = commandCampaign();
    box.saveManifest({ revival: "bad", Status: "running" }, "a");
    const { code, stdout } = await box.revive();
    expect(code).toBe(1);
    expect(stdout).toContain("$.Status: runtime state");
    expect(box.launches()).toHaveLength(1);
  });

  test("the exit code is the gravest", async () => {
    const box = commandCampaign();
    box.write(`${MANIFESTS}/z.json`, "{");
    box.write("open", "0");
    expect((await box.revive()).code).toBe(1);
    box.write("bridge", "1");
    expect((await box.revive()).code).toBe(4);
  });

  test("another host's is skipped before anything is measured or written", async () => {
    const box = commandCampaign();
    box.configure({}, { host: "Ada" });
    box.saveManifest({ host: "grace" });
    box.write("bridge", "1");
    expect(await stop(box)).toMatchObject({ code: 0, check: "host" });
    expect(existsSync(box.path(STATE))).toBe(false);
    box.saveManifest({ host: "ada" });
    expect(await stop(box)).toMatchObject({ code: 4, check: "bridge" });
  });
});

test("the five checks run in order, and the first that fails is named", async () => {
  const box = commandCampaign();
  box.saveManifest({ not_before: "2999-01-01T00:00Z" });
  for (const [name, text] of Object.entries({ bridge: "7", health: "2", open: "oops", sessions: "not a list" })) {
    box.write(name, text);
  }
  expect(await stop(box)).toMatchObject({ code: 3, check: "bridge", reason: "bridge unknown" });
  box.write("bridge", "1");
  expect(await stop(box)).toMatchObject({
    code: 4,
    check: "bridge",
    says: expect.not.stringContaining("coldStart"),
  });
  box.write("bridge", "0");
  expect(await stop(box)).toMatchObject({ code: 2, check: "health", reason: "daemon down" });
  box.write("health", "3");
  expect(await stop(box)).toMatchObject({ code: 3, check: "health" });
  box.write("health", "0");
  expect(await stop(box)).toMatchObject({ code: 0, check: "not_before" });
  box.saveManifest();
  expect(await stop(box)).toMatchObject({ code: 3, check: "open", reason: "open items unknown" });
  box.write("open", "0");
  expect(await stop(box)).toMatchObject({ code: 0, check: "open", reason: "no open items" });
  box.write("open", "7");
  expect(await stop(box)).toMatchObject({ code: 3, check: "coordinator", reason: "roster unreadable" });
  box.write("sessions", "");
  await expectLaunch(box);
});

test("not_before is read with its offset", async () => {
  const box = commandCampaign();
  const inHours = (hours) => new Date(Date.now() + hours * 3_600_000).toISOString().slice(0, 16);
  box.saveManifest({ not_before: `${inHours(-2)}-0500` });
  expect(await stop(box)).toMatchObject({ code: 0, check: "not_before" });
  box.saveManifest({ not_before: `${inHours(2)}+05` });
  await expectLaunch(box);
});

describe("the bridge and the daemon's health", () => {
  test("an idle daemon passes, since the launch brings it back", async () => {
    const box = await claudeCampaign();
    rmSync(box.path(".claude/daemon.lock"));
    await expectLaunch(box);
  });

  test("a built-in source's unreadable roster is exit 3, even when nothing is due", async () => {
    const box = await claudeCampaign();
    box.saveManifest({ not_before: "2999-01-01T00:00Z" });
    box.write(".claude/daemon/roster.json", `{"workers":{"a":{"rvAuth":"${SECRET}"`);
    expect(await stop(box)).toMatchObject({ code: 3, check: "health", reason: "roster unreadable" });
  });
});

describe("a cold start", () => {
  async function afterReboot() {
    const box = await claudeCampaign();
    await box.fleet.addWorker("a1", { name: "lead", cwd: box.app }).kill();
    await box.fleet.daemon.kill();
    box.configure({ coldStart: true });
    return box;
  }

  test("is refused unless it is set", async () => {
    const box = await afterReboot();
    box.configure();
    expect(await stop(box)).toMatchObject({ code: 4, says: expect.stringContaining("revive.coldStart") });
  });

  test("launches after two looks, 90 s apart, at a dead daemon and dead workers", async () => {
    const box = await afterReboot();
    await expectLaunch(box);
    expect(box.waits()).toEqual([90_000, 20_000]);
  });

  test("waits once for all manifests", async () => {
    const box = await afterReboot();
    box.saveManifest({ revival: "other" }, "other");
    box.write("open", "0");
    expect((await box.revive()).code).toBe(0);
    expect(box.waits()).toEqual([90_000]);
  });

  test("is refused when the second look finds a worker alive", async () => {
    const box = await afterReboot();
    const { code, stdout } = await box.reviveWhile(() => box.fleet.addWorker("b2", { name: "writer" }));
    expect(code).toBe(4);
    expect(stdout).toContain("1 session is alive");
    expect(box.launches()).toEqual([]);
  });

  test("is refused while a worker cannot be checked", async () => {
    const box = await afterReboot();
    box.fleet.addWorker("b2", { name: "writer", procStart: undefined });
    expect(await stop(box)).toMatchObject({ code: 4, says: expect.stringContaining("could not be checked") });
  });

  test("is refused while the daemon lives on without its socket", async () => {
    const box = await claudeCampaign();
    box.configure({ coldStart: true });
    rmSync(box.path("sock/control.sock"));
    expect(await stop(box)).toMatchObject({ code: 4, says: expect.stringContaining("the daemon may be alive") });
  });

  test("is refused for a command source, whose list is not believed behind a dead bridge", async () => {
    const box = commandCampaign();
    box.configure({ coldStart: true });
    box.write("bridge", "1");
    expect(await stop(box)).toMatchObject({ code: 4, says: expect.stringContaining("the sessions are unknown") });
  });
});

describe("the open items", () => {
  test("are counted for the campaign, at the root of the manifest's repository", async () => {
    const box = commandCampaign();
    box.configure({ open: { run: ["cat", "{campaign}.json"], read: "campaign" } }, { cwd: box.home });
    box.write("app/docs-site.json", { rows: [{ verdict: "open" }, { verdict: "undetermined" }] });
    expect(await stop(box)).toMatchObject({ code: 3, says: expect.stringContaining("undetermined") });
    box.write("app/docs-site.json", { rows: [{ verdict: "landed" }] });
    expect(await stop(box)).toMatchObject({ code: 0, reason: "no open items" });
  });

  test("are counted by a shell string that reads the campaign from a variable", async () => {
    const box = commandCampaign();
    box.write("app/docs-site.items", "12\n14\n");
    box.configure({ open: { run: 'cat "$QUIETGAP_CAMPAIGN.items"', read: "lines" } });
    expect((await box.revive("--dry-run")).stdout).toContain("2 open items");
  });

  test("fall back on the top-level count, and with no count at all are unknown", async () => {
    const box = commandCampaign();
    box.configure({ open: undefined });
    expect(await stop(box)).toMatchObject({ code: 3, says: expect.stringContaining("set revive.open") });
    box.configure({ open: undefined }, { open: { run: "ls .claude/docs/revival", read: "lines" } });
    await expectLaunch(box);
  });

  test("fall back on the source's own count", async () => {
    const box = commandCampaign();
    mkdirSync(box.path("fm/state"), { recursive: true });
    box.configure({ open: undefined }, { source: { type: "firstmate", dir: box.path("fm") } });
    box.write("fm/data/backlog.md", "## Queued\n- [ ] one\n- [ ] two\n");
    expect((await box.revive("--dry-run")).stdout).toContain("2 open items");
  });
});

describe("the coordinator", () => {
  test("is left alone however idle it is, and whatever it says of itself", async () => {
    const box = await claudeCampaign();
    box.fleet.addWorker("a1", { name: "lead", cwd: box.app, status: "waiting", progress: 0 });
    box.fleet.addWorker("b2", { name: "writer", cwd: box.path("writer") });
    box.write(".claude/jobs/a1/state.json", { name: "lead", state: "done" });
    expect(await stop(box)).toMatchObject({ code: 0, reason: "coordinator alive", absent: [] });
    expect(box.actions()).toEqual([]);
    expect(box.fleet.connections).toBe(0);
  });

  test("is absent when its process is dead, whatever it says of itself", async () => {
    const box = await claudeCampaign();
    await box.fleet.addWorker("a1", { name: "lead", cwd: box.app, status: "busy" }).kill();
    box.write(".claude/jobs/a1/state.json", { name: "lead", state: "working" });
    await expectLaunch(box);
  });

  test("when alive, makes an absent worker a finding, but not an absent monitor", async () => {
    const box = commandCampaign();
    box.roles.push(roleOf("watch", "monitor", box.app));
    box.saveManifest();
    box.write("sessions", "a1\tlead\n");
    expect(await stop(box)).toMatchObject({ code: 1, says: expect.stringContaining("worker writer is absent") });
    box.write("sessions", "a1\tlead\nb2\twriter\n");
    expect(await stop(box)).toMatchObject({ code: 0, absent: ["watch"] });
    box.write("sessions", "a1\tlead\nb2\n");
    expect(await stop(box)).toMatchObject({ code: 3, says: expect.stringContaining("worker writer is unknown") });
  });

  test("is found in a folder of its worktree, and through a link", async () => {
    const box = await claudeCampaign();
    symlinkSync(box.app, box.path("link"));
    box.saveManifest({ roles: [roleOf("lead", "coordinator", `${box.path("link")}/`)] });
    box.fleet.addWorker("a1", { name: "lead", cwd: box.path("app/.claude") });
    expect(await stop(box)).toMatchObject({ code: 0, reason: "coordinator alive" });
  });

  test("is not a namesake in another folder, nor blocked from a sibling or a nested worktree", async () => {
    const box = await claudeCampaign();
    box.git("worktree", "add", "--quiet", "-b", "nested", ".claude/worktrees/nested");
    box.fleet.addWorker("a1", { name: "lead", cwd: `${box.app}-2` });
    box.fleet.addWorker("b2", { cwd: box.path("app/.claude/worktrees/nested") });
    await expectLaunch(box);
  });

  test("is not launched into a worktree that another session uses", async () => {
    const box = await claudeCampaign();
    box.fleet.addWorker("b2", { name: "helper", cwd: box.app });
    const refusal = { code: 1, reason: "worktree in use", says: expect.stringContaining("helper (b2)") };
    expect(await stop(box)).toMatchObject(refusal);
  });

  test("is not launched beside an interactive session, until that has ended", async () => {
    const box = await claudeCampaign();
    const { pid, procStart, kill } = startProcess();
    box.write(`.claude/sessions/${pid}.json`, { kind: "interactive", pid, procStart, cwd: box.path("app/.claude") });
    box.write(`.claude/sessions/${pid}.key`, SECRET);
    expect(await stop(box)).toMatchObject({ code: 1, says: expect.stringContaining(`pid ${pid}`) });
    box.write(`.claude/sessions/${pid}.json`, "{");
    expect(await stop(box)).toMatchObject({ code: 3, reason: "sessions unidentified" });
    await kill();
    await expectLaunch(box);
  });

  test("is not launched when the interactive sessions cannot be listed", async () => {
    const box = await claudeCampaign();
    box.write(".claude/sessions", "");
    expect(await stop(box)).toMatchObject({ code: 3, check: "coordinator" });
  });

  test("is not blocked by an unused spare", async () => {
    const box = await claudeCampaign();
    const { pid, procStart } = box.fleet.addWorker("c3", { cwd: box.app, dispatch: { source: "spare" } });
    box.write(`.claude/sessions/${pid}.json`, { pid, procStart, cwd: box.app });
    await expectLaunch(box);
  });

  test("may be a live session with no name", async () => {
    const box = commandCampaign();
    box.write("sessions", "b2\twriter\nc3\n");
    expect(await stop(box)).toMatchObject({ code: 3, reason: "sessions unidentified", absent: null });
  });

  test("may be a session that cannot be checked, unless that is known to be elsewhere", async () => {
    const box = await claudeCampaign();
    box.fleet.addWorker("a1", { name: "lead", cwd: box.app, procStart: undefined });
    expect(await stop(box)).toMatchObject({ code: 3, reason: "sessions unidentified" });
    box.fleet.workers.a1.cwd = box.path("elsewhere");
    box.fleet.saveRoster();
    await expectLaunch(box);
  });

  test("is not launched while a task's record cannot be read, since that task may hold the worktree", async () => {
    const box = commandCampaign();
    const { source, write } = firstmateHome(box);
    box.configure({}, { source });
    write("state/api.meta", "");
    expect(await box.revive()).toMatchObject({ code: 3, stdout: expect.stringContaining("state/api.meta") });
    expect(box.launches()).toEqual([]);
  });

  test("is not launched when its worktree is missing", async () => {
    const box = commandCampaign();
    box.saveManifest({ roles: [roleOf("lead", "coordinator", box.path("gone"))] });
    expect(await stop(box)).toMatchObject({ code: 1, reason: "worktree missing" });
  });

  test("is not launched when the source has no launcher and the config names none", async () => {
    const box = commandCampaign();
    box.configure({ launch: undefined });
    expect(await stop(box)).toMatchObject({ code: 1, says: expect.stringContaining("revive.launch") });
  });
});
