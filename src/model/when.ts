import { DateTime } from "luxon";
import { parseDuration } from "./duration.js";
import { findZone, LOCALE, systemZoneName } from "./zone.js";

export interface WhenContext {
  now: number;
  /** For a time that names no offset. The default is the system's. */
  zone?: string;
  /** Which way a span such as `36h` runs from now. */
  spans: "ago" | "ahead";
}

/** Reads an ISO time, a date, `now` or a span. */
export function parseWhen(text: string, { now, zone, spans }: WhenContext): number | undefined {
  if (text.toLowerCase() === "now") return now;
  const span = parseDuration(text);
  if (span !== undefined) return spans === "ago" ? now - span : now + span;
  // ISO 8601 would also take a bare "36" or "2026", which nobody means as a time.
  if (!/^\d{4}-\d\d-\d\d/.test(text)) return undefined;
  const iso = text.replace(/^(.{10}) /, "$1T").replace(/ ?UTC$/i, "Z");
  const parsed = DateTime.fromISO(iso, { zone: findZone(zone ?? systemZoneName()), locale: LOCALE });
  return parsed.isValid ? parsed.toMillis() : undefined;
}
