import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, rmSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { exampleUnder } from "../support/docs.js";
import { pm2Daemon } from "../support/pm2.js";
import { startProcess } from "../support/processes.js";
import { record, STEADY, ticksSoFar } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";
import { supervisordConfig } from "../support/supervisord.js";

const recipe = (heading) => exampleUnder("sources.md", heading);

test("the pm2 recipe starts no daemon, and survives an app that has failed", async () => {
  const box = sandbox();
  const pm2 = pm2Daemon(box);
  expect(await record(box, recipe("pm2"))).toMatchObject({ bridge: "down", sessions: "?" });
  // After a reboot, the file can name another program.
  box.write(".pm2/pm2.pid", String(process.pid));
  expect((await record(box)).bridge).toBe("down");
  expect(readdirSync(box.path(".pm2"))).toEqual(["pm2.pid"]);
  rmSync(box.path(".pm2/pm2.pid"));

  pm2("start", box.write("web.js", "setTimeout(() => {}, 600_000)"), "--name", "my web");
  pm2("start", box.write("billing.js", "process.exit(1)"), "--max-restarts", "2");
  await eventually(() => pm2("jlist").includes('"errored"'));
  const about = { 0: { name: "my web", started: expect.any(String) } };
  expect(await record(box)).toMatchObject({ bridge: "up", sessions: ["0"], about });
  pm2("stop", "all");
  expect(await record(box)).toMatchObject({ bridge: "up", sessions: [] });
  pm2("kill");
  expect(await record(box)).toMatchObject({ bridge: "down", sessions: "?" });
  expect(existsSync(box.path(".pm2/pm2.pid"))).toBe(false);
});

test("the supervisord recipe starts no daemon, and survives a program that has failed", async () => {
  const box = sandbox();
  box.env.PYTHONPATH = process.env.PYTHONPATH;
  const config = supervisordConfig(
    box,
    `[program:web]
command=sh -c 'while [ -d ${box.home} ]; do sleep 0.2; done'
startsecs=0
[program:billing]
command=false
startretries=0`,
  );
  const settings = { ...JSON.parse(recipe("supervisord")), cwd: box.home };
  expect(await record(box, settings)).toMatchObject({ bridge: "down", sessions: "?" });
  const daemon = startProcess("supervisord", ["-c", config], { env: box.env, cwd: box.home });
  await eventually(
    () => existsSync(box.path("supervisord.log")) && /gave up: billing/.test(box.read("supervisord.log")),
  );
  await eventually(() => /success: web/.test(box.read("supervisord.log")));
  const about = { web: { name: "web", started: expect.any(String) } };
  expect(await record(box)).toMatchObject({ bridge: "up", sessions: ["web"], about });
  execFileSync("supervisorctl", ["-c", config, "stop", "web"], { env: box.env });
  expect(await record(box)).toMatchObject({ bridge: "up", sessions: [] });
  await daemon.kill();
  expect(await record(box)).toMatchObject({ bridge: "down", sessions: "?" });
  box.standIn("supervisorctl", "exit 127");
  expect((await record(box)).bridge).toBe("?");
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
  const agent = JSON.parse(
    execFileSync("python3", ["-c", toJson], { input: exampleUnder("recording.md", "macOS: a LaunchAgent") }),
  );
  const box = sandbox();
  box.configure({ source: STEADY });
  const { child, done } = box.start(agent.ProgramArguments.slice(1));
  await eventually(() => ticksSoFar(box) > 0).finally(() => child.kill("SIGTERM"));
  expect({ code: (await done).code, keptAlive: agent.KeepAlive }).toEqual({ code: 0, keptAlive: true });
});
