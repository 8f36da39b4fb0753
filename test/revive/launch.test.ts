import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, statSync, symlinkSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { built } from "../support/built.js";
import { ACTIONS, claudeCampaign, commandCampaign, NOTE_THE_CALL, STATE } from "../support/campaign.js";
import { fastStopwatch } from "../support/clocks.js";
import { firstmateHome } from "../support/firstmate-home.js";
import { isRunning } from "../support/processes.js";
import { eventually, outputOf } from "../support/sandbox.js";

const AWKWARD = `It's "done"! ~ $(touch pwned) \`touch pwned\` {role} $& \\n\n\tsecond line é`;
const AWAIT_GO = 'touch "$HOME/began"; until [ -e "$HOME/go" ] || [ ! -d "$HOME" ]; do sleep 0.05; done';
const APPEAR = `printf 'a1\\tlead\\n' >> "$HOME/sessions"`;

function withCoordinator(box, changes) {
  Object.assign(box.roles[0], changes);
  box.saveManifest();
  return box;
}

describe("a launch", () => {
  test("runs `claude --bg` in the worktree, for the coordinator only, after a second look", async () => {
    const box = await claudeCampaign();
    expect((await box.revive()).code).toBe(0);
    expect(box.waits()).toEqual([20_000]);
    expect(box.launches()).toEqual([
      [box.app, "--bg", "--name", "lead", "--model", "sonnet", "--", expect.any(String)],
    ]);
    const subject = { v: 1, fleet: "default", revival: "docs", name: "lead" };
    expect(box.actions()).toMatchObject([
      { ...subject, action: "launch", open: 7, tips: { lead: box.git("rev-parse", "HEAD"), writer: null } },
      { ...subject, action: "launched", session: "new" },
    ]);
    expect(box.read(ACTIONS)).not.toContain("brief");
    expect(statSync(box.path(ACTIONS)).mode & 0o777).toBe(0o600);
    expect(box.locks()).toEqual([]);
  });

  test("goes to the daemon of the configured folder, not to the default one", async () => {
    const box = await claudeCampaign();
    symlinkSync(box.path(".claude"), box.path("other"));
    box.configure({}, { source: { ...box.fleet.source, dir: box.path("other") } });
    expect((await box.revive("--dry-run")).stdout).toContain(`CLAUDE_CONFIG_DIR=${box.path("other")} claude --bg`);
  });

  test("goes to the configured firstmate home and tmux server", async () => {
    const box = commandCampaign();
    const { source } = firstmateHome(box);
    box.configure({}, { source });
    const [{ command }] = JSON.parse((await box.revive("--dry-run", "--json")).stdout).revivals;
    expect(command.env).toEqual({ FM_HOME: source.dir, TMUX: `${source.tmuxSocket},0,0` });
  });

  test("does not happen when the daemon respawns the coordinator meanwhile", async () => {
    const box = await claudeCampaign();
    const { stdout } = await box.reviveWhile(() => box.fleet.addWorker("a1", { name: "lead", cwd: box.app }));
    expect(stdout).toContain("lead (a1) is alive");
    expect(box.launches()).toEqual([]);
  });

  test("does not happen when the fleet is paused meanwhile", async () => {
    const box = await claudeCampaign();
    const result = await box.reviveWhile(() => box.spawn(["pause"]));
    expect(result).toMatchObject({ code: 0, stdout: expect.stringContaining("paused") });
    expect(box.launches()).toEqual([]);
  });

  test("is on record before the launcher starts", async () => {
    const box = commandCampaign();
    box.standIn("launcher", `cp "$HOME/${ACTIONS}" "$HOME/seen"; ${APPEAR}`);
    await box.revive();
    expect(box.records("seen")).toMatchObject([{ action: "launch" }]);
  });

  test("does not happen when its record cannot be written", async () => {
    const box = commandCampaign();
    // A file size limit binds root too. The record is readable, and already over the limit.
    box.write(ACTIONS, "\n".repeat(4096));
    const limited = ["-c", 'ulimit -f 1; exec "$@"', "sh", process.execPath, built("bin/quietgap.cjs"), "revive"];
    const { code, stdout } = await outputOf(spawn("sh", limited, { env: box.env }));
    expect(code).toBe(3);
    expect(stdout).toMatch(/cannot write .*actions.ndjson/);
    expect(box.launches()).toEqual([]);
  });

  test("passes the model and the brief as they are written", async () => {
    const box = withCoordinator(commandCampaign(), { brief: AWKWARD, model: "opus", model_reason: "It plans." });
    await box.revive();
    const [[, role, model, handoff]] = box.launches();
    expect([role, model, handoff.slice(-AWKWARD.length)]).toEqual(["lead", "opus", AWKWARD]);
    expect(existsSync(box.path("app/pwned"))).toBe(false);
  });

  test("gives a shell string the same values as variables", async () => {
    const box = withCoordinator(commandCampaign(), { brief: AWKWARD });
    box.configure({ launch: 'launcher "$QUIETGAP_ROLE" "$QUIETGAP_HANDOFF"' });
    expect((await box.revive()).code).toBe(0);
    expect(box.launches()).toEqual([[box.app, "lead", expect.stringContaining(AWKWARD)]]);
  });

  test("is confirmed while a launcher that stays in the foreground runs on", async () => {
    const box = commandCampaign();
    box.standIn("launcher", `${APPEAR}; ${AWAIT_GO}; echo out; echo err >&2; touch "$HOME/survived"`);
    expect((await box.revive()).code).toBe(0);
    box.write("go", "");
    await eventually(() => existsSync(box.path("survived")));
  });

  test("fails with the launcher's own words, which stay out of the record", async () => {
    const box = commandCampaign();
    box.standIn("launcher", "echo 'not logged in' >&2; exit 5");
    expect(await box.revive()).toMatchObject({ code: 1, stdout: expect.stringContaining("exited 5: not logged in") });
    expect(box.deeds()).toEqual(["launch", "launch-failed: the launcher exited 5"]);
  });

  test("fails when the launcher does not exist", async () => {
    const box = commandCampaign();
    box.configure({ launch: ["no-such-launcher"] });
    expect((await box.revive()).code).toBe(1);
    expect(box.deeds()).toEqual(["launch", "launch-failed: no-such-launcher was not found"]);
  });

  test.each([
    ["exits 0", "true"],
    ["hangs", AWAIT_GO],
  ])("fails when the launcher %s and no coordinator appears", async (_, script) => {
    const box = commandCampaign();
    box.standIn("launcher", script);
    expect((await box.run(["revive"], { replacing: fastStopwatch() })).code).toBe(1);
    expect(box.deeds()).toEqual(["launch", "launch-failed: the coordinator did not appear"]);
    box.write("go", "");
  });
});

