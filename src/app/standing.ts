import { statSync } from "node:fs";
import { standingOf } from "../analysis/ticks/standing.js";
import { readJournalTail } from "../logs/journal/read-tail.js";
import type { Config } from "../model/config.js";
import type { Standing } from "../model/standing.js";
import { DEFAULT_MIN_SILENCE } from "../model/state.js";
import { hostKey, type Tick, tickSchema } from "../model/tick.js";
import { hostName } from "../store/host.js";
import { describeError, errorCode } from "../system/errors.js";
import { openInput, type SeekableInput } from "../system/input.js";
import { MIB, readTail } from "../system/read-file.js";
import { Failure } from "../util/failure.js";
import { parseJsonAs } from "../util/validation.js";

const FIRST_READ = MIB / 2;
/** However many ticks a history takes, no more is read for it. Only the start of a gap is looked for without limit. */
const LONGEST_HISTORY = 8 * MIB;

export interface StandingRequest {
  now?: number;
  /** A fresh tick that is not in the journal. */
  current?: Tick;
  /** How far back to read at least. The default is enough to tell a stall. */
  historyMs?: number;
}

/** Where this host's fleet stands, from the end of its journal. */
export function readStanding(config: Config, request: StandingRequest = {}): Promise<Standing> {
  const { now = Date.now(), current, historyMs = 2 * DEFAULT_MIN_SILENCE } = request;
  const owner = { host: hostName(config), fleet: config.fleet };
  const options = { now, minSilenceMs: DEFAULT_MIN_SILENCE, hasFreshTick: current !== undefined };
  return withJournal(config.journal, (input) => {
    const size = input?.size ?? 0;
    for (let length = FIRST_READ; ; length *= 4) {
      const ticks = readJournalTail(input, { length, now, isOurs: isOwnedBy(owner), fresh: current });
      const { reachesStart, ...standing } = standingOf({ ...owner, label: owner.host, ticks }, options);
      const lacksHistory = now - (ticks[0]?.at ?? now) < historyMs && length < LONGEST_HISTORY;
      const wantsMore = lacksHistory || !standing.lastTick || (reachesStart && standing.gap !== null);
      if (length >= size || !wantsMore) return { ...standing, sinceOrEarlier: reachesStart && length < size };
    }
  });
}

/** This host and fleet's latest ticks in full, newest first. */
export function readRecentTicks(config: Config): Promise<Tick[]> {
  const length = LONGEST_HISTORY / 4;
  const isOurs = isOwnedBy({ host: hostName(config), fleet: config.fleet });
  return withJournal(config.journal, (input) => {
    const text = input ? readTail(input.fd, input.size, length) : "";
    const ticks = text.split("\n").flatMap((line) => parseJsonAs(tickSchema, line) ?? []);
    return ticks.filter(isOurs).reverse();
  });
}

// A tick that names no host or fleet is taken for ours.
const isOwnedBy =
  ({ host, fleet }: { host: string; fleet: string }) =>
  (tick: { host?: string | null; fleet?: string | null }) =>
    hostKey(tick.host ?? host) === hostKey(host) && (tick.fleet ?? fleet) === fleet;

async function withJournal<Result>(path: string, read: (input: SeekableInput | undefined) => Result): Promise<Result> {
  const input = await openJournal(path);
  try {
    return read(input);
  } finally {
    input?.close();
  }
}

async function openJournal(path: string): Promise<SeekableInput | undefined> {
  try {
    // Opening a FIFO would wait for a writer.
    const stats = statSync(path);
    if (!stats.isFile()) throw new Error("it is not a regular file");
    if (stats.size === 0) return undefined;
    const input = await openInput(path);
    if ("fd" in input) return input;
    input.close();
    throw new Error("it is compressed");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw new Failure("unreadable", `cannot read ${path}: ${describeError(error)}`);
  }
}
