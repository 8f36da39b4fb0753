import * as z from "zod/mini";
import english from "zod/v4/locales/en.js";

export interface Fault {
  /** A JSON path, such as `$.roles[0].worktree`. */
  path: string;
  message: string;
}

/** One indented line of a list of faults. */
export const describeFault = ({ path, message }: Fault): string => `  ${path}: ${message}`;

export type Checked<T> = { valid: true; value: T } | { valid: false; faults: Fault[] };

export function jsonPath(keys: readonly PropertyKey[]): string {
  const step = (key: PropertyKey) => {
    if (typeof key === "number") return `[${key}]`;
    return /^[\w$]+$/.test(String(key)) ? `.${String(key)}` : `[${JSON.stringify(String(key))}]`;
  };
  return `$${keys.map(step).join("")}`;
}

/** Validates a value that a person wrote, and lists every fault in English. */
export function check<Schema extends z.ZodMiniType>(schema: Schema, value: unknown): Checked<z.output<Schema>> {
  const result = z.safeParse(schema, value, { error: english().localeError });
  if (result.success) return { valid: true, value: result.data };
  return { valid: false, faults: result.error.issues.map(({ path, message }) => ({ path: jsonPath(path), message })) };
}

/** Parses JSON of an expected shape. It gives no message, since JSON's own errors quote the text. */
export function parseJsonAs<Schema extends z.ZodMiniType>(schema: Schema, text: string): z.output<Schema> | undefined {
  try {
    return z.safeParse(schema, JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}
