import { existsSync } from "node:fs";
import type { Controls, Facts, Wait } from "../../model/facts.js";
import type { AddFacts, TriageRequest } from "../../model/source.js";
import { realPath } from "../../system/same-file.js";
import { shellLine } from "../../system/shell-line.js";
import { tmuxCommand } from "../../system/tmux.js";
import type { Measured } from "../../util/measured.js";
import { lacksWindow } from "./endpoints.js";
import { countRelaunches, mergeNotice, oldestSteer } from "./history.js";
import { checkLock } from "./home.js";
import { checkLanding } from "./landing.js";
import { askCrewState, type CrewState, scriptPath, scriptVariables, whyNoScripts } from "./scripts.js";
import type { Settings } from "./source.js";
import { isQuestion, readStatusLog, type StatusLine, type StatusLog } from "./status-log.js";
import { latest, metaPath, readActivity, readTasks, type Task, type TaskRecord } from "./tasks.js";

const LONGEST_QUOTE = 200;
const MESSAGE = "YOUR MESSAGE";
const CHECK_SOCKET = "Check the socket; `source.tmuxSocket` in the config names another.";

interface Home extends TriageRequest {
  source: Settings;
  tasks: Measured<Task[]>;
}

/** What a firstmate home and each task's repository know. The tasks are read once, for all workers. */
export function triage(source: Settings, request: TriageRequest): AddFacts {
  const home = { ...request, source, tasks: readTasks(source.dir) };
  return (general) => addTaskFacts(general, home);
}

async function addTaskFacts(general: Facts, home: Home): Promise<Facts> {
  const { context, source, tasks } = home;
  const { id } = general;
  const unreadable = (why: string) => ({ ...general, unreadable: `Its record could not be read: ${why}.` });
  if (!tasks.known) return unreadable(tasks.why);
  const record = tasks.value.find((task) => task.id === id)?.record;
  if (!record?.known) return unreadable(record?.why ?? `${metaPath(id)} has just been removed`);
  const task = record.value;
  const notice = mergeNotice(source.dir, id, task.pullRequest);
  if (!notice.known) return unreadable(notice.why);

  const isSecondmate = task.kind === "secondmate";
  const onThisHost = task.remoteHost ? { ...task, worktree: undefined, project: undefined } : task;
  const [answer, landing] = await Promise.all([
    home.askFleet ? askCrewState(source, id, context) : undefined,
    isSecondmate ? undefined : checkLanding(onThisHost, notice.value, context),
  ]);

  // The rest is read after those slow questions, so that it is fresh.
  const control = await checkLock(source.dir, `state/.control-${id}.lock`, context);
  if (!control.known) return unreadable(control.why);
  const status = readStatusLog(source.dir, id);
  if (!status.known) return unreadable(status.why);
  const steer = oldestSteer(source.dir, id);
  if (!steer.known) return unreadable(steer.why);
  const relaunches = countRelaunches(source.dir, id);
  const noScripts = whyNoScripts(source);

  const facts: Facts = {
    ...general,
    ...(general.life.state === "gone" && {
      life: { state: "gone", why: `its window, ${task.window}, holds no agent` },
    }),
    ...ownAccount(general, status.value, source),
    ...worktreeFacts(id, onThisHost, tasks.value),
    specialKind: isSecondmate ? task.kind : undefined,
    isRemote: task.remoteHost !== undefined,
    landed: landing?.landed,
    failedProbe: landing?.failedProbe,
    controlAction:
      control.value && control.value.state !== "gone"
        ? `An interrupt, exit or relaunch is running (state/.control-${id}.lock).`
        : undefined,
    unreadSteer: steer.value && { at: steer.value.at, source: steer.value.path },
    // A secondmate has no task of its own to finish, and rests until it is given one.
    openWork: isSecondmate ? undefined : "Its task is still open.",
    relaunches: relaunches.known ? relaunches.value : undefined,
    notKnown: [
      landing?.notKnown,
      !relaunches.known && `How often it was relaunched: ${relaunches.why}.`,
      noScripts && `Where firstmate's scripts are: ${noScripts}.`,
    ].filter((text) => typeof text === "string"),
    controls: taskControls(general, home, task),
  };
  const heard = {
    ...facts,
    ...(task.remoteHost ? remoteFacts(facts, task.remoteHost, answer) : fleetFacts(facts, answer)),
  };
  // A secondmate's `done` closes one request, and it is meant to stay for the next.
  return isSecondmate && heard.life.state === "gone" ? { ...heard, ending: undefined } : heard;
}

const scriptLine = (source: Settings, name: string, ...args: string[]) =>
  shellLine([scriptPath(source, name), ...args], scriptVariables(source));

function taskControls({ id, life, controls }: Facts, { source, askFleetLine }: Home, task: TaskRecord): Controls {
  const script = (name: string, ...args: string[]) => scriptLine(source, name, id, ...args);
  const tmux = (...args: string[]) => shellLine([...tmuxCommand(source.tmuxSocket), ...args]);
  const isLocal = !task.remoteHost;
  const window = isLocal && task.backend === "tmux" ? task.window : undefined;
  const isMissing = life.state === "unchecked" && lacksWindow(life.why, source.tmuxSocket);
  // Each `=` asks tmux for that very name, and not for one that starts with it.
  const look = window ? tmux("capture-pane", "-p", "-t", `=${window.replace(":", ":=")}`) : script("fm-peek.sh");
  // A spawn fails while the window exists, and fm-control.sh refuses a remote task.
  const recover = isLocal ? script("fm-control.sh", "relaunch") : script("fm-spawn.sh", "--secondmate");
  return {
    ...controls,
    ...(task.kind === "secondmate" && { kick: undefined, relaunch: recover }),
    relaunchIsSafeUnchecked: isLocal && task.backend === "herdr",
    askFleet: askFleetLine(id),
    checkEndpoint: isMissing ? { advice: CHECK_SOCKET, command: tmux("list-windows", "-a") } : undefined,
    look: isMissing ? undefined : look,
    answer: script("fm-send.sh", MESSAGE),
    interrupt: isLocal ? script("fm-control.sh", "interrupt") : undefined,
    teardown: script("fm-teardown.sh"),
    review: isLocal && task.worktree ? shellLine(["git", "-C", task.worktree, "status", "--branch"]) : undefined,
  };
}

