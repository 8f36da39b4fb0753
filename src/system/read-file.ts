import { closeSync, constants, fstatSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { known, type Measured, type Unknown, unknown } from "../util/measured.js";
import { describeError, errorCode } from "./errors.js";

export const MIB = 1024 * 1024;

export interface SmallFile {
  text: string;
  modifiedAt: number;
}

type TooLarge = Unknown & { tooLarge: true };

/** Reads a whole regular file as text. `null` means that it does not exist; any other trouble is unknown. */
export function readSmallFile(path: string, limit = 16 * MIB): Measured<SmallFile | null> | TooLarge {
  let fd: number | undefined;
  try {
    // Without O_NONBLOCK, a FIFO in the file's place would hang the process.
    fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(fd);
    if (!stats.isFile()) return unknown("not a regular file");
    if (stats.size > limit) return { ...unknown(`larger than the limit of ${limit / MIB} MiB`), tooLarge: true };
    return known({ text: new TextDecoder().decode(readFileSync(fd)), modifiedAt: stats.mtimeMs });
  } catch (error) {
    return errorCode(error) === "ENOENT" ? known(null) : unknown(describeError(error));
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

export function readBytes(fd: number, start: number, length: number): Buffer {
  const bytes = Buffer.allocUnsafe(length);
  return bytes.subarray(0, readSync(fd, bytes, 0, length, start));
}

/** The last bytes of an open file of that size, as text. */
export const readTail = (fd: number, size: number, length: number): string =>
  readBytes(fd, Math.max(0, size - length), length).toString();

/** The last bytes of a regular file or of a gzip's content, as text. It is empty if they cannot be read. */
export function readEnd(path: string, length: number): string {
  let fd: number | undefined;
  try {
    const stats = statSync(path);
    if (!stats.isFile()) return "";
    fd = openSync(path, "r");
    if (!path.endsWith(".gz")) return readTail(fd, stats.size, length);
    return process.getBuiltinModule("node:zlib").gunzipSync(readFileSync(fd)).subarray(-length).toString();
  } catch {
    return "";
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}
