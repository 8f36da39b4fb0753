import { type JobProcess, jobsOf, programName } from "../../fleet/jobs.js";
import { findOutsiders, observeFleet, probeContext } from "../../fleet/measure.js";
import type { Config } from "../../model/config.js";
import type { Examined, Facts, Life } from "../../model/facts.js";
import type { Observation, Session } from "../../model/observation.js";
import type { Tick } from "../../model/tick.js";
import { type ProcessTree, readProcessTree } from "../../system/process-tree.js";
import { compareText } from "../../util/collections.js";
import { SECOND } from "../../util/duration.js";
import { Failure } from "../../util/failure.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { plural } from "../../util/text.js";
import { bestMatches, idWithName } from "../../wording/phrases.js";
import { measure } from "../record.js";
import { ageOf } from "./ages.js";
import { readPast } from "./past.js";
import type { Clock } from "./rules.js";
import { describeOpenWork, quietgapLine, sessionFacts } from "./session-facts.js";
import { transcriptFacts } from "./transcript-facts.js";

const MOST_IDS_SHOWN = 20;

export interface TriageOptions {
  /** One worker, by its whole id or its name. */
  id?: string;
  /** Run the fleet's own state command, which may open ssh. */
  askFleet?: boolean;
}

export interface Examination {
  bridge: Observation["bridge"];
  workers: Examined[];
  clock: Clock;
  unattended: boolean;
  notes: string[];
}

/** Gathers the facts about each worker. It writes nothing. */
export async function examine(config: Config, { id, askFleet = false }: TriageOptions): Promise<Examination> {
  const { tick, observation: first } = await measure(config);
  const { sleeps, notes, sightingsOf } = await readPast(config, tick);
  // Counting open items can take seconds, in which a worker can begin a turn.
  const observation = Date.now() - Date.parse(tick.at) > SECOND ? await observeFleet(config) : first;
  const listed = await doubtSurvivors(chooseWorkers(observation, id), config);
  const context = probeContext(config);
  const askFleetLine = (worker: string) => quietgapLine(config, ["triage", "--ask-fleet"], worker);
  const addFacts = await config.source?.triage?.({ context, askFleet, askFleetLine });
  const withTranscript = await transcriptFacts(config, listed);
  const gathered = await Promise.all(
    listed.map(async (worker): Promise<Facts> => {
      const facts = sessionFacts(config, worker, tick, await sightingsOf(worker.id));
      return withTranscript(await (addFacts?.(facts, worker) ?? facts));
    }),
  );
  const processes = await readProcessTree(context);
  const now = Date.now();
  const clock: Clock = { now, ageOf: (instant) => ageOf(instant, now, sleeps) };
  const isShown = ({ life, lastAlive }: Facts, index: number) =>
    id !== undefined || life.state !== "gone" || lastAlive !== undefined || !listed[index]?.mayBeVacant;
  const workers = gathered.filter(isShown).map((facts) => ({ ...facts, ...listJobs(facts.life, processes, clock) }));
  // Some fleets drop a dead worker from their list, so an empty one is no sign of health.
  const unattended = workers.length === 0 && !tick.paused && describeOpenWork(tick) !== undefined;
  if (unattended) notes.push(`Nobody is at work${describeUnattended(tick)}. \`quietgap analyze\` tells since when.`);
  if (workers.length === 0 && tick.paused) notes.push("The fleet is paused.");
  if (observation.unlisted) notes.push(observation.unlisted);
  return { bridge: observation.bridge, workers, clock, unattended, notes };
}

const describeUnattended = ({ open, why }: Tick) =>
  typeof open === "number"
    ? ` on ${plural(open, "open item")}`
    : `, and the open items cannot be counted (${why?.open})`;

function listJobs(life: Life, processes: Measured<ProcessTree>, clock: Clock): Pick<Examined, "jobs" | "runsACommand"> {
  const found = findJobs(life, processes);
  if (!found.known) return { jobs: found, runsACommand: false };
  const jobs = found.value.map((job) => ({
    program: programName(job),
    pid: job.pid,
    ageSeconds: Math.round(clock.ageOf(clock.now - job.ageMs).mostMs / SECOND),
  }));
  return { jobs: known(jobs), runsACommand: found.value.some(({ isDoubtful }) => !isDoubtful) };
}

function findJobs(life: Life, processes: Measured<ProcessTree>): Measured<JobProcess[]> {
  if (life.state === "gone") return known([]);
  if (life.state !== "alive") return unknown("its process was not found");
  if (life.pid === undefined) return unknown("the fleet gives no pid for it");
  if (!processes.known) return processes;
  const agent = processes.value.get(life.pid);
  return agent ? known(jobsOf(agent)) : unknown(`its process, pid ${life.pid}, cannot be seen`);
}

/** Every worker, or the one with that id or name. A list that cannot be had is an error, and never an empty one. */
function chooseWorkers({ roster, bridge, unhealthy }: Observation, id: string | undefined): Session[] {
  if (!roster.known) {
    if (id !== undefined) return [{ id, state: "unchecked", why: roster.why }];
    const outcome = bridge.state === "down" ? "bridge-down" : (unhealthy?.outcome ?? "unreadable");
    throw new Failure(outcome, `cannot list the workers: ${roster.why}`);
  }
  const all = roster.value.toSorted((one, other) => compareText(one.id, other.id));
  if (id === undefined) return all;
  const chosen = bestMatches(
    id,
    all.map((worker) => ({ session: worker.id, name: worker.name, worker })),
  ).map(({ worker }) => worker);
  if (chosen.length === 1) return chosen;
  if (chosen.length > 1) throw new Failure("usage", `${id} could be any of ${listWorkers(chosen)}. Give the id.`);
  throw new Failure("usage", `no worker has the id or name ${id}. The fleet lists ${listWorkers(all) || "none"}.`);
}

const listWorkers = (workers: Session[]) =>
  [...workers.slice(0, MOST_IDS_SHOWN).map(idWithName), ...(workers.length > MOST_IDS_SHOWN ? ["…"] : [])].join(", ");

/** An agent can outlive the process that the fleet lists for it, and a restart would then make a second one. */
async function doubtSurvivors(listed: Session[], config: Config): Promise<Session[]> {
  if (listed.every(({ state }) => state !== "gone")) return listed;
  const outsiders = await findOutsiders(config);
  return listed.map((session) => {
    if (session.state !== "gone") return session;
    if (!outsiders.known) return { ...session, state: "unchecked", why: outsiders.why };
    const survives = outsiders.value.some(({ pid, state }) => pid === session.pid && state !== "gone");
    const why = `its terminal host is gone, but its agent, pid ${session.pid}, is not`;
    return survives ? { ...session, state: "unchecked", why } : session;
  });
}
