import { FixedOffsetZone } from "luxon";
import { LINE } from "../../model/event-table.js";
import type { Span } from "../../model/records.js";
import { groupBy } from "../../util/collections.js";
import { formatDuration } from "../../util/duration.js";
import { plural } from "../../util/text.js";
import { findZone } from "../../util/time.js";
import { Dating, type PlacedStreak } from "../time/dating.js";
import { LocalTimes } from "../time/local-times.js";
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

/** A log file whose events now hold instants. */
export interface DatedFile {
  file: ScannedFile;
  dated: Span[];
  activity: Span[];
  first: number;
  last: number;
}

/** Settles zones and years, and sets stray dates aside. */
export function dateFiles(files: ScannedFile[], options: TimeOptions, notes: Notes): DatedFile[] {
  const givenYears = spreadGivenYear(files, options.year);
  const timesByZone = new Map<string, LocalTimes>();
  return files.map((file) => {
    const { name, header, modifiedAt } = file.facts;
    const { streaks } = file.dated;
    const headerZone = options.zoneIsGiven ? undefined : header?.zone;
    const zone = headerZone ?? options.zone;
    const times = timesByZone.get(zone) ?? new LocalTimes(findZone(zone) ?? FixedOffsetZone.utcInstance);
    timesByZone.set(zone, times);
    if (streaks.some(({ clock }) => clock !== ZONED)) {
      notes.add("zone", `No zone in ${name}: read as ${zone}${headerZone ? ", from its header" : ""} (--tz).`);
    }

    const dateFrom = (year: number) => new Dating(streaks, times, year, options.now);
    let year = givenYears.get(file);
    if (streaks.some(({ clock }) => clock === YEARLESS)) {
      const found = year === undefined ? findYear(dateFrom, { header, modifiedAt, now: options.now }) : undefined;
      year ??= found?.year;
      notes.add(
        "year",
        `No year in ${name}: its first line is read as ${year}, ${found?.source ?? "as given"} (--year).`,
      );
    }
    const dating = dateFrom(year ?? 0);
    noteOddTimes(name, dating, notes);
    dateEvents(file, dating);
    const { events } = file;
    if (dating.isNewestFirst)
      events.reorder(Int32Array.from({ length: events.length }, (_, row) => events.length - 1 - row));
    const dated = spansOf(streaks, dating, name);
    return {
      file,
      dated,
      activity: file.format.isFleet ? spansOf(file.activity.streaks, dating, name) : dated,
      first: dated.reduce((least, span) => Math.min(least, span.first.at), Number.POSITIVE_INFINITY),
      last: dated.reduce((most, span) => Math.max(most, span.last.at), Number.NEGATIVE_INFINITY),
    };
  });
}

// `--year` is for the first line of a rotated set, whose later files can lie in the next year.
function spreadGivenYear(files: ScannedFile[], year: number | undefined): Map<ScannedFile, number> {
  const years = new Map<ScannedFile, number>();
  if (year === undefined) return years;
  const yearless = files.filter(({ dated }) => dated.streaks[0]?.clock === YEARLESS);
  for (const set of groupBy(yearless, ({ format }) => format).values()) {
    const ends = set.map(({ dated }) => ({
      first: dated.streaks[0]?.first ?? 0,
      last: dated.streaks.at(-1)?.latest ?? 0,
    }));
    const later = yearsIntoSet(ends);
    for (const [index, file] of set.entries()) years.set(file, year + (later[index] ?? 0));
  }
  return years;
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
    if (Number.isNaN(raw))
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
