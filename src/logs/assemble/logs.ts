import { compareText, groupBy } from "../../util/collections.js";
import { EventTable, HOST } from "../scan/event-table.js";
import { MOST_HOSTS } from "../scan/range-summary.js";
import { lazily } from "../scan/templates.js";
import { DISORDER } from "../time/streaks.js";
import type { DatedFile, LineSpans } from "./date-files.js";
import type { LeftOut } from "./left-out.js";
import type { Notes } from "./notes.js";
import { follows, rotationsOf } from "./rotations.js";
import type { ScannedFile } from "./scanned-file.js";

/** A file's share in a log: all its lines, or one host's. */
export interface Part extends LineSpans {
  file: ScannedFile;
  events: EventTable;
}

export interface Log {
  /** Oldest first. */
  parts: Part[];
  hosts: string[];
  /** What tells it from the other logs in the same files. */
  qualifier?: string;
  isCutShort?: boolean;
}

/** A booting host may not know its name yet, and other logs have a level or a tag in the host's place. */
const NO_NAME = /^(?:localhost(?:\..*)?|trace|debug|info|notice|warn(?:ing)?|error|fatal|crit(?:ical)?|\W.*)$/i;

/** Sorts files into logs, each one daemon's on one host, so that a busy one cannot hide another's silence. */
export function logsOf(files: readonly DatedFile[], leftOut: LeftOut, notes: Notes): Log[] {
  const inOrder = files.toSorted((a, b) => a.first - b.first || compareText(a.file.input.file, b.file.input.file));
  return rotationsOf(inOrder, leftOut, notes).flatMap(({ files, isCutShort }) =>
    byHost(files).map((log) => ({ ...log, isCutShort })),
  );
}

interface Share extends Part {
  host: string;
  rows(): number[];
}

/** Hosts whose lines interleave have a log each. A name that replaces another is the same host. */
function byHost(files: DatedFile[]): Log[] {
  const shares = files.flatMap(sharesOf);
  const names = new Set(shares.map(({ host }) => host));
  // syslog and journald can write one host's name with and without its domain.
  const byName = groupBy(shares, ({ host }) => [host.replace(/\..*/, "")].find((short) => names.has(short)) ?? host);
  const hosts = [...byName]
    .filter(([name, own]) => !NO_NAME.test(name) && (byName.size === 1 || !isSlip(own)))
    .map(([name, own]) => ({
      name,
      first: own.reduce((least, { first }) => Math.min(least, first), Number.POSITIVE_INFINITY),
      last: own.reduce((most, { last }) => Math.max(most, last), Number.NEGATIVE_INFINITY),
    }))
    .sort((a, b) => a.first - b.first || a.last - b.last);
  const isMachine = !files[0]?.file.facts.dialect.prefix?.namesService;
  const isRenamed = hosts.every((host, index) => index === 0 || follows(hosts[index - 1] ?? host, host, DISORDER));
  if (hosts.length < 2 || (isRenamed && isMachine) || names.size >= MOST_HOSTS) {
    const parts = files.map((file) => ({ ...file, events: file.file.events }));
    return [{ parts, hosts: isMachine ? hosts.map(({ name }) => name) : [] }];
  }
  return [...byName].map(([name, own]) => ({
    hosts: isMachine ? [name] : [],
    qualifier: name,
    parts: own.map((share) => {
      const events = new EventTable(share.file.format.rules, share.events.texts, 0);
      events.reorder(share.rows(), share.events);
      return { ...share, events };
    }),
  }));
}

function sharesOf({ file, date }: DatedFile): Share[] {
  const { events } = file;
  const rowsByHost = lazily(() => groupBy(Array(events.length).keys(), (row) => events.get(row, HOST)));
  return [...file.hosts].flatMap(([id, lines]) => {
    const share = { file, events, host: events.texts.text(id), rows: () => rowsByHost().get(id) ?? [], ...date(lines) };
    return share.dated.length > 0 ? share : [];
  });
}

/** A name on one line that tells of nothing is more likely damage than a host. */
function isSlip([share, ...more]: Share[]): boolean {
  const lines = new Set(share?.dated.slice(0, 2).flatMap(({ first, last }) => [first.line, last.line]));
  return more.length === 0 && lines.size === 1 && !share?.rows().some((row) => share.events.rule(row).kind !== "hint");
}
