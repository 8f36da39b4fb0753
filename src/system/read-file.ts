import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { known, type Measured, type Unknown, unknown } from "../model/measured.js";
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
