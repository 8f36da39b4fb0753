import type { Cause } from "../../model/causes.js";
import { MINUTE } from "../../util/duration.js";
import { findZone, MONTHS } from "../../util/time.js";
import { ZoneOffsets } from "../../util/zone-offsets.js";
import { epochOf, type Fields, fieldsOf, httpStatusOf, textOf } from "./fields.js";
import type { Trouble } from "./story.js";

const THROTTLING = /temporarily limiting requests|Request rejected \(429\)|^API Error: (?:429|Rate limit)/i;

/** The first that fits, by the line's `error` or by its text. All the rest are API errors. */
const KINDS: [Cause, code: string | null, wording: RegExp][] = [
  [
    "login",
    "authentication_failed",
    /OAuth token (?:has expired|revoked)|run \/login|Login expired|Not logged in|Invalid API key/i,
  ],
  ["context-full", null, /Prompt is too long/i],
  ["billing", "billing_error", /Credit balance is too low/i],
  ["api-error", null, THROTTLING],
  [
    "usage-limit",
    "rate_limit",
    /^(?:Claude AI usage|[\w -]{0,24}) ?limit reached(?:\||$| [·∙])|^You['’]ve hit your [\w -]{0,24}limit|out of extra usage/i,
  ],
];

const LIMITS = ["5-hour", "session", "weekly", "monthly spend"];
const RESET = /resets (?:([A-Z][a-z]{2}) (\d{1,2})(?:,| at) )?(\d{1,2})(?::(\d\d))? ?([ap])m(?: \(([\w/+-]{1,40})\))?/;

/** What an error line means. None of its text is kept: an API's message can quote a prompt or a proxy's address. */
export function troubleOf(record: Fields, text: string, at: number, zone: string): Trouble {
  const [cause = "api-error"] =
    KINDS.find(([, code, wording]) => code === textOf(record.error) || wording.test(text)) ?? [];
  if (cause === "api-error")
    return { cause, detail: httpStatusOf(record.apiErrorStatus ?? Number(/^API Error: (\d{3})\b/.exec(text)?.[1])) };
  if (cause !== "usage-limit") return { cause };
  const limit = LIMITS.find((name) => text.toLowerCase().includes(`${name} limit`));
  const stated = epochOf(fieldsOf(record.quotaLimits).resetsAt) ?? epochOf(Number(/\|(\d+)/.exec(text)?.[1]));
  return { cause, detail: limit && `the ${limit} limit`, resetAt: stated ?? nextReset(text, at, zone) };
}

/** The next occurrence of "resets 2pm (Asia/Tokyo)" or "resets Jun 3 at 4pm". */
function nextReset(text: string, at: number, fallbackZone: string): number | undefined {
  const [, month, day, hour, minute = 0, half, zoneName = fallbackZone] = RESET.exec(text) ?? [];
  const zone = hour && findZone(zoneName);
  if (!zone || (month && !MONTHS.includes(month))) return undefined;
  // The sums are done on the wall clock's time, as if it were UTC.
  const offsets = ZoneOffsets.of(zone);
  const offset = offsets.at(at);
  const wall = new Date(at + offset);
  if (month) wall.setUTCMonth(MONTHS.indexOf(month), Number(day));
  wall.setUTCHours((Number(hour) % 12) + (half === "p" ? 12 : 0), Number(minute), 0, 0);
  // An error can be written a moment after the minute that it names.
  const hasPassed = wall.getTime() - offset <= at - MINUTE;
  if (hasPassed && month) wall.setUTCFullYear(wall.getUTCFullYear() + 1);
  else if (hasPassed) wall.setUTCDate(wall.getUTCDate() + 1);
  return wall.getTime() - offsets.at(wall.getTime() - offset);
}
