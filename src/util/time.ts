import { DateTime, FixedOffsetZone, IANAZone, SystemZone, type Zone } from "luxon";
import { MINUTE, parseDuration } from "./duration.js";
import { ZoneOffsets } from "./zone-offsets.js";

/** Naming a locale keeps luxon from asking ICU for the system's, which is slow. */
export const LOCALE = "en-US";

/** Reads an IANA name, `UTC`, or an offset such as `+02:00`. */
export function findZone(name: string): Zone | undefined {
  if (/^(?:z|gmt|etc\/utc)$/i.test(name)) return FixedOffsetZone.utcInstance;
  const fixed: Zone | null = FixedOffsetZone.parseSpecifier(/^[+-]/.test(name) ? `UTC${name}` : name);
  const zone = fixed ?? IANAZone.create(name);
  return zone.isValid ? zone : undefined;
}

export const offsetsOf = (name: string): ZoneOffsets => ZoneOffsets.of(findZone(name) ?? FixedOffsetZone.utcInstance);

export function systemZoneName(): string {
  // The C library takes a zone's file as well as its name, and ICU does not.
  const [, inPath] = /^:?\/.*\/zoneinfo[^/]*\/(?:posix\/|right\/)?(.+)/.exec(process.env.TZ ?? "") ?? [];
  const name: string | undefined = inPath ?? (process.env.TZ === "UTC" ? "UTC" : SystemZone.instance.name);
  // ICU has no name for a POSIX rule such as `TZ=XYZ-3`, though Node applies its offset.
  return name && findZone(name) ? name : FixedOffsetZone.instance(-new Date().getTimezoneOffset()).name;
}

export const inZone = (at: number, zone: string): DateTime =>
  DateTime.fromMillis(at, { zone: findZone(zone), locale: LOCALE });

// The names are spelled here because asking Intl for them costs a tenth of a small report's time.
const WEEKDAYS = ["Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"];
export const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const pad = (value: number) => String(value).padStart(2, "0");

/** Writes instants for people, in one zone. */
export class ClockFace {
  private readonly offsets: ZoneOffsets;

  constructor(readonly zone: string = systemZoneName()) {
    this.offsets = offsetsOf(zone);
  }

  /** A date whose fields in UTC are those of the zone's clocks. */
  private local(at: number): Date {
    return new Date(at + this.offsets.at(at));
  }

  /** `02:10`, or `02:10:33` with seconds. */
  time(at: number, seconds = false): string {
    const local = this.local(at);
    return `${pad(local.getUTCHours())}:${pad(local.getUTCMinutes())}${seconds ? `:${pad(local.getUTCSeconds())}` : ""}`;
  }

  /** `28 Aug` */
  day(at: number): string {
    const local = this.local(at);
    return `${local.getUTCDate()} ${MONTHS[local.getUTCMonth()]}`;
  }

  /** `Fri 28 Aug 2026` */
  date(at: number): string {
    const local = this.local(at);
    return `${WEEKDAYS[local.getUTCDay()]} ${this.day(at)} ${local.getUTCFullYear()}`;
  }

  /** `2026-08-28 02:10`, for tables. */
  stamp(at: number, seconds = false): string {
    const local = this.local(at);
    return `${local.getUTCFullYear()}-${pad(local.getUTCMonth() + 1)}-${pad(local.getUTCDate())} ${this.time(at, seconds)}`;
  }

  /** `02:10 on Fri 28 Aug 2026` */
  moment(at: number, seconds = false): string {
    return `${this.time(at, seconds)} on ${this.date(at)}`;
  }

  /** ` +02:00`, for an instant that is shown beside others from across a change of the clocks. Otherwise nothing. */
  offsetAmong(at: number, others: readonly number[]): string {
    const offset = this.offsets.at(at);
    const isShifted = others.some((other) => this.offsets.at(other) !== offset);
    return isShifted ? ` ${FixedOffsetZone.instance(offset / MINUTE).formatOffset(at, "short")}` : "";
  }

  /** Instants that are read together: `2026-08-28 02:10`, `14:51`. A date is not repeated, and none stays none. */
  stamps(instants: readonly (number | null)[], seconds = false): (string | null)[] {
    const known = instants.filter((at) => at !== null);
    let said = "";
    return instants.map((at) => {
      if (at === null) return null;
      const [date = "", time] = this.stamp(at, seconds).split(" ");
      const text = `${date === said ? "" : `${date} `}${time}${this.offsetAmong(at, known)}`;
      said = date;
      return text;
    });
  }

  /** Two instants around a word, with a shared date said once: `02:10 and 02:15 on Fri 28 Aug 2026`. */
  range(from: number, word: string, to: number): string {
    const seconds = this.stamp(from) === this.stamp(to);
    if (this.date(from) !== this.date(to)) return `${this.moment(from)} ${word} ${this.moment(to)}`;
    return `${this.times(from, word, to, seconds)} on ${this.date(to)}`;
  }

  /** `02:10 and 02:15`, for two instants on one day. */
  times(from: number, word: string, to: number, seconds = false): string {
    return [from, to].map((at) => this.time(at, seconds) + this.offsetAmong(at, [from, to])).join(` ${word} `);
  }
}

/** `02:10 on Fri 28 Aug 2026 (UTC)` */
export function formatInstant(at: number): string {
  const face = new ClockFace();
  return `${face.moment(at)} (${face.zone})`;
}

export const isoOrNull = (at: number | null | undefined): string | null =>
  typeof at === "number" ? new Date(at).toISOString() : null;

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