describe("the handoff", () => {
  const handoffOf = async (box) =>
    JSON.parse((await box.revive("--dry-run", "--json")).stdout).revivals[0].command.arguments[3];

  test("states the task, the measured context, the risks, the limits and the brief", async () => {
    const box = commandCampaign();
    const handoff = await handoffOf(box);
    expect(handoff.match(/(?<=^## ).*/gm)).toEqual([
      "Task and outcome",
      "Current context",
      "Open questions and risks",
      "What you may edit",
      "Standing rules",
      "Brief",
    ]);
    expect(handoff).toContain("7 open items");
    expect(handoff).toContain(`branch lead is at ${box.git("rev-parse", "HEAD")}`);
    expect(handoff).toMatch(/writer \(worker\) is absent.*branch writer does not exist; items: 12, 14/);
    expect(handoff).toContain("When the fleet went quiet is unknown");
    expect(handoff).toMatch(/The brief of lead.$/);
  });

  test("dates the quiet from the journal", async () => {
    const box = commandCampaign();
    box.configure({}, { host: "ada" });
    const tick = (time, sessions) =>
      JSON.stringify({
        at: `2020-08-28T${time}:00Z`,
        bridge: "up",
        sessions,
        open: 7,
        host: "ada",
        fleet: "default",
        every: 300,
      });
    box.write(box.journal, `${[tick("02:05", ["a1"]), tick("02:10", ["a1"]), tick("02:15", [])].join("\n")}\n`);
    expect(await handoffOf(box)).toContain("went quiet between 02:10 and 02:15 on Fri 28 Aug 2020 (UTC)");
  });

  test("says unknown for a journal or a repository that cannot be read, and still launches", async () => {
    const box = commandCampaign();
    box.write(`${box.journal}/file`, "");
    box.standIn("git", "exit 128");
    expect((await box.revive()).code).toBe(0);
    const [[, , , handoff]] = box.launches();
    expect(handoff).toMatch(/went quiet is unknown: .*heartbeat.ndjson/);
    expect(handoff).toContain("branch lead is unknown (git exited 128)");
  });

  test.each(["coordinator", " Monitor\n"])("makes a whole instruction of the brief %j", async (brief) => {
    const box = withCoordinator(commandCampaign(), { brief });
    expect((await box.revive()).code).toBe(0);
    const [, written] = box.launches()[0][3].split("## Brief\n");
    expect(written).toContain(`"${brief.trim()}"`);
    expect(written).toContain(`read ${box.manifest}, find out which items are still open`);
  });

  test("points to the manifest for a brief too long to be an argument", async () => {
    const box = withCoordinator(commandCampaign(), { brief: "é".repeat(70_000) });
    expect((await box.revive()).code).toBe(0);
    expect(box.launches()[0][3]).toContain(`read your brief in ${box.manifest}`);
  });
});

describe("a dry run", () => {
  test("prints each check, waits for nothing and changes nothing", async () => {
    const box = await claudeCampaign();
    const files = () =>
      readdirSync(box.home, { recursive: true }).map((name) => [name, statSync(box.path(name)).mtimeMs]);
    const before = files();
    const { code, stdout } = await box.revive("--dry-run");
    expect(code).toBe(0);
    const checks = ["bridge", "health", "not_before", "open", "coordinator", "worktree", "limits", "launch"];
    expect(stdout.match(/(?<=^ {2}ok +)\w+/gm)).toEqual(checks);
    expect(files()).toEqual(before);

    await box.fleet.daemon.kill();
    expect((await box.revive("--dry-run")).code).toBe(4);
    box.configure({ coldStart: true });
    expect(await box.revive("--dry-run")).toMatchObject({ code: 0, stdout: expect.stringContaining("after 1m 30s") });
    expect([existsSync(box.path(STATE)), box.waits(), box.launches()]).toEqual([false, [], []]);
  });

  test.each(["sh", "bash"])("prints a command that %s runs with the very same arguments", async (shell) => {
    const box = withCoordinator(commandCampaign(), { brief: AWKWARD });
    const words = ["~", "~/x", "a!b", "it's", "it's $HOME\\", '"', "", "*", "#", "a\nb", "{a,b}", "C:\\x"];
    box.configure({ launch: ["launcher", ...words, "{handoff}"] });
    const { stdout } = await box.revive("--dry-run");
    execFileSync(shell, ["-c", stdout.slice(stdout.indexOf("\ncd "))], { env: box.env });
    expect(box.launches()).toEqual([[box.app, ...words, expect.stringContaining(AWKWARD)]]);
  });

  test("shows a brief's control codes, and does not send them to the terminal", async () => {
    const box = withCoordinator(commandCampaign(), { brief: "\x1b[2J\0" });
    expect((await box.revive("--dry-run")).stdout).toMatch(/\\x1b\[2J\\+x00/);
  });
});

describe("overlapping and interrupted ticks", () => {
  test("six at once launch once", async () => {
    const box = commandCampaign();
    box.saveManifest({ roles: [box.roles[0]] });
    box.standIn("launcher", `${NOTE_THE_CALL}; sleep 1; ${APPEAR}`);
    const results = await Promise.all(Array.from({ length: 6 }, () => box.spawn(["revive"])));
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0, 0]);
    expect(box.launches()).toHaveLength(1);
    expect(box.deeds()).toEqual(["launch", "launched"]);
  });

  test("a killed tick's lock lapses", async () => {
    const box = await claudeCampaign();
    const { child, done } = box.start(["revive"]);
    expect(String(await once(child.stdout, "data"))).toContain("looking again");
    expect(await box.revive()).toMatchObject({ code: 0, stdout: expect.stringContaining("another revive") });
    child.kill("SIGKILL");
    await done;
    const elevenSecondsAgo = new Date(Date.now() - 11_000);
    utimesSync(box.path(STATE, box.locks()[0]), elevenSecondsAgo, elevenSecondsAgo);
    expect((await box.revive()).code).toBe(0);
    expect(box.launches()).toHaveLength(1);
  });

  test("Ctrl-C during a probe leaves neither the probe nor the lock", async () => {
    const box = commandCampaign();
    box.configure(
      { open: { run: "echo $$ > ~/draft; mv ~/draft ~/probe; exec sleep 600", read: "number" } },
      { timeout: "5m" },
    );
    const { child, done } = box.start(["revive"]);
    await eventually(() => existsSync(box.path("probe")));
    expect(box.locks()).toHaveLength(1);
    child.kill("SIGINT");
    expect(await done).toMatchObject({ signal: "SIGINT", stderr: "" });
    expect([box.locks(), box.actions()]).toEqual([[], []]);
    await eventually(() => !isRunning(Number(box.read("probe"))));
  });

  test("Ctrl-C spares the launcher, and the next tick waits for it", async () => {
    const box = commandCampaign();
    box.standIn("launcher", `${NOTE_THE_CALL}; ${AWAIT_GO}; ${APPEAR}`);
    const { child, done } = box.start(["revive"], { detached: true });
    await eventually(() => existsSync(box.path("began")));
    process.kill(-child.pid, "SIGINT");
    await done;
    expect(box.locks()).toEqual([]);
    expect(await box.revive()).toMatchObject({ code: 0, stdout: expect.stringContaining("may still be under way") });
    box.write("go", "");
    await eventually(() => box.read("sessions").includes("lead"));
    expect(box.launches()).toHaveLength(1);
  });

  test("a state folder that cannot be made is exit 3, with no launch", async () => {
    const box = commandCampaign();
    box.write(".local", "");
    const { code, stdout, stderr } = await box.revive();
    expect(code).toBe(3);
    expect(stdout + stderr).not.toMatch(/^\s+at |unexpected/m);
    expect(box.launches()).toEqual([]);
  });
});
