import { analyzeCommand } from "./analyze.js";
import { runCommandLine } from "./run.js";

/** The analyzer's own entry, so that it loads none of the other commands. */
export async function main(args: string[]): Promise<void> {
  await runCommandLine(analyzeCommand(), args);
  // All output is written by now, and taking a large heap apart in good order would only keep the user waiting.
  process.exit();
}
