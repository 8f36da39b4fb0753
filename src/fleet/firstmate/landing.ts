import { existsSync } from "node:fs";
import type { Facts } from "../../model/facts.js";
import type { ProbeContext } from "../../model/observation.js";
import { inspectRepository, type Repository, runGit } from "../../system/git.js";
import { canFindSquashes, commitOf, findMerge } from "../../system/git-merged.js";
import { SECOND } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import type { DatedFile } from "./history.js";
import type { TaskRecord } from "./tasks.js";

type Landing = Pick<Facts, "landed" | "failedProbe"> & { notKnown?: string };

interface Subject {
  branch: string;
  landsLocally: boolean;
  /** firstmate's notice that the task's pull request is merged. */
  notice?: DatedFile;
  project?: string;
  hasWorktree: boolean;
}

/** Whether a task's work is merged, and what a teardown would lose. It never fetches. */
export async function checkLanding(
  { worktree, project, branch, landsLocally }: TaskRecord,
  notice: DatedFile | undefined,
  context: ProbeContext,
): Promise<Landing> {
  const folder = [worktree, project].find((path) => path && existsSync(path));
  const subject = { branch, landsLocally, notice, project, hasWorktree: folder === worktree };
  const found = folder ? await inspectRepository(folder, context, (git) => inspect(git, subject, context)) : undefined;
  if (found?.known && found.value) return found.value;
  const trouble = found?.known === false ? found.why : undefined;
  if (notice) {
    const leftovers = trouble ? [`What is left in its worktree is not known: ${trouble}.`] : [];
    return { landed: { how: describeNotice(notice), leftovers } };
  }
  if (trouble) return { failedProbe: `Whether its work is merged could not be checked: ${trouble}.` };
  return { notKnown: "Whether its work is merged: it has no git repository here." };
}

const describeNotice = ({ path }: DatedFile) => `Its pull request is merged (${path}).`;

async function inspect(git: Repository, subject: Subject, context: ProbeContext): Promise<Landing> {
  const { branch, notice } = subject;
  const ref = `refs/heads/${branch}`;
  const [tip, target] = await Promise.all([commitOf(git, ref), defaultBranch(git, subject, context)]);
  const merged = tip && target ? await findMerge(git, ref, target) : undefined;
  const landed = async (how: string, laterCommits: number): Promise<Landing> => {
    const later = laterCommits > 0 ? [`${branch} has ${plural(laterCommits, "later commit")}.`] : [];
    const inWorktree = subject.hasWorktree ? await worktreeLeftovers(git, [tip, target]) : [];
    return { landed: { how, leftovers: [...later, ...inWorktree] } };
  };

  if (merged) {
    const into = target?.replace(/^refs\/(heads|remotes)\//, "");
    return landed(`${branch} is ${merged.squashed ? "squash-merged" : "merged"} into ${into}.`, merged.laterCommits);
  }
  if (notice) return landed(describeNotice(notice), tip ? await countMissedCommits(git, branch, target, notice) : 0);
  if (!tip) return {};
  if (!target) return { notKnown: "Whether its work is merged: the repository has no default branch." };
  return (await canFindSquashes(git)) ? {} : { notKnown: "Whether its work is squash-merged: that takes git 2.38." };
}

async function defaultBranch(git: Repository, { branch, project, landsLocally }: Subject, context: ProbeContext) {
  let ref = await git.lookUp("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD");
  const local = landsLocally ? ref?.replace("refs/remotes/origin/", "refs/heads/") : undefined;
  if (local && (await commitOf(git, local))) ref = local;
  if (!ref && project) {
    const checkedOut = await runGit(project, ["symbolic-ref", "--quiet", "HEAD"], context);
    ref = checkedOut.known ? checkedOut.value.stdout.trim() : undefined;
  }
  return ref && ref !== `refs/heads/${branch}` && (await commitOf(git, ref)) ? ref : undefined;
}

// The merge has not been fetched. A commit cannot have been in it if it was never pushed, or is newer than the notice.
async function countMissedCommits(git: Repository, branch: string, target: string | undefined, notice: DatedFile) {
  const range = [`refs/heads/${branch}`, ...(target ? [`^${target}`] : [])];
  const count = async (limit: string) => (await git.lines("rev-list", limit, ...range, "--")).length;
  const pushed = await commitOf(git, `refs/remotes/origin/${branch}`);
  const newer = await count(`--max-age=${Math.floor(notice.at / SECOND) + 1}`);
  return Math.max(newer, pushed ? await count(`^${pushed}`) : 0);
}

async function worktreeLeftovers(git: Repository, accountedFor: (string | undefined)[]): Promise<string[]> {
  const changes = await git.lines("status", "--porcelain", "--untracked-files=normal");
  const excluded = accountedFor.flatMap((commit) => (commit ? [`^${commit}`] : []));
  const elsewhere = excluded.length > 0 ? await git.lines("rev-list", "HEAD", ...excluded, "--") : [];
  return [
    ...(changes.length > 0 ? [`Its worktree has ${plural(changes.length, "uncommitted change")}.`] : []),
    ...(elsewhere.length > 0 ? [`Its worktree has ${plural(elsewhere.length, "commit")} off that branch.`] : []),
  ];
}
