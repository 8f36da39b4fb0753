import { DateTime } from "luxon";
import type { Cause } from "../../model/causes.js";
import { MINUTE } from "../../util/duration.js";
import { findZone, inZone, MONTHS } from "../../util/time.js";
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
  const [, month, day, hour, minute = 0, half, zone = fallbackZone] = RESET.exec(text) ?? [];
  if (!hour || !findZone(zone)) return undefined;
  const time = { hour: (Number(hour) % 12) + (half === "p" ? 12 : 0), minute: Number(minute) };
  const { year, month: thisMonth, day: today, zone: own, locale } = inZone(at, zone);
  const date = month ? { month: MONTHS.indexOf(month) + 1, day: Number(day) } : { month: thisMonth, day: today };
  const first = DateTime.fromObject({ year, ...date, ...time }, { zone: own, locale: locale ?? undefined });
  if (!first.isValid) return undefined;
  // An error can be written a moment after the minute that it names.
  return (first.toMillis() > at - MINUTE ? first : first.plus(month ? { years: 1 } : { days: 1 })).toMillis();
}
