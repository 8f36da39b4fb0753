import type { LogRecords, Records } from "../model/records.js";
import type { Findings, Kick, Pairing, Report, Restart } from "../model/report.js";
import { indexBy, sortByTime, sumBy } from "../util/collections.js";
import { SECOND } from "../util/duration.js";
import { mergeByRank } from "../util/list.js";
import { ClockFace } from "../util/time.js";
import { agentUnknowns } from "../wording/agents.js";
import { listUnknowns, readingNotes, unreadParts, unseenStalls } from "../wording/caveats.js";
import { rankHeadlines, SENTENCES } from "../wording/headlines.js";
import { listPatterns } from "../wording/patterns.js";
import { outlasts, stopsToldBy } from "../wording/select.js";
import { summarise } from "../wording/summary.js";
import { AgentAccount, timeLostTo } from "./agents/account.js";
import { lostJobsOf } from "./agents/lost-jobs.js";
import { isOwnKick, listOwnKicks } from "./kicks/own-kicks.js";
import { tally } from "./kicks/tally.js";
import { layOut, type ReadLog } from "./lay-out.js";
import { findPatterns } from "./patterns/patterns.js";
import { type AnalysisOptions, actionNotes, actionsInScope, extentOf } from "./scope.js";
import { lanesOf } from "./sessions/lanes.js";
import { listStops } from "./sessions/list-stops.js";
import { type Departure, presenceIn } from "./ticks/presence.js";
import { bridgeOutagesOf } from "./timeline/bridge.js";
import { finishTimeline } from "./timeline/timelines.js";

/** A tick is dated before its probes run, so it can see what a log dates a little later. */
const CLOCK_SKEW = 10 * SECOND;

