import {
  accessSync,
  closeSync,
  constants,
  fstatSync,
  fsyncSync,
  mkdirSync,
  openSync,
  statSync,
  writeSync,
} from "node:fs";
import { dirname } from "node:path";
import { Failure } from "../util/failure.js";
import { describeError } from "./errors.js";
import { readBytes } from "./read-file.js";

const NEWLINE = Buffer.from("\n");
const ATTEMPTS = 4;

type Write = (fd: number, bytes: Buffer) => number;

/** Appends one line and returns once it is on disk, whole. Bytes already in the file never change. */
export function appendLine(path: string, text: string, write: Write = writeSync): void {
  let fd: number | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    const isNew = !existing;
    if (isNew) mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    // Opened for reading too, a pipe that nobody reads would take the line and drop it.
    fd = openSync(path, existing?.isFIFO() ? constants.O_WRONLY | constants.O_NONBLOCK : "a+", 0o600);
    const line = Buffer.from(`${text}\n`);
    if (!fstatSync(fd).isFile()) {
      if (write(fd, line) < line.length) throw new Error("the write was cut short");
      return;
    }
    appendWhole(fd, line, write);
    fsyncSync(fd);
    if (isNew) syncFolder(dirname(path));
  } catch (error) {
    throw cannotWrite(path, error);
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** Fails as `appendLine` would if the file could be neither opened nor created. It writes nothing. */
export function checkAppendable(path: string): void {
  try {
    let nearest = path;
    while (!statSync(nearest, { throwIfNoEntry: false })) nearest = dirname(nearest);
    if (nearest === path) closeSync(openSync(path, "r+"));
    else if (statSync(nearest).isDirectory()) accessSync(nearest, constants.W_OK | constants.X_OK);
    else throw new Error(`${nearest} is not a folder`);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

const cannotWrite = (path: string, error: unknown) =>
  new Failure("unreadable", `cannot write ${path}: ${describeError(error)}`);

// After a short write the whole line is written again: its remainder could land behind another writer's line.
// Reading back also catches a writer that was killed mid-line between our look and our write.
function appendWhole(fd: number, line: Buffer, write: Write): void {
  const onItsOwn = Buffer.concat([NEWLINE, line]);
  const start = fstatSync(fd).size;
  const before = start === 0 ? NEWLINE : readBytes(fd, start - 1, 1);
  let tail = before;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    // A line that lacks only its newline is whole already, and writing it again would record it twice.
    const lacksNewline = endsWith(tail, onItsOwn.subarray(0, -1));
    if (lacksNewline) write(fd, NEWLINE);
    else write(fd, endsWith(tail, NEWLINE) ? line : onItsOwn);
    tail = Buffer.concat([before, readBytes(fd, start, Math.max(0, fstatSync(fd).size - start))]);
    if (tail.includes(onItsOwn)) return;
  }
  throw new Error("every write was cut short");
}

const endsWith = (bytes: Buffer, ending: Buffer) => bytes.subarray(-ending.length).equals(ending);

// A new file survives a power cut only once its folder's entry is on disk too.
function syncFolder(path: string): void {
  const fd = openSync(path, "r");
  try {
    fsyncSync(fd);
  } catch {
    // Some network file systems cannot sync a folder. The line itself is on disk.
  } finally {
    closeSync(fd);
  }
}
