import { labelOf } from "../../model/phrases.js";
import type { LogRecords, Records } from "../../model/records.js";
import type { TextId } from "../../model/text-pool.js";
import type { AnalysisOptions } from "../options.js";
import type { LogStory } from "../timeline/log-story.js";
import { type Draft, draftOfJournal, draftTimelines, type Extent } from "../timeline/timelines.js";
import { Census } from "./census.js";
import { draftOfSession, findSessions, focusJournal } from "./focus.js";
import { type Ending, type Presence, presenceIn } from "./presence.js";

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
  const fromTicks = records.journals
    .map((journal) => focusJournal(journal, ids))
    .filter(({ ticks }) => ticks.length > 0)
    .map((journal) => draftOfJournal(journal, [], extent, options));
  const fromLogs = focused.flatMap(({ census, sessions }, index) =>
    sessions
      .filter((id) => !names.has(census.id(id)))
      .map((id) => draftOfSession(stories[index] as LogStory, id, labelOf(census.who(id)), records.texts.size, extent)),
  );
  return {
    drafts: [...fromTicks, ...fromLogs],
    seen: seen.filter(({ session }) => ids.has(session)),
    endings: endings.filter(({ session }) => ids.has(session)),
    logs: focused,
    includes: (session) => ids.has(session ?? ""),
  };
}
