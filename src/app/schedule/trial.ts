import { existsSync } from "node:fs";
import type { Config } from "../../model/config.js";
import { type Tick, tickSchema } from "../../model/tick.js";
import { describeExit, runProbe } from "../../system/probe.js";
import { MINUTE } from "../../util/duration.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { parseJsonAs } from "../../util/validation.js";
import type { Entry } from "./entry.js";
import { bareEnvironment } from "./environment.js";

/** Runs a heartbeat entry as cron would, in a process of its own, but as a dry run. */
export async function tryEntry(entry: Entry, { timeoutMs }: Config): Promise<Measured<Tick>> {
  if (entry.words[2] !== "heartbeat") return unknown("its line was edited by hand, and cannot be tried safely");
  const env = { ...bareEnvironment(), ...entry.env };
  const cwd = env.HOME && existsSync(env.HOME) ? env.HOME : "/";
  // A source can make a few probes in a row.
  const run = await runProbe([...entry.words, "--dry-run"], { env, cwd, timeoutMs: 4 * timeoutMs + MINUTE });
  if (!run.known) return run;
  const { code, stdout, stderr } = run.value;
  const tick = code === 0 ? parseJsonAs(tickSchema, stdout) : undefined;
  if (tick) return known(tick);
  const complaint = [...stderr.matchAll(/^quietgap: (.*)/gm)].at(-1)?.[1];
  return unknown(complaint ?? `it ${describeExit(code)} and gave no tick`);
}
