import { type ChildProcess, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Command } from "../model/config.js";
import type { ProbeContext } from "../model/observation.js";
import { formatDuration } from "../util/duration.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { onInterrupt } from "./cleanup.js";
import { argumentsOf } from "./command.js";
import { describeError, errorCode } from "./errors.js";
import { MIB } from "./read-file.js";

export const OUTPUT_LIMIT = 16 * MIB;
const STDERR_KEPT = 4096;

export interface ProbeOptions extends ProbeContext {
  input?: string | Buffer;
  /** Only the exit code matters, so a child that keeps the output open is not waited for. */
  ignoreOutput?: boolean;
}

export interface Finished {
  code: number;
  stdout: string;
  stdoutBytes: Buffer;
  /** May hold secrets: it is for recognising an error, and never for the journal. */
  stderr: string;
}

/** Runs a command in a process group of its own, which is ended at the timeout. It never throws. */
export function runProbe(command: Command, options: ProbeOptions): Promise<Measured<Finished>> {
  const [program = "", ...args] = argumentsOf(command);
  const { cwd, env, input } = options;
  const output = options.ignoreOutput ? "ignore" : "pipe";
  const cannotRun = (error: unknown) => unknown(describeSpawnError(program, cwd, error));
  let child: ChildProcess;
  // Listening starts first, or a Ctrl-C during the spawn would leave the probe running.
  const release = onInterrupt(() => killGroup(child));
  try {
    const stdin = input === undefined ? "ignore" : "pipe";
    child = spawn(program, args, { cwd, env, detached: true, stdio: [stdin, output, output] });
  } catch (error) {
    release();
    return Promise.resolve(cannotRun(error));
  }
  child.stdin?.on("error", () => {}).end(input);

  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    let stderr = "";
    const timer = setTimeout(() => abort(`timed out after ${formatDuration(options.timeoutMs)}`), options.timeoutMs);

    function settle(result: Measured<Finished>): void {
      clearTimeout(timer);
      release();
      for (const stream of child.stdio ?? []) stream?.destroy();
      child.unref();
      resolve(result);
    }
    function abort(why: string): void {
      killGroup(child);
      settle(unknown(why));
    }
    function finishIfDone(): void {
      if (child.signalCode) abort(`ended by ${child.signalCode}`);
      if (child.exitCode === null || child.stdout?.readableEnded === false) return;
      const stdoutBytes = Buffer.concat(chunks);
      settle(known({ code: child.exitCode, stdout: new TextDecoder().decode(stdoutBytes), stdoutBytes, stderr }));
    }
    // A helper such as an ssh master can hold stderr open for good, so stderr gets one more turn and no more.
    const soon = () => setImmediate(finishIfDone);

    child.on("error", (error) => settle(cannotRun(error))).on("exit", soon);
    child.stdout?.on("end", soon).on("data", (chunk: Buffer) => {
      size += chunk.length;
      if (size > OUTPUT_LIMIT) abort(`printed more than ${OUTPUT_LIMIT / MIB} MiB`);
      else chunks.push(chunk);
    });
    child.stderr?.on("data", (chunk: Buffer) => {
      if (stderr.length < STDERR_KEPT) stderr += chunk.toString();
    });
  });
}

/** The output of a command that must succeed. */
export async function probeOutput(command: Command, options: ProbeOptions): Promise<Measured<string>> {
  const result = await runProbe(command, options);
  if (!result.known) return result;
  return result.value.code === 0 ? known(result.value.stdout) : unknown(describeExit(result.value.code));
}

export function describeExit(code: number): string {
  return code === 127 ? "exited 127 (command not found)" : `exited ${code}`;
}

export function describeSpawnError(program: string, cwd: string | undefined, error: unknown): string {
  if (cwd !== undefined && !existsSync(cwd)) return "its working folder does not exist";
  // A first word such as TOKEN=… or a whole shell line is a mistake that can hold a secret.
  const name = /[\s=:]/.test(program) ? "the program that the array's first word names" : basename(program);
  if (errorCode(error) === "ENOENT") return `${name} was not found`;
  // Node's own message for a bad argument quotes the argument.
  if (errorCode(error)?.startsWith("ERR_")) return "its arguments cannot be passed to a program";
  return `cannot run ${name}: ${describeError(error)}`;
}

function killGroup({ pid }: ChildProcess): void {
  try {
    if (pid !== undefined) process.kill(-pid, "SIGKILL");
  } catch {
    // The group has already gone.
  }
}
