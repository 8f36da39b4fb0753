import type { Recipient } from "../model/config.js";
import type { Gap } from "../model/report.js";
import { printable, printableJson } from "../util/text.js";
import { isoOrNull } from "../util/time.js";

/** What a person is told. */
export interface Message {
  event: "stopped" | "recovered" | "test";
  host: string;
  fleet: string;
  /** The report's own words. */
  says: string;
  gap: Gap | null;
}

/** Discord takes 2,000 characters, and escaping can double them. */
const LONGEST_TEXT = 950;
const SLACK_ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;" };

/** The body of a message: its sentence, or one JSON object that Slack and Discord each take as it is. */
export function messageBody({ event, host, fleet, says, gap }: Message, format: Recipient["format"]): string {
  const whole = [...printable(`${host}/${fleet}${event === "recovered" ? " recovered" : ""}: ${says}`)];
  const plain = whole.length > LONGEST_TEXT ? `${whole.slice(0, LONGEST_TEXT).join("")}…` : whole.join("");
  if (format === "text") return plain;
  // The zero-width space keeps a name from being a mention, also for a service that has neither switch below.
  const inert = plain.replaceAll("@", "@\u200b");
  return printableJson(
    JSON.stringify({
      text: inert.replace(/[&<>]/g, (sign) => SLACK_ESCAPES[sign] ?? sign),
      content: inert.replace(/[\\*_~`|<>[\]#]/g, "\\$&"),
      event,
      host,
      fleet,
      gap: gap && gapJson(gap),
      mrkdwn: false,
      allowed_mentions: { parse: [] },
    }),
  );
}

function gapJson({ state, cause, lastSeen, firstQuiet, backAt, durationMs, open }: Gap) {
  return {
    state,
    cause,
    lastSeen: isoOrNull(lastSeen),
    firstQuiet: isoOrNull(firstQuiet),
    backAt: isoOrNull(backAt),
    durationMs,
    open,
  };
}
