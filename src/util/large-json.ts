import type * as z from "zod/mini";
import { parseJsonAs } from "./validation.js";

// Parsed, a value can take twenty times the room of its text, and running out of memory cannot be caught.
const MOST_VALUES = 200_000;
const BATCH_VALUES = 10_000;

/** As `parseJsonAs`, for another program's text: it also gives nothing for more values than are safe to hold. */
export function parseBoundedJson<Schema extends z.ZodMiniType>(
  schema: Schema,
  text: string,
): z.output<Schema> | undefined {
  let values = 0;
  if (text.length > MOST_VALUES) for (const _ of punctuation(text)) if (++values > MOST_VALUES) return undefined;
  return parseJsonAs(schema, text);
}

/**
 * Cuts an array into short ones, which can be parsed one at a time. It is the whole text, or the top-level `key`'s
 * value. `rest` is the text with that array emptied. The text is valid JSON only if `rest` and every batch are.
 */
export function splitArray(text: string, key?: string): { batches: string[]; rest: string } | undefined {
  const open = key === undefined ? text.search(/\S/) : findArray(text, key);
  if (text[open] !== "[") return undefined;
  const batches: string[] = [];
  let start = open + 1;
  let values = 0;
  for (const { index, depth } of punctuation(text, open)) {
    const isCut = ++values >= BATCH_VALUES && depth === 1 && text[index] === ",";
    if (!isCut && depth > 0) continue;
    const items = text.slice(start, index);
    // On its own, the nothing beside a stray comma would pass for an empty array.
    if ((isCut || batches.length > 0) && items.trim() === "") return undefined;
    batches.push(`[${items}]`);
    if (!isCut) return { batches, rest: text.slice(0, open + 1) + text.slice(index) };
    start = index + 1;
    values = 0;
  }
  return undefined;
}

function findArray(text: string, key: string): number {
  let previous = 0;
  for (const { index, depth } of punctuation(text)) {
    const isTopLevelValue = depth === 2 && text[index] === "[";
    if (isTopLevelValue && /^\s*"([^"]*)"\s*:\s*$/.exec(text.slice(previous + 1, index))?.[1] === key) return index;
    previous = index;
  }
  return -1;
}

/** Each bracket and comma outside a string, with the depth of nesting after it. */
function* punctuation(text: string, from = 0): Generator<{ index: number; depth: number }> {
  let depth = 0;
  let inString = false;
  for (let index = from; index < text.length; index++) {
    const character = text[index];
    if (character === '"') inString = !inString;
    else if (inString) index += character === "\\" ? 1 : 0;
    else if (character === "[" || character === "{") yield { index, depth: ++depth };
    else if (character === "]" || character === "}") yield { index, depth: --depth };
    else if (character === ",") yield { index, depth };
  }
}
