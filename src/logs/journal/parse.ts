import * as z from "zod/mini";
import { type Tick, tickSchema } from "../../model/tick.js";
import { check, parseJsonAs } from "../../util/validation.js";
import { lazily } from "../scan/templates.js";

/** Compiling the schema costs about as much as this many ticks take without it. */
const WORTH_COMPILING = 100;
const compiledSchema = lazily(() => z.compile(tickSchema));
let parsed = 0;

export function parseTick(line: string): Tick | undefined {
  const schema = ++parsed < WORTH_COMPILING ? tickSchema : compiledSchema();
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
