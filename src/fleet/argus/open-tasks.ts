import { existsSync } from "node:fs";
import { join } from "node:path";
import type { ProbeContext } from "../../model/observation.js";
import { type Measured, unknown } from "../../util/measured.js";
import { runCounter } from "../open-items.js";

const QUERY = "SELECT count(*) FROM tasks WHERE archived = 0 AND status != 'complete'";

/** Counts the unfinished tasks in argus's database, through the sqlite3 program. */
export async function countOpenTasks(dir: string, context: ProbeContext): Promise<Measured<number>> {
  const database = join(dir, "data.sql");
  if (!existsSync(database)) return unknown("data.sql does not exist or cannot be reached");
  // An empty init file keeps ~/.sqliterc from reshaping the output, and .timeout waits out a writer's lock.
  const flags = ["-readonly", "-batch", "-init", "/dev/null", "-cmd", `.timeout ${Math.ceil(context.timeoutMs / 2)}`];
  const run = ["sqlite3", ...flags, database, QUERY];
  const count = await runCounter({ run, read: "number" }, { ...context, cwd: undefined });
  return count.known ? count : unknown(`cannot query data.sql: ${count.why}`);
}
