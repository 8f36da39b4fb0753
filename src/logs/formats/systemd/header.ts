import { zoneUsing } from "../../time/names.js";
import type { LogHeader } from "../../time/year.js";

const STAMP = String.raw`\S+ (\d{4}-\d\d-\d\d) ([\d:]{8}) ([^\s,.]+)`;
const HEADER = new RegExp(`-- (?:Logs begin|Journal begins) at ${STAMP}(?:, ends? at ${STAMP})?`);

/** Reads the first line that journalctl prints. */
export function readHeader(text: string): LogHeader | undefined {
  const [, date, time, abbreviation = "", endDate, endTime, endAbbreviation = abbreviation] = HEADER.exec(text) ?? [];
  const begins = Date.parse(`${date}T${time}Z`);
  if (Number.isNaN(begins)) return undefined;
  const zone = zoneUsing([abbreviation, endAbbreviation]);
  const offset = abbreviation === endAbbreviation ? /^([+-]\d\d)(\d\d)?$/.exec(abbreviation) : null;
  return {
    begins,
    ends: Date.parse(`${endDate}T${endTime}Z`) || undefined,
    zone: offset ? `${offset[1]}:${offset[2] ?? "00"}` : zone,
  };
}
