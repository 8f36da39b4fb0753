import { HOUR } from "../../util/duration.js";
import { MONTHS } from "../../util/time.js";

/** A place, and the abbreviations that mean only its time, each with its hours ahead of UTC. */
const ZONES: Record<string, Record<string, number>> = {
  UTC: { UTC: 0, GMT: 0 },
  "Europe/London": { GMT: 0, BST: 1 },
  "Europe/Lisbon": { WET: 0, WEST: 1 },
  "Europe/Berlin": { CET: 1, CEST: 2, MEZ: 1, MESZ: 2 },
  "Europe/Helsinki": { EET: 2, EEST: 3 },
  "Europe/Moscow": { MSK: 3 },
  "Africa/Lagos": { WAT: 1 },
  "Africa/Johannesburg": { SAST: 2, CAT: 2 },
  "Africa/Nairobi": { EAT: 3 },
  "Asia/Karachi": { PKT: 5 },
  "Asia/Jakarta": { WIB: 7 },
  "Asia/Singapore": { SGT: 8, HKT: 8, AWST: 8 },
  "Asia/Tokyo": { JST: 9, KST: 9 },
  "Australia/Adelaide": { ACST: 9.5, ACDT: 10.5 },
  "Australia/Sydney": { AEST: 10, AEDT: 11 },
  "Pacific/Auckland": { NZST: 12, NZDT: 13 },
  "Pacific/Honolulu": { HST: -10 },
  "America/Anchorage": { AKST: -9, AKDT: -8 },
  "America/Los_Angeles": { PST: -8, PDT: -7 },
  "America/Denver": { MST: -7, MDT: -6 },
  "America/New_York": { EST: -5, EDT: -4 },
  "America/Sao_Paulo": { BRT: -3 },
};

/** Each of these has several meanings, or is the summer time of one that has. The zone in force settles them. */
export const UNCLEAR_ZONES = ["IST", "IDT", "CST", "CDT", "AST", "ADT"];

/** In milliseconds ahead of UTC. */
export const ZONE_OFFSETS = new Map(
  Object.values(ZONES).flatMap((names) => Object.entries(names).map(([name, hours]) => [name, hours * HOUR] as const)),
);

/** The zone that uses all of these abbreviations. */
export const zoneUsing = (names: string[]): string | undefined =>
  Object.entries(ZONES).find(([, own]) => names.every((name) => name in own))?.[0];

/** A month's name in any alphabet, or its number with the sign for "month". */
export const MONTH_NAME = String.raw`(?:[A-Za-z\u00c0-\u1fff]{3,12}\.?|\d\d?[月월])`;

const LOCALES = "en de fr es pt it nl sv da nb fi pl cs sk hu ro tr el ru uk bg ca id et lv sl".split(" ");
let monthsByStart: Map<string, number> | undefined;

/** From 1 to 12, or 0 for a word that names no one month. Intl is slow, so it is asked only about foreign words. */
export function monthNumber(word: string): number {
  const name = word.toLowerCase().replace(".", "");
  const usual = Number.parseInt(name, 10) || MONTHS.findIndex((month) => month.toLowerCase() === name) + 1;
  if (usual > 0) return usual;
  monthsByStart ??= listMonths();
  return monthsByStart.get(name) ?? 0;
}

// Programs cut the names at different lengths, so every start of a name counts.
function listMonths(): Map<string, number> {
  const months = new Map<string, number>();
  const styles = [{ month: "long" }, { month: "short", day: "numeric" }] as const;
  for (const format of LOCALES.flatMap((locale) => styles.map((style) => new Intl.DateTimeFormat(locale, style)))) {
    for (let month = 1; month <= 12; month++) {
      const parts = format.formatToParts(Date.UTC(2000, month - 1, 15));
      const name = parts.find(({ type }) => type === "month")?.value.toLowerCase() ?? "";
      for (let start = name; start.length >= 3; start = start.slice(0, -1))
        months.set(start, (months.get(start) ?? month) === month ? month : 0);
    }
  }
  return months;
}
