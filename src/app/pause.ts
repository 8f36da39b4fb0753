import type { Config } from "../model/config.js";
import { appendAction } from "../store/actions.js";
import { type Pause, readPause, removePause, savePause } from "../store/pause.js";
import { Failure } from "../util/failure.js";

/** Declares a deliberate stop. A second pause changes the end of the first, and keeps its start. */
export function pauseFleet(config: Config, until: number | null, now = Date.now()): Pause {
  const earlier = readPause(config, now);
  const pause = { since: (earlier.known ? earlier.value?.since : undefined) ?? now, until };
  // The pause comes first, so that a full actions file cannot keep revive going.
  savePause(config, pause);
  try {
    appendAction(config, { action: "pause", until: until === null ? undefined : new Date(until).toISOString() }, now);
  } catch (error) {
    throw error instanceof Failure ? new Failure(error.outcome, `paused, but ${error.message}`) : error;
  }
  return pause;
}

/** Ends a pause, even one that cannot be read. Its record also lifts revive's stop for lack of progress. */
export function resumeFleet(config: Config): { wasPaused: boolean } {
  const pause = readPause(config);
  appendAction(config, { action: "resume" });
  removePause(config);
  return { wasPaused: !pause.known || pause.value !== null };
}
