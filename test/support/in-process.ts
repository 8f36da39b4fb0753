import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { vi } from "vitest";
import { needBuild } from "./built.js";

/** The page's script and the threads' worker exist only as bundles. */
const NEEDS_A_BUNDLE = /^--(html|threads)\b/;

let lastRun: Promise<unknown> = Promise.resolve();

/**
 * Runs `quietgap ARGS…` from src in this process, and resolves to its exit code and output.
 * A process has one environment and one working folder, so runs take turns.
 */
export function runFromSource(args, { env, cwd }) {
  if (args.some((arg) => NEEDS_A_BUNDLE.test(arg))) needBuild();
  const run = lastRun.then(async () => {
    const { main } = await import("../../src/cli/main.js");
    const output = { stdout: "", stderr: "" };
    const undo = [moveTo(cwd), replaceEnvironment(env), captureInto(output)];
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

// The commands write to the descriptors, and commander to the streams.
function captureInto(output) {
  const { writeSync } = fs;
  const spies = ["stdout", "stderr"].map((name) =>
    vi.spyOn(process[name], "write").mockImplementation((text) => {
      output[name] += text;
      return true;
    }),
  );
  fs.writeSync = (fd, bytes, ...rest) => {
    if (fd !== 1 && fd !== 2) return writeSync(fd, bytes, ...rest);
    output[fd === 1 ? "stdout" : "stderr"] += bytes;
    return Buffer.byteLength(bytes);
  };
  syncBuiltinESMExports();
  return () => {
    for (const spy of spies) spy.mockRestore();
    fs.writeSync = writeSync;
    syncBuiltinESMExports();
  };
}
