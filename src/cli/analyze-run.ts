import { isatty } from "node:tty";
import { analyze } from "../app/analyze.js";
import type { Report } from "../model/report.js";
import type { TerminalOptions } from "../report/terminal/render.js";
import type { Outcome } from "../util/failure.js";
import { printable } from "../util/text.js";
import type { AnalyzeFlags } from "./analyze.js";
import { write } from "./output.js";
import { conclude } from "./run.js";

export async function runAnalyze(files: string[], flags: AnalyzeFlags): Promise<void> {
  const { json, ndjson, markdown, html, check, ...options } = flags;
  const page = html === undefined ? undefined : { path: html, ...(await import("../app/save-page.js")) };
  await page?.checkPagePath(page.path, { ...options, files });
  // Log text goes unasked only before the eyes of the person who ran this, never into something to pass on.
  if (isatty(1) && !json && !ndjson && !markdown && !page) options.context ??= "lead";
  const bar = progressBar();
  const report = await analyze({ ...options, files, onProgress: bar.update }).finally(bar.stop);
  page?.savePage(page.path, report);
  conclude(check ? outcomeOfCheck(report) : "ok");
  for (const piece of await piecesOf(report, flags)) if (!write(piece)) break;
}

/** No finding in a part of the input is no all-clear. */
function outcomeOfCheck({ findings, inputs }: Report): Outcome {
  if (findings > 0) return "findings";
  return inputs.some(({ damage }) => damage) ? "unreadable" : "ok";
}

async function piecesOf(report: Report, flags: AnalyzeFlags): Promise<Iterable<string>> {
  if (flags.json) return (await import("../report/json.js")).jsonPieces(report);
  if (flags.ndjson) return (await import("../report/ndjson.js")).ndjsonPieces(report);
  if (flags.markdown) return [(await import("../report/markdown.js")).renderMarkdown(report)];
  return [(await import("../report/terminal/render.js")).renderTerminal(report, screen())];
}

/** How wide standard output is, and whether it takes colour. */
function screen(): TerminalOptions {
  const { COLUMNS, NO_COLOR, FORCE_COLOR } = process.env;
  const terminal = isatty(1) ? process.stdout : undefined;
  const isForced = FORCE_COLOR !== undefined && FORCE_COLOR !== "0" && FORCE_COLOR !== "false";
  return {
    width: Number.parseInt(COLUMNS ?? "", 10) || terminal?.columns || undefined,
    colour: !NO_COLOR && (isForced || (terminal?.hasColors() ?? false)),
  };
}

/** A shorter read is over before a bar could be read. */
const PATIENCE_MS = 400;
const MEGABYTE = 1e6;

/** A progress bar on standard error, for long reads on a terminal. */
function progressBar() {
  const startedAt = Date.now();
  let bar: Promise<import("cli-progress").SingleBar> | undefined;
  async function create() {
    const { SingleBar } = (await import("cli-progress")).default;
    const format = "{bar} {amount}  {file}";
    const created = new SingleBar({
      format,
      barsize: 24,
      clearOnComplete: true,
      linewrap: null,
      barCompleteChar: "█",
      barIncompleteChar: "░",
    });
    created.start(1, 0, { amount: "", file: "" });
    return created;
  }
  return {
    update(file: string, done: number, total: number): void {
      if (Date.now() - startedAt < PATIENCE_MS || !isatty(2)) return;
      const amount = total > 0 ? `${Math.floor((100 * done) / total)}%` : `${Math.round(done / MEGABYTE)} MB`;
      bar ??= create();
      void bar.then((shown) =>
        shown.update(total > 0 ? done / total : 0, { amount, file: printable(file).slice(-40) }),
      );
    },
    async stop(): Promise<void> {
      (await bar)?.stop();
    },
  };
}
