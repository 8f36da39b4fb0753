import * as z from "zod/mini";
import type { Source } from "../model/source.js";
import { Failure } from "../util/failure.js";
import { argus } from "./argus/source.js";
import { claude } from "./claude/source.js";
import { commands } from "./command/source.js";
import { firstmate } from "./firstmate/source.js";
import { SIGNS, type SourceKind, usualFolder } from "./source.js";
import { tmux } from "./tmux/source.js";

// Of two that are detected by equal signs, the earlier is taken.
const LIST = [claude, argus, firstmate, tmux, commands] as const;

export const SOURCES: readonly SourceKind[] = LIST;

/** The variables that say where a fleet's files and sockets are. None holds a secret. */
export const locatingVariables = (): string[] => [
  ...SOURCES.flatMap(({ home }) => home?.variable ?? []),
  "CODEX_HOME",
  "TMUX_TMPDIR",
];

const [first, ...rest] = LIST;
export const sourceSchema = z.discriminatedUnion("type", [first.schema, ...rest.map(({ schema }) => schema)]);

/** The fleet that this account most likely runs. `hosting` are the kinds in which agents were found at work. */
export function detectSource(hosting: readonly SourceKind[] = []): SourceKind | undefined {
  const found = SOURCES.map((kind) => (hosting.includes(kind) ? "hosts-agents" : kind.detect?.()));
  const surest = SIGNS.find((sign) => found.includes(sign));
  return surest && SOURCES[found.indexOf(surest)];
}

/** The configured fleet, or else the detected one with its defaults. */
export function openSource(
  written: z.output<typeof sourceSchema> | undefined,
  absolute: (path: string) => string,
): Source | undefined {
  const kind = written ? SOURCES.find(({ type }) => type === written.type) : detectSource();
  return kind?.open(written ?? kind.whenDetected?.() ?? { type: kind.type }, absolute);
}

/** Says where a fleet was looked for, and how to name one. */
export function noFleet(): never {
  const usual = SOURCES.flatMap(({ type, home }) => (home ? [{ type, folder: usualFolder(home) }] : []));
  throw new Failure(
    "usage",
    `no fleet was found in ${usual.map(({ folder }) => folder).join(", ")}, and no known agent runs in tmux.\n` +
      `Name it with --source ${usual.map(({ type }) => type).join("|")} --dir DIR, ` +
      "name your agent in tmux with --programs NAME, or describe any other with --bridge CMD --sessions CMD.",
  );
}
