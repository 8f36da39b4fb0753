import { existsSync, readFileSync } from "node:fs";
import { onTestFinished } from "vitest";
import { procStartOf, startProcess } from "./processes.js";
import { eventually } from "./sandbox.js";

const SCRIPT = `
const { spawn } = require("node:child_process");
const { readFileSync, renameSync, writeFileSync } = require("node:fs");
const commands = JSON.parse(readFileSync(__dirname + "/commands.json", "utf8"));
const children = commands.map(([program, ...args]) => spawn(program, args, { stdio: ["pipe", "ignore", "ignore"], detached: true }));
writeFileSync(__dirname + "/draft", JSON.stringify([process.pid, ...children.map(({ pid }) => pid)]));
renameSync(__dirname + "/draft", __dirname + "/pids.json");
setTimeout(() => {}, 600_000);
`;

/** A pid, or a group by its negative. It may be ending by itself at this very moment. */
export function killIfRunning(target) {
  try {
    process.kill(target, "SIGKILL");
  } catch (error) {
    if (error.code !== "ESRCH") throw error;
  }
}

let agents = 0;

/**
 * A stand-in for a coding agent: a Node script named `name`, which starts each of `commands` in a session
 * of its own, as agents do. Run `argv` anywhere; `started()` then waits for it and has it ended with the test.
 */
export function agentProgram(box, { name = "claude", commands = [] } = {}) {
  const folder = `agents/${agents++}`;
  box.write(`${folder}/commands.json`, commands);
  const argv = [process.execPath, box.write(`${folder}/${name}.cjs`, SCRIPT)];
  async function started() {
    await eventually(() => existsSync(box.path(folder, "pids.json")));
    const [pid, ...children] = JSON.parse(readFileSync(box.path(folder, "pids.json"), "utf8"));
    onTestFinished(() => {
      for (const child of children) killIfRunning(-child);
    });
    return { pid, procStart: procStartOf(pid), children };
  }
  return { argv, started };
}

export async function startAgent(box, options) {
  const { argv, started } = agentProgram(box, options);
  const { kill } = startProcess(argv[0], argv.slice(1));
  return { ...(await started()), kill };
}
