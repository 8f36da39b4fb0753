import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { ProbeContext } from "../model/observation.js";
import type { Measured } from "../util/measured.js";
import { known, unknown } from "../util/measured.js";
import { onInterrupt } from "./cleanup.js";
import { describeError } from "./errors.js";
import { describeExit, type Finished, runProbe } from "./probe.js";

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

/** Questions to one repository. A question that git cannot answer ends the whole inspection as unknown. */
export interface Repository {
  /** The lines that git prints. */
  lines(...args: string[]): Promise<string[]>;
  /** The one line that git prints, or undefined where git's exit code says "no" or "none". */
  lookUp(...args: string[]): Promise<string | undefined>;
}

class NoAnswer extends Error {}

/**
 * Inspects the repository that holds `folder`; `null` if there is none. Objects that git writes on the way,
 * as `merge-tree` does, go to a scratch folder.
 */
export async function inspectRepository<T>(
  folder: string,
  context: ProbeContext,
  inspect: (repository: Repository) => Promise<T>,
): Promise<Measured<T | null>> {
  const objects = await runGit(folder, ["rev-parse", "--git-path", "objects"], context);
  if (!objects.known) return unknown(`git: ${objects.why}`);
  if (/not a git repository \(or any/.test(objects.value.stderr)) return known(null);
  if (objects.value.code !== 0) return unknown(describeRefusal("rev-parse", objects.value));

  let scratch: string | undefined;
  const discard = () => scratch && rmSync(scratch, { recursive: true, force: true });
  const release = onInterrupt(discard);
  try {
    scratch = mkdtempSync(join(tmpdir(), "quietgap-"));
    // Quoted, because a bare colon would split the path in two.
    const real = JSON.stringify(resolve(folder, objects.value.stdout.replace(/\n$/, "")));
    const env = { GIT_OBJECT_DIRECTORY: scratch, GIT_ALTERNATE_OBJECT_DIRECTORIES: real, GIT_LITERAL_PATHSPECS: "1" };
    return known(await inspect(openRepository(folder, context, env)));
  } catch (error) {
    return unknown(
      error instanceof NoAnswer ? error.message : `cannot inspect the repository: ${describeError(error)}`,
    );
  } finally {
    discard();
    release();
  }
}

function openRepository(folder: string, context: ProbeContext, env: NodeJS.ProcessEnv): Repository {
  async function ask(args: string[], answerCodes: number[]): Promise<Finished> {
    const result = await runGit(folder, ["-c", "log.showSignature=false", ...args], context, env);
    if (!result.known) throw new NoAnswer(`git ${args[0]}: ${result.why}`);
    if (!answerCodes.includes(result.value.code)) throw new NoAnswer(describeRefusal(args[0], result.value));
    return result.value;
  }
  return {
    lines: async (...args) => (await ask(args, [0])).stdout.split(/[\n\0]/).filter(Boolean),
    async lookUp(...args) {
      const { code, stdout } = await ask(args, [0, 1]);
      return code === 0 ? stdout.split("\n")[0] : undefined;
    },
  };
}

function describeRefusal(subcommand: string | undefined, { code, stderr }: Finished): string {
  if (stderr.includes("dubious ownership")) return "git does not trust a repository that another user owns";
  return `git ${subcommand} ${describeExit(code)}`;
}
