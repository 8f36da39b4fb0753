import { type JobProcess, jobsOf, programName } from "../../fleet/jobs.js";
import { observeFleet, probeContext } from "../../fleet/measure.js";
import type { Config } from "../../model/config.js";
import type { Examined, Facts, Life } from "../../model/facts.js";
import type { Observation } from "../../model/observation.js";
import type { Tick } from "../../model/tick.js";
import { type ProcessTree, readProcessTree } from "../../system/process-tree.js";
import { SECOND } from "../../util/duration.js";
import { known, type Measured, unknown } from "../../util/measured.js";
import { plural } from "../../util/text.js";
import { measure } from "../record.js";
import { ageOf } from "./ages.js";
import { chooseWorkers, doubtSurvivors } from "./listing.js";
import { readPast } from "./past.js";
import type { Clock } from "./rules.js";
import { describeOpenWork, quietgapLine, sessionFacts } from "./session-facts.js";
import { transcriptFacts } from "./transcript-facts.js";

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
