import * as z from "zod/mini";
import { type Tick, tickSchema } from "../../model/tick.js";
import { check, parseJsonAs } from "../../util/validation.js";

/** Compiling the schema pays only where many ticks fit no layout. */
const WORTH_COMPILING = 2000;
let schema: z.ZodMiniType<Tick> = tickSchema;
let parsed = 0;

/** The full parse, which is the judge of what a tick is. */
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

/** NaN unless a tick may have this text as its `at`. */
export const instantOf = (text: string): number =>
  Date.parse(z.safeParse(tickSchema.shape.at, mendTime(text)).data ?? "");

// Other people's recorders write `null` for a field that they leave out, and times as `date` prints them.
function parseLeniently(line: string): unknown {
  const mend = (key: string, value: unknown) =>
    key === "at" && typeof value === "string" ? mendTime(value) : (value ?? undefined);
  try {
    return JSON.parse(line, mend);
  } catch {
    return undefined;
  }
}

const mendTime = (text: string) => text.replace(/^(.{10}) /, "$1T").replace(/ ?([+-]\d\d):?(\d\d)$/, "$1:$2");
