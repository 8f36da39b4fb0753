import { standingOf } from "../analysis/standing.js";
import { readJournalTail } from "../logs/read-tail.js";
import type { Config } from "../model/config.js";
import { DAY } from "../model/duration.js";
import { Failure } from "../model/failure.js";
import type { Standing } from "../model/standing.js";
import { DEFAULT_MIN_SILENCE } from "../model/state.js";
import type { Tick } from "../model/tick.js";
import { hostName } from "../store/host.js";
import { idleSince } from "../store/idle-since.js";
import { describeError, errorCode } from "../system/errors.js";
import { openInput, readBytes, type SeekableInput } from "../system/input.js";
import { MIB } from "../system/read-file.js";

const FIRST_READ = MIB / 2;
/** The start of a gap is always looked for. That of a healthy state is not worth reading further back than this. */
const HEALTHY_REACH = 2 * MIB;
const LEAST_HISTORY = DAY;

/** Where this host's fleet stands, from the end of its journal. `current` is a fresh tick that is not in it. */
export async function readStanding(config: Config, options: { now?: number; current?: Tick } = {}): Promise<Standing> {
  const { now = Date.now(), current } = options;
  const [host, { fleet }] = [hostName(config), config];
  const isOurs = (owner: { host?: string | null; fleet?: string | null }) =>
    (owner.host ?? host) === host && (owner.fleet ?? fleet) === fleet;
  const input = await openJournal(config.journal);
  try {
    const size = input?.size ?? 0;
    for (let length = FIRST_READ; ; length *= 4) {
      const journal = { host, fleet, ticks: readJournalTail(input, { length, now, isOurs, fresh: current }) };
      const { reachesStart, ...standing } = standingOf(journal, {
        now,
        minSilenceMs: DEFAULT_MIN_SILENCE,
        hasFreshTick: current !== undefined,
      });
      const hasHistory = now - (journal.ticks[0]?.at ?? now) >= LEAST_HISTORY;
      const wantsMore = reachesStart
        ? standing.gap !== null || length < HEALTHY_REACH
        : !hasHistory && length < HEALTHY_REACH;
      if (length < size && (wantsMore || !standing.lastTick)) continue;
      const text = input ? readBytes(input.fd, Math.max(0, size - HEALTHY_REACH), HEALTHY_REACH) : Buffer.alloc(0);
      let idle: Standing["idleSince"] | undefined;
      return {
        ...standing,
        sinceOrEarlier: reachesStart && length < size,
        // Only triage asks, and the answer takes parsing every tick in full.
        get idleSince() {
          idle ??= idleSince([...text.toString().split("\n"), JSON.stringify(current ?? null)].reverse(), isOurs);
          return idle;
        },
      };
    }
  } finally {
    input?.close();
  }
}

async function openJournal(path: string): Promise<SeekableInput | undefined> {
  try {
    const input = await openInput(path);
    if ("fd" in input) return input;
    const isEmpty = (await input.chunks.next()).done;
    input.close();
    if (isEmpty) return undefined;
    throw new Error("it is not a plain file");
  } catch (error) {
    if (errorCode(error) === "ENOENT") return undefined;
    throw new Failure("unreadable", `cannot read ${path}: ${describeError(error)}`);
  }
}
