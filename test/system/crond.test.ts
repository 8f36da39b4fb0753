import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { userInfo } from "node:os";
import { expect, onTestFinished, test } from "vitest";
import { installCopy } from "../support/crontab.mjs";
import { startProcess } from "../support/processes.js";
import { STEADY, ticksSoFar } from "../support/recording.js";
import { eventually, sandbox } from "../support/sandbox.js";

// Run as root, BusyBox's crond writes these whatever its folder, and they may belong to the host's own cron.
function putBackRunFiles() {
  if (process.getuid() !== 0) return;
  for (const path of ["/var/run/crond.pid", "/var/run/crond.reboot"]) {
    const before = existsSync(path) ? readFileSync(path) : undefined;
    onTestFinished(() => (before ? writeFileSync(path, before) : rmSync(path, { force: true })));
  }
}

test("a real cron fires the installed line, from a folder with an awkward name", async () => {
  execFileSync("busybox", ["true"]);
  const box = sandbox();
  const spool = box.path("spool");
  mkdirSync(spool);
  box.standIn("crontab", `exec busybox crontab -c ${spool} "$@"`);
  box.standIn("my-count", "echo 7");
  const folder = `it's "100%" #1`;
  const config = box.write(`${folder}/config.json`, {
    every: "1m",
    source: STEADY,
    open: { run: "my-count", read: "number" },
  });
  const quietgap = installCopy(box, folder);
  const cron = (command) => quietgap(["cron", command, "--config", config]);

  expect(await cron("install")).toMatchObject({ code: 0, stderr: "" });
  expect((await cron("install")).stdout).toContain("nothing was changed");
  putBackRunFiles();
  const crond = startProcess("busybox", ["crond", "-f", "-c", spool, "-L", box.path("crond.log")], { env: {} });
  await eventually(() => ticksSoFar(box) > 0, 150_000);
  await crond.kill();

  expect(box.ticks()[0]).toMatchObject({ bridge: "up", sessions: ["w1"], open: 7, every: 60 });
  expect(await cron("status")).toMatchObject({ code: 0, stdout: expect.stringMatching(/ticks +arriving/) });
  await cron("remove");
  expect(box.read(`spool/${userInfo().username}`)).toBe("");
});
