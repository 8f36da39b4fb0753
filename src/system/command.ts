import type { Command } from "../model/config.js";

export interface FilledCommand {
  command: Command;
  /** What it needs in its environment. */
  variables: Record<string, string>;
}

/** An array runs with no shell. A string runs under pipefail, so that a failed `gh … | wc -l` cannot yield 0. */
export function argumentsOf(command: Command): string[] {
  return typeof command === "string" ? ["bash", "-o", "pipefail", "-c", command] : command;
}

/**
 * Gives a command its values. An array's `{placeholders}` are filled in one pass, so that a value holding braces
 * stays as it is. Text put into a shell string could run as code, so a string gets `$QUIETGAP_…` variables instead.
 */
export function fillCommand(template: Command, values: Readonly<Record<string, string>>): FilledCommand {
  if (typeof template === "string") {
    const variables = Object.entries(values).map(([name, value]) => [`QUIETGAP_${name.toUpperCase()}`, value]);
    return { command: template, variables: Object.fromEntries(variables) };
  }
  const fill = (whole: string, name: string) => (Object.hasOwn(values, name) ? (values[name] ?? whole) : whole);
  return { command: template.map((argument) => argument.replace(/\{(\w+)\}/g, fill)), variables: {} };
}