function ownAccount({ id, life, launchedAt }: Facts, status: StatusLog, source: Settings) {
  const activity = readActivity(source.dir, id);
  const at = latest(activity.changedAt, activity.turnEndedAt);
  const file = activity.changedAt === at ? "busy-state" : "turn-ended";
  // Unlike the busy record, a finished turn has no generation: it may be that of an agent since replaced.
  const isOutdated = activity.changedAt === undefined && (at ?? 0) < (launchedAt ?? 0);
  // A crashed agent stays busy on disk. That still counts if its last turn began after its last word.
  const diedInALaterTurn = activity.busy && (activity.changedAt ?? 0) > (status.writtenAt ?? 0);
  const { ending } = status;
  return {
    busy: life.state === "gone" ? undefined : activity.busy,
    lastProgress: at === undefined || isOutdated ? undefined : { at, source: `state/${id}.${file}` },
    waits: status.waits.map((line) => describeWait(line, id, source)),
    ending:
      ending && !(life.state === "gone" && diedInALaterTurn)
        ? { verdict: ending.verb === "done" ? "done" : "failed", evidence: says(ending) }
        : undefined,
  } satisfies Partial<Facts>;
}

const says = ({ verb, note, place }: StatusLine) => `It says "${clip(`${verb}: ${note}`)}" (${place}).`;

function describeWait(line: StatusLine, id: string, source: Settings): Wait {
  const closing = line.resolveKey === undefined ? [] : ["--resolve-key", line.resolveKey];
  const command = scriptLine(source, "fm-send.sh", id, ...closing, MESSAGE);
  const advice = isQuestion(line) ? `Answer ${line.place}.` : "It waits on purpose. Tell it when the wait is over.";
  return { evidence: says(line), step: { advice, command } };
}

function worktreeFacts(id: string, { worktree }: TaskRecord, tasks: Task[]): Partial<Facts> {
  if (!worktree) return {};
  const names = (task: string, path: string) => `${task} names the worktree ${path} (${metaPath(task)})`;
  const own = realPath(worktree);
  const claims = tasks.flatMap(({ id: other, record }) => {
    const path = record.known && !record.value.remoteHost && record.value.worktree;
    return path && realPath(path) === own ? [`${names(other, path)}.`] : [];
  });
  return {
    sharedWorktree: claims.length > 1 ? claims : undefined,
    missingWorktree: existsSync(worktree) ? undefined : `${names(id, worktree)}, which is gone.`,
  };
}

function fleetFacts({ life }: Facts, answer: Measured<CrewState> | undefined): Partial<Facts> {
  if (!answer) return {};
  if (!answer.known) return { failedProbe: `A validation run cannot be ruled out: ${answer.why}.` };
  const { state, source } = answer.value;
  const evidence = quoteFleet(answer.value);
  // The fleet can read a turn off the pane where no hook writes one. Its status log, though, says "working" all day.
  // It also says so of an agent that crashed in mid-turn.
  if (source === "pane" && state === "working" && life.state !== "gone") return { fleetAnswered: true, busy: true };
  if (source !== "run-step") return { fleetAnswered: true };
  if (state === "done" || state === "failed") return { fleetAnswered: true, ending: { verdict: state, evidence } };
  return { fleetAnswered: true, validation: { evidence, needsAnswer: state !== "working" } };
}

// Nothing of a remote task can be checked from here, so the fleet's answer stands in for its endpoint.
function remoteFacts(facts: Facts, host: string, answer: Measured<CrewState> | undefined): Partial<Facts> {
  const noAnswer = (why: string) => ({ unreadable: `It runs on ${host}, and ${why}.` });
  if (!answer) return noAnswer("the fleet was not asked about it");
  if (!answer.known) return noAnswer(answer.why);
  const { state, source, detail, line } = answer.value;
  if (source === "run-step") return fleetFacts(facts, answer);
  const evidence = quoteFleet(answer.value);
  const heard = { fleetAnswered: true, life: { state: "alive", by: evidence }, ending: undefined } as const;
  if (source === "remote-endpoint") {
    if (detail.startsWith("alive on ")) return { ...heard, busy: false };
    const why = `the fleet says "${clip(detail)}" (fm-crew-state.sh)`;
    if (/^remote endpoint (dead|missing) on /.test(detail))
      return { fleetAnswered: true, life: { state: "gone", why } };
  }
  if (state === "working") return { ...heard, busy: true };
  if (state === "done" || state === "failed") return { ...heard, ending: { verdict: state, evidence } };
  if (["parked", "blocked", "paused"].includes(state)) {
    // Its status log is mirrored here, and has the keys.
    const step = { advice: "Answer it.", command: facts.controls.answer };
    return { ...heard, waits: facts.waits.length > 0 ? facts.waits : [{ evidence, step }] };
  }
  return noAnswer(`the fleet's answer settles nothing: "${clip(line)}"`);
}

const quoteFleet = ({ line }: CrewState) => `The fleet says "${clip(line)}" (fm-crew-state.sh).`;

const clip = (text: string) => (text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}…` : text);
