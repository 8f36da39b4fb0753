import { FixedOffsetZone } from "luxon";
import type { Span } from "../../model/records.js";
import { firstPassing, groupBy, sumBy } from "../../util/collections.js";
import { DAY, formatDuration } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import { findZone } from "../../util/time.js";
import { LINE } from "../scan/event-table.js";
import type { LineTimes } from "../scan/range-summary.js";
import { Dating, type PlacedStreak } from "../time/dating.js";
import { LocalTimes } from "../time/local-times.js";
import { UNCLEAR_ZONES } from "../time/names.js";
import { UNDATED } from "../time/stamp-finder.js";
import { YEARLESS, ZONED } from "../time/stamp-reader.js";
import { DISORDER, type Streak } from "../time/streaks.js";
import { findYear, yearsIntoSet } from "../time/year.js";
import type { Notes } from "./notes.js";
import type { ScannedFile } from "./scanned-file.js";

export interface TimeOptions {
  /** For stamps that name no zone. */
  zone: string;
  /** The user gave the zone, so a log's header does not override it. */
  zoneIsGiven: boolean;
  year?: number;
  now: number;
}

/** When some lines were written, as instants. */
export interface LineSpans {
  dated: Span[];
  activity: Span[];
  first: number;
  last: number;
}

/** A log file whose events now hold instants. */
export interface DatedFile extends LineSpans {
  file: ScannedFile;
  /** Dates some of its lines, such as one host's. */
  date(lines: LineTimes): LineSpans;
}

/** So many lines with unread stamps, inside one silence, are the log going on in another spelling. */
const MOST_UNDATED = 9;
const UNCLEAR_ZONE = new RegExp(String.raw`:\d\d(?:[.,]\d+)?(?:\s[AP]M)? (${UNCLEAR_ZONES.join("|")})\b`);

/** Why a file's silences and ends cannot be trusted: lines with stamps that could not be read lie in them. */
export function whyUndatable({ events, dated: { streaks }, facts }: ScannedFile): string | undefined {
  if (!events.mayHold((rule) => rule === UNDATED)) return undefined;
  const lines: number[] = [];
  for (let row = 0; row < events.length; row++) if (events.rule(row) === UNDATED) lines.push(events.get(row, LINE));
  const isMost =
    lines.length >
    Math.max(
      2,
      sumBy(streaks, ({ count }) => count),
    );
  for (const [index, group] of groupBy(lines, (line) => firstPassing(streaks, ({ firstLine }) => firstLine > line))) {
    const [before, after] = [streaks[index - 1], streaks[index]];
    const outside = group.filter((line) => line > Math.max(before?.latestLine ?? 0, before?.earliestLine ?? 0));
    const isSilence = before && after && Math.abs(after.first - before.last) >= facts.dialect.longestStep;
    const isEnd = !before || !after;
    if (isSilence ? outside.length > (isMost ? 0 : MOST_UNDATED) : isEnd && isMost && outside.length > 2)
      return `${plural(lines.length, "line")} with a stamp cannot be dated as the others are, such as line ${outside[0]}, so a silence could be false; split the file, or pass --format dated to skip them`;
  }
  return undefined;
}

/** Settles zones and years, and sets stray dates aside. */
export function dateFiles(files: ScannedFile[], options: TimeOptions, notes: Notes): DatedFile[] {
  const timesByZone = new Map<string, LocalTimes>();
  const headerZoneOf = ({ facts }: ScannedFile) => (options.zoneIsGiven ? undefined : facts.header?.zone);
  const dateFrom = (file: ScannedFile, year: number) => {
    const zone = headerZoneOf(file) ?? options.zone;
    const times = timesByZone.get(zone) ?? new LocalTimes(findZone(zone) ?? FixedOffsetZone.utcInstance);
    timesByZone.set(zone, times);
    return new Dating(file.dated.streaks, times, year, options.now);
  };
  const years = firstYears(files, options, dateFrom);
  return files.map((file) => {
    const { name, firstLine } = file.facts;
    const { streaks } = file.dated;
    if (streaks.some(({ clock }) => clock !== ZONED)) {
      const [headerZone, unclear] = [headerZoneOf(file), UNCLEAR_ZONE.exec(firstLine)?.[1]];
      const lack = unclear ? `${unclear} in ${name} could mean several zones` : `No zone in ${name}`;
      notes.add("zone", `${lack}: read as ${headerZone ? `${headerZone}, from its header` : options.zone} (--tz).`);
    }
    const found = years.get(file);
    if (found)
      notes.add("year", `No year in ${name}: its first line is read as ${found.year}, ${found.source} (--year).`);
    const dating = dateFrom(file, found?.year ?? 0);
    noteOddTimes(name, dating, notes);
    dateEvents(file, dating);
    const { events } = file;
    if (dating.isNewestFirst)
      events.reorder(Int32Array.from({ length: events.length }, (_, row) => events.length - 1 - row));
    const date = (lines: LineTimes): LineSpans => {
      const dated = spansOf(lines.dated.streaks, dating, name);
      return {
        dated,
        activity: file.format.runsAgents ? spansOf(lines.activity.streaks, dating, name) : dated,
        first: dated.reduce((least, span) => Math.min(least, span.first.at), Number.POSITIVE_INFINITY),
        last: dated.reduce((most, span) => Math.max(most, span.last.at), Number.NEGATIVE_INFINITY),
      };
    };
    return { file, date, ...date(file) };
  });
}

