import { hostKey } from "../../domain/ticks.js";
import type { Events, SessionKey } from "../../model/event.js";
import type { JournalRecords, LogRecords } from "../../model/records.js";
import type { TimeWindow } from "../../model/report.js";
import { firstPassing, indexBy } from "../../util/collections.js";
import { type AnalysisOptions, isSameFleet } from "../scope.js";
import { everLive } from "../ticks/roster.js";

const folderOf = (file: string) => file.slice(0, file.lastIndexOf("/") + 1).replace(/^\.\//, "");
/** syslog leaves out a host's domain. */
const shortName = (host: string) => hostKey(host).replace(/(?<!^\d+)\..*/, "");

/** For each log, the journals that it belongs to: one, none, or several that recorded the same fleet. */
export function journalsOfLogs(
  logs: readonly LogRecords[],
  journals: readonly JournalRecords[],
  { fleet }: AnalysisOptions,
): JournalRecords[][] {
  if (journals.length === 0 || logs.length === 0) return logs.map(() => []);
  const ofSession = indexBy(journals, (journal) => sessionIdsIn(journal).keys());
  const ofHost = indexBy(journals, ({ host }) => (host === null ? [] : [shortName(host)]));
  const ofFolder = indexBy(journals, ({ ticks }) => [folderOf(ticks[0]?.file ?? "")]);
  const onHostOf = ({ hosts }: LogRecords) => [...new Set(hosts.flatMap((host) => ofHost.get(shortName(host)) ?? []))];
  const hasLogOfItsHost = new Set(logs.flatMap(onHostOf));
  const places = new Map(journals.map((journal, place) => [journal, place]));

  /** The journals that the log may belong to, each with how closely it is tied. */
  function tiesOf(log: LogRecords): [JournalRecords, number][] {
    const { events, files, format, hosts } = log;
    if (fleet) {
      const owners = [{ fleet: fleet.fleet }, fleet];
      return journals.map((journal) => [journal, owners.filter((owner) => isSameFleet(journal, owner)).length]);
    }
    const onHost = onHostOf(log);
    const ties = new Map(onHost.map((journal) => [journal, 1]));
    const add = (journal: JournalRecords) => ties.set(journal, (ties.get(journal) ?? 0) + 1);
    // Two hosts can run services of one name.
    const isFree = (journal: JournalRecords) => hosts.length === 0 || !hasLogOfItsHost.has(journal);
    for (let key = 1; key < events.sessionCount; key++) {
      const id = events.id(key);
      if (onHost.length > 0) onHost.filter((journal) => sessionIdsIn(journal).has(id)).forEach(add);
      else ofSession.get(id)?.filter(isFree).forEach(add);
    }
    const namesNothing = events.sessionCount === 1 && hosts.length === 0 && !format.rulesMayNotFit;
    if (namesNothing) ofFolder.get(folderOf(files[0] ?? ""))?.forEach(add);
    return [...ties];
  }

  return logs.map((log) => {
    const ties = tiesOf(log);
    const best = ties.reduce((most, [, tie]) => Math.max(most, tie), 1);
    const found = ties.filter(([, tie]) => tie === best).map(([journal]) => journal);
    found.sort((a, b) => (places.get(a) ?? 0) - (places.get(b) ?? 0));
    const isOneHost = found.every((journal) => isSameFleet({ host: journal.host }, { host: found[0]?.host }));
    return isOneHost ? found : [];
  });
}

const idsOfJournals = new WeakMap<JournalRecords, Map<string, string>>();

/** A journal's sessions, by their ids and by the bare names that a log has for those called `group:name`. */
function sessionIdsIn(journal: JournalRecords): Map<string, string> {
  const known = idsOfJournals.get(journal);
  if (known) return known;
  const ids = new Map(everLive(journal.ticks).map(({ id }) => [id, id]));
  idsOfJournals.set(journal, ids);
  for (const id of [...ids.keys()]) {
    const name = /^[^:]+:(\D.*)/.exec(id)?.[1];
    if (name && !ids.has(name)) ids.set(name, id);
  }
  return ids;
}

/** The log with its sessions under the ids that its journal has for them. */
export function withIdsOf(journal: JournalRecords | undefined, log: LogRecords): LogRecords {
  if (!journal) return log;
  const [{ events }, ids] = [log, sessionIdsIn(journal)];
  const renamed = new Map<string, string>();
  for (let key = 1; key < events.sessionCount; key++) {
    const [name, id] = [events.id(key), ids.get(events.id(key))];
    if (id !== undefined && id !== name) renamed.set(name, id);
  }
  if (renamed.size === 0) return log;
  const id = (key: SessionKey) => renamed.get(events.id(key)) ?? events.id(key);
  const nameOf = (key: SessionKey, own: string | null) => own ?? (renamed.has(events.id(key)) ? events.id(key) : null);
  const changes: Partial<Events> = {
    id,
    name: (row) => nameOf(events.session(row), events.name(row)),
    who: (key) => ({ ...events.who(key), session: id(key), name: nameOf(key, events.who(key).name) }),
  };
  return { ...log, events: Object.assign(Object.create(events), changes) };
}

/** The logs, with each session whose id another log has too in a group named for its own: one service on three hosts. */
export function withNamesakesApart(
  logs: readonly LogRecords[],
  groupOf: (index: number) => string,
): readonly LogRecords[] {
  if (logs.length < 2) return logs;
  const firstLogs = new Map<string, LogRecords>();
  const shared = new Set<string>();
  for (const log of logs.filter(({ keyless }) => !keyless)) {
    for (let key = 1; key < log.events.sessionCount; key++) {
      const id = log.events.id(key);
      if (!firstLogs.has(id)) firstLogs.set(id, log);
      else if (firstLogs.get(id) !== log) shared.add(id);
    }
  }
  if (shared.size === 0) return logs;
  return logs.map((log, index) => {
    const [{ events }, own] = [log, groupOf(index)];
    const grouped = (key: SessionKey, group: string | null) =>
      shared.has(events.id(key)) ? `${own}${group === null ? "" : `/${group}`}` : group;
    const changes: Partial<Events> = {
      group: (row) => grouped(events.session(row), events.group(row)),
      groupOf: (key) => grouped(key, events.groupOf(key)),
      who: (key) => ({ ...events.who(key), group: grouped(key, events.groupOf(key)) }),
    };
    return { ...log, events: Object.assign(Object.create(events), changes) };
  });
}

/** Tells how long records went on beside one that ends: the latest end of any that had begun by then. */
export function outlasting(records: readonly TimeWindow[]): (end: number) => number {
  const byStart = records.toSorted((a, b) => a.from - b.from);
  const reach: number[] = [];
  for (const { to } of byStart) reach.push(Math.max(to, reach.at(-1) ?? to));
  return (end) => Math.max(end, reach[firstPassing(byStart, ({ from }) => from >= end) - 1] ?? end);
}
