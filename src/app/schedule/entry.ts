import { createHash } from "node:crypto";
import { parse } from "shell-quote";
import type { CronJob } from "../../model/schedule.js";
import { Failure, unlessThrown } from "../../util/failure.js";

/** One of our lines in a crontab. */
export interface Entry {
  job: CronJob;
  /** Which config it belongs to, so that several fleets can share a crontab. */
  owner: string;
  schedule: string;
  env: Record<string, string>;
  /** Node, the launcher, and its arguments. */
  words: string[];
}

const OURS =
  /^\s*(@\w+|[\d*]\S*(?:\s+\S+){4})\s+(.*?)(?: >\/dev\/null)? # quietgap:(heartbeat|revive):([\da-f]{8})\s*$/s;
const ASSIGNMENT = /^([A-Z_]+)=(.*)$/s;
// BusyBox's cron ends a line at any `#`, quoted or not.
const HASH = `"$(printf '\\043')"`;

export const ownerOf = (configFile: string): string =>
  createHash("sha256").update(configFile).digest("hex").slice(0, 8);

export function formatEntry({ job, owner, schedule, env, words }: Entry): string {
  const assignments = Object.entries(env).map(([name, value]) => `${name}=${quoteForCron(value)}`);
  // Cron mails whatever a job prints. Revive reports at every run, so only its errors are let through.
  const silence = job === "revive" ? [">/dev/null"] : [];
  return [schedule, ...assignments, ...words.map(quoteForCron), ...silence, `# quietgap:${job}:${owner}`].join(" ");
}

/** Reads one of our lines back. A line that was commented out is the user's. */
export function parseEntry(line: string): Entry | undefined {
  const [, schedule = "", command = "", job, owner = ""] = OURS.exec(line) ?? [];
  if (job !== "heartbeat" && job !== "revive") return undefined;
  const entry: Entry = { job, owner, schedule, env: {}, words: [] };
  for (const word of splitWords(command)) {
    const [, name, value = ""] = (entry.words.length === 0 && ASSIGNMENT.exec(word)) || [];
    if (name) entry.env[name] = value;
    else entry.words.push(word);
  }
  return entry;
}

// Whatever follows an operator was added by hand, and is no argument.
function splitWords(command: string): string[] {
  const tokens = unlessThrown(() => parse(command.replaceAll(HASH, "'#'"), (name) => `$${name}`)) ?? [];
  const end = tokens.findIndex((token) => typeof token !== "string");
  return tokens.slice(0, end < 0 ? undefined : end).map(String);
}

/**
 * Quotes a word so that every cron hands the shell the same thing, which no quoting library does.
 * Vixie cron takes `%` for a newline and removes the backslash of `\%`, where BusyBox leaves both alone:
 * outside quotes, either result means `%`. Debian's also folds `\\` into one, so no two backslashes may touch.
 */
function quoteForCron(word: string): string {
  if (/[\n\r]/.test(word))
    throw new Failure("usage", `a crontab cannot hold the line break in ${JSON.stringify(word)}`);
  if (/^[\w@+:,./-]+$/.test(word)) return word;
  const pieces = (word.match(/[%'#]|[^%'#\\]*\\|[^%'#\\]+/g) ?? [""]).map((piece) => {
    if (piece === "#") return HASH;
    return piece === "%" || piece === "'" ? `\\${piece}` : `'${piece}'`;
  });
  return pieces.join("");
}

// Latin-1 maps each byte to one character and back, so other people's lines survive in any encoding.
const linesOf = (crontab: Buffer) =>
  (crontab.toString("latin1").match(/[^\n]*\n|[^\n]+/g) ?? []).map((line) => Buffer.from(line, "latin1"));

export const entriesIn = (crontab: Buffer): Entry[] =>
  linesOf(crontab).flatMap((line) => parseEntry(line.toString()) ?? []);

/** Puts `entries` where the lines that they replace stood, else at the end. Every other byte stays. */
export function replaceEntries(crontab: Buffer, isReplaced: (entry: Entry) => boolean, entries: Entry[]): Buffer {
  const goes = (line: Buffer) => {
    const entry = parseEntry(line.toString());
    return entry !== undefined && isReplaced(entry);
  };
  const lines = linesOf(crontab);
  const kept = lines.filter((line) => !goes(line));
  const first = lines.findIndex(goes);
  // Going before a last line that has no newline saves giving it one that a removal could not take back.
  const end = kept.findLastIndex((line) => line.includes("\n")) + 1;
  const added = entries.map((entry) => Buffer.from(`${formatEntry(entry)}\n`));
  return Buffer.concat(kept.toSpliced(first < 0 ? end : first, 0, ...added));
}
