import { analyzeCommand } from "./analyze.js";
import { run } from "./run.js";

/** The analyzer's own entry, so that it loads none of the other commands. */
export const main = (args: string[]): Promise<void> => run(analyzeCommand(), args);