/** From records to the report. It reads no file and no clock. */
export function buildReport(records: Records, options: AnalysisOptions): Report {
  const actions = actionsInScope(records, options);
  const extent = extentOf(records, actions, options);
  const { window } = extent;
  const isInWindow = ({ at }: { at: number }) => at >= window.from && at <= window.to;
  const kicked = actions.filter(isOwnKick);
  const presences = presenceIn(
    records.journals,
    kicked.flatMap(({ action }) => action.session ?? []),
  );
  const departures = presences.flatMap((presence) => presence.departures);
  const agents = new AgentAccount(records, extent, options);
  const layout = layOut(records, kicked, presences, agents, extent, options);
  const { logs, drafts, answers, focus } = layout;
  const includes = (session = "") => focus?.has(session) ?? true;

  const finished = drafts.map((draft, index) => finishTimeline(draft, index, window));
  const gaps = agents
    .withoutRetold(finished.flatMap(({ gaps }) => gaps))
    .sort((a, b) => (a.lastSeen ?? a.from) - (b.lastSeen ?? b.from));
  const bridgeOutages = drafts.flatMap((draft, index) => bridgeOutagesOf(draft, index, window));
  const agentStops = agents.stops(gaps);
  const stops = [...listStops(layout, gaps, window, options.minSilenceMs), ...agentStops].sort(
    (a, b) => a.from - b.from,
  );

  const found = logs.map((log) => log.found);
  const {
    ownKicks,
    groups: ownGroups,
    unexplained,
  } = listOwnKicks(
    kicked.filter((record) => isInWindow(record) && includes(record.action.session)),
    answers,
    sortByTime(departures.filter((departure) => isInWindow(departure) && includes(departure.session))),
    options.withinMs,
  );
  const ownKickAt = (index: number) => ownKicks[index] as Kick;
  const kicks = mergeByRank([
    ...found.map((log) => log.kicks),
    { numbers: [...ownKicks.keys()], rank: (index) => ownKickAt(index).at, make: ownKickAt },
  ]);
  const exits = mergeByRank(found.map(({ exits }) => exits));
  const kickGroups = [...found.flatMap((log) => log.kickGroups), ...ownGroups];
  const crashLoops = found.flatMap((log) => log.crashLoops).sort((a, b) => a.from - b.from);
  const pairing = tally(found, ownKicks, kickGroups, {
    notKnown: kindsNotKnown(records.logs),
    groupNoun: records.logs.find(({ format }) => format.groupNoun)?.format.groupNoun ?? "group",
  });

  // A stop that is over with the outage that it began with is that outage.
  const ownStops = stops.filter((stop) => {
    const gap = gaps[stop.gap ?? -1];
    return !gap?.finding || outlasts(stop, gap);
  });
  const episodes = [...gaps, ...ownStops].filter(({ finding }) => finding).length + bridgeOutages.length;
  const crashes = pairing.exits.crashed + sumBy(found, ({ loopsWithNoCrash }) => loopsWithNoCrash);
  const findings: Findings = {
    zone: options.zone,
    window,
    findings: episodes + crashes + pairing.kicks - pairing.routine,
    lead: null,
    session: options.session ?? null,
    gaps,
    bridgeOutages,
    stops,
    timeLost: timeLostTo(agentStops, gaps, window),
    lostJobs: lostJobsOf(agents.agents, kicks, window),
    kicks,
    exits,
    restarts: unloggedRestarts(unexplained, logs),
    crashLoops,
    actions: actionNotes(actions, window),
    pairing,
    timelines: finished.map(({ timeline }) => timeline),
    lanes: [],
    sessionCount: 0,
    inputs: records.inputs,
  };
  const exitGroups = found.flatMap((log) => log.exitGroups);
  const ranked = rankHeadlines(findings, [...kickGroups, ...exitGroups], options);
  findings.lead = ranked.find(({ kind }) => kind === "gap")?.index ?? null;
  const { lost = [], lastSeen } = gaps[findings.lead ?? -1] ?? {};
  const told = stopsToldBy(ranked.slice(0, SENTENCES), findings);
  const scope = { window, lost, lostAt: lastSeen ?? window.from, ownKicks, told, focus };
  Object.assign(findings, lanesOf(presences, agents.lanes(presences), logs, scope));

  const face = new ClockFace(options.zone);
  const patterns = findPatterns(findings, logs);
  const accounts = logs.map(({ account }) => account);
  const oddities = {
    clockSteps: accounts.flatMap(({ clockSteps }) => clockSteps),
    deaths: accounts.flatMap(({ incidents }) =>
      incidents.flatMap(({ cause, proves, from, evidence: [first] }) =>
        cause === "crash" && !proves && first.at > from ? first : [],
      ),
    ),
  };
  return {
    schema: 1,
    ...summarise(ranked, patterns, findings, face, options.minSilenceMs),
    ...findings,
    patterns: listPatterns(patterns, findings, face),
    excerpts: [],
    unknowns: [
      ...unreadParts(records.inputs),
      ...listUnknowns(findings, records.logs, face),
      ...agentUnknowns(findings),
      ...unseenStalls(records.journals, window),
    ],
    notes: [...records.notes, ...readingNotes(records, oddities)],
  };
}

/** A rule that never matched may simply be the wrong rule, unless it is the format's own and others did match. */
function kindsNotKnown(logs: readonly LogRecords[]): Pairing["notKnown"] {
  const shows = ({ events, format }: LogRecords, kind: "kick" | "exit") =>
    (format.rulesMayNotFit ? events.countOf(kind) : events.length) > 0;
  const isUnknown = (kind: "kick" | "exit") => logs.length > 0 && !logs.some((log) => shows(log, kind));
  return (["kicks", "exits"] as const).filter((kinds) => isUnknown(kinds === "kicks" ? "kick" : "exit"));
}

/** The processes that ticks saw replaced, and of which no log has a start or an exit. */
function unloggedRestarts(departures: Departure[], logs: ReadLog[]): Restart[] {
  if (!departures.some(({ replaced }) => replaced)) return [];
  const naming = indexBy(
    logs,
    ({ sessions }) => new Set(Array.from(sessions.keys, (key) => sessions.log.events.id(key))),
  );
  const isLogged = (session: string, from: number, to: number) =>
    naming
      .get(session)
      ?.some(({ account }) => account.search.firstEvent(["start", "exit"], from, to, new Set([session])));
  return departures
    .filter(({ replaced, session, after, at }) => replaced && !isLogged(session, after - SECOND, at + CLOCK_SKEW))
    .map(({ session, name, group, after, at, file, line }) => ({ session, name, group, after, by: at, file, line }));
}
