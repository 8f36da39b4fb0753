import { statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { probeContext } from "../../fleet/measure.js";
import { readPause } from "../../store/pause.js";
import { describeError } from "../../system/errors.js";
import type { Lock } from "../../system/lock.js";
import { formatDuration } from "../../util/duration.js";
import { unknownOnFailure } from "../../util/failure.js";
import { valueOrUnknown } from "../../util/measured.js";
import { readStanding } from "../standing.js";
import { type Attempt, pass, Veto } from "./attempt.js";
import { checkDue, checkOpenItems, readTips } from "./campaign-checks.js";
import { checkCoordinator, type RollCall } from "./coordinator-check.js";
import { checkFleet } from "./fleet-checks.js";
import { writeHandoff } from "./handoff.js";
import { launch, launchCommand } from "./launch.js";
import { checkLimits } from "./limits.js";

/** Makes the checks in order, and launches if none of them stops it. A dry run holds no lock. */
export async function relaunch(attempt: Attempt, lock?: Lock): Promise<void> {
  const { config, manifest, decision } = attempt;

  const observation = await checkFleet(attempt);
  checkDue(attempt);
  const open = await checkOpenItems(attempt);
  const rollCall = await checkCoordinator(attempt, observation);
  checkWorktree(attempt);

  const template = config.revive?.launch ?? config.source?.launch;
  if (!template) throw new Veto("launch", "findings", "no launch command", "set revive.launch in the config");
  const tips = await readTips(manifest, probeContext(config));
  const progress = { open, tips: Object.fromEntries([...tips].map(([name, tip]) => [name, valueOrUnknown(tip)])) };
  const fruitless = checkLimits(attempt, progress);
  // The journal only informs the handoff, so a broken one does not strand the fleet.
  const standing = await unknownOnFailure(readStanding(config));

  const respawn = config.source?.respawnsWithinMs;
  const commandFor = (rollCall: RollCall) => {
    const facts = { now: Date.now(), file: decision.file, manifest, standing, open, tips, rollCall, fruitless };
    return launchCommand(attempt, template, writeHandoff(facts));
  };

  const { role, worktree } = manifest.coordinator;
  if (attempt.dryRun) {
    const unless = respawn ? `, if it is still absent ${formatDuration(respawn)} later` : "";
    pass(attempt, "launch", `${role} in ${worktree}${unless}`);
    decision.command = commandFor(rollCall);
    return;
  }
  if (respawn) {
    attempt.onWait(`${manifest.revival}: ${role} is absent; looking again in ${formatDuration(respawn)}`);
    await sleep(respawn);
  }
  // The counts took time even where there is no wait, so a launch always rests on a fresh look.
  const command = commandFor(await checkCoordinator(attempt, await checkFleet(attempt)));
  checkStillOurTurn(attempt, lock);
  // Two runs can both take over a lapsed lock. Nothing is awaited between this read of the record and our line in it.
  checkLimits(attempt, progress);
  await launch(attempt, command, progress);
}

function checkWorktree(attempt: Attempt): void {
  const { worktree } = attempt.manifest.coordinator;
  let trouble: string | undefined;
  try {
    if (!statSync(worktree).isDirectory()) trouble = "not a folder";
  } catch (error) {
    trouble = describeError(error);
  }
  if (trouble) throw new Veto("worktree", "findings", "worktree missing", `${worktree}: ${trouble}`);
  pass(attempt, "worktree", `${worktree} exists`);
}

function checkStillOurTurn({ config }: Attempt, lock: Lock | undefined): void {
  const pause = readPause(config);
  if (!pause.known) throw new Veto("pause", "unreadable", "pause unreadable", pause.why);
  if (pause.value) throw new Veto("pause", "ok", "paused", "the fleet was paused meanwhile", "skipped");
  if (!lock?.isHeld()) throw new Veto("lock", "ok", "lock lost", "another revive took over meanwhile", "skipped");
}
