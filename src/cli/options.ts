import { Command, InvalidArgumentError, Option } from "commander";
import { LONGEST_DURATION, SHORTEST_CADENCE } from "../model/config.js";
import { parseDuration } from "../util/duration.js";

export const configOption = (): Option =>
  new Option("--config <file>", "the config (default: $QUIETGAP_CONFIG, else ~/.config/quietgap/config.json)");

export const jsonOption = (): Option => new Option("--json", "print JSON");

/** Reads a flag's value as a cadence, within the limits that the config's `every` has. */
export function cadenceArgument(text: string): number {
  const ms = parseDuration(text);
  if (!ms) throw new InvalidArgumentError("Expected a duration with its unit, such as 30s, 5m or 2h.");
  if (ms < SHORTEST_CADENCE || ms > LONGEST_DURATION) throw new InvalidArgumentError("Expected between 100ms and 7d.");
  return ms;
}

/** The end of a command's help: its examples, then its exit codes. */
export function helpFooter(examples: string[], exitCodes: Record<number, string>): string {
  const codes = Object.entries(exitCodes).map(([code, meaning]) => `${code.padEnd(3)} ${meaning}`);
  const section = (title: string, lines: string[]) => `\n${title}:\n${lines.map((line) => `  ${line}`).join("\n")}`;
  return `${section(examples.length > 1 ? "Examples" : "Example", examples)}\n${section("Exit codes", codes)}`;
}

export interface CommonFlags {
  config?: string;
  json?: boolean;
}

/** A command that reads the config and can answer in JSON. */
export function fleetCommand(name: string, examples: string[], exitCodes: Record<number, string>): Command {
  return new Command(name)
    .addOption(configOption())
    .addOption(jsonOption())
    .addHelpText("after", helpFooter(examples, { 64: "usage, or an invalid config", ...exitCodes }));
}
