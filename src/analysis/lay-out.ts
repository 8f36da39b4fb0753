import type { ActionRecord, JournalRecords, LogRecords, Records } from "../model/records.js";
import type { Who } from "../model/report.js";
import { indexBy } from "../util/collections.js";
import { shortLabel } from "../wording/select.js";
import type { AgentAccount } from "./agents/account.js";
import { Endings } from "./kicks/endings.js";
import { LogKicks } from "./kicks/list.js";
import { type Answers, findAnswers } from "./kicks/own-kicks.js";
import type { AnalysisOptions, Extent } from "./scope.js";
import { draftsOfSessions, findSessions, focusJournal } from "./sessions/focus.js";
import { LogSessions } from "./sessions/log-sessions.js";
import type { Presence } from "./ticks/presence.js";
import { accountOf, type LogAccount } from "./timeline/incidents.js";
import { journalsOfLogs, withIdsOf, withNamesakesApart } from "./timeline/joins.js";
import { draftTimelines, type TimelineDraft } from "./timeline/timelines.js";

/** What one log says of its sessions, of why they ended, of its fleet as a whole, and of the kicks in the window. */
export interface ReadLog {
  sessions: LogSessions;
  endings: Endings;
  account: LogAccount;
  found: LogKicks;
}

export interface Layout {
  logs: ReadLog[];
  drafts: TimelineDraft[];
  answers: Answers;
  /** The sessions that the report is about, if not all. */
  focus?: Set<string>;
}

const byId = (sessions: Who[]) => new Map(sessions.map((who) => [who.session, who]));

/** Settles which log belongs to which journal and which sessions the report is about, and drafts their timelines. */
export function layOut(
  { journals, logs, inputs }: Records,
  ownKicks: ActionRecord[],
  presences: Presence[],
  agents: AgentAccount,
  extent: Extent,
  options: AnalysisOptions,
): Layout {
  const homes = journalsOfLogs(logs, journals, options);
  const isJoined = homes.some(({ length }) => length > 0);
  const seen = isJoined || options.session !== undefined ? presences.flatMap((presence) => presence.everyone()) : [];
  const inJournals = byId(isJoined ? seen.map(({ session, name }) => ({ session, name, group: null })) : []);
  const inTranscripts = byId(agents.sessions);
  const inEither = new Map([...inTranscripts, ...inJournals]);
  const logsOfHost = indexBy(logs, ({ hosts }) => new Set(hosts));
  const groupOf = (index: number) => {
    const log = logs[index] as LogRecords;
    const host = log.hosts.at(-1);
    const isOwnHost = host !== undefined && logsOfHost.get(host)?.length === 1;
    const home = journals.length > 1 ? homes[index]?.[0] : undefined;
    return home?.label ?? (isOwnHost ? host : shortLabel(log, { inputs }));
  };
  const answers: Answers = new Map();
  const until = options.until === undefined ? undefined : extent.window.to;
  const renamed = logs.map((log, index) => withIdsOf(homes[index]?.[0], log));
  const read = withNamesakesApart(renamed, groupOf).map((log, index) => {
    const own = homes[index] ?? [];
    const sessions = new LogSessions(log, own.length > 0 ? inEither : inTranscripts);
    const endings = new Endings(log, options.withinMs, findAnswers(log, ownKicks, answers, options.withinMs));
    return { own, sessions, endings, account: accountOf(sessions, endings, options.minSilenceMs, until) };
  });
  const logsOfJournal = indexBy(read, ({ own }): (JournalRecords | undefined)[] =>
    own.length > 0 ? own : [undefined],
  );
  const accountsOf = (journal?: JournalRecords) => logsOfJournal.get(journal)?.map(({ account }) => account) ?? [];
  const joined = journals.map((journal) => ({ journal, accounts: accountsOf(journal) }));
  const withKicks = () =>
    read.map((log) => ({ ...log, found: new LogKicks(log.sessions, log.endings, extent.window) }));
  if (options.session === undefined) {
    const lone = accountsOf();
    return {
      logs: withKicks(),
      answers,
      drafts: agents.withTimeline(draftTimelines(joined, lone, extent, options)),
    };
  }

  const logged = read.flatMap(({ sessions }) => Array.from(sessions.keys, (key) => sessions.who(key)));
  const ids = findSessions(options.session, [...seen, ...logged, ...agents.sessions]);
  agents.focusOn(ids);
  const fromTicks = draftTimelines(
    joined.flatMap((own) => focusJournal(own, ids)),
    [],
    extent,
    options,
  );
  const fromLogs = read.flatMap((log) => {
    const { own, sessions } = log;
    sessions.focusOn(ids);
    return draftsOfSessions(
      log,
      [...sessions.keys].filter((key) => own.length === 0 || !inJournals.has(sessions.who(key).session)),
      extent,
    );
  });
  return {
    logs: withKicks(),
    drafts: agents.withTimeline([...fromTicks, ...fromLogs]),
    answers,
    focus: ids,
  };
}
