import { buildReport } from "../analysis/build-report.js";
import { readFiles } from "../logs/read-files.js";
import type { AnalyzeOptions } from "../model/analyze-options.js";
import type { Report } from "../model/report.js";
import { actionsBeside, configuredInputs, namedInputs } from "./analyze-inputs.js";
import { settleOptions } from "./analyze-options.js";
import { readThisHost } from "./analyze-this-host.js";

/** Reads journals and logs, and makes the report. A problem that the user can mend is thrown as a Failure. */
export async function analyze(options: AnalyzeOptions = {}): Promise<Report> {
  const settings = settleOptions(options, Date.now());
  const { files = [] } = options;
  if (files.length === 0) {
    const configured = configuredInputs(options.config);
    if (options.minSilence === undefined) settings.minSilenceMs = configured.minSilenceMs;
    const { records, ...scope } = await readThisHost(configured, { ...settings, actionsBeside });
    return buildReport(records, {
      ...settings,
      ...scope,
      until: settings.until ?? settings.now,
      leadsWithLatest: true,
    });
  }
  const { requests, notes } = namedInputs(files);
  const records = await readFiles(requests, { ...settings, actionsBeside });
  records.notes.unshift(...notes);
  return buildReport(records, settings);
}
