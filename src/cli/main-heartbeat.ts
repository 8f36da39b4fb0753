import { heartbeatCommand } from "./heartbeat.js";
import { run } from "./run.js";

/** The recorder's own entry, so that a tick loads nothing of the analyzer. */
export const main = (args: string[]): Promise<void> => run(heartbeatCommand(), args);
