import { findOutsiders } from "../../fleet/measure.js";
import type { Config } from "../../model/config.js";
import type { Observation, Session } from "../../model/observation.js";
import { compareText } from "../../util/collections.js";
import { Failure } from "../../util/failure.js";
import { idWithName } from "../../wording/phrases.js";

const MOST_IDS_SHOWN = 20;

/** Every worker, or the one with that id. A list that cannot be had is an error, and never an empty one. */
export function chooseWorkers({ roster, bridge, unhealthy }: Observation, id: string | undefined): Session[] {
  if (!roster.known) {
    if (id !== undefined) return [{ id, state: "unchecked", why: roster.why }];
    const outcome = bridge.state === "down" ? "bridge-down" : (unhealthy?.outcome ?? "unreadable");
    throw new Failure(outcome, `cannot list the workers: ${roster.why}`);
  }
  const all = roster.value.toSorted((one, other) => compareText(one.id, other.id));
  const chosen = all.filter((session) => id === undefined || session.id === id);
  if (id === undefined || chosen.length > 0) return chosen;
  const labels = all.map(idWithName);
  const more = labels.length > MOST_IDS_SHOWN ? ", …" : "";
  throw new Failure(
    "usage",
    `no worker has the id ${id}. The fleet lists ${labels.slice(0, MOST_IDS_SHOWN).join(", ") || "none"}${more}.`,
  );
}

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
