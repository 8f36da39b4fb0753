import { basename } from "node:path";
import type * as z from "zod/mini";
import { known, type Measured, unknown } from "../util/measured.js";
import { parseJsonAs } from "../util/validation.js";
import { MIB, readSmallFile } from "./read-file.js";

const DEEPEST = 64;
const MOST_VALUES = 1_000_000;

/**
 * Why another program's JSON must not be parsed, if so. Parsed, it can take twenty times the room of its text,
 * and running out of memory cannot be caught.
 */
export function tooLargeToParse(text: string): string | undefined {
  if (text.length <= MOST_VALUES) return undefined;
  const mark = /[[{,]/g;
  for (let count = 0; count <= MOST_VALUES; count++) if (!mark.test(text)) return undefined;
  return "more than a million brackets and commas";
}

/** Reads a program's JSON file, or `null` if there is none. It may hold secrets, so no reason quotes it. */
export function readJsonFile<Schema extends z.ZodMiniType>(
  path: string,
  schema: Schema,
): Measured<{ data: z.output<Schema>; modifiedAt: number } | null> {
  const file = readSmallFile(path);
  if (!file.known) return unknown(`cannot read ${basename(path)}: ${file.why}`);
  if (!file.value) return known(null);
  const excess = tooLargeToParse(file.value.text);
  if (excess) return unknown(`${basename(path)} holds ${excess}`);
  const data = parseJsonAs(schema, file.value.text);
  if (data === undefined) return unknown(`${basename(path)} is damaged or of an unknown shape`);
  return known({ data, modifiedAt: file.value.modifiedAt });
}

/** Parses the text of a config or a manifest. The reason for a refusal says how to mend the file. */
export function parseUserJson(text: string): Measured<unknown> {
  if (text.includes("\0")) return unknown("it is UTF-16 or binary; save it as UTF-8");
  // Such a file would parse, with every accented letter of its paths and names replaced.
  if (text.includes("\uFFFD")) return unknown("it holds bytes of another encoding; save it as UTF-8");
  if (text.trim() === "") return unknown("it is empty");
  try {
    const value: unknown = JSON.parse(text);
    return isDeeperThan(DEEPEST, value) ? unknown(`it is nested more than ${DEEPEST} levels deep`) : known(value);
  } catch (error) {
    return unknown(describeSyntaxError(text, error instanceof Error ? error.message : ""));
  }
}

/** The largest config or manifest that is read. */
export const USER_JSON_LIMIT = MIB;

function isDeeperThan(levels: number, value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => isDeeperThan(levels - 1, child));
}

// Some of V8's messages quote the text, which may hold a token. Only those that give a position are passed on.
function describeSyntaxError(text: string, message: string): string {
  const [, problem, position] = /^([^"]*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  const hint = "JSON allows no comments, trailing commas or curly quotes";
  if (problem === undefined) return `it is not valid JSON (${hint})`;
  const line = text.slice(0, Number(position)).split("\n").length;
  return `it is not valid JSON at line ${line}: ${problem} (${hint})`;
}
