import { isatty } from "node:tty";
import { analyze } from "../app/analyze.js";
import type { Report } from "../model/report.js";
import type { AnalyzeFlags } from "./analyze.js";
import { write } from "./output.js";
import { progressBar } from "./progress.js";
import { conclude } from "./run.js";
import { screen } from "./screen.js";

export async function runAnalyze(files: string[], flags: AnalyzeFlags): Promise<void> {
  const { json, ndjson, markdown, html, check, ...options } = flags;
  const page = html === undefined ? undefined : { path: html, ...(await import("../app/save-page.js")) };
  await page?.checkPagePath(page.path, { ...options, files });
  // Log text goes unasked only before the eyes of the person who ran this, never into something to pass on.
  if (isatty(1) && !json && !ndjson && !markdown && !page) options.context ??= "lead";
  const bar = progressBar();
  const report = await analyze({ ...options, files, onProgress: bar.update }).finally(bar.stop);
  page?.savePage(page.path, report);
  conclude(check && report.findings > 0 ? "findings" : "ok");
  for (const piece of await piecesOf(report, flags)) if (!write(piece)) break;
}

async function piecesOf(report: Report, flags: AnalyzeFlags): Promise<Iterable<string>> {
  if (flags.json) return (await import("../report/json.js")).jsonPieces(report);
  if (flags.ndjson) return (await import("../report/ndjson.js")).ndjsonPieces(report);
  if (flags.markdown) return [(await import("../report/markdown.js")).renderMarkdown(report)];
  return [(await import("../report/terminal/render.js")).renderTerminal(report, screen())];
}
