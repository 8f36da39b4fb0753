import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import * as z from "zod/mini";
import type { ProbeContext } from "../../model/observation.js";
import { describeExit, type Finished, runProbe } from "../../system/probe.js";
import { tooLargeToParse } from "../../system/read-json.js";
import { realPath } from "../../system/same-file.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { parseJsonAs } from "../../util/validation.js";

const task = z.object({ id: z.string(), name: z.nullable(z.string()), inProgress: z.number() });

export type Task = z.output<typeof task>;

const OPEN_COUNT = "SELECT count(*) FROM tasks WHERE archived = 0 AND status != 'complete'";

// A task can hold several roles. A worker that goes on to lead others takes that role last.
const ROLE = `(SELECT hera_roles.name FROM hera_bindings JOIN hera_roles ON hera_roles.id = role_id
  WHERE argus_task_id = tasks.id AND hera_bindings.ended_at IS NULL ORDER BY hera_bindings.rowid DESC LIMIT 1)`;

// Ids pass 2^53, so they travel as text.
const listTasks = (name: string) => `SELECT json_group_array(json_object(
  'id', CAST(id AS TEXT), 'name', substr(${name}, 1, 256), 'inProgress', status = 'in_progress' AND archived = 0))
  FROM tasks WHERE archived = 0 OR status != 'complete'`;

export async function countOpenTasks(dir: string, context: ProbeContext): Promise<Measured<number>> {
  return readAnswer(await query(dir, OPEN_COUNT, context), z.int());
}

/** The tasks that can have a session, each named for its role or else for itself. */
export async function readTasks(dir: string, context: ProbeContext): Promise<Measured<Task[]>> {
  const withRoles = await query(dir, listTasks(`coalesce(${ROLE}, name)`), context);
  const predatesRoles = withRoles.known && withRoles.value.stderr.includes("no such table: hera_");
  return readAnswer(predatesRoles ? await query(dir, listTasks("name"), context) : withRoles, z.array(task));
}

const failed = (why: string) => unknown(`cannot query data.sql: ${why}`);

function readAnswer<Value>(result: Measured<Finished>, schema: z.ZodMiniType<Value>): Measured<Value> {
  if (!result.known) return result;
  const { code, stdout } = result.value;
  if (code !== 0) return failed(describeExit(code));
  const line = stdout.trimEnd().split("\n").at(-1) ?? "";
  const answer = tooLargeToParse(line) ? undefined : parseJsonAs(schema, line);
  return answer === undefined ? failed("the answer has an unknown shape") : known(answer);
}

/**
 * Even a read-only connection creates the `-wal` and `-shm` files that it misses, and cannot remove them. No writer
 * has the database open while one is missing, so it is then read without locks, and again if a writer came meanwhile.
 */
async function query(dir: string, sql: string, context: ProbeContext, tries = 3): Promise<Measured<Finished>> {
  const database = realPath(join(dir, "data.sql"));
  if (!existsSync(database)) return unknown("data.sql does not exist or cannot be reached");
  const changedAt = () => statSync(database, { throwIfNoEntry: false })?.mtimeMs;
  const before = changedAt();
  const hasLog = existsSync(`${database}-wal`);
  const isShared = hasLog && existsSync(`${database}-shm`);
  const uri = pathToFileURL(database).href;
  // A log that has lost its index still holds commits. In exclusive mode the index is rebuilt in memory.
  const unlocked = hasLog ? [`${uri}?vfs=unix-none`, "PRAGMA locking_mode = EXCLUSIVE"] : [`${uri}?immutable=1`];
  // An empty init file keeps ~/.sqliterc from reshaping the output, and .timeout waits out a writer's lock.
  const flags = ["-readonly", "-batch", "-init", "/dev/null", "-cmd", `.timeout ${Math.ceil(context.timeoutMs / 2)}`];
  const command = ["sqlite3", ...flags, ...(isShared ? [uri] : unlocked), sql];
  const result = await runProbe(command, { ...context, cwd: undefined });
  if (!result.known) return failed(result.why);
  if (isShared || changedAt() === before) return result;
  return tries > 1 ? query(dir, sql, context, tries - 1) : failed("it kept changing");
}
