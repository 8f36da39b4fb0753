import type { LogRecords, Records } from "../../model/records.js";
import type { TextId } from "../../model/text-pool.js";
import { labelOf } from "../../wording/phrases.js";
import type { AnalysisOptions } from "../options.js";
import { type Ending, type Presence, presenceIn } from "../ticks/presence.js";
import { Incidents, type LogStory } from "../timeline/log-story.js";
import { type Draft, draftOfJournal, draftTimelines, type Extent, storiesByHome } from "../timeline/timelines.js";
import { Census } from "./census.js";
import { findSessions, focusJournal, successions } from "./focus.js";
import { runsInLog } from "./runs.js";
import { draftOfSession } from "./session-timeline.js";

/** The sessions that a report is about, which is all of them unless `--session` is given, and their timelines. */
export interface Cast {
  drafts: Draft[];
  seen: Presence[];
  endings: Ending[];
  logs: { log: LogRecords; census: Census; sessions: TextId[]; only?: Uint8Array }[];
  includes(session: string | undefined): boolean;
}

export function castOf(records: Records, stories: LogStory[], extent: Extent, options: AnalysisOptions): Cast {
  const { presences: seen, endings } = presenceIn(records.journals);
  const names = new Map(records.logs.length > 0 ? seen.map(({ session, name }) => [session, name]) : []);
  const logs = records.logs.map((log) => {
    const census = new Census(log, records.texts, names);
    return { log, census, sessions: census.sessions };
  });
  if (options.session === undefined) {
    return { drafts: draftTimelines(records, stories, extent, options), seen, endings, logs, includes: () => true };
  }

  const ids = findSessions(options.session, [
    ...seen,
    ...logs.flatMap(({ census, sessions }) => sessions.map((id) => census.who(id))),
  ]);
  const focused = logs.map(({ log, census, sessions: all }) => {
    const sessions = all.filter((id) => ids.has(census.id(id)));
    const only = new Uint8Array(records.texts.size);
    for (const id of sessions) only[id] = 1;
    return { log, census, sessions, only };
  });
  const homes = storiesByHome(stories, records);
  const fromTicks = records.journals.flatMap((whole) => {
    const journal = focusJournal(whole, ids);
    const own = (homes.get(whole) ?? []).map(withoutOthersLife);
    return journal.ticks.length > 0 ? draftOfJournal(journal, own, extent, options) : [];
  });
  const fromLogs = focused.flatMap(({ log, census, sessions }, index) => {
    const story = stories[index] as LogStory;
    const incidents = new Incidents([story]);
    const chains = successions(
      sessions.filter((id) => !names.has(census.id(id))),
      census,
    );
    return runsInLog(log, chains, records.texts.size).map((runs, place) => {
      const label = labelOf(census.who(chains[place]?.at(-1) ?? 0));
      return draftOfSession(story, incidents, runs, label, extent);
    });
  });
  return {
    drafts: [...fromTicks, ...fromLogs],
    seen: seen.filter(({ session }) => ids.has(session)),
    endings: endings.filter(({ session }) => ids.has(session)),
    logs: focused,
    includes: (session) => ids.has(session ?? ""),
  };
}

/** The log's outages concern every session, but another session's line is no sign of this one's life. */
function withoutOthersLife(story: LogStory): LogStory {
  const shutdowns = story.shutdowns.map((shutdown) => ({ ...shutdown, lastSeen: undefined, back: undefined }));
  const logins = story.logins.map((login) => ({ ...login, lastSeen: undefined }));
  return { ...story, shutdowns, logins, speaksForFleet: false };
}
