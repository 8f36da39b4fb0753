import { basename, dirname, resolve } from "node:path";
import { compareText, groupBy } from "../../util/collections.js";
import type { LogFormat } from "../format.js";
import { EventTable, HOST, RULE, SESSION } from "../scan/event-table.js";
import { MOST_HOSTS } from "../scan/range-summary.js";
import { lazily } from "../scan/templates.js";
import { DISORDER } from "../time/streaks.js";
import type { DatedFile, LineSpans } from "./date-files.js";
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
}

type Extent = Pick<LineSpans, "first" | "last">;

const DATE = /(?:^|[._-]+)(?:(?:19|20)\d\d-?\d\d-?\d\d[\d_T:-]*|1\d{9}\b)/;
/** A booting host may not know its name yet, and other logs have a level or a tag in the host's place. */
const NO_NAME = /^(?:localhost(?:\..*)?|trace|debug|info|notice|warn(?:ing)?|error|fatal|crit(?:ical)?|\W.*)$/i;

/** The same for files that lie in one folder and share a format, and a name but for its dates and rotation suffixes. */
export function familyOf(path: string, { name, companions, isOneFamily }: LogFormat): string {
  if (isOneFamily) return name;
  // `worker-1.log` is no rotation of `worker.log`, as `worker.log.1` and `worker-20260828.log` are.
  const stem = basename(path)
    .replace(/\.gz$/, "")
    .replace(DATE, "")
    .replace(/\.(?:\d+|old|bak)(?=$|\.[a-z]+$)/, "");
  return [name, resolve(dirname(path)), companions ? stem.replace(companions, "/") : stem].join("\n");
}

/** Sorts files into logs, each one daemon's on one host, so that a busy one cannot hide another's silence. */
export function logsOf(files: readonly DatedFile[]): Log[] {
  const inOrder = files.toSorted((a, b) => a.first - b.first || compareText(a.file.input.file, b.file.input.file));
  return [...groupBy(inOrder, ({ file }) => file.family).values()].flatMap(rotationsOf).flatMap(byHost);
}

function rotationsOf(family: DatedFile[]): DatedFile[][] {
  const sets: DatedFile[][] = [];
  let furthest: { file: DatedFile; set: DatedFile[] } | undefined;
  for (const file of family) {
    const isCompanion = file.file.format.companions?.test(basename(file.file.input.file));
    const set = furthest && (isCompanion || !ranSideBySide(furthest.file, file)) ? furthest.set : [];
    if (set.push(file) === 1) sets.push(set);
    if (!furthest || file.last > furthest.file.last) furthest = { file, set };
  }
  return sets;
}

function ranSideBySide(earlier: DatedFile, later: DatedFile): boolean {
  const end = Math.min(earlier.last, later.last);
  if (follows(earlier, later, later.file.facts.dialect.longestStep)) return false;
  // Two copies of the same lines overlap too.
  const keysOf = ({ file: { events } }: DatedFile) =>
    Array.from({ length: events.length }, (_, row) => row)
      .filter((row) => events.get(row, SESSION) !== 0 && events.time(row) >= later.first && events.time(row) <= end)
      .map((row) => `${events.time(row)} ${events.get(row, RULE)} ${events.get(row, SESSION)}`);
  const [these, those] = [keysOf(earlier), keysOf(later)];
  if (these.length + those.length === 0) return earlier.file.facts.firstLine !== later.file.facts.firstLine;
  const known = new Set(these);
  return those.filter((key) => known.has(key)).length <= Math.max(these.length, those.length) / 2;
}

/** Whether the one took over from the other, with no more overlap than a handover has. */
function follows(earlier: Extent, later: Extent, slack: number): boolean {
  const overlap = earlier.last - later.first;
  return overlap <= 0 || overlap < Math.min(slack, (earlier.last - earlier.first) / 2, (later.last - later.first) / 2);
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
