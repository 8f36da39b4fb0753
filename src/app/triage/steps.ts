import type { Examined } from "../../model/facts.js";
import type { Step } from "../../model/triage.js";
import { formatDuration } from "../../util/duration.js";

const MOST_RELAUNCHES = 2;
const NO_RESTART = "Restart it the fleet's own way; with `restart` in the config, `quietgap kick` can.";

/** A step that is worth giving only where the fleet has a command for it. */
const ifAble = (advice: string, command: string | undefined): Step[] => (command ? [{ advice, command }] : []);

export const FOR_WORKING: Step[] = [{ advice: "Nothing." }];
export const FOR_IDLE: Step[] = [{ advice: "Nothing: a message wakes it." }];
export const FOR_SHARED_WORKTREE: Step[] = [
  { advice: "Leave these tasks as they are, and start no other: a person decides whose worktree it is." },
];
export const FOR_MISSING_WORKTREE: Step[] = [
  { advice: "Report the task blocked, and start no other in its place: its work may survive on its branch." },
];

export function forUnreadable({ isRemote, controls }: Examined): Step[] {
  const task = isRemote ? "Ask the fleet about it." : "Mend the read that failed, and ask again.";
  return [
    { advice: `Do not restart it: it may be alive. ${task}`, command: isRemote ? controls.askFleet : controls.triage },
  ];
}

export const forStarting = ({ controls }: Examined): Step[] => [
  { advice: "Wait, then ask again.", command: controls.triage },
];

export function forLanded({ landed, jobs, controls }: Examined): Step[] {
  if (landed?.leftovers.length) return [{ advice: "Have a person review what is left.", command: controls.review }];
  const when = jobs.known && jobs.value.length > 0 ? " once its jobs have ended" : "";
  return [{ advice: `Close it with an ordinary teardown${when}.`, command: controls.teardown }];
}

export function forValidating({ validation, controls }: Examined): Step[] {
  const task = validation?.needsAnswer ? "Answer what the run is waiting for" : "Keep supervising the run";
  return [{ advice: `${task}, and start no second worker.`, command: controls.askFleet }];
}

export function forEnded({ ending, controls }: Examined): Step[] {
  const advice =
    ending?.verdict === "done"
      ? "Review its work, which is not known to be merged."
      : "Escalate it to a person, and keep its worktree.";
  return [{ advice, command: controls.review ?? controls.look }];
}

export function forUnchecked({ life, failedProbe, controls }: Examined): Step[] {
  if (failedProbe) {
    const command = controls.askFleet ?? controls.triage;
    return [{ advice: "Do not restart it. Mend the check that failed, and ask again.", command }];
  }
  if (life.state === "unchecked" && controls.relaunchIsSafeUnchecked) {
    return ifAble("If it seems gone, use the fleet's relaunch, which proves the absence itself.", controls.relaunch);
  }
  return [
    { advice: "Do not restart it: a live agent may hold its worktree." },
    ...(controls.checkEndpoint ? [controls.checkEndpoint] : []),
    ...ifAble("Look at it.", controls.look),
  ];
}

const mayReturn = (ms: number) => `Ask again in ${formatDuration(ms)}: the daemon may bring it back by itself.`;

export function forDead({ relaunches = 0, specialKind, fleetAnswered, controls }: Examined): Step[] {
  if (relaunches >= MOST_RELAUNCHES) {
    return [{ advice: "Report it failed, and keep its worktree: another attempt is unlikely to last." }];
  }
  const relaunch = specialKind
    ? `Recover it with a ${specialKind}'s own command.`
    : "Relaunch it where it was working.";
  return [
    ...ifAble("Confirm that no validation run accounts for it.", fleetAnswered ? undefined : controls.askFleet),
    ...(controls.respawnsWithinMs ? [{ advice: mayReturn(controls.respawnsWithinMs), command: controls.triage }] : []),
    controls.relaunch ? { advice: relaunch, command: controls.relaunch } : { advice: NO_RESTART },
  ];
}

export const forWaiting = ({ controls }: Examined): Step[] => [{ advice: "Answer it.", command: controls.answer }];

export function forSuspect({ specialKind, controls }: Examined): Step[] {
  const lastResort = "Only if all that fails, relaunch it. Whatever it is running dies with it.";
  return [
    { advice: "Look at what it is doing.", command: controls.look },
    { advice: "Answer it, if it is asking.", command: controls.answer },
    { advice: "Interrupt it, and send it a new direction.", command: controls.interrupt },
    ...(specialKind ? [] : [{ advice: lastResort, command: controls.kick }]),
  ];
}
