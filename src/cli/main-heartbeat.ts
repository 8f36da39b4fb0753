import { heartbeatCommand } from "./heartbeat.js";
import { runCommandLine } from "./run.js";

/** The recorder's own entry, so that a tick loads nothing of the analyzer. */
export const main = (args: string[]): Promise<void> => runCommandLine(heartbeatCommand(), args);
