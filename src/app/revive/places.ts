import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { realPath } from "../../system/same-file.js";

function nearestFolder(start: string, wanted: (folder: string) => boolean): string | undefined {
  for (let folder = start; ; folder = dirname(folder)) {
    if (wanted(folder)) return folder;
    if (folder === dirname(folder)) return undefined;
  }
}

const isCheckout = (folder: string) => existsSync(join(folder, ".git"));

export const repositoryOf = (file: string): string | undefined => nearestFolder(dirname(realPath(file)), isCheckout);

/**
 * Whether `cwd` is the worktree or a folder of it. Worktrees are often kept inside the main checkout,
 * so a checkout on the way up, or one of the `others`, is a place of its own. A submodule is such a place too.
 */
export function isInWorktree(cwd: string, worktree: string, others: ReadonlySet<string>): boolean {
  const root = realPath(worktree);
  return nearestFolder(realPath(cwd), (folder) => folder === root || others.has(folder) || isCheckout(folder)) === root;
}
