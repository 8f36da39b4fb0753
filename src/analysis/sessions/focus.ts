import type { SessionKey } from "../../model/event.js";
import type { JournalRecords, TickFacts } from "../../model/records.js";
import type { Evidence, Who } from "../../model/report.js";
import { groupBy } from "../../util/collections.js";
import { Failure } from "../../util/failure.js";
import { citeDaemonEvent, SIGNS } from "../../wording/evidence.js";
import { isNamed, labelOf } from "../../wording/phrases.js";
import { type Extent, endOf } from "../scope.js";
import { Incidents, type LogAccount } from "../timeline/incidents.js";
import { overlay } from "../timeline/overlay.js";
import { cite, outside, type Stretch } from "../timeline/stretch.js";
import type { Draft, Joined } from "../timeline/timelines.js";
import { type LogSessions, leavesNone, type Run } from "./log-sessions.js";

const SUGGESTIONS = 8;

/** The ids of the sessions that `--session` means. An exact id or name is preferred to a looser match. */
export function findSessions(wanted: string, known: readonly Who[]): Set<string> {
  const tests: ((who: Who) => boolean)[] = [
    ({ session }) => session === wanted,
    ({ name, group }) => name === wanted || `${group}/${name}` === wanted,
    ({ session, name }) => isNamed(wanted, session, name),
  ];
  const matches = tests.map((test) => known.filter(test)).find(({ length }) => length > 0);
  if (matches) return new Set(matches.map(({ session }) => session));

  const isLike = ({ session, name }: Who) => `${session} ${name}`.toLowerCase().includes(wanted.toLowerCase());
  const near = known.some(isLike) ? known.filter(isLike) : known;
  const names = near.slice(0, SUGGESTIONS).map(({ session, name }) => (name ? `${session} (${name})` : session));
  const hint = names.length > 0 ? `Some that they do name: ${names.join(", ")}` : "They name no session at all.";
  throw new Failure("unreadable", `the inputs name no session "${wanted}". ${hint}`);
}

/** A journal and its logs as if the fleet were only these sessions, from their first tick on. */
export function focusJournal({ journal, accounts }: Joined, ids: Set<string>): Joined[] {
  const focused = new Map<TickFacts, TickFacts>();
  const focus = (facts: TickFacts): TickFacts => {
    const isWanted = (_: string, place: number) => ids.has(facts.sessions?.[place] ?? "");
    const own = focused.get(facts) ?? {
      ...facts,
      sessions: facts.sessions?.filter(isWanted) ?? null,
      names: facts.names.filter(isWanted),
      started: facts.started.filter(isWanted),
      unchecked: facts.unchecked.filter((id) => ids.has(id)),
    };
    focused.set(facts, own);
    return own;
  };
  const ticks: JournalRecords["ticks"] = journal.ticks.map((row) => ({ ...row, facts: focus(row.facts) }));
  const first = ticks.findIndex(({ facts }) => facts.sessions?.length);
  return first < 0
    ? []
    : [{ journal: { ...journal, ticks: ticks.slice(first) }, accounts: accounts.map(withoutOthersLife) }];
}

/** The log's incidents concern every session, but another session's line is no sign of this one's life. */
function withoutOthersLife(account: LogAccount): LogAccount {
  const incidents = account.incidents.map((incident) => {
    return { ...incident, lastSeen: undefined, back: incident.proves === "stalled" ? incident.back : undefined };
  });
  return { ...account, incidents };
}

/** A timeline for each of these sessions from a log: live during its runs and down between them, however busy the log. */
export function draftsOfSessions(
  sessions: LogSessions,
  keys: SessionKey[],
  account: LogAccount,
  extent: Extent,
): Draft[] {
  const chains = successions(keys, sessions);
  const stalls = withoutOthersLife(account).incidents.filter(({ proves }) => proves === "stalled");
  return sessions.runsOf(chains).map((runs, place) => ({
    label: labelOf(sessions.who(chains[place]?.at(-1) ?? 0)),
    host: sessions.log.hosts.at(-1) ?? null,
    fleet: null,
    incidents: new Incidents(account.incidents),
    stretches: overlay(stretchesOfRuns(runs, account, extent), stalls, (_, stretches, index) =>
      stretches[index]?.state === "live" ? stretches[index].from : undefined,
    ),
  }));
}

/** A user's manager is a new one after each boot or login, so namesakes that never ran together are one session. */
function successions(keys: readonly SessionKey[], sessions: LogSessions): SessionKey[][] {
  return [...groupBy(keys, (key) => sessions.log.events.id(key)).values()].flatMap((namesakes) => {
    const chains: SessionKey[][] = [];
    for (const key of namesakes) {
      const chain = chains.find((earlier) => sessions.lastRow(earlier.at(-1) ?? 0) < sessions.firstRow(key));
      if (chain) chain.push(key);
      else chains.push([key]);
    }
    return chains;
  });
}

function stretchesOfRuns(runs: Run[], account: LogAccount, extent: Extent): Stretch[] {
  const { search } = account;
  const { events, format } = search.log;
  const end = endOf(extent);
  const firstStart = runs[0]?.start;
  let reached = Math.max(extent.record.from, firstStart === undefined ? 0 : events.time(firstStart));
  const stretches = outside(extent.record.from, reached);
  const add = (stretch: Omit<Stretch, "from" | "to">, to: number) => {
    stretches.push({ ...stretch, from: reached, to: Math.max(reached, to) });
    reached = Math.max(reached, to);
  };

  for (const [index, run] of runs.entries()) {
    const first = run.start === undefined ? undefined : search.citeRow(run.start);
    const ending = endingOf(run, account);
    if (!ending) {
      add({ state: "live", first, last: first }, end);
      break;
    }
    const { last = first, proof, isProof } = ending;
    add({ state: "live", first: first ?? last, last }, last?.at ?? reached);
    const next = runs[index + 1];
    const nextRow = next?.start ?? next?.exit;
    const backAt = next ? (nextRow === undefined ? proof.at : events.time(nextRow)) : end;
    // Without a logged start, nothing proves for how long the session stayed down.
    const isProven =
      isProof && (next ? next.start !== undefined : !(run.exit !== undefined && format.startsCanBeMissing));
    const routine = !next && run.exit !== undefined && events.rule(run.exit).exit === "ended";
    const seen = { first: { ...proof, at: Math.min(proof.at, backAt) }, last: { ...proof, at: backAt } };
    const cause = run.cutOff?.kind === "reboot" ? "reboot" : undefined;
    if (backAt > reached || !next)
      add({ state: isProven ? "quiet" : "unknown", ...seen, evidence: [proof], cause, routine }, backAt);
  }
  return stretches;
}

/** The last sign of a run's life, and the line that ends it, which may only leave it in doubt. */
function endingOf(
  { exit, cutOff }: Run,
  { search }: LogAccount,
): { last?: Evidence; proof: Evidence; isProof: boolean } | undefined {
  if (exit !== undefined) return { last: search.citeRow(exit), proof: search.citeRow(exit), isProof: true };
  if (!cutOff) return undefined;
  const before = cutOff.kind === "reboot" ? search.lastLineBefore(cutOff) : undefined;
  const last = before ? cite(before, SIGNS.beforeBoot) : search.lastActivity(cutOff.at);
  // Sessions that a new daemon starts again get no line of their own.
  return {
    last,
    proof: citeDaemonEvent(cutOff),
    isProof: leavesNone(cutOff) && !(cutOff.kind === "adopt" && cutOff.respawned),
  };
}
