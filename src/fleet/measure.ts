import type { Config } from "../model/config.js";
import type { Observation, ProbeContext, Session } from "../model/observation.js";
import { NOT_CONFIGURED } from "../model/tick.js";
import { known, type Measured, unknown } from "../util/measured.js";
import { countBoxes, runCounter } from "./open-items.js";
import { unobservable } from "./source.js";

export const NO_SOURCE = "no fleet is configured or detected";

export const probeContext = ({ timeoutMs, cwd }: Config): ProbeContext => ({ timeoutMs, cwd });

/** One look at the configured fleet. Even a bug in a source comes out as unknown, and so never costs a tick. */
export async function observeFleet(config: Config): Promise<Observation> {
  try {
    return (await config.source?.observe(probeContext(config))) ?? unobservable(NO_SOURCE);
  } catch (error) {
    return unobservable(unexpected(error));
  }
}

/** The config's own count if it has one, else the source's. */
export async function countOpenItems(config: Config, context = probeContext(config)): Promise<Measured<number>> {
  try {
    const { open } = config;
    if (open) return "file" in open ? countBoxes(open.file) : await runCounter(open, context);
    return (await config.source?.countOpen?.(context)) ?? unknown(NOT_CONFIGURED);
  } catch (error) {
    return unknown(unexpected(error));
  }
}

/** The sessions that can hold a worktree without being in the roster. Most fleets have none. */
export async function findOutsiders(config: Config): Promise<Measured<Session[]>> {
  return (await config.source?.outsiders?.(probeContext(config))) ?? known([]);
}

// The error's message could quote a file, so only its kind is kept.
const unexpected = (error: unknown) => `the probe failed unexpectedly (${error instanceof Error ? error.name : "?"})`;
