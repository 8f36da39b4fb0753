import type { Command } from "../model/config.js";

/** An array runs with no shell. A string runs under pipefail, so that a failed `gh … | wc -l` cannot yield 0. */
export function argumentsOf(command: Command): string[] {
  return typeof command === "string" ? ["bash", "-o", "pipefail", "-c", command] : command;
}

/** Fills `{placeholders}` in one pass, so that a value holding braces stays as it is. */
export function fillPlaceholders(command: Command, values: Readonly<Record<string, string>>): Command {
  if (typeof command === "string") return command;
  const fill = (whole: string, name: string) => (Object.hasOwn(values, name) ? (values[name] ?? whole) : whole);
  return command.map((argument) => argument.replace(/\{(\w+)\}/g, fill));
}
