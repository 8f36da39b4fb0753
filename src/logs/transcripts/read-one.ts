import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { basename } from "node:path";
import type { Input } from "../../model/report.js";
import type { Transcript } from "../../model/transcript.js";
import type { StreamedInput } from "../../system/input.js";
import { LineSplitter } from "../../system/line-splitter.js";
import { readBytes } from "../../system/read-file.js";
import { NEWLINE } from "../scan/ascii.js";
import type { Work } from "../scan/threads.js";
import { claudeTranscript } from "./claude.js";
import { codexTranscript } from "./codex.js";
import type { TranscriptFormat } from "./format.js";
import { Skimmer, type SkimOptions } from "./skimmer.js";

const TRANSCRIPT_FORMATS = [claudeTranscript, codexTranscript];
/** The first line nearly always tells, and does so at its start. */
const HEAD_SIZES = [512, 64 * 1024];

export interface ReadTranscript {
  input: Input;
  transcript: Transcript;
}

/** The format of a file that begins with these bytes, if it is a transcript. */
export function transcriptFormatOf(head: Buffer): TranscriptFormat | undefined {
  const lines = head.toString().replaceAll("\0", "").trimStart().split("\n", 50);
  // A log may quote a transcript, but most of its lines are then something else. `tail -c` cuts the first in half.
  const records = lines.filter((line) => line.startsWith("{"));
  if (records.length === 0 || records.length < (lines.filter((line) => line.trim() !== "").length - 1) / 2)
    return undefined;
  for (const record of records) {
    const format = TRANSCRIPT_FORMATS.find(({ signature }) => signature.test(record));
    if (format) return format;
  }
  return undefined;
}

export interface TranscriptTask extends SkimOptions {
  path: string;
  /** What a report calls it, if not that. */
  name?: string;
}

let spare: { splitter: LineSplitter; shelf: Buffer } | undefined;

export const TRANSCRIPT_WORK: Work<TranscriptTask, ReadTranscript | undefined> = {
  name: "transcripts",
  run(task) {
    const fd = openSync(task.path, constants.O_RDONLY | constants.O_NONBLOCK);
    try {
      return readTranscriptFile(task, fd);
    } finally {
      closeSync(fd);
    }
  },
};

/** Reads a plain file, if it is a transcript. */
export function readTranscriptFile(task: TranscriptTask, fd: number): ReadTranscript | undefined {
  const { size } = fstatSync(fd);
  let format: TranscriptFormat | undefined;
  for (const length of HEAD_SIZES) format ??= transcriptFormatOf(readBytes(fd, 0, Math.min(size, length)));
  if (!format) return undefined;
  // A splitter that an error left in the middle of a line is not used again.
  const tools = spare ?? { splitter: new LineSplitter(), shelf: Skimmer.newShelf() };
  spare = undefined;
  const skimmer = new Skimmer(format, task, tools.shelf);
  tools.splitter.readRange(fd, 0, size, size, skimmer);
  skimmer.finish(readBytes(fd, size - 1, 1)[0] !== NEWLINE);
  spare = tools;
  return resultOf(skimmer, format, task);
}

/** Reads a pipe or a compressed file. */
export async function readTranscriptStream(
  input: StreamedInput,
  format: TranscriptFormat,
  task: TranscriptTask,
  onChunk: (bytes: number) => void,
): Promise<ReadTranscript> {
  const skimmer = new Skimmer(format, task, Skimmer.newShelf());
  const splitter = new LineSplitter();
  let isCut = false;
  let bytes = 0;
  for await (const chunk of input.chunks) {
    splitter.feed(chunk, skimmer);
    isCut = chunk.at(-1) !== NEWLINE;
    bytes += chunk.length;
    onChunk(bytes);
  }
  splitter.finish(skimmer);
  skimmer.finish(isCut);
  return resultOf(skimmer, format, task);
}

function resultOf({ story, lines, skipped, skippedAt }: Skimmer, format: TranscriptFormat, task: TranscriptTask) {
  const file = task.name ?? task.path;
  const named =
    /([\da-f-]{36})(?:_[\w-]+)?\.jsonl/.exec(basename(file))?.[1] ?? basename(file).replace(/\.jsonl.*/, "");
  const { session = named, parent, cwd } = story;
  const project = cwd && projectOf(cwd, file);
  return {
    input: { file, format: format.name, lines, skipped, skippedAt, rules: {} },
    transcript: { file, session, parent, project, stints: story.finish(), jobs: [...story.jobs.values()] },
  };
}

/** A subagent or a fork can begin deep inside its project. The folder that Claude Code files it under tells where. */
function projectOf(cwd: string, file: string): string | undefined {
  const parts = cwd.split(/[\\/]/);
  const filedUnder = new Set(file.split("/"));
  const depth = parts.findIndex((_, last) =>
    filedUnder.has(
      parts
        .slice(0, last + 1)
        .join("-")
        .replace(/[^A-Za-z0-9]/g, "-") || "/",
    ),
  );
  return parts[depth] || parts.findLast((part) => part !== "");
}
