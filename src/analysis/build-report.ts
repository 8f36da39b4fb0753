import type { LogRecords, Records } from "../model/records.js";
import type { Findings, Gap, Pairing, Report, Restart } from "../model/report.js";
import { groupBy, maxBy, sortByTime } from "../util/collections.js";
import { HOUR, MINUTE } from "../util/duration.js";
import { ClockFace } from "../util/time.js";
import { listUnknowns, readingNotes } from "../wording/caveats.js";
import { summarise } from "../wording/summary.js";
import { LogKicks } from "./kicks/list.js";
import { type Outcomes, withOwnKicks } from "./kicks/own-kicks.js";
import { tally } from "./kicks/tally.js";
import { type AnalysisOptions, actionNotes, actionsInScope, type Extent, extentOf } from "./scope.js";
import { draftsOfSessions, findSessions, focusJournal } from "./sessions/focus.js";
import { lanesOf } from "./sessions/lanes.js";
import { LogSessions } from "./sessions/log-sessions.js";
import { type Presence, presenceIn } from "./ticks/presence.js";
import { bridgeOutagesOf } from "./timeline/bridge.js";
import { accountOf, type LogAccount } from "./timeline/incidents.js";
import { journalsOfLogs } from "./timeline/joins.js";
import { draftTimelines, finishTimeline } from "./timeline/timelines.js";

/** From records to the report. It reads no file and no clock. */
export function buildReport(records: Records, options: AnalysisOptions): Report {
  const actions = actionsInScope(records, options);
  const extent = extentOf(records, actions, options);
  const { window } = extent;
  const isInWindow = ({ at }: { at: number }) => at >= window.from && at <= window.to;
  const { presences, endings } = presenceIn(records.journals);
  const { logs, drafts, includes } = layOut(records, presences, extent, options);

  const finished = drafts.map((draft, index) => finishTimeline(draft, index, window));
  const startOf = (gap: Gap) => gap.lastSeen ?? gap.segments[0]?.from ?? 0;
  const gaps = finished.flatMap(({ gaps }) => gaps).sort((a, b) => startOf(a) - startOf(b));
  const bridgeOutages = drafts.flatMap((draft, index) => bridgeOutagesOf(draft, index, window));
  const lead = leadingGap(gaps);

  const found = logs.map(({ sessions }) => new LogKicks(sessions, window, options.withinMs));
  const gathered = <Item extends { at: number }>(lists: Item[][]) =>
    lists.length === 1 ? (lists[0] ?? []) : sortByTime(lists.flat());
  const logged = {
    kicks: gathered(found.map(({ kicks }) => kicks)),
    exits: gathered(found.map(({ exits }) => exits)),
    endings: sortByTime(endings.filter((ending) => isInWindow(ending) && includes(ending.session))),
  };
  const ownActions = actions.filter((record) => isInWindow(record) && includes(record.action.session));
  const outcomes = withOwnKicks(logged, ownActions, options.withinMs);
  const ownKicks = outcomes.kicks.slice(logged.kicks.length);
  const { exits } = outcomes;
  const kicks = ownKicks.length > 0 ? sortByTime(outcomes.kicks) : outcomes.kicks;
  const pairing = tally({
    kicks,
    exits,
    ownKicks,
    bySession: ([] as Pairing["bySession"]).concat(...found.map(({ bySession }) => bySession)),
    byChance: found.reduce((sum, { byChance }) => sum + byChance, 0),
    observable: logs.length > 0,
    notKnown: kindsNotKnown(records.logs),
    groupNoun: records.logs.find(({ format }) => format.groupNoun)?.format.groupNoun ?? "group",
  });

  const seen = presences.filter(({ session }) => includes(session));
  const findings: Findings = {
    zone: options.zone,
    window,
    findings: gaps.filter(({ finding }) => finding).length + bridgeOutages.length + pairing.kicks - pairing.routine,
    lead,
    session: options.session ?? null,
    gaps,
    bridgeOutages,
    kicks,
    exits,
    restarts: unloggedRestarts(outcomes),
    crashLoops: found.flatMap(({ crashLoops }) => crashLoops).sort((a, b) => a.from - b.from),
    actions: actionNotes(actions, window),
    pairing,
    timelines: finished.map(({ timeline }) => timeline),
    ...lanesOf(seen, found, { window, lost: gaps[lead ?? -1]?.lost ?? [], ownKicks }),
    inputs: records.inputs,
  };
  const face = new ClockFace(options.zone);
  const accounts = logs.map(({ account }) => account);
  const oddities = {
    clockSteps: accounts.flatMap(({ clockSteps }) => clockSteps),
    deaths: accounts.flatMap(({ incidents }) =>
      incidents.flatMap(({ cause, proves, evidence }) => (cause === "crash" && proves !== "quiet" ? evidence[0] : [])),
    ),
  };
  return {
    schema: 1,
    summary: summarise(findings, face, options.minSilenceMs),
    ...findings,
    unknowns: [...records.unknowns, ...listUnknowns(findings, records.logs, face)],
    notes: [...records.notes, ...readingNotes(records, oddities)],
  };
}

