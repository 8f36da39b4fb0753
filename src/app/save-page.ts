import { existsSync, realpathSync, statSync } from "node:fs";
import { basename, resolve } from "node:path";
import { loadConfig } from "../config/load.js";
import { detect } from "../logs/detect.js";
import { ACTIONS_FILE } from "../model/action.js";
import type { AnalyzeOptions } from "../model/analyze-options.js";
import type { Report } from "../model/report.js";
import { renderHtml } from "../report/html/render.js";
import { describeError } from "../system/errors.js";
import { openInput, STDIN, sampleOf } from "../system/input.js";
import { fileIdentity } from "../system/same-file.js";
import { writeFileWhole } from "../system/write-file.js";
import { Failure } from "../util/failure.js";

/** Refuses a path for the page that would cost the user a record. It is asked before anything is read. */
export async function checkPagePath(path: string, { files = [], config, rules }: AnalyzeOptions): Promise<void> {
  const refuse = (what: string) => new Failure("usage", `--html will not write to ${path}: it is ${what}.`);
  const identity = fileIdentity(path);
  const isSame = (other: string | undefined) =>
    other !== undefined &&
    (resolve(other) === resolve(path) || (identity !== undefined && fileIdentity(other) === identity));
  if (files.some((file) => isSame(file === STDIN ? "/dev/stdin" : file))) throw refuse("one of the inputs");
  const own = ownFiles(config);
  if (isSame(own.journal) || basename(path) === ACTIONS_FILE) throw refuse("a journal");
  if (typeof rules === "string" && isSame(rules)) throw refuse("the rules file");
  if (isSame(own.file)) throw refuse("the config");
  if (identity === undefined) return;
  if (!statSync(path).isFile()) throw refuse("not a regular file");
  const record = await recordAt(path);
  if (record) throw refuse(record);
}

export function savePage(path: string, report: Report): void {
  // A link is written through, and the file is as readable as the user's umask makes any other.
  writeFileWhole(existsSync(path) ? realpathSync(path) : path, renderHtml(report), 0o666);
}

function ownFiles(config: string | undefined): { journal?: string; file?: string } {
  try {
    return loadConfig(config);
  } catch {
    // A postmortem of named files must not wait for a broken config to be mended.
    return {};
  }
}

/** What to call the file, if it holds records. */
async function recordAt(path: string): Promise<string | undefined> {
  try {
    const input = await openInput(path);
    const samples = await sampleOf(input).finally(input.close);
    if (/^\s*<(?:!doctype|html)/i.test(samples[0]?.toString("latin1", 0, 100) ?? "")) return undefined;
    const detected = detect(samples, {});
    if (!detected.known) return "a file that may hold a log";
    return detected.value && (detected.value[0].format === "journal" ? "a journal" : "a log");
  } catch (error) {
    throw new Failure("unreadable", `cannot write ${path}: ${describeError(error)}`);
  }
}
