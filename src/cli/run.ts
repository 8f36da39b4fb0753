import { type Command, CommanderError } from "commander";
import { describeError } from "../system/errors.js";
import { Failure, type Outcome } from "../util/failure.js";
import { warn } from "./output.js";

const EXIT_CODES: Record<Outcome, number> = {
  ok: 0,
  findings: 1,
  "daemon-down": 2,
  unreadable: 3,
  "bridge-down": 4,
  usage: 64,
};

/** Ends a command with the exit code for its outcome. */
export function conclude(outcome: Outcome): void {
  process.exitCode = EXIT_CODES[outcome];
}

/** Runs a command line. No error leaves here: each becomes a message and an exit code. */
export async function runCommandLine(program: Command, args: string[]): Promise<void> {
  try {
    await throwInsteadOfExiting(program).parseAsync(args, { from: "user" });
  } catch (error) {
    conclude(explain(error));
  }
}

function throwInsteadOfExiting(command: Command): Command {
  command.commands.forEach(throwInsteadOfExiting);
  return command.exitOverride().showHelpAfterError("(--help shows the options and an example)");
}

function explain(error: unknown): Outcome {
  if (error instanceof CommanderError) return error.exitCode === 0 ? "ok" : "usage";
  if (error instanceof Failure) {
    warn(error.message);
    return error.outcome;
  }
  warn(
    `unexpected error: ${process.env.QUIETGAP_DEBUG && error instanceof Error ? error.stack : describeError(error)}`,
  );
  return "unreadable";
}
