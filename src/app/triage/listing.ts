import { findOutsiders } from "../../fleet/measure.js";
import type { Config } from "../../model/config.js";
import type { Life } from "../../model/facts.js";
import type { Observation, Roster, Session } from "../../model/observation.js";
import { compareText } from "../../util/collections.js";
import { Failure } from "../../util/failure.js";
import { idWithName } from "../../wording/phrases.js";

const MOST_IDS_SHOWN = 20;

export interface Listed {
  session: Session;
  life: Life;
}

/** Every worker, or the one with that id. A list that cannot be had is an error, and never an empty one. */
export function chooseWorkers({ roster, bridge, unhealthy }: Observation, id: string | undefined): Listed[] {
  if (!roster.known) {
    if (id !== undefined) return [{ session: { id }, life: { state: "unchecked", why: roster.why } }];
    const outcome = bridge.state === "down" ? "bridge-down" : (unhealthy?.outcome ?? "unreadable");
    throw new Failure(outcome, `cannot list the workers: ${roster.why}`);
  }
  const all = listWorkers(roster.value);
  const chosen = all.filter(({ session }) => id === undefined || session.id === id);
  if (id === undefined || chosen.length > 0) return chosen;
  const labels = all.map(({ session }) => idWithName(session));
  const more = labels.length > MOST_IDS_SHOWN ? ", …" : "";
  throw new Failure(
    "usage",
    `no worker has the id ${id}. The fleet lists ${labels.slice(0, MOST_IDS_SHOWN).join(", ") || "none"}${more}.`,
  );
}

/** An agent can outlive the process that the fleet lists for it, and a restart would then make a second one. */
export async function doubtSurvivors(listed: Listed[], config: Config): Promise<Listed[]> {
  if (listed.every(({ life }) => life.state !== "gone")) return listed;
  const outsiders = await findOutsiders(config);
  const whyInDoubt = ({ pid }: Session) => {
    if (!outsiders.known) return outsiders.why;
    const survives = [...outsiders.value.live, ...outsiders.value.unchecked].some((other) => other.pid === pid);
    return survives ? `its terminal host is gone, but its agent, pid ${pid}, is not` : undefined;
  };
  return listed.map(({ session, life }) => {
    const why = life.state === "gone" ? whyInDoubt(session) : undefined;
    return { session, life: why ? { state: "unchecked", why } : life };
  });
}

function listWorkers({ live, unchecked, gone }: Roster): Listed[] {
  const listed: Listed[] = [
    ...live.map((session): Listed => ({ session, life: { state: "alive", pid: session.pid } })),
    ...unchecked.map((session): Listed => ({ session, life: { state: "unchecked", why: session.why } })),
    ...gone.map((session): Listed => ({ session, life: { state: "gone", why: "its recorded process is gone" } })),
  ];
  return listed.sort((one, other) => compareText(one.session.id, other.session.id));
}
