import { dirname } from "node:path";
import { countOpenItems, probeContext } from "../../fleet/measure.js";
import { DEFAULT_MODEL, type Manifest } from "../../model/manifest.js";
import { NOT_CONFIGURED } from "../../model/tick.js";
import { fillCommand } from "../../system/command.js";
import { plural } from "../../util/text.js";
import { formatInstant } from "../../util/time.js";
import { type Attempt, pass } from "./attempt.js";
import { repositoryOf } from "./places.js";
import { Stop } from "./verdict.js";

/** The `{placeholders}` that a manifest fills. */
export function placeholdersOf({ campaign, revival, coordinator }: Manifest): Record<string, string> {
  const { role, branch, worktree, model = DEFAULT_MODEL } = coordinator;
  return { campaign: String(campaign), revival, role, model, branch, worktree };
}

export function checkDue(attempt: Attempt): void {
  const due = Date.parse(attempt.manifest.not_before);
  if (Date.now() < due) throw new Stop("not_before", "ok", "not yet due", `not due until ${formatInstant(due)}`);
  pass(attempt, "not_before", `passed at ${formatInstant(due)}`);
}

/** Gives the number of open items, which is above 0. */
export async function checkOpenItems(attempt: Attempt): Promise<number> {
  const { run, manifest, verdict } = attempt;
  const { config } = run;
  const own = config.revive?.open;
  const filled = own && fillCommand(own.run, placeholdersOf(manifest));
  const open = filled ? { ...own, run: filled.command } : config.open;
  const env = { ...process.env, ...filled?.variables };
  const cwd = repositoryOf(verdict.file) ?? config.cwd ?? dirname(verdict.file);
  const count = await countOpenItems({ ...config, open }, { ...probeContext(config), cwd, env });
  if (!count.known) {
    const why = count.why === NOT_CONFIGURED ? "set revive.open or open in the config" : count.why;
    throw new Stop("open", "unreadable", "open items unknown", `the open items cannot be counted: ${why}`);
  }
  if (count.value === 0) throw new Stop("open", "ok", "no open items", "the campaign has no open items");
  pass(attempt, "open", plural(count.value, "open item"));
  return count.value;
}
