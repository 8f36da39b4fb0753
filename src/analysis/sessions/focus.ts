import type { SessionKey } from "../../model/event.js";
import type { Who } from "../../model/report.js";
import { firstPassing, groupBy, sortByTime } from "../../util/collections.js";
import { Failure } from "../../util/failure.js";
import { sayEnding } from "../../wording/evidence.js";
import { bestMatches, labelOf } from "../../wording/phrases.js";
import type { Endings } from "../kicks/endings.js";
import type { ReadLog } from "../lay-out.js";
import { type Extent, endOf } from "../scope.js";
import { liveCount, narrowTicks } from "../ticks/roster.js";
import { Incidents, type LogAccount } from "../timeline/incidents.js";
import { overlay } from "../timeline/overlay.js";
import { type Incident, outside, type Stretch } from "../timeline/stretch.js";
import type { Joined, TimelineDraft } from "../timeline/timelines.js";
import type { LogSessions, Run } from "./log-sessions.js";
import { GIVING_UP_TIME } from "./stops.js";

const SUGGESTIONS = 8;

/** The ids of the sessions that `--session` means. */
export function findSessions(wanted: string, known: readonly Who[]): Set<string> {
  const matches = bestMatches(wanted, known);
  if (matches.length > 0) return new Set(matches.map(({ session }) => session));

  const isLike = ({ session, name }: Who) => `${session} ${name}`.toLowerCase().includes(wanted.toLowerCase());
  const near = known.some(isLike) ? known.filter(isLike) : known;
  const names = near.slice(0, SUGGESTIONS).map(({ session, name }) => (name ? `${session} (${name})` : session));
  const hint = names.length > 0 ? `Some that they do name: ${names.join(", ")}` : "They name no session at all.";
  throw new Failure("unreadable", `the inputs name no session "${wanted}". ${hint}`);
}

/** A journal and its logs as if the fleet were only these sessions, from their first tick on. */
export function focusJournal({ journal, accounts }: Joined, ids: Set<string>): Joined[] {
  const ticks = narrowTicks(journal.ticks, ids);
  const first = ticks.findIndex(liveCount);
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
  { sessions, endings, account }: Omit<ReadLog, "found">,
  keys: SessionKey[],
  extent: Extent,
): TimelineDraft[] {
  const chains = successions(keys, sessions);
  // What emptied the fleet is told by the session's own runs.
  const shared = withoutOthersLife(account).incidents.filter(({ cause }) => cause !== null);
  const doubts = shared.filter(
    ({ proves, endsRunsAt }) => proves === "stalled" || (proves === "unknown" && endsRunsAt === undefined),
  );
  return sessions.runsOf(chains, endings, account.incidents).map((runs, place) => ({
    label: labelOf(sessions.who(chains[place]?.at(-1) ?? 0)),
    host: sessions.log.hosts.at(-1) ?? null,
    fleet: null,
    lastRecord: account.search.lastLine?.at ?? null,
    isTerse: !sessions.log.format.chatters,
    accounts: [account],
    incidents: new Incidents(shared),
    stretches: overlay(
      stretchesOfRuns(runs, chains[place] ?? [], account, endings, extent),
      doubts,
      (_, stretches, index) => (stretches[index]?.state === "live" ? stretches[index].from : undefined),
    ),
  }));
}

/** A service can come back under a new id or a new user's manager, so namesakes that never ran together are one. */
function successions(keys: readonly SessionKey[], sessions: LogSessions): SessionKey[][] {
  const { events, format } = sessions.log;
  return [...groupBy(keys, (key) => format.serviceOf?.(events.who(key)) ?? events.id(key)).values()].flatMap(
    (namesakes) => {
      const chains: SessionKey[][] = [];
      for (const key of namesakes) {
        const chain = chains.find((earlier) => sessions.lastRow(earlier.at(-1) ?? 0) < sessions.firstRow(key));
        if (chain) chain.push(key);
        else chains.push([key]);
      }
      return chains;
    },
  );
}

function stretchesOfRuns(
  runs: Run[],
  keys: SessionKey[],
  account: LogAccount,
  endings: Endings,
  extent: Extent,
): Stretch[] {
  const { search } = account;
  const stops = sortByTime(account.stops.filter(({ key }) => keys.includes(key)));
  const { events, format, horizon } = search.log;
  const end = Math.min(horizon, endOf(extent));
  const firstStart = runs[0]?.start;
  let reached = Math.max(extent.record.from, firstStart === undefined ? 0 : events.time(firstStart));
  const stretches = outside(extent.record.from, reached);
  const add = (stretch: Omit<Stretch, "from" | "to">, to: number) => {
    stretches.push({ ...stretch, from: reached, to: Math.max(reached, to) });
    reached = Math.max(reached, to);
  };
  const addDown = (state: "quiet" | "unknown", incident: Incident, to: number) => {
    const { evidence, routine } = incident;
    const seen = { first: { ...evidence[0], at: reached }, last: { ...evidence[0], at: to } };
    add({ state, ...seen, evidence, routine, incident }, to);
  };

  for (const [index, { start, exit, cutOff }] of runs.entries()) {
    const first = start === undefined ? undefined : search.citeRow(start);
    const next = runs[index + 1];
    const nextRow = next?.start ?? next?.exit;
    const backAt = nextRow === undefined ? end : events.time(nextRow);
    // Without a logged start, nothing proves for how long the session stayed down.
    const state = next && next.start === undefined ? "unknown" : "quiet";
    if (exit !== undefined) {
      const last = search.citeRow(exit);
      const ending = endings.at(exit);
      const routine = ending.exitKind === "ended" && !ending.isKick && !next;
      add({ state: "live", first: first ?? last, last }, last.at);
      // A stop also knows what followed the exit, such as the supervisor giving up.
      const near = stops[firstPassing(stops, ({ at }) => at >= last.at)];
      const stop = near && near.at <= Math.min(backAt, last.at + GIVING_UP_TIME) ? near : undefined;
      const { cause, why } = stop ?? { cause: ending.cause, why: sayEnding(ending) };
      const incident = { cause, proves: null, from: reached, to: backAt, says: why, routine };
      if (backAt > reached || !next)
        addDown(!next && format.startsCanBeMissing ? "unknown" : state, { ...incident, evidence: [last] }, backAt);
    } else if (cutOff) {
      add({ state: "live", first: first ?? cutOff.lastSeen, last: cutOff.lastSeen ?? first }, cutOff.from);
      const own = { ...cutOff, subject: undefined, routine: false };
      if (cutOff.proves === "unknown") addDown("unknown", own, Math.min(cutOff.to, backAt));
      if (cutOff.proves !== "unknown" || cutOff.to <= backAt) addDown(state, own, backAt);
    } else {
      add({ state: "live", first, last: first }, search.lastLine?.at ?? end);
    }
  }
  return [...stretches, ...outside(reached, endOf(extent))];
}
