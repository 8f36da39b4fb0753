import { HOUR } from "../../util/duration.js";

/** What journalctl's first line tells. Times are the wall clock's, as if it were UTC. */
export interface LogHeader {
  begins: number;
  ends?: number;
  /** Absent when the abbreviation could mean several zones, as CST and IST can. */
  zone?: string;
}

const ZONES: [RegExp, string][] = [
  [/^(?:UTC|GMT)$/, "UTC"],
  [/^CES?T$/, "Europe/Berlin"],
  [/^EES?T$/, "Europe/Helsinki"],
  [/^E[SD]T$/, "America/New_York"],
  [/^P[SD]T$/, "America/Los_Angeles"],
  [/^JST$/, "Asia/Tokyo"],
];
const STAMP = String.raw`\S+ (\d{4}-\d\d-\d\d) ([\d:]{8}) ([^\s,.]+)`;
const HEADER = new RegExp(`-- (?:Logs begin|Journal begins) at ${STAMP}(?:, ends? at ${STAMP})?`);

/** A header and a year-less line can be an hour apart around a change of the clocks. */
export const HEADER_SLACK = 2 * HOUR;

export function readHeader(text: string): LogHeader | undefined {
  const [, date, time, abbreviation = "", endDate, endTime, endAbbreviation = abbreviation] = HEADER.exec(text) ?? [];
  const begins = Date.parse(`${date}T${time}Z`);
  if (Number.isNaN(begins)) return undefined;
  const zone = ZONES.find(([pattern]) => pattern.test(abbreviation) && pattern.test(endAbbreviation))?.[1];
  const offset = abbreviation === endAbbreviation ? /^([+-]\d\d)(\d\d)?$/.exec(abbreviation) : null;
  return {
    begins,
    ends: Date.parse(`${endDate}T${endTime}Z`) || undefined,
    zone: offset ? `${offset[1]}:${offset[2] ?? "00"}` : zone,
  };
}
