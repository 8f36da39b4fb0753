import { setTimeout as sleep } from "node:timers/promises";
import { observeFleet } from "../../fleet/measure.js";
import type { Observation, Session } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { formatDuration, SECOND } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import { type Attempt, pass, Veto } from "./attempt.js";

// Workers without a daemon end themselves after about 60 s, and an upgrade takes less.
const COLD_START_MS = 90 * SECOND;

/** Looks at the fleet, and tests the bridge and then the daemon's health. */
export async function checkFleet(attempt: Attempt): Promise<Observation> {
  const observation = await checkBridge(attempt);
  const { unhealthy, roster } = observation;
  if (unhealthy) {
    const reason = unhealthy.outcome === "daemon-down" ? "daemon down" : "health unknown";
    throw new Veto("health", unhealthy.outcome, reason, unhealthy.why);
  }
  // A built-in source has no health command: its roster stands in for one.
  if (!roster.known && !attempt.config.source?.isUserDefined) {
    throw new Veto("health", "unreadable", "roster unreadable", `the roster is unreadable: ${roster.why}`);
  }
  pass(attempt, "health", "no fault found");
  return observation;
}

async function checkBridge(attempt: Attempt): Promise<Observation> {
  const { config, dryRun, coldStart } = attempt;
  const observation = await observeFleet(config);
  const { state, why = "no reason given" } = observation.bridge;
  const doubt = signOfLife(observation);
  if (doubt) coldStart.waited = false;
  if (state === UNKNOWN) throw new Veto("bridge", "unreadable", "bridge unknown", `cannot tell if it is up: ${why}`);
  if (state !== "down") {
    pass(attempt, "bridge", state === "idle" ? "idle: its daemon returns with the next launch" : state);
    return observation;
  }

  const refuse = (advice: string) => new Veto("bridge", "bridge-down", "bridge down", `down: ${why}. ${advice}`);
  if (!config.revive?.coldStart) {
    const byItself = "With revive.coldStart set, a fleet that is proven dead, as this one is, is started again.";
    throw refuse(doubt ? "Bring it back, and revive carries on." : byItself);
  }
  if (doubt) throw refuse(`revive.coldStart needs the daemon and every worker proven dead, but ${doubt}.`);

  const wait = formatDuration(COLD_START_MS);
  const dead = "down, with the daemon and every worker dead";
  if (dryRun || coldStart.waited) {
    const looks = dryRun ? `a real run looks again after ${wait}` : `so they were at least ${wait} ago`;
    pass(attempt, "bridge", `${dead}; ${looks} (revive.coldStart)`);
    return observation;
  }
  attempt.onWait(`${attempt.manifest.revival}: the bridge is ${dead}; looking again in ${wait}`);
  await sleep(COLD_START_MS);
  coldStart.waited = true;
  return checkBridge(attempt);
}

function signOfLife({ bridge, roster }: Observation): string | undefined {
  if (!roster.known) return `the sessions are unknown (${roster.why})`;
  const count = (wanted: Session["state"]) => roster.value.filter(({ state }) => state === wanted).length;
  if (count("alive") > 0) return `${plural(count("alive"), "session is", "sessions are")} alive`;
  if (count("unchecked") > 0) return `${plural(count("unchecked"), "session")} could not be checked`;
  return bridge.daemonGone ? undefined : "the daemon may be alive";
}
