import { spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { built } from "./built.js";
import { runFromSource } from "./in-process.js";

export { PROJECT } from "./built.js";

/** Set for each test file by isolate.ts. It is kept out of `process.env`, which a command in process replaces. */
export const scratch = { root: "", PATH: "" };

/** A scratch home folder, and the commands run inside it. */
export function sandbox() {
  const home = mkdtempSync(join(scratch.root, "h"));
  const path = (...parts) => resolve(home, ...parts);
  const env = {
    HOME: home,
    XDG_CONFIG_HOME: path(".config"),
    XDG_STATE_HOME: path(".local/state"),
    TMUX_TMPDIR: home,
    PATH: `${path("bin")}:${scratch.PATH}`,
    TZ: "UTC",
  };
  const journal = path(".local/state/quietgap/heartbeat.ndjson");

  /** Writes text, bytes, or any other value as JSON. Returns the absolute path. */
  function write(name, content, options) {
    mkdirSync(dirname(path(name)), { recursive: true });
    const isRaw = typeof content === "string" || content instanceof Uint8Array;
    writeFileSync(path(name), isRaw ? content : JSON.stringify(content), options);
    return path(name);
  }

  /** Starts the built `quietgap ARGS…`. `done` resolves to its exit code and output. */
  function start(args, { input, launcher = "quietgap", nodeFlags = [], ...options } = {}) {
    const program = [...nodeFlags, built(`bin/${launcher}.cjs`), ...args];
    const child = spawn(process.execPath, program, { cwd: home, ...options, env: { ...env, ...options.env } });
    child.stdin?.on("error", () => {}).end(input);
    return { child, done: outputOf(child) };
  }

  /** Runs `quietgap ARGS…` from src, unless an option such as `input` or `nodeFlags` calls for a process. */
  function run(args, options = {}) {
    const { cwd = home, env: changes, replacing, ...forAProcess } = options;
    if (Object.keys(forAProcess).length > 0) return start(args, options).done;
    return runFromSource(args, { cwd, env: { ...env, ...changes }, replacing });
  }

  const read = (name) => readFileSync(path(name), "utf8");
  const records = (name) => read(name).split("\n").filter(Boolean).map(JSON.parse);
  return {
    home,
    env,
    journal,
    path,
    write,
    read,
    records,
    start,
    run,
    spawn: (args, options) => start(args, options).done,
    ticks: () => records(journal),
    configure: (config) => write(".config/quietgap/config.json", config),
    /** Puts a shell script first on PATH under a program's name. */
    standIn: (name, script) => write(`bin/${name}`, `#!/bin/sh\n${script}\n`, { mode: 0o755 }),
  };
}

export function outputOf(child) {
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name]?.setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  return new Promise((done, fail) => {
    child.on("error", fail).on("close", (code, signal) => done({ code, signal, ...output }));
  });
}

/** Polls until `condition` gives something truthy, and returns that. */
export async function eventually(condition, timeoutMs = 20_000) {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    const result = await condition();
    if (result) return result;
  }
  throw new Error(`Still not true after ${timeoutMs} ms: ${condition}`);
}
