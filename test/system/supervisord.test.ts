import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { startProcess } from "../support/processes.js";
import { eventually, sandbox } from "../support/sandbox.js";
import { supervisordConfig } from "../support/supervisord.js";

test("a real supervisord's stop, escalation and crash are reported as they were done", async () => {
  const box = sandbox();
  // Each program leaves by itself once its folder is gone, whatever becomes of supervisord.
  const program = (name, before, extra = "") => `
[program:${name}]
command=sh -c '${before} touch ${name}.ready; while [ -d ${box.home} ] && [ ! -e ${name}.crash ]; do sleep 0.1; done; exit 7'
directory=${box.home}
startsecs=0
autorestart=false
${extra}`;
  // supervisord logs no request to stop for a program that is gone by its first look.
  const lingers = 'trap "sleep 0.5; trap - TERM; kill $$" TERM;';
  const config = supervisordConfig(
    box,
    `${program("polite", lingers)}${program("stubborn", 'trap "" TERM;', "stopwaitsecs=3")}${program("fragile", "")}`,
  );
  const env = { ...process.env, ...box.env, TZ: "Asia/Tokyo" };
  const control = (...args) => execFileSync("supervisorctl", ["-c", config, ...args], { env });
  const report = async (...flags) =>
    JSON.parse((await box.run(["analyze", "supervisord.log", "--json", ...flags], { env })).stdout);
  const began = Date.now();
  const daemon = startProcess("supervisord", ["-c", config], { env, cwd: box.home });
  await eventually(() => ["polite", "stubborn", "fragile"].every((name) => existsSync(box.path(`${name}.ready`))));

  control("stop", "polite");
  control("stop", "stubborn");
  box.write("fragile.crash", "");
  await eventually(() => box.read("supervisord.log").includes("exited: fragile"));
  control("start", "polite");

  const { kicks, exits, inputs } = await report();
  expect(inputs).toMatchObject([{ format: "supervisord", skipped: 0 }]);
  expect(kicks).toMatchObject([
    { session: "polite", escalated: false, exit: { status: "terminated by SIGTERM" } },
    { session: "stubborn", escalated: true, exit: { status: "terminated by SIGKILL" } },
  ]);
  expect(exits).toMatchObject([{ session: "fragile", kind: "crashed", status: "exit status 7" }]);
  expect(Date.parse(kicks[0].at)).toSatisfy((at) => at >= began && at <= Date.now());
  expect((await report("--session", "polite")).gaps).toMatchObject([
    { state: "quiet", lastSeen: kicks[0].exit.at, backAt: expect.any(String) },
  ]);

  daemon.child.kill("SIGTERM");
  await eventually(() => daemon.child.exitCode !== null);
  expect((await report()).gaps).toMatchObject([{ state: "quiet", cause: "shutdown", backAt: null }]);
});
