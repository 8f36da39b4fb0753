import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { countOpenItems, probeContext } from "../../fleet/measure.js";
import { DEFAULT_MODEL, type Manifest } from "../../model/manifest.js";
import type { ProbeContext } from "../../model/observation.js";
import { NOT_CONFIGURED } from "../../model/tick.js";
import { fillCommand } from "../../system/command.js";
import { runGit } from "../../system/git.js";
import { describeExit } from "../../system/probe.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { plural } from "../../util/text.js";
import { formatInstant } from "../../util/time.js";
import { type Attempt, pass, Veto } from "./attempt.js";
import { repositoryOf } from "./coordinator-check.js";

/** The `{placeholders}` that a manifest fills. */
export function placeholdersOf({ campaign, revival, coordinator }: Manifest): Record<string, string> {
  const { role, branch, worktree, model = DEFAULT_MODEL } = coordinator;
  return { campaign: String(campaign), revival, role, model, branch, worktree };
}

export function checkDue(attempt: Attempt): void {
  const due = Date.parse(attempt.manifest.not_before);
  if (Date.now() < due) throw new Veto("not_before", "ok", "not yet due", `not due until ${formatInstant(due)}`);
  pass(attempt, "not_before", `passed at ${formatInstant(due)}`);
}

/** Gives the number of open items, which is above 0. */
export async function checkOpenItems(attempt: Attempt): Promise<number> {
  const { config, manifest, decision } = attempt;
  const own = config.revive?.open;
  const filled = own && fillCommand(own.run, placeholdersOf(manifest));
  const open = filled ? { ...own, run: filled.command } : config.open;
  const env = { ...process.env, ...filled?.variables };
  const cwd = repositoryOf(decision.file) ?? config.cwd ?? dirname(decision.file);
  const count = await countOpenItems({ ...config, open }, { ...probeContext(config), cwd, env });
  if (!count.known) {
    const why = count.why === NOT_CONFIGURED ? "set revive.open or open in the config" : count.why;
    throw new Veto("open", "unreadable", "open items unknown", `the open items cannot be counted: ${why}`);
  }
  if (count.value === 0) throw new Veto("open", "ok", "no open items", "the campaign has no open items");
  pass(attempt, "open", plural(count.value, "open item"));
  return count.value;
}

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
