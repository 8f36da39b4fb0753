import { readdirSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import { type Tick, tickSchema } from "../model/tick.js";
import { Failure } from "../util/failure.js";
import { check, parseJsonAs } from "../util/validation.js";
import { describeError, errorCode } from "./errors.js";

/** What logrotate adds to a name: a count or a date, and perhaps a compressor's ending. */
const ROTATION = /^[.-]\d/;
const COUNTED = /^\.\d{1,4}(?:\.|$)/;

/** The files that a journal has now, newest first: its own, then its rotations. */
export function journalFiles(journal: string): string[] {
  try {
    const [folder, name] = [dirname(journal), basename(journal)];
    const statsOf = (path: string) => statSync(path, { throwIfNoEntry: false });
    const rotations = readdirSync(folder).flatMap((entry) => {
      const [path, suffix] = [join(folder, entry), entry.slice(name.length)];
      const stats = entry.startsWith(name) && ROTATION.test(suffix) ? statsOf(path) : undefined;
      return stats?.isFile() ? { path, suffix, isCounted: COUNTED.test(suffix), modifiedAt: stats.mtimeMs } : [];
    });
    rotations.sort((a, b) => {
      if (a.isCounted !== b.isCounted) return b.modifiedAt - a.modifiedAt;
      return (a.isCounted ? 1 : -1) * a.suffix.localeCompare(b.suffix, "en", { numeric: true });
    });
    return [...(statsOf(journal) ? [journal] : []), ...rotations.map(({ path }) => path)];
  } catch (error) {
    if (errorCode(error) === "ENOENT") return [];
    throw new Failure("unreadable", `cannot read ${journal}: ${describeError(error)}`);
  }
}

/** Compiling the schema costs about as much as this many ticks take without it. */
const WORTH_COMPILING = 100;
let schema: z.ZodMiniType<Tick> = tickSchema;
let parsed = 0;

export function parseTick(line: string): Tick | undefined {
  if (++parsed === WORTH_COMPILING) schema = z.compile(tickSchema);
  return parseJsonAs(schema, line) ?? z.safeParse(schema, parseLeniently(line)).data;
}

/** What is wrong with a line that is no tick. */
export function faultOfTick(line: string): string | undefined {
  const value = parseLeniently(line);
  if (value === undefined) return "it is not whole JSON";
  const result = check(tickSchema, value);
  return result.valid ? undefined : result.faults.map(({ path, message }) => `${path}: ${message}`)[0];
}

// Other people's recorders write `null` for a field that they leave out, and times as `date` prints them.
function parseLeniently(line: string): unknown {
  const mend = (key: string, value: unknown) => {
    if (key !== "at" || typeof value !== "string") return value ?? undefined;
    return value.replace(/^(.{10}) /, "$1T").replace(/ ?([+-]\d\d):?(\d\d)$/, "$1:$2");
  };
  try {
    return JSON.parse(line, mend);
  } catch {
    return undefined;
  }
}
