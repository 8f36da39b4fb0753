import type { Dated, Examined } from "../../model/facts.js";
import type { Step, Verdict } from "../../model/triage.js";
import { HOUR, MINUTE, SECOND } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import { formatInstant } from "../../util/time.js";
import { type Age, describeAge } from "./ages.js";
import * as steps from "./steps.js";

const STARTING_FOR = 90 * SECOND;
const LONGEST_TURN = HOUR;
const LONGEST_REST = 30 * MINUTE;
const LONGEST_UNREAD = 6 * MINUTE;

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

const unreadable: Rule = (facts) =>
  facts.unreadable === undefined
    ? undefined
    : { verdict: "unknown", evidence: [facts.unreadable], steps: steps.forUnreadable(facts) };

const starting: Rule = (facts, clock) => {
  const { launchedAt, controlAction } = facts;
  // A launch dated far ahead comes from a wrong clock, and would otherwise be "starting" until that day.
  const age = launchedAt !== undefined && launchedAt < clock.now + STARTING_FOR ? clock.ageOf(launchedAt) : undefined;
  const launch = age && age.mostMs < STARTING_FOR && `The fleet launched it ${describeAge(age)} ago.`;
  const evidence = controlAction ?? launch;
  if (!evidence) return undefined;
  return { verdict: "starting", evidence: [evidence], steps: steps.forStarting(facts), isRoutine: true };
};

const sharedWorktree: Rule = ({ sharedWorktree: evidence }) =>
  evidence && { verdict: "conflict", evidence, steps: steps.FOR_SHARED_WORKTREE };

const landed: Rule = (facts) =>
  facts.landed && {
    verdict: "landed",
    evidence: [facts.landed.how, ...facts.landed.leftovers],
    steps: steps.forLanded(facts),
  };

const validating: Rule = (facts) =>
  facts.validation && {
    verdict: "validating",
    evidence: [facts.validation.evidence],
    steps: steps.forValidating(facts),
    isRoutine: !facts.validation.needsAnswer,
  };

const missingWorktree: Rule = ({ missingWorktree: evidence }) =>
  evidence === undefined ? undefined : { verdict: "conflict", evidence: [evidence], steps: steps.FOR_MISSING_WORKTREE };

const ended: Rule = (facts) =>
  facts.ending && !facts.busy
    ? { verdict: facts.ending.verdict, evidence: [facts.ending.evidence], steps: steps.forEnded(facts) }
    : undefined;

const unchecked: Rule = (facts) => {
  const evidence = doubtsAbout(facts);
  return evidence.length > 0 ? { verdict: "unknown", evidence, steps: steps.forUnchecked(facts) } : undefined;
};

const dead: Rule = (facts) => {
  if (facts.life.state !== "gone") return undefined;
  const history = facts.relaunches ? [`It has been relaunched ${plural(facts.relaunches, "time")}.`] : [];
  return {
    verdict: "dead",
    evidence: [`It is not running: ${facts.life.why}.`, ...describeEnd(facts), ...history],
    notKnown: facts.lastAlive === undefined ? ["Since when it has been dead: no recent tick has it alive."] : [],
    steps: steps.forDead(facts),
  };
};

const waiting: Rule = (facts) =>
  facts.waits.length > 0 ? { verdict: "waiting", evidence: facts.waits, steps: steps.forWaiting(facts) } : undefined;

const working: Rule = (facts, clock) => {
  const jobCount = facts.jobs.known ? facts.jobs.value.length : 0;
  const turn = overrun(facts, clock);
  if (jobCount === 0 && (!facts.busy || turn === "surely")) return undefined;
  return {
    verdict: "working",
    evidence: [describeActivity(facts, clock), ...(jobCount > 0 ? [`It runs ${plural(jobCount, "job")}.`] : [])],
    steps: steps.FOR_WORKING,
    isRoutine: true,
    notKnown: jobCount === 0 && turn === "possibly" ? [MAY_HAVE_SLEPT] : [],
  };
};

const suspect: Rule = (facts, clock) => {
  const { unreadSteer: steer, busy, openWork } = facts;
  const isOverdue = overrun(facts, clock) === "surely";
  const isDeaf = steer && exceeds(LONGEST_UNREAD, steer, clock) === "surely";
  if (!isOverdue && !isDeaf) return undefined;
  const evidence = [
    describeActivity(facts, clock),
    ...(isOverdue && !busy && openWork ? [openWork] : []),
    ...(isDeaf ? [`A steer has been unread for ${describeAge(clock.ageOf(steer.at))} (${steer.source}).`] : []),
  ];
  return { verdict: "suspect", evidence, steps: steps.forSuspect(facts) };
};

function idle(facts: Examined, clock: Clock): Judgement {
  const { unreadSteer, busy, lastProgress } = facts;
  const mayBeOverdue = overrun(facts, clock) || (unreadSteer && exceeds(LONGEST_UNREAD, unreadSteer, clock));
  return {
    verdict: "idle",
    evidence: [describeActivity(facts, clock)],
    steps: steps.FOR_IDLE,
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
