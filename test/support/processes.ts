import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { onTestFinished } from "vitest";

function statOf(pid) {
  if (process.platform === "linux") {
    const fields = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ");
    return { state: fields[0], start: fields[19] };
  }
  const env = { ...process.env, LC_ALL: "C", TZ: "UTC" };
  const ps = (field) => execFileSync("ps", ["-o", `${field}=`, "-p", String(pid)], { env, encoding: "utf8" }).trim();
  return { state: ps("state"), start: ps("lstart") };
}

export const procStartOf = (pid) => statOf(pid).start;

export function isRunning(pid) {
  try {
    return !statOf(pid).state.startsWith("Z");
  } catch {
    return false;
  }
}

/** A real process in a group of its own, which is ended with the test. */
export function startProcess(program = "sleep", args = ["600"], options = {}) {
  const child = spawn(program, args, { stdio: "ignore", detached: true, ...options });
  const exited = once(child, "exit");
  async function kill() {
    if (child.exitCode === null && child.signalCode === null) process.kill(-child.pid, "SIGKILL");
    await exited;
  }
  onTestFinished(kill);
  return { pid: child.pid, procStart: procStartOf(child.pid), child, kill };
}
