import { SECOND } from "../../model/duration.js";
import type { PairingPolicy, Rule } from "../../model/event.js";
import { FILE, GROUP, LINE, NAME, RULE, SESSION, STATUS } from "../../model/event-table.js";
import type { LogRecords, Records } from "../../model/records.js";
import type { Exit, Kick, TimeWindow } from "../../model/report.js";
import type { Identities } from "../sessions/identity.js";
import { CLAIMED, ESCALATED, FOLDED, NONE, pair, WITH_MESSAGE } from "./pair.js";

export interface LogKicks {
  kicks: Kick[];
  /** Those that answer no kick. */
  exits: Exit[];
  byChance: number;
  /** For each session, by its text id, within the window. */
  kicksOf: Int32Array;
  crashesOf: Int32Array;
}

export interface KickScope {
  window: TimeWindow;
  withinMs?: number;
  /** Flags by text id, when only some sessions are wanted. */
  only?: Uint8Array;
}

/** Pairs a whole log, and lists what lies in the window. */
export function kicksOfLog(log: LogRecords, who: Identities, { inputs, texts }: Records, scope: KickScope): LogKicks {
  const { events, format } = log;
  const { window, only } = scope;
  const policy = { ...format.pairing, afterMs: scope.withinMs ?? format.pairing.afterMs };
  const { exitOf, flags } = pair(events, texts.size, policy, log.keyless);
  const files = inputs.map(({ file }) => file);
  const statuses = new Map<number, string | null>();
  const statusAt = (row: number) => {
    const key = events.get(row, STATUS) * 64 + events.get(row, RULE);
    let status = statuses.get(key);
    if (status === undefined) {
      status = statusOf(events.rule(row), texts.decode(events.get(row, STATUS)));
      statuses.set(key, status);
    }
    return status;
  };

  const found = { kicks: [] as Kick[], exits: [] as Exit[] };
  const [kicksOf, crashesOf] = [new Int32Array(texts.size), new Int32Array(texts.size)];
  let slowest = SECOND;
  for (let row = 0; row < events.length; row++) {
    const rule = events.rule(row);
    const flag = flags[row] as number;
    if ((rule.kind !== "kick" && rule.kind !== "exit") || flag & (FOLDED | CLAIMED)) continue;
    const at = events.time(row);
    const id = events.get(row, SESSION);
    if (at < window.from || at > window.to || (only && !only[id])) continue;
    const session = who.id(id);
    const name = who.name(id, events.get(row, NAME));
    const group = who.group(id, events.get(row, GROUP));
    const file = files[events.get(row, FILE)] as string;
    const line = events.get(row, LINE);
    if (rule.kind === "exit") {
      const kind = rule.exit ?? "unclear";
      if (kind === "crashed") crashesOf[id] = (crashesOf[id] as number) + 1;
      found.exits.push({ session, name, group, at, status: statusAt(row), kind, file, line });
      continue;
    }
    const answer = exitOf[row] as number;
    let exit: Kick["exit"] = null;
    if (answer !== NONE) {
      const exitFile = files[events.get(answer, FILE)] as string;
      exit = { at: events.time(answer), status: statusAt(answer), file: exitFile, line: events.get(answer, LINE) };
      slowest = Math.max(slowest, exit.at - at);
    }
    kicksOf[id] = (kicksOf[id] as number) + 1;
    found.kicks.push({
      session,
      name,
      group,
      at,
      file,
      line,
      reason: statusAt(row),
      routine: rule.routine === true,
      escalated: (flag & ESCALATED) !== 0,
      withMessage: (flag & WITH_MESSAGE) !== 0,
      exit,
    });
  }
  return { ...found, kicksOf, crashesOf, byChance: byChance(log, kicksOf, reach(policy, slowest)) };
}

const statusOf = (rule: Rule, own: string) => `${rule.status ?? ""}${own}` || null;

/** The time around a kick in which an exit counted. With no limit, it is the longest that any took. */
const reach = ({ beforeMs, afterMs }: PairingPolicy, slowest: number) =>
  beforeMs + (Number.isFinite(afterMs) ? afterMs : slowest);

/** If each session's exits fell at random over its time on record, this many kicks would have one within reach. */
function byChance({ events, dated, keyless }: LogRecords, kicksOf: Int32Array, reachMs: number): number {
  const logStart = dated[0]?.first.at ?? 0;
  const logEnd = dated.reduce((latest, { last }) => Math.max(latest, last.at), logStart);
  const exits = new Int32Array(kicksOf.length);
  const from = new Float64Array(kicksOf.length);
  const to = new Float64Array(kicksOf.length);
  for (let row = 0; row < events.length; row++) {
    const session = keyless ? 0 : events.get(row, SESSION);
    if (!keyless && kicksOf[session] === 0) continue;
    const { kind } = events.rule(row);
    if (kind === "hint") continue;
    if (to[session] === 0) from[session] = kind === "start" && !keyless ? events.time(row) : logStart;
    // A session whose last line is an exit is gone. Any other may have lived to the end.
    to[session] = kind === "exit" && !keyless ? events.time(row) : logEnd;
    if (kind === "exit") exits[session] = (exits[session] as number) + 1;
  }
  let expected = 0;
  for (let session = 0; session < kicksOf.length; session++) {
    if (kicksOf[session] === 0) continue;
    const key = keyless ? 0 : session;
    const rate = (exits[key] as number) / Math.max(SECOND, (to[key] as number) - (from[key] as number));
    expected += (kicksOf[session] as number) * (1 - Math.exp(-rate * reachMs));
  }
  return expected;
}