/** Settles which log belongs to which journal and which sessions the report is about, and drafts their timelines. */
function layOut({ journals, logs: records }: Records, seen: Presence[], extent: Extent, options: AnalysisOptions) {
  const homes = journalsOfLogs(records, journals, options);
  const names = new Map(homes.some(({ length }) => length > 0) ? seen.map(({ session, name }) => [session, name]) : []);
  const logs = records.map((log, index) => {
    const own = homes[index] ?? [];
    return { own, account: accountOf(log), sessions: new LogSessions(log, own.length > 0 ? names : new Map()) };
  });
  const accountsOf = (test: (own: typeof journals) => boolean): LogAccount[] =>
    logs.filter(({ own }) => test(own)).map(({ account }) => account);
  const joined = journals.map((journal) => ({ journal, accounts: accountsOf((own) => own.includes(journal)) }));
  if (options.session === undefined) {
    const lone = accountsOf(({ length }) => length === 0);
    return { logs, drafts: draftTimelines(joined, lone, extent, options), includes: () => true };
  }

  const logged = logs.flatMap(({ sessions }) => sessions.keys.map((key) => sessions.who(key)));
  const ids = findSessions(options.session, [...seen, ...logged]);
  const fromTicks = draftTimelines(
    joined.flatMap((own) => focusJournal(own, ids)),
    [],
    extent,
    options,
  );
  const fromLogs = logs.flatMap(({ own, account, sessions }) => {
    sessions.focusOn(ids);
    const unseen = sessions.keys.filter((key) => own.length === 0 || !names.has(sessions.who(key).session));
    return draftsOfSessions(sessions, unseen, account, extent);
  });
  return { logs, drafts: [...fromTicks, ...fromLogs], includes: (session = "") => ids.has(session) };
}

/** The gap to tell of: the longest finding, where one that is still going on counts as at least an hour. */
function leadingGap(gaps: readonly Gap[]): number | null {
  const rank = ({ finding, backAt, durationMs }: Gap) =>
    finding ? 2 ** 48 + Math.max(durationMs, backAt === null ? HOUR : 0) : durationMs;
  return maxBy(gaps.entries(), ([, gap]) => rank(gap))?.[0] ?? null;
}

/** A rule that never matched may simply be the wrong rule, unless it is the format's own and others did match. */
function kindsNotKnown(logs: readonly LogRecords[]): Pairing["notKnown"] {
  const shows = ({ events, format }: LogRecords, kind: string) => {
    for (let row = 0; row < events.length; row++)
      if (!format.rulesMayNotFit || events.rule(row).kind === kind) return true;
    return false;
  };
  const isUnknown = (kind: string) => logs.length > 0 && !logs.some((log) => shows(log, kind));
  return (["kicks", "exits"] as const).filter((kinds) => isUnknown(kinds.slice(0, -1)));
}

function unloggedRestarts({ kicks, exits, endings }: Outcomes): Restart[] {
  const replaced = endings.filter(({ replaced }) => replaced);
  if (replaced.length === 0) return [];
  const logged = groupBy([...kicks.filter(({ exit }) => exit), ...exits], ({ session }) => session);
  return replaced
    .filter(({ session, after, at }) => !logged.get(session)?.some((exit) => exit.at > after - MINUTE && exit.at <= at))
    .map(({ session, name, group, after, at, file, line }) => ({ session, name, group, after, by: at, file, line }));
}
