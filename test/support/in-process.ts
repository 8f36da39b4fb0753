import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { needBuild } from "./built.js";

/** The page's script and the threads' worker exist only as bundles, and a crontab names the built command. */
const NEEDS_A_BUNDLE = /^(--html|--threads|cron$)/;

let lastRun: Promise<unknown> = Promise.resolve();

/**
 * Runs `quietgap ARGS…` from src in this process, and resolves to its exit code and output.
 * `replacing` lists `[object, key, value]` entries that hold for the run.
 * A process has one environment and one working folder, so runs take turns.
 */
export function runFromSource(args, { env, cwd, replacing = [] }) {
  if (args.some((arg) => NEEDS_A_BUNDLE.test(arg))) needBuild();
  const run = lastRun.then(async () => {
    const { main } = await import("../../src/cli/main.js");
    const output = { stdout: "", stderr: "" };
    const undo = [moveTo(cwd), replaceEnvironment(env), replace([...writersInto(output), ...replacing])];
    try {
      await main(args);
      return { code: process.exitCode ?? 0, signal: null, ...output };
    } finally {
      process.exitCode = undefined;
      for (const step of undo) step();
    }
  });
  lastRun = run.catch(() => {});
  return run;
}

function moveTo(folder) {
  const before = process.cwd();
  process.chdir(folder);
  return () => process.chdir(before);
}

// Each variable is set on its own: Node tells its clock and `os.homedir()` only of those changes.
function replaceEnvironment(env) {
  const before = { ...process.env };
  for (const name of Object.keys(before)) if (env[name] === undefined) delete process.env[name];
  for (const [name, value] of Object.entries(env)) {
    if (value !== undefined && value !== before[name]) process.env[name] = value;
  }
  return () => void replaceEnvironment(before);
}

function replace(entries) {
  const before = entries.map(([object, key]) => [object, key, object[key]]);
  for (const [object, key, value] of entries) object[key] = value;
  syncBuiltinESMExports();
  return () => void replace(before);
}

// The commands write to the descriptors, and commander to the streams.
function writersInto(output) {
  const { writeSync } = fs;
  const names = { 1: "stdout", 2: "stderr" };
  function write(fd, bytes, ...rest) {
    if (!names[fd]) return writeSync(fd, bytes, ...rest);
    output[names[fd]] += bytes;
    return Buffer.byteLength(bytes);
  }
  return [
    [fs, "writeSync", write],
    ...[1, 2].map((fd) => [process[names[fd]], "write", (text) => write(fd, text) > 0]),
  ];
}
