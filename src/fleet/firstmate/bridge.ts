import type { Observation, ProbeContext } from "../../model/observation.js";
import { UNKNOWN } from "../../model/tick.js";
import { formatDuration, SECOND } from "../../util/duration.js";
import { checkLock, touchedAt } from "./home.js";

const FRESH_FOR = 300 * SECOND;

/** The beacon decides, not the lock: the watcher exits at each wake, and a hung one keeps its lock. */
export async function judgeBridge(
  home: string,
  hasTasks: boolean,
  context: ProbeContext,
): Promise<Observation["bridge"]> {
  const beacon = touchedAt(home, "state/.last-watcher-beat");
  if (!beacon.known) return { state: UNKNOWN, why: beacon.why };
  const age = beacon.value === null ? undefined : Date.now() - beacon.value;
  if (age !== undefined && age < -FRESH_FOR) return { state: UNKNOWN, why: "the beacon is dated in the future" };
  if (age !== undefined && age <= FRESH_FOR) return { state: "up" };
  if (!hasTasks) return { state: "idle" };

  const stale = age === undefined ? "there is no beacon" : `the beacon is ${formatDuration(age)} old`;
  const watcher = await checkLock(home, "state/.watch.lock", context);
  if (!watcher.known) return { state: UNKNOWN, why: `${stale}; ${watcher.why}` };
  if (!watcher.value) return { state: UNKNOWN, why: `${stale} and no watcher holds the lock, as in a long turn` };
  if (watcher.value.state === "alive") return { state: "down", why: `the watcher is hung: it runs, but ${stale}` };
  const daemonGone = watcher.value.state === "gone";
  const fate = daemonGone ? "gone" : "hung or gone";
  return { state: "down", why: `the watcher is ${fate}: ${stale}, and ${watcher.value.why}`, daemonGone };
}
