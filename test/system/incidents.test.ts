// Incidents staged under the real supervisors, and the summary checked against what was done.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { pm2Daemon } from "../support/pm2.js";
import { startProcess } from "../support/processes.js";
import { eventually, sandbox } from "../support/sandbox.js";
import { supervisordConfig } from "../support/supervisord.js";

function reader(box, name) {
  const text = () => (existsSync(box.path(name)) ? box.read(name) : "");
  return {
    text,
    shows: (pattern, count = 1) =>
      eventually(() => (text().match(new RegExp(pattern, "g"))?.length ?? 0) >= count, 90_000),
    report: async () => JSON.parse((await box.run(["analyze", name, "--json"])).stdout),
  };
}

const isGone = (pid) => !existsSync(`/proc/${pid}/fd/0`);

describe("under real pm2", () => {
  function stage() {
    const box = sandbox();
    const pm2 = pm2Daemon(box);
    // Each app leaves by itself once its folder is gone, whatever becomes of pm2.
    const stay = `setInterval(() => require("node:fs").existsSync(${JSON.stringify(box.home)}) || process.exit(), 200);`;
    const app = (name, code = "") => box.write(`${name}/index.js`, `${stay}\n${code}`);
    return { box, pm2, app, log: reader(box, ".pm2/pm2.log") };
  }

  test("a memory restart, a watch and a reload each get their cause, and none is an outage", async () => {
    const { box, pm2, app, log } = stage();
    box.env.PM2_WORKER_INTERVAL = "500";
    const once =
      'const fs = require("node:fs"); if (!fs.existsSync("leaked")) { fs.writeFileSync("leaked", ""); globalThis.held = Buffer.alloc(3e8, 1); }';
    pm2("start", app("leaky", once), "--name", "leaky", "--max-memory-restart", "200M");
    await log.shows("App \\[leaky:0\\] online", 2);
    pm2("start", app("watched"), "--name", "watched", "--watch", "--cwd", box.path("watched"));
    pm2("start", app("web", 'require("node:http").createServer().listen(0, "127.0.0.1");'), "--name", "web", "-i", "1");
    pm2("reload", "web");
    box.write("watched/changed.txt", "");
    await log.shows("App \\[watched:1\\] online", 2);

    const report = await log.report();
    expect(report.kicks.map(({ name, cause, routine }) => [name, cause, routine])).toEqual([
      ["leaky", "memory", false],
      ["web", "reload", true],
      ["watched", "watch", false],
    ]);
    expect(report).toMatchObject({ gaps: [], stops: [], sessionCount: 3, findings: 2 });
    expect(report.summary).toMatch(/pm2 restarted leaky at .*, for passing its memory limit\./);
    expect(report.summary).toMatch(/pm2 restarted watched at .*, because a watched file changed \(changed\.txt\)\./);
  });

  test("an app that it gave up on leads, and its own death is a gap", async () => {
    const { box, pm2, app, log } = stage();
    pm2("start", app("web"), "--name", "web");
    pm2("start", app("billing", "process.exit(3);"), "--name", "billing", "--max-restarts", "3");
    await log.shows("too many unstable restarts");
    expect((await log.report()).summary).toMatch(/^billing has been down since .*: pm2 gave up after 3 crashes/);

    const [daemon, web] = [Number(box.read(".pm2/pm2.pid")), Number(pm2("pid", "web"))];
    for (const pid of [daemon, web]) process.kill(pid, "SIGKILL");
    await eventually(() => isGone(daemon));
    pm2("start", app("web"), "--name", "web");
    const report = await log.report();
    expect(report.gaps).toMatchObject([{ cause: "crash", finding: true, backAt: expect.any(String) }]);
    expect(report.summary).toContain("pm2 was killed or died, with no shutdown");
  });
});

test("under real supervisord, a give-up leads, and the supervisor's death is a gap", async () => {
  const box = sandbox();
  const config = supervisordConfig(
    box,
    `[program:web]
command=sh -c 'while [ -d ${box.home} ]; do sleep 0.1; done'
[program:billing]
command=sh -c 'exit 3'
startretries=1
`,
  );
  const log = reader(box, "supervisord.log");
  const start = () =>
    startProcess("supervisord", ["-c", config], { env: { ...process.env, ...box.env }, cwd: box.home });
  const first = start();
  await log.shows("gave up: billing");
  // On a busy machine supervisord can take a start for a success, and then tries more often.
  const crashes = log.text().match(/exited: billing/g).length;
  expect((await log.report()).summary).toMatch(
    new RegExp(`^billing has been down since .*: supervisord gave up after ${crashes} crashes`),
  );

  first.child.kill("SIGKILL");
  process.kill(Number(/spawned: 'web' with pid (\d+)/.exec(log.text())[1]), "SIGKILL");
  await eventually(() => first.child.signalCode);
  start();
  await log.shows("spawned: 'web'", 2);
  const report = await log.report();
  expect(report.gaps).toMatchObject([{ cause: "crash", finding: true, backAt: expect.any(String) }]);
  expect(report.headlines.map(({ says }) => says).join()).toContain("supervisord was killed or died, with no shutdown");
});

test("under real gunicorn, a worker's timeout is the watchdog's, and the master's death is a gap", async () => {
  const box = sandbox();
  box.write("hangs.py", "import time\ndef app(environ, start_response):\n    time.sleep(60)\n");
  const log = reader(box, "gunicorn.log");
  const flags = [
    "--bind",
    `unix:${box.path("web.sock")}`,
    "--timeout",
    "2",
    "--error-logfile",
    "gunicorn.log",
    "hangs:app",
  ];
  const start = () => startProcess("gunicorn", flags, { env: { ...process.env, ...box.env }, cwd: box.home });
  const first = start();
  await log.shows("Booting worker");
  const request = `require("node:http").get({ socketPath: "web.sock" }).on("error", () => {})`;
  execFileSync(process.execPath, ["-e", request], { cwd: box.home });
  await log.shows("Booting worker", 2);
  const timedOut = await log.report();
  expect(timedOut).toMatchObject({ kicks: [{ cause: "watchdog", exit: expect.any(Object) }], gaps: [], stops: [] });
  expect(timedOut.summary).toMatch(/^gunicorn killed .* on a worker timeout\./);

  const worker = Number([...log.text().matchAll(/Booting worker with pid: (\d+)/g)].at(-1)[1]);
  first.child.kill("SIGKILL");
  process.kill(worker, "SIGKILL");
  await eventually(() => first.child.signalCode);
  start();
  await log.shows("Booting worker", 3);
  const report = await log.report();
  expect(report.gaps).toMatchObject([{ cause: "crash", finding: true }]);
  expect(report.summary).toContain("gunicorn was killed or died, with no shutdown");
});