/** The year of each year-less file's first line. Later files of a set can lie in the year after its first. */
function firstYears(
  files: ScannedFile[],
  { year: given, now }: TimeOptions,
  dateFrom: (file: ScannedFile, year: number) => Dating,
): Map<ScannedFile, { year: number; source: string }> {
  const yearless = files.filter(({ dated }) => dated.streaks.some(({ clock }) => clock === YEARLESS));
  const sets = groupBy(yearless, (file) => (given === undefined ? file.family : file.format.name));
  return new Map(
    [...sets.values()].flatMap((set) => {
      const later = yearsIntoSet(set.map(({ dated }) => dated.streaks.filter(({ clock }) => clock === YEARLESS)));
      const members = set.map((file, index) => {
        const offset = later[index] ?? 0;
        const found =
          given === undefined
            ? findYear((year) => dateFrom(file, year), { ...file.facts, now })
            : { year: given + offset, source: "as given" };
        return { file, offset, ...found };
      });
      // A file cannot be later than its place before a newer one, though it can be years earlier.
      const newestFirst = members.toSorted((a, b) => b.file.facts.modifiedAt - a.file.facts.modifiedAt);
      const bounds: number[] = [];
      for (const { year, offset } of newestFirst) bounds.push(Math.min(year - offset, bounds.at(-1) ?? year));
      return members.map(({ file, offset, year, source }) => {
        const newer = firstPassing(newestFirst, (other) => other.file.facts.modifiedAt <= file.facts.modifiedAt - DAY);
        const latest = file.facts.header ? year : Math.min(year, (bounds[newer - 1] ?? year) + offset);
        return [
          file,
          { year: latest, source: latest === year ? source : "to fit the other files of its log" },
        ] as const;
      });
    }),
  );
}

function dateEvents({ events }: ScannedFile, dating: Dating): void {
  const { placed } = dating;
  if (events.isInOrder && placed.every(({ streak, stray }) => streak.clock === ZONED && !stray)) return;
  events.isInOrder = true;
  let index = 0;
  for (let row = 0; row < events.length; row++) {
    const line = events.get(row, LINE);
    while (index + 1 < placed.length && (placed[index + 1] as PlacedStreak).streak.firstLine <= line) index++;
    const streak = placed[index] as PlacedStreak;
    const raw = events.time(row);
    if (events.rule(row) === UNDATED) {
      events.at[row] = row > 0 ? events.time(row - 1) : Number.NEGATIVE_INFINITY;
      events.drop(row);
    } else if (Number.isNaN(raw))
      events.at[row] = streak.streak.firstLine > line ? streak.first : (placed[index + 1]?.first ?? streak.last);
    else if (streak.stray && events.rule(row).kind !== "hint") events.drop(row);
    else if (streak.streak.clock !== ZONED) events.at[row] = dating.instant(raw, streak);
    if (row > 0 && events.time(row) < events.time(row - 1)) events.isInOrder = false;
  }
}

function spansOf(streaks: readonly Streak[], dating: Dating, file: string): Span[] {
  return streaks.flatMap((streak) => {
    const [first, last] = [streak.earliestLine, streak.latestLine].map((line) => dating.placed[dating.indexAt(line)]);
    if (!first || !last || first.stray || last.stray) return [];
    return {
      first: { at: dating.instant(streak.earliest, first), file, line: streak.earliestLine },
      last: { at: dating.instant(streak.latest, last), file, line: streak.latestLine },
    };
  });
}

function noteOddTimes(name: string, { placed, isNewestFirst }: Dating, notes: Notes): void {
  if (isNewestFirst)
    notes.add("order", `The lines of ${name} run from newest to oldest, and are read the other way round.`);
  let before: PlacedStreak | undefined;
  for (const streak of placed) {
    const place = `${name}:${streak.streak.firstLine}`;
    if (streak.stray) {
      const date = new Date(streak.first).toISOString().slice(streak.streak.clock === YEARLESS ? 5 : 0, 10);
      notes.add(
        "stray",
        `Set aside ${plural(streak.streak.count, "line")} dated ${date}, far from the lines around (${place}).`,
      );
      continue;
    }
    const stepBack = (before?.last ?? streak.first) - streak.first;
    if (stepBack >= DISORDER && !isNewestFirst)
      notes.add("step back", `The time steps back by ${formatDuration(stepBack)} at ${place}.`);
    before = streak;
  }
}
