import { mkdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { Failure } from "../util/failure.js";
import { onInterrupt } from "./cleanup.js";
import { describeError } from "./errors.js";

/** Replaces a file in one step, so that no reader and no interrupt ever finds it half written. */
export function writeFileWhole(path: string, text: string, mode = 0o600): void {
  const draft = join(dirname(path), `.${basename(path)}.${process.pid}.tmp`);
  let drafted = false;
  const discard = () => drafted && rmSync(draft, { force: true });
  // Listening defers a signal until this synchronous work is over.
  const release = onInterrupt(discard);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    drafted = true;
    writeFileSync(draft, text, { mode, flush: true });
    renameSync(draft, path);
  } catch (error) {
    discard();
    throw new Failure("unreadable", `cannot write ${path}: ${describeError(error)}`);
  } finally {
    setImmediate(release);
  }
}
