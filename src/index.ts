import { resolve } from "node:path";
import { analyze as analyzeLazily, toData } from "./app/analyze.js";
import { recordTick } from "./app/record.js";
import type { ConfigFile } from "./config/load.js";
import { loadConfig, resolveConfig, validateConfig } from "./config/load.js";
import type { AnalyzeOptions } from "./model/analyze-options.js";
import type { ReportData } from "./model/report.js";
import type { Tick } from "./model/tick.js";

export type { ConfigFile } from "./config/load.js";
export type { AnalyzeOptions } from "./model/analyze-options.js";
export type { Cause } from "./model/causes.js";
export type {
  Excerpt,
  Exit,
  Gap,
  Headline,
  JsonReport,
  Kick,
  Lane,
  Pattern,
  ReportData as Report,
  Segment,
  Stop,
  Timeline,
} from "./model/report.js";
export type { UserRules } from "./model/rules.js";
export type { State } from "./model/state.js";
export type { Tick } from "./model/tick.js";
export { renderHtml } from "./report/html/render.js";
export { renderJson, toJson } from "./report/json.js";
export { renderMarkdown } from "./report/markdown.js";
export { renderNdjson } from "./report/ndjson.js";
export { renderTerminal, type TerminalOptions } from "./report/terminal/render.js";
export { Failure, type Outcome } from "./util/failure.js";

/** Reads journals and logs, and makes the report. A problem that the user can mend is thrown as a Failure. */
export const analyze = async (options?: AnalyzeOptions): Promise<ReportData> => toData(await analyzeLazily(options));

export interface RecordOptions {
  /** A config file's path, or its contents as an object. The default is found as `heartbeat` finds it. */
  config?: string | ConfigFile;
  /** The journal, instead of the config's. */
  file?: string;
}

/** Measures the fleet, appends one tick to the journal, and returns that tick. */
export async function record({ config, file }: RecordOptions = {}): Promise<Tick> {
  const settled =
    typeof config === "object" ? resolveConfig(validateConfig(config, "config"), process.cwd()) : loadConfig(config);
  return recordTick(file === undefined ? settled : { ...settled, journal: resolve(file) });
}
