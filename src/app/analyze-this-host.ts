import { statSync } from "node:fs";
import { fleetMembers } from "../analysis/agents/members.js";
import { type ReadOptions, readFiles } from "../logs/read-files.js";
import { isJsonLines } from "../logs/transcripts/folders.js";
import { shellLine } from "../system/shell-line.js";
import { maxBy } from "../util/collections.js";
import { DAY } from "../util/duration.js";
import { Failure, unlessThrown } from "../util/failure.js";
import { plural } from "../util/text.js";
import { ClockFace } from "../util/time.js";
import { type configuredInputs, foundTranscript } from "./analyze-inputs.js";
import { filesOfMembers, findTranscripts } from "./transcripts.js";

const USUAL_WINDOW = 7 * DAY;
const ADVICE = "Name a log, or start recording with `quietgap init` and `quietgap cron install`.";

/** What a bare `analyze` reads: the configured fleet's records and its sessions' transcripts, or else every recent one. */
export async function readThisHost(configured: ReturnType<typeof configuredInputs>, options: ReadOptions & Window) {
  const { config, fleet, hasJournal, requests } = configured;
  const { folders, paths, live } = await findTranscripts(config);
  const writtenSince = (list: string[], since = 0) => list.filter((path) => modifiedAt(path) >= since);
  const since = options.since ?? (options.until ?? options.now) - USUAL_WINDOW;
  const recent = writtenSince(paths, since);

  if (hasJournal) {
    const records = { ...(await readFiles(requests, options)), live };
    const own = paths.length > 0 ? filesOfMembers(paths, fleetMembers(records)) : [];
    // The journal cannot say whose a transcript is that ended before its first tick.
    const firstTick = Math.min(...records.journals.map(({ ticks }) => ticks[0]?.at ?? options.now));
    const mayBeOwn = (path: string) =>
      config.source?.mayOwnAnyTranscript || !isJsonLines(path) || modifiedAt(path) < firstTick;
    const chosen = new Set([...writtenSince(own, options.since), ...recent.filter(mayBeOwn)]);
    const more = await readFiles([...chosen].map(foundTranscript), { ...options, areExtra: true });
    const others = recent.filter((path) => !chosen.has(path));
    records.transcripts = more.transcripts;
    records.inputs = [...records.inputs, ...more.inputs];
    records.notes = [...leftOut(others, folders), ...records.notes, ...more.notes];
    return { records, fleet };
  }

  const newest = maxBy(recent.length === 0 ? paths : [], modifiedAt);
  // A stall that began before the window shows only in the last transcript that was written.
  const chosen = newest && options.since !== undefined && requests.length === 0 ? [newest] : recent;
  const face = new ClockFace(options.zone);
  const noJournal = `no journal at ${config.journal}`;
  if (chosen.length + requests.length === 0) {
    const why = newest
      ? `no transcript has been written since ${face.moment(modifiedAt(newest))}. Read older ones with --since.`
      : `no daemon log or transcript was found. ${ADVICE}`;
    throw new Failure("unreadable", `there is ${noJournal}, and ${why}`);
  }
  const records = await readFiles([...requests, ...chosen.map(foundTranscript)], options);
  const { transcripts } = records;
  const used = folders.filter((folder) => transcripts.some(({ file }) => file.startsWith(`${folder}/`)));
  const read = `${plural(transcripts.length, "transcript")} in ${used.join(" and ")}`;
  const span =
    options.since === undefined ? "the last 7 days (--since changes that)" : `the time since ${face.moment(since)}`;
  const what =
    transcripts.length === 0
      ? "only the daemon's log was read"
      : `${requests.length > 0 ? "the daemon's log and " : ""}${read} ${requests.length + transcripts.length === 1 ? "was" : "were"} read, for ${span}`;
  records.notes.unshift(`There is ${noJournal}, so ${what}.`);
  return { records: { ...records, live }, fleet, ...(transcripts.length > 0 && { since }) };
}

function leftOut(paths: string[], homes: string[]): string[] {
  if (paths.length === 0) return [];
  const folders = homes.filter((folder) => paths.some((path) => path.startsWith(`${folder}/`)));
  const what = `Left out ${plural(paths.length, "recent transcript")} that no session of the journal is known to own.`;
  return [`${what} To read all: ${shellLine(["analyze", ...folders])}`];
}

interface Window {
  since?: number;
  until?: number;
}

/** A file that has gone since it was listed counts as old. What cannot be looked into may be as new as can be. */
function modifiedAt(path: string): number {
  const time = unlessThrown(() => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  return time !== undefined && isJsonLines(path) ? time : Number.POSITIVE_INFINITY;
}
