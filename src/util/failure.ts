import { known, type Measured, unknown } from "./measured.js";

/** How a command ended. The command line turns each into an exit code. */
export type Outcome = "ok" | "findings" | "daemon-down" | "unreadable" | "bridge-down" | "usage";

/** An error that the user can act on: its message is shown as it is, with no stack trace. */
export class Failure extends Error {
  override readonly name = "Failure";

  constructor(
    readonly outcome: Exclude<Outcome, "ok">,
    message: string,
  ) {
    super(message);
  }
}

/** For a read that the command can do without: its failure becomes an unknown, with the message as the reason. */
export async function unknownOnFailure<T>(read: Promise<T>): Promise<Measured<T>> {
  try {
    return known(await read);
  } catch (error) {
    if (error instanceof Failure) return unknown(error.message);
    throw error;
  }
}

/** For a read whose failure needs no reason given. */
export function unlessThrown<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
