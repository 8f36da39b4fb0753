import { writeSync } from "node:fs";
import { describeError, errorCode } from "../system/errors.js";
import { Failure } from "../util/failure.js";
import { printable, printableJson } from "../util/text.js";

const STDOUT = 1;
const STDERR = 2;

/** Writes to standard output. Returns false, silently, once the reader has closed the pipe. */
export function write(text: string): boolean {
  try {
    writeAll(STDOUT, text);
    return true;
  } catch (error) {
    if (errorCode(error) === "EPIPE") return false;
    throw new Failure("unreadable", `cannot write the output: ${describeError(error)}`);
  }
}

/** Prints lines that may quote other people's text. Each stays one line, with its control codes shown. */
export function printLines(lines: readonly string[]): void {
  write(lines.map((line) => `${printable(line)}\n`).join(""));
}

export function printJson(value: unknown): void {
  write(`${printableJson(JSON.stringify(value, null, 2))}\n`);
}

export function warn(message: string): void {
  try {
    writeAll(STDERR, `quietgap: ${message.split("\n").map(printable).join("\n")}\n`);
  } catch {
    // There is nowhere left to say it; the exit code still does.
  }
}

// Writing to the descriptor skips the cost of starting Node's streams, and makes a failed write an error here.
function writeAll(fd: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length; ) {
    try {
      done += writeSync(fd, bytes, done);
    } catch (error) {
      if (errorCode(error) !== "EAGAIN") throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
}
