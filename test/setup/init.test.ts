import { existsSync, lstatSync, mkdirSync, statSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { argusDaemon, argusSession } from "../support/argus-daemon.mjs";
import { needBuild } from "../support/built.js";
import { record } from "../support/recording.js";
import { sandbox } from "../support/sandbox.js";

const CONFIG = ".config/quietgap/config.json";
const OWN = ["--bridge", "true", "--sessions", "echo w1"];
const written = (box) => JSON.parse(box.read(CONFIG));

test("init detects the fleet, writes absolute paths, shows a trial, and records nothing", async () => {
  const box = sandbox();
  await argusDaemon(box, { sessions: [argusSession("17")] });
  const { code, stdout } = await box.run(["init", "--every", "2m"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/bridge +up\nsessions +1 alive, 1 busy: 17\nopen +\?.*\n\n\? open: Start argus once/);
  expect(stdout).toContain("quietgap cron install");
  const source = { type: "argus", dir: box.path(".argus") };
  expect(written(box)).toMatchObject({ source, cwd: box.home, journal: box.journal, every: "2m" });
  needBuild();
  expect(existsSync(new URL(written(box).$schema))).toBe(true);
  expect(statSync(box.path(CONFIG)).mode & 0o777).toBe(0o600);
  expect(existsSync(box.journal)).toBe(false);
  expect(await record(box, undefined, { cwd: "/" })).toMatchObject({ sessions: ["17"], every: 120 });
});

test.each([
  [[".claude"], {}, "claude", ".claude"],
  [[".claude", ".argus"], {}, "argus", ".argus"],
  [[".claude/daemon", ".argus"], {}, "claude", ".claude"],
  [[".claude/daemon", "firstmate/state"], {}, "firstmate", "firstmate"],
  [[".claude", "work"], { CLAUDE_CONFIG_DIR: "work" }, "claude", "work"],
  [[".claude", "fm/state"], { FM_HOME: "fm" }, "firstmate", "fm"],
])("among %j with %j, the fleet is %s", async (folders, env, type, dir) => {
  const box = sandbox();
  for (const folder of folders) mkdirSync(box.path(folder), { recursive: true });
  await box.run(["init"], { env });
  expect(written(box).source).toMatchObject({ type, dir: box.path(dir) });
});

test("with no config at all, the recorder detects the fleet too", async () => {
  const box = sandbox();
  mkdirSync(box.path(".claude"));
  expect((await record(box)).bridge).toBe("idle");
});

test("run inside tmux, init pins firstmate to that server's socket", async () => {
  const box = sandbox();
  await box.run(["init", "--source", "firstmate"], { env: { TMUX: `${box.path("my,sock")},4101,0` } });
  expect(written(box).source.tmuxSocket).toBe(box.path("my,sock"));
});

test("a record that would be all ? is called that, with advice for each", async () => {
  const { code, stdout } = await sandbox().run(["init", "--source", "claude", "--dir", "nowhere"]);
  expect(code).toBe(0);
  expect(stdout).toMatch(/\? bridge, sessions: Point "source.dir".*\n\? open: Set "open".*\n\n.*would be all "\?"/);
});

test.each([
  [["echo 7"], { run: "echo 7", read: "number" }, 7],
  [['["echo","[1,2]"]'], { run: ["echo", "[1,2]"], read: "json-array" }, 2],
  [[`echo '{"rows":[{"verdict":"undetermined"}]}'`], { read: "campaign" }, "?"],
  [["echo please log in"], { read: "number" }, "?"],
  [["echo 42", "--read", "lines"], { read: "lines" }, 1],
])("--open %j is saved as %j", async (flags, open, count) => {
  const box = sandbox();
  const { stdout } = await box.run(["init", "--json", ...OWN, "--open", ...flags]);
  expect(JSON.parse(stdout)).toMatchObject({ file: box.path(CONFIG), config: { open }, tick: { open: count } });
  expect(written(box).open).toMatchObject(open);
});

test("init says so when it has to guess the shape of a count that fails today", async () => {
  const { code, stderr } = await sandbox().run(["init", ...OWN, "--open", "exit 1"]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: expect.stringMatching(/taken to print a number.*--read/) });
});

test("a config is replaced only with --force, and a link to it stays a link", async () => {
  const box = sandbox();
  mkdirSync(box.path(".config/quietgap"), { recursive: true });
  symlinkSync(box.write("dotfiles/quietgap.json", "mine"), box.path(CONFIG));
  expect(await box.run(["init", ...OWN])).toMatchObject({ code: 64, stderr: expect.stringContaining("--force") });
  expect(box.read(CONFIG)).toBe("mine");
  expect((await box.run(["init", ...OWN, "--force"])).code).toBe(0);
  expect(written(box).source.type).toBe("command");
  expect(lstatSync(box.path(CONFIG)).isSymbolicLink()).toBe(true);
});

test("the next step names a config that is not in the usual place", async () => {
  const box = sandbox();
  const { stdout } = await box.run(["init", ...OWN, "--config", "my fleet.json"]);
  expect(stdout).toContain(`cron install --config '${box.path("my fleet.json")}'`);
});

test.each([
  [[], 64, /no fleet was found/],
  [["--source", "docker"], 64, /claude, argus/],
  [["--source", "command"], 64, /--bridge and --sessions/],
  [["--source", "argus", "--bridge", "true"], 64, /--source command/],
  [["--dir", "x"], 64, /needs --source/],
  [[...OWN, "--every", "5"], 64, /unit/],
  [[...OWN, "--read", "lines"], 64, /--open/],
  [[...OWN, "--journal", "."], 3, /cannot write/],
])("init %j exits %i and writes nothing", async (flags, code, message) => {
  const box = sandbox();
  expect(await box.run(["init", ...flags])).toMatchObject({ code, stderr: expect.stringMatching(message) });
  expect(existsSync(box.path(CONFIG))).toBe(false);
});
