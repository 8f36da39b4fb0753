import { existsSync } from "node:fs";
import { homedir, userInfo } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { locatingVariables, SOURCES } from "../../fleet/sources.js";
import type { Config } from "../../model/config.js";
import { type Tick, tickSchema } from "../../model/tick.js";
import { describeExit, runProbe } from "../../system/probe.js";
import { MINUTE } from "../../util/duration.js";
import { unlessThrown } from "../../util/failure.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { parseJsonAs } from "../../util/validation.js";
import type { Entry } from "./entry.js";

const SYSTEM_FOLDERS = ["/usr/bin", "/bin"];
// These say where files and sockets are. Nothing else is copied, because a crontab is no place for a token.
const CARRIED = ["XDG_CONFIG_HOME", "XDG_STATE_HOME", ...locatingVariables()];
const BUILT_IN_PROGRAMS = ["bash", "git", "ps", ...SOURCES.flatMap(({ programs }) => programs)];

/** All that cron gives a job. */
function bareEnvironment(): Record<string, string> {
  const { homedir: HOME, username: LOGNAME } = account();
  return { HOME, LOGNAME, SHELL: "/bin/sh", PATH: SYSTEM_FOLDERS.join(":") };
}

/** What our lines set, so that a tick under cron finds the same files as one run from this shell. */
export function carriedEnvironment(folders: string[]): Record<string, string> {
  const names = homedir() === account().homedir ? CARRIED : ["HOME", ...CARRIED];
  const carried = names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  return { PATH: folders.join(":"), ...Object.fromEntries(carried) };
}

/** The folders of this shell's PATH that mean the same under cron. Scripts and launched agents may need any. */
export function searchFolders(): string[] {
  const folders = [...(process.env.PATH ?? "").split(":"), dirname(process.execPath), ...SYSTEM_FOLDERS];
  return [...new Set(folders)].filter((folder) => isAbsolute(folder) && existsSync(folder));
}

/** Only the folders that supply a program which quietgap runs or the config names. */
export function neededFolders({ source, open, notify, revive, restart }: Config): string[] {
  const folders = searchFolders();
  const words = JSON.stringify([source?.settings, open, notify?.run, revive, restart]).match(/\w[\w.+-]*/g) ?? [];
  const suppliers = [...BUILT_IN_PROGRAMS, ...words].map((word) => folders.find((at) => existsSync(join(at, word))));
  const needed = new Set([...suppliers, dirname(process.execPath), ...SYSTEM_FOLDERS]);
  return folders.filter((folder) => needed.has(folder));
}

// A container's user can be missing from /etc/passwd.
const account = () => unlessThrown(() => userInfo()) ?? { homedir: "/", username: "" };

/** Runs a heartbeat entry as cron would, in a process of its own, but as a dry run. */
export async function tryEntry(entry: Entry, { timeoutMs }: Config): Promise<Measured<Tick>> {
  if (entry.words[2] !== "heartbeat") return unknown("its line was edited by hand, and cannot be tried safely");
  const env = { ...bareEnvironment(), ...entry.env };
  const cwd = env.HOME && existsSync(env.HOME) ? env.HOME : "/";
  // A source can make a few probes in a row.
  const trial = await runProbe([...entry.words, "--dry-run"], { env, cwd, timeoutMs: 4 * timeoutMs + MINUTE });
  if (!trial.known) return trial;
  const { code, stdout, stderr } = trial.value;
  const tick = code === 0 ? parseJsonAs(tickSchema, stdout) : undefined;
  if (tick) return known(tick);
  const complaint = [...stderr.matchAll(/^quietgap: (.*)/gm)].at(-1)?.[1];
  return unknown(complaint ?? `it ${describeExit(code)} and gave no tick`);
}
