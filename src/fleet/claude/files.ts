import { readdirSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { describeError, errorCode } from "../../system/errors.js";
import { readJsonFile } from "../../system/read-json.js";
import { known, type Measured, unknown } from "../../util/measured.js";

// These schemas are the allow-list: the files also hold tokens, environments and prompts, which parsing drops.
const pid = z.int().check(z.gt(0), z.lt(2 ** 31));
const detail = <Schema extends z.ZodMiniType>(schema: Schema) => z.catch(z.optional(schema), undefined);
const text = detail(z.string());
const instant = detail(z.number());

const lock = z.object({ pid, procStart: text, startedAt: instant });

const worker = z.object({
  pid: detail(pid),
  procStart: text,
  replPid: detail(pid),
  replProcStart: text,
  cwd: text,
  startedAt: instant,
  dispatch: detail(z.object({ source: text, seed: detail(z.object({ name: text })) })),
});

const roster = z.object({ workers: z.record(z.string(), worker) });

const sessionFile = z.object({
  sessionId: text,
  kind: text,
  procStart: text,
  cwd: text,
  name: text,
  status: text,
  statusUpdatedAt: instant,
});

export type SessionRecord = z.output<typeof sessionFile>;
export type Worker = z.output<typeof worker>;

export const readLock = (dir: string) => readJsonFile(join(dir, "daemon.lock"), lock);
export const readRoster = (dir: string) => readJsonFile(join(dir, "daemon", "roster.json"), roster);
export const readJob = (dir: string, id: string) =>
  readJsonFile(join(dir, "jobs", encodeURIComponent(id), "state.json"), z.object({ name: text }));
export const readSessionFile = (dir: string, agentPid: number) =>
  readJsonFile(join(dir, "sessions", `${agentPid}.json`), sessionFile);

export type LockFile = ReturnType<typeof readLock>;
export type RosterFile = ReturnType<typeof readRoster>;

// The folder also holds keys, which are never opened.
export function listSessionPids(dir: string): Measured<number[]> {
  try {
    const names = readdirSync(join(dir, "sessions")).filter((name) => /^[1-9]\d{0,8}\.json$/.test(name));
    return known(names.map((name) => Number.parseInt(name, 10)));
  } catch (error) {
    return errorCode(error) === "ENOENT" ? known([]) : unknown(`cannot list the sessions: ${describeError(error)}`);
  }
}
