import { quote } from "shell-quote";
import type { Command } from "../model/config.js";
import { argumentsOf } from "./command.js";

/** A command as a person would paste it into a shell, after the variables that it needs. */
export function shellLine(command: Command, variables: Readonly<Record<string, string>> = {}): string {
  const assignments = Object.entries(variables).map(([name, value]) => `${name}=${quote([value])}`);
  return [...assignments, quote(argumentsOf(command))].join(" ");
}
