import type { Dated, Examined } from "../../model/facts.js";
import type { Step, Verdict } from "../../model/triage.js";
import { formatDuration, HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import { formatInstant } from "../../util/time.js";
import { type Age, describeAge } from "./ages.js";

const STARTING_FOR = 90 * SECOND;
const LONGEST_TURN = HOUR;
const LONGEST_REST = 30 * MINUTE;
const LONGEST_UNREAD = 6 * MINUTE;
const MOST_RELAUNCHES = 2;
const NO_RESTART = "Restart it the fleet's own way; with `restart` in the config, `quietgap kick` can.";

export interface Judgement {
  verdict: Verdict;
  evidence: string[];
  steps: Step[];
  /** Nothing needs doing. */
  isRoutine?: boolean;
  notKnown?: string[];
}

export interface Clock {
  now: number;
  ageOf(instant: number): Age;
}

type Rule = (facts: Examined, clock: Clock) => Judgement | undefined;

/** A step that is worth giving only where the fleet has a command for it. */
const ifAble = (advice: string, command: string | undefined): Step[] => (command ? [{ advice, command }] : []);

const unreadable: Rule = ({ unreadable, isRemote, controls }) => {
  if (!unreadable) return undefined;
  const task = isRemote ? "Ask the fleet about it." : "Mend the read that failed, and ask again.";
  const advice = `Do not restart it: it may be alive. ${task}`;
  const command = isRemote ? controls.askFleet : controls.triage;
  return { verdict: "unknown", evidence: [unreadable], steps: [{ advice, command }] };
};

const starting: Rule = ({ launchedAt, controlAction, controls }, clock) => {
  // A launch dated far ahead comes from a wrong clock, and would otherwise be "starting" until that day.
  const age = launchedAt !== undefined && launchedAt < clock.now + STARTING_FOR ? clock.ageOf(launchedAt) : undefined;
  const launch = age && age.mostMs < STARTING_FOR && `The fleet launched it ${describeAge(age)} ago.`;
  const evidence = controlAction ?? launch;
  if (!evidence) return undefined;
  const steps = [{ advice: "Wait, then ask again.", command: controls.triage }];
  return { verdict: "starting", evidence: [evidence], steps, isRoutine: true };
};

const sharedWorktree: Rule = ({ sharedWorktree: evidence }) => {
  const advice = "Leave these tasks as they are, and start no other: a person decides whose worktree it is.";
  return evidence && { verdict: "conflict", evidence, steps: [{ advice }] };
};

const landed: Rule = ({ landed, jobs, controls }) => {
  if (!landed) return undefined;
  const when = jobs.known && jobs.value.length > 0 ? " once its jobs have ended" : "";
  const review = { advice: "Have a person review what is left.", command: controls.review };
  const teardown = { advice: `Close it with an ordinary teardown${when}.`, command: controls.teardown };
  const { how, leftovers } = landed;
  return { verdict: "landed", evidence: [how, ...leftovers], steps: [leftovers.length > 0 ? review : teardown] };
};

const validating: Rule = ({ validation, controls }) => {
  if (!validation) return undefined;
  const task = validation.needsAnswer ? "Answer what the run is waiting for" : "Keep supervising the run";
  const steps = [{ advice: `${task}, and start no second worker.`, command: controls.askFleet }];
  return { verdict: "validating", evidence: [validation.evidence], steps, isRoutine: !validation.needsAnswer };
};

const missingWorktree: Rule = ({ missingWorktree: evidence }) => {
  const advice = "Report the task blocked, and start no other in its place: its work may survive on its branch.";
  return evidence ? { verdict: "conflict", evidence: [evidence], steps: [{ advice }] } : undefined;
};

const ended: Rule = ({ ending, busy, waits, life, controls }) => {
  if (!ending || busy) return undefined;
  // Work that was done around an open question is not ready, and there is still someone to answer.
  if (ending.verdict === "done" && waits.length > 0 && life.state === "alive") return undefined;
  const advice =
    ending.verdict === "done"
      ? "Review its work, which is not known to be merged."
      : "Escalate it to a person, and keep its worktree.";
  const steps = [{ advice, command: controls.review ?? controls.look }];
  return { verdict: ending.verdict, evidence: [ending.evidence], steps };
};

const unchecked: Rule = (facts) => {
  const evidence = doubtsAbout(facts);
  return evidence.length > 0 ? { verdict: "unknown", evidence, steps: stepsForUnchecked(facts) } : undefined;
};

function stepsForUnchecked({ life, failedProbe, controls }: Examined): Step[] {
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

const dead: Rule = (facts) => {
  if (facts.life.state !== "gone") return undefined;
  const history = facts.relaunches ? [`It has been relaunched ${plural(facts.relaunches, "time")}.`] : [];
  return {
    verdict: "dead",
    evidence: [`It is not running: ${facts.life.why}.`, ...describeEnd(facts), ...history],
    notKnown: facts.lastAlive === undefined ? ["Since when it has been dead: no recent tick has it alive."] : [],
    steps: stepsForDead(facts),
  };
};

const mayReturn = (ms: number) => `Ask again in ${formatDuration(ms)}: the daemon may bring it back by itself.`;

function stepsForDead({ relaunches = 0, specialKind, fleetAnswered, controls }: Examined): Step[] {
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

const waiting: Rule = ({ waits, ending, busy }) => {
  const evidence = [...waits.map((wait) => wait.evidence), ...(ending && !busy ? [ending.evidence] : [])];
  return waits.length > 0 ? { verdict: "waiting", evidence, steps: waits.map(({ step }) => step) } : undefined;
};

const working: Rule = (facts, clock) => {
  const jobCount = facts.jobs.known ? facts.jobs.value.length : 0;
  const turn = overrun(facts, clock);
  if (!facts.runsACommand && (turn === "surely" || !(facts.busy || jobCount > 0))) return undefined;
  return {
    verdict: "working",
    evidence: [describeActivity(facts, clock), ...(jobCount > 0 ? [`It runs ${plural(jobCount, "job")}.`] : [])],
    steps: [{ advice: "Nothing." }],
    isRoutine: true,
    notKnown: !facts.runsACommand && turn === "possibly" ? [MAY_HAVE_SLEPT] : [],
  };
};

const suspect: Rule = (facts, clock) => {
  const { unreadSteer: steer, busy, openWork, specialKind, controls } = facts;
  const isOverdue = overrun(facts, clock) === "surely";
  const isDeaf = steer && exceeds(LONGEST_UNREAD, steer, clock) === "surely";
  if (!isOverdue && !isDeaf) return undefined;
  const evidence = [
    describeActivity(facts, clock),
    ...(isOverdue && !busy && openWork ? [openWork] : []),
    ...(isDeaf ? [`A steer has been unread for ${describeAge(clock.ageOf(steer.at))} (${steer.source}).`] : []),
  ];
  const lastResort = "Only if all that fails, relaunch it. Whatever it is running dies with it.";
  const steps = [
    { advice: "Look at what it is doing.", command: controls.look },
    { advice: "Answer it, if it is asking.", command: controls.answer },
    { advice: "Interrupt it, and send it a new direction.", command: controls.interrupt },
    ...(specialKind ? [] : [{ advice: lastResort, command: busy ? controls.forcedKick : controls.kick }]),
  ];
  return { verdict: "suspect", evidence, steps };
};

function idle(facts: Examined, clock: Clock): Judgement {
  const { unreadSteer, busy, lastProgress } = facts;
  const mayBeOverdue = overrun(facts, clock) || (unreadSteer && exceeds(LONGEST_UNREAD, unreadSteer, clock));
  return {
    verdict: "idle",
    evidence: [describeActivity(facts, clock)],
    steps: [{ advice: "Nothing: a message wakes it." }],
    isRoutine: true,
    notKnown: [
      ...(busy === undefined ? ["Whether it is in a turn: the fleet does not say."] : []),
      ...(busy === false && !lastProgress ? ["Since when it has been idle: no tick says."] : []),
      ...(mayBeOverdue ? [MAY_HAVE_SLEPT] : []),
    ],
  };
}

/** In order: the first that matches gives the verdict. */
const RULES = [
  unreadable,
  starting,
  sharedWorktree,
  landed,
  validating,
  missingWorktree,
  ended,
  unchecked,
  dead,
  waiting,
  working,
  suspect,
];

export function judge(facts: Examined, clock: Clock): Judgement {
  for (const rule of RULES) {
    const judgement = rule(facts, clock);
    if (judgement) return judgement;
  }
  return idle(facts, clock);
}

/** The failed checks that make a restart unsafe, whatever the verdict. */
export function doubtsAbout({ life, failedProbe }: Examined): string[] {
  const ofLife = life.state === "unchecked" ? [`It could be proven neither alive nor gone: ${life.why}.`] : [];
  return failedProbe ? [...ofLife, failedProbe] : ofLife;
}

const MAY_HAVE_SLEPT = "Whether it is overdue: the host has slept, and no ticks say exactly when.";

function exceeds(limitMs: number, { at }: Dated, clock: Clock): "surely" | "possibly" | undefined {
  const { leastMs, mostMs } = clock.ageOf(at);
  if (leastMs >= limitMs) return "surely";
  return mostMs >= limitMs ? "possibly" : undefined;
}

/** Whether its turn, or its rest with work open, has lasted too long. If it may be either, the longer limit holds. */
function overrun(facts: Examined, clock: Clock) {
  const since = facts.lastProgress;
  if (!since || !(facts.busy || facts.openWork)) return undefined;
  return exceeds(facts.busy === false ? LONGEST_REST : LONGEST_TURN, since, clock);
}

function describeActivity(facts: Examined, clock: Clock): string {
  const { busy, life } = facts;
  if (life.state === "alive" && life.by) return life.by;
  const since = facts.lastProgress;
  const lasting = since ? ` for ${describeAge(clock.ageOf(since.at))}, according to ${since.source}` : "";
  if (busy === undefined) return since ? `Alive, with no sign of progress${lasting}.` : "Alive.";
  return busy ? `Mid-turn${lasting}.` : `Alive, and between turns${lasting}.`;
}

function describeEnd({ lastAlive, firstGone }: Examined): string[] {
  if (lastAlive === undefined) return [];
  const gone = firstGone === undefined ? "" : `, and gone at ${formatInstant(firstGone)}`;
  return [`The journal last has it alive at ${formatInstant(lastAlive)}${gone}.`];
}
