import { existsSync } from "node:fs";
import type { Manifest } from "../../model/manifest.js";
import type { ProbeContext } from "../../model/observation.js";
import { runGit } from "../../system/git.js";
import { describeExit } from "../../system/probe.js";
import { known, type Measured, unknown } from "../../util/measured.js";

/** Each branch's commit; `null` for a branch that does not exist. */
export type Tips = Map<string, Measured<string | null>>;

export async function readTips({ roles, coordinator }: Manifest, context: ProbeContext): Promise<Tips> {
  const tips: Tips = new Map();
  for (const { branch, worktree } of [coordinator, ...roles]) {
    // A worker's worktree goes when its work has landed, and its branch stays in the repository.
    const folder = existsSync(worktree) ? worktree : coordinator.worktree;
    if (!tips.has(branch)) tips.set(branch, await readTip(folder, branch, context));
  }
  return tips;
}

async function readTip(folder: string, branch: string, context: ProbeContext): Promise<Measured<string | null>> {
  const git = await runGit(folder, ["rev-parse", "--verify", "--quiet", `refs/heads/${branch}`], context);
  if (!git.known) return git;
  const { code, stdout } = git.value;
  if (code === 0) return known(stdout.trim());
  return code === 1 ? known(null) : unknown(`git ${describeExit(code)}`);
}
