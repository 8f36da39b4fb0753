import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, fstatSync, mkdtempSync, openSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "../model/config.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { argumentsOf } from "./command.js";
import { describeExit, describeSpawnError } from "./probe.js";
import { readTail } from "./read-file.js";

const STDERR_KEPT = 2048;

export interface ActionEnd {
  /** Null when a signal ended it. */
  code: number | null;
  /** Such as "exited 1" or "ended by SIGKILL". Safe to record. */
  how: string;
  /** The end of what it wrote there. It may hold secrets: it is for the terminal, and never for a record. */
  stderr: string;
}

export interface RunningAction {
  /** Waits for the end, for at most `ms`. Gives `undefined` if the action is still running, and leaves it running. */
  wait(ms: number): Promise<ActionEnd | undefined>;
}

/**
 * Starts a launch or a restart in a session of its own, with no stdin. It is never signalled, and holds no pipe
 * to this process, so it outlives a Ctrl-C and our exit. Unknown means that it did not start.
 */
export async function startAction(
  command: Command,
  { cwd, env }: { cwd?: string; env?: NodeJS.ProcessEnv } = {},
): Promise<Measured<RunningAction>> {
  const [program = "", ...args] = argumentsOf(command);
  const stderr = openNamelessFile();
  try {
    const child = spawn(program, args, { cwd, env, detached: true, stdio: ["ignore", "ignore", stderr ?? "ignore"] });
    await once(child, "spawn");
    child.unref();
    const ended = new Promise<ActionEnd>((resolve) => {
      child.on("exit", (code, signal) => {
        resolve({ code, how: code === null ? `ended by ${signal}` : describeExit(code), stderr: takeTail(stderr) });
      });
    });
    return known({ wait: (ms) => within(ms, ended) });
  } catch (error) {
    if (stderr !== undefined) closeSync(stderr);
    return unknown(describeSpawnError(program, cwd, error));
  }
}

function within<T>(ms: number, promise: Promise<T>): Promise<T | undefined> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    promise.then(resolve).finally(() => clearTimeout(timer));
  });
}

// Unlike a pipe, a file takes writes after we have gone. With no name, it goes when its last writer does.
function openNamelessFile(): number | undefined {
  try {
    const folder = mkdtempSync(join(tmpdir(), "quietgap-"));
    try {
      return openSync(join(folder, "stderr"), "a+", 0o600);
    } finally {
      rmSync(folder, { recursive: true });
    }
  } catch {
    // The action matters more than its error text.
    return undefined;
  }
}

function takeTail(fd: number | undefined): string {
  if (fd === undefined) return "";
  const text = readTail(fd, fstatSync(fd).size, STDERR_KEPT);
  closeSync(fd);
  return text.trim();
}
