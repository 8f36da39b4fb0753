import { DAY } from "../util/duration.js";

const TWO_DIGITS = Array.from({ length: 60 }, (_, value) => String(value).padStart(2, "0"));
let knownDay = Number.NaN;
let knownDate = "";

/** What `toISOString()` prints, several times faster for instants that come in order. */
export function isoInstant(at: number): string {
  const day = Math.floor(at / DAY);
  if (day !== knownDay) {
    knownDay = day;
    knownDate = new Date(day * DAY).toISOString().slice(0, -13);
  }
  const ms = Math.floor(at - day * DAY);
  const seconds = (ms / 1000) | 0;
  const time = `${TWO_DIGITS[(seconds / 3600) | 0]}:${TWO_DIGITS[((seconds / 60) | 0) % 60]}:${TWO_DIGITS[seconds % 60]}`;
  return `${knownDate}${time}.${String(1000 + (ms % 1000)).slice(1)}Z`;
}
