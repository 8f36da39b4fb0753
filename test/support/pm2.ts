import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { onTestFinished } from "vitest";

/** Runs real pm2 in the scratch home, where its first command starts a daemon. That daemon is ended with the test. */
export function pm2Daemon(box) {
  // Without these, pm2 asks its makers for the latest version.
  const offline = { PM2_DISCRETE_MODE: "true", PM2_DISABLE_VERSION_CHECK: "true", PM2_NO_INTERACTION: "true" };
  Object.assign(box.env, offline, { PM2_HOME: box.path(".pm2") });
  const pm2 = (...args) => execFileSync("pm2", args, { env: box.env, cwd: box.home, encoding: "utf8" });
  onTestFinished(() => void (existsSync(box.path(".pm2/pm2.pid")) && pm2("kill")));
  return pm2;
}
