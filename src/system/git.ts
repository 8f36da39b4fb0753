import type { ProbeContext } from "../model/observation.js";
import type { Measured } from "../util/measured.js";
import { type Finished, runProbe } from "./probe.js";

// From `git rev-parse --local-env-vars`. A hook passes these on, and they would point git at another repository.
const NAMES_A_REPOSITORY =
  /^GIT_(DIR|COMMON_DIR|(IMPLICIT_)?WORK_TREE|INDEX_FILE|PREFIX|NAMESPACE|(GRAFT|SHALLOW)_FILE|OBJECT_DIRECTORY|ALTERNATE_OBJECT_DIRECTORIES|NO_REPLACE_OBJECTS|REPLACE_REF_BASE)$/;

// No index refresh, no fetch into a partial clone, no prompt, and messages in one language.
const READ_ONLY = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_TERMINAL_PROMPT: "0", LC_ALL: "C" };

/** Asks git about the repository that holds `folder`. The exit code is the caller's to read. */
export function runGit(
  folder: string,
  args: readonly string[],
  context: ProbeContext,
  extraEnv: NodeJS.ProcessEnv = {},
): Promise<Measured<Finished>> {
  const inherited = Object.entries(context.env ?? process.env).filter(([name]) => !NAMES_A_REPOSITORY.test(name));
  const env = { ...Object.fromEntries(inherited), ...READ_ONLY, ...extraEnv };
  // A file system monitor is a daemon or a hook, which a look must not start.
  return runProbe(["git", "-c", "core.fsmonitor=false", ...args], { timeoutMs: context.timeoutMs, cwd: folder, env });
}
