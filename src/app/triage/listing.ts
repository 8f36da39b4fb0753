import { findOutsiders } from "../../fleet/measure.js";
import type { Config } from "../../model/config.js";
import type { Observation, Session } from "../../model/observation.js";
import { compareText } from "../../util/collections.js";
import { Failure } from "../../util/failure.js";
import { bestMatches, idWithName } from "../../wording/phrases.js";

const MOST_IDS_SHOWN = 20;

/** Every worker, or the one with that id or name. A list that cannot be had is an error, and never an empty one. */
export function chooseWorkers({ roster, bridge, unhealthy }: Observation, id: string | undefined): Session[] {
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
export async function doubtSurvivors(listed: Session[], config: Config): Promise<Session[]> {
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
