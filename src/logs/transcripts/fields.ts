// Records change from release to release, so each field is checked as it is taken, and one of another type is absent.
// A schema would do the same, at more than the cost of parsing the line.

export type Fields = Readonly<Record<string, unknown>>;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

export const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
export const listOf = (value: unknown): Fields[] => (Array.isArray(value) ? value.filter(isFields) : []);
export const textOf = (value: unknown): string => (typeof value === "string" ? value : "");

/** An id can reach a report, so it must look like one. */
export const idOf = (value: unknown): string | undefined =>
  typeof value === "string" && /^[\w-]{1,64}$/.test(value) ? value : undefined;

/** Seconds since 1970, as an instant. */
export const epochOf = (value: unknown): number | undefined =>
  typeof value === "number" && value > 1e9 && value < 4e9 ? Math.round(value * 1000) : undefined;

export const httpStatusOf = (value: unknown): string | undefined =>
  typeof value === "number" && /^[45]\d\d$/.test(String(value)) ? `HTTP ${value}` : undefined;

const NEXT_RECORD = /(?=\{"(?:timestamp|parentUuid)":)/;

/** The records on a line. A crash can leave two on one, or half of one before a whole one, or NULs. */
export function recordsOn(line: string): { records: Fields[]; isDamaged: boolean } {
  const whole = parse(line.trim());
  if (whole) return { records: [whole], isDamaged: false };
  const pieces = line.split(/\0+/).flatMap((part) => part.split(NEXT_RECORD));
  const records = pieces.map((piece) => parse(piece.trim())).filter(isFields);
  return { records, isDamaged: records.length < pieces.length };
}

function parse(text: string): Fields | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isFields(value) ? value : undefined;
  } catch {
    return undefined;
  }
}
