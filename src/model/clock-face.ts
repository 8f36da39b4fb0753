import { inZone, systemZoneName } from "./zone.js";

// The names are spelled here because asking Intl for them costs a tenth of a small report's time.
const WEEKDAYS = ["Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun"];
export const MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"];

const pad = (value: number) => String(value).padStart(2, "0");

/** Writes instants for people, in one zone. */
export class ClockFace {
  constructor(readonly zone: string = systemZoneName()) {}

  /** `02:10`, or `02:10:33` with seconds. */
  time(at: number, seconds = false): string {
    const local = inZone(at, this.zone);
    return `${pad(local.hour)}:${pad(local.minute)}${seconds ? `:${pad(local.second)}` : ""}`;
  }

  /** `28 Aug` */
  day(at: number): string {
    const local = inZone(at, this.zone);
    return `${local.day} ${MONTHS[local.month - 1]}`;
  }

  /** `Fri 28 Aug 2026` */
  date(at: number): string {
    const local = inZone(at, this.zone);
    return `${WEEKDAYS[local.weekday - 1]} ${this.day(at)} ${local.year}`;
  }

  /** `2026-08-28 02:10`, for tables. */
  stamp(at: number, seconds = false): string {
    const local = inZone(at, this.zone);
    return `${local.year}-${pad(local.month)}-${pad(local.day)} ${this.time(at, seconds)}`;
  }

  /** `02:10 on Fri 28 Aug 2026` */
  moment(at: number, seconds = false): string {
    return `${this.time(at, seconds)} on ${this.date(at)}`;
  }

  /** Two instants around a word, with a shared date said once: `02:10 and 02:15 on Fri 28 Aug 2026`. */
  range(from: number, word: string, to: number): string {
    const seconds = this.stamp(from) === this.stamp(to);
    const first = this.date(from) === this.date(to) ? this.time(from, seconds) : this.moment(from);
    return `${first} ${word} ${this.moment(to, seconds)}`;
  }
}

/** `02:10 on Fri 28 Aug 2026 (UTC)` */
export function formatInstant(at: number, zone?: string): string {
  const face = new ClockFace(zone);
  return `${face.moment(at)} (${face.zone})`;
}
