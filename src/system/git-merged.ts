import type { Repository } from "./git.js";

/** How far back a branch, or its target, is searched for a squash. */
const MOST_COMMITS = 20;
const MOST_PATHS = 100;

export interface Merged {
  squashed: boolean;
  /** The branch's commits since then. */
  laterCommits: number;
}

export const commitOf = (repository: Repository, ref: string): Promise<string | undefined> =>
  repository.lookUp("rev-parse", "--verify", "--quiet", `${ref}^{commit}`);

/** `merge-tree --write-tree`, which finds a squash merge, came with git 2.38. */
export async function canFindSquashes(repository: Repository): Promise<boolean> {
  const [, major, minor] = /(\d+)\.(\d+)/.exec((await repository.lookUp("version")) ?? "") ?? [];
  return Number(major) > 2 || Number(minor) >= 38;
}

/** Whether a branch's own work is in `target`, by ancestry or as a squash. A branch with no work is not merged. */
export async function findMerge(repository: Repository, branch: string, target: string): Promise<Merged | undefined> {
  const unmerged = await repository.lines("rev-list", "--first-parent", `${target}..${branch}`, "--");
  if (unmerged.length > 0 && (await canFindSquashes(repository))) {
    for (const [laterCommits, commit] of unmerged.slice(0, MOST_COMMITS).entries()) {
      if (await isSquashedInto(repository, commit, target)) return { squashed: true, laterCommits };
    }
  }
  const isMerged = await sharesOwnCommits(repository, branch, target);
  return isMerged ? { squashed: false, laterCommits: unmerged.length } : undefined;
}

async function isSquashedInto(repository: Repository, commit: string, target: string): Promise<boolean> {
  const base = await repository.lookUp("merge-base", commit, target);
  const paths = base ? await repository.lines("diff-tree", "-r", "--name-only", "-z", base, commit) : [];
  if (paths.length === 0) return false;
  const now = await effectOfMerging(repository, commit, target);
  if (now !== "conflict") return now === "none";
  // The target may have changed the same lines again since the squash, so its earlier states are tried too.
  const range = `${base}..${target}`;
  const earlier = await repository.lines("rev-list", "--reverse", range, "--", ...paths.slice(0, MOST_PATHS));
  for (const state of earlier.slice(0, MOST_COMMITS)) {
    if ((await effectOfMerging(repository, commit, state)) === "none") return true;
  }
  return false;
}

async function effectOfMerging(repository: Repository, commit: string, target: string) {
  const tree = await repository.lookUp("merge-tree", "--write-tree", target, commit);
  if (tree === undefined) return "conflict";
  return tree === (await repository.lookUp("rev-parse", `${target}^{tree}`)) ? "none" : "changes";
}

// Ancestry cannot tell a merged branch from one that never got a commit. The reflog knows which commits were made
// on the branch, and their author, date and subject survive a rebase.
async function sharesOwnCommits(repository: Repository, branch: string, target: string): Promise<boolean> {
  const shared = await repository.lookUp("merge-base", branch, target);
  if (!shared) return false;
  const identity = "%at %ae %s";
  const reflog = await repository.lines("log", "--walk-reflogs", `--format=%gs%x01${identity}`, branch, "--");
  if (reflog.length === 0) return cameByMergeCommit(repository, shared, target);
  const made = reflog.filter((entry) => /^(commit(?! \(merge)|cherry-pick|revert|am)\b/.test(entry));
  const own = new Set(made.map((entry) => entry.slice(entry.lastIndexOf("\x01") + 1)));
  const history = await repository.lines("log", "--max-count=1000", `--format=${identity}`, shared, "--");
  return history.some((commit) => own.has(commit));
}

// With no reflog, only a merge commit leaves a trace: the shared commit lies off the target's first-parent line.
async function cameByMergeCommit(repository: Repository, shared: string, target: string): Promise<boolean> {
  const line = await repository.lines("rev-list", "--first-parent", "--parents", `${shared}..${target}`, "--");
  const firstParent = line.at(-1)?.split(" ")[1];
  return firstParent !== undefined && firstParent !== shared;
}
