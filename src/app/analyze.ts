import { buildReport } from "../analysis/build-report.js";
import { readFiles } from "../logs/read-files.js";
import type { AnalyzeOptions } from "../model/analyze-options.js";
import type { Report } from "../model/report.js";
import { actionsBeside, configuredInputs, namedInputs } from "./analyze-inputs.js";
import { settleOptions } from "./analyze-options.js";

/** Reads journals and logs, and makes the report. A problem that the user can mend is thrown as a Failure. */
export async function analyze(options: AnalyzeOptions = {}): Promise<Report> {
  const settings = settleOptions(options, Date.now());
  const { files = [] } = options;
  const configured = files.length > 0 ? undefined : configuredInputs(options.config);
  if (configured && options.minSilence === undefined) settings.minSilenceMs = configured.minSilenceMs;
  const { requests, notes } = configured ?? namedInputs(files);
  const records = await readFiles(requests, { ...settings, actionsBeside });
  records.notes.unshift(...notes);
  const until = settings.until ?? (configured && settings.now);
  return buildReport(records, { ...settings, until, fleet: configured?.fleet, leadsWithLatest: files.length === 0 });
}
