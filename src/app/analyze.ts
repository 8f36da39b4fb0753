import { buildReport } from "../analysis/build-report.js";
import type { Rereader } from "../logs/excerpts/rereader.js";
import { readFiles } from "../logs/read-files.js";
import type { AnalyzeOptions } from "../model/analyze-options.js";
import type { Report, ReportData } from "../model/report.js";
import { actionsBeside, configuredInputs, namedInputs } from "./analyze-inputs.js";
import { settleOptions } from "./analyze-options.js";
import { readThisHost } from "./analyze-this-host.js";

/** Reads journals and logs, and makes the report. Its longest lists are lazy. */
export async function analyze(options: AnalyzeOptions = {}): Promise<Report> {
  const settings = settleOptions(options, Date.now());
  if (!options.context) return reportOn(options, settings);
  const { withExcerpts } = await import("./add-excerpts.js");
  return withExcerpts(options.context, (rereader) => reportOn(options, { ...settings, rereader }));
}

/** The report with an array for each of its lazy lists. */
export function toData(report: Report): ReportData {
  const { kicks, exits, pairing } = report;
  const bySession = pairing.bySession.slice();
  return { ...report, kicks: kicks.slice(), exits: exits.slice(), pairing: { ...pairing, bySession } };
}

type Settings = ReturnType<typeof settleOptions> & { rereader?: Rereader };

async function reportOn(options: AnalyzeOptions, settings: Settings): Promise<Report> {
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
