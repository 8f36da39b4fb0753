import { getSystemErrorMap } from "node:util";

export function errorCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error ? String(error.code) : undefined;
}

/** The OS's words for an error, such as "permission denied (EACCES)", without the path that Node appends. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const [code, meaning] =
    ("errno" in error && "syscall" in error && getSystemErrorMap().get(Number(error.errno))) || [];
  return meaning ? `${meaning} (${code})` : error.message;
}
