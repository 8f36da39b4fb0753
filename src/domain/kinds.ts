import { CAUSES, type Cause } from "../model/causes.js";
import type { GapState, State } from "../model/state.js";

export const isGapState = (state: State): state is GapState =>
  state !== "live" && state !== "finished" && state !== "paused";

export const isFailure = (cause: Cause | null | undefined): boolean => Boolean(cause && CAUSES[cause].failure);
