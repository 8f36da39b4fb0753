import * as z from "zod/mini";
import { type ConfigFile, configFileSchema } from "../config/load.js";
import { actionSchema } from "../model/action.js";
import { manifestSchema } from "../model/manifest.js";
import { reportSchema } from "../model/report-schema.js";
import { userRulesSchema } from "../model/rules.js";
import { tickSchema } from "../model/tick.js";

// Kept apart from the zod schema, which the recorder loads at every tick.
const CONFIG_HINTS: Record<keyof ConfigFile, string> = {
  $schema: "This schema, for editors.",
  fleet: 'The name that ticks carry. Default: "default".',
  journal: "The file that ticks are appended to. Default: $XDG_STATE_HOME/quietgap/heartbeat.ndjson.",
  every: 'The cadence of ticks. Default: "5m".',
  timeout: 'How long a probe may run. Default: "10s".',
  minSilence: 'The shortest stall, for status, notify and a bare analyze. Default: "30m".',
  host: "The host's name in ticks. Default: its name at the first tick.",
  cwd: "The folder in which commands run.",
  ping: "A URL to call after each tick, for a dead man's switch.",
  notify: "The URL or the command that is told when the fleet stops, and when it is back.",
  source: "The fleet to measure. Default: detected.",
  open: "The count of open items: a command and the shape of its output, or a Markdown list of boxes.",
  revive: "The manifests that `quietgap revive` follows, and how it launches a coordinator.",
  restart: "The command that `quietgap kick` runs.",
};

// Describing the input leaves unknown keys allowed wherever readers ignore them.
const publish = (title: string, schema: z.ZodMiniType) => ({
  title,
  ...z.toJSONSchema(schema, { target: "draft-7", io: "input" }),
});

/** The JSON Schemas of the files that quietgap reads and writes, by name. */
export function jsonSchemas() {
  const config = publish("quietgap config", configFileSchema);
  for (const [key, description] of Object.entries(CONFIG_HINTS)) {
    Object.assign(config.properties?.[key] ?? {}, { description });
  }
  return {
    config,
    tick: publish("One line of a quietgap journal, format 1", tickSchema),
    manifest: publish("A revival manifest; `quietgap manifest check` applies further rules", manifestSchema),
    action: publish("One line of actions.ndjson, format 1", actionSchema),
    rules: publish("A format for `analyze --rules`", userRulesSchema),
    report: publish("The report of `analyze --json`", reportSchema(z.iso.datetime())),
  };
}
