// What `--context` may show of each format's lines.

import * as z from "zod/mini";
import { SECOND } from "../../util/duration.js";
import { parseJsonAs } from "../../util/validation.js";
import type { Quoting } from "../format.js";

/** For a log that holds nothing private of its own. */
export const OPEN: Quoting = {};

/** Any program's log. Its author is unknown, so private text is known only by what it is called. */
export const PLAIN_QUOTING: Quoting = {
  unasked: true,
  privateAfter: [
    /(?<![a-z])(?:cmd|cmdline|command(?:[ _]?line)?|argv|args|arguments|proctitle|prompt|intent)\\?["']?\s*[=:] ?/i,
    // A record of an agent's conversation, which has strayed into a log.
    /^(?=.*"(?:parentUuid|leafUuid|tool_use_id|response_item|event_msg|session_meta)")/s,
    /"(?:content|messages|payload)\\?" ?: ?/,
  ],
};

export const CLAUDE_QUOTING: Quoting = {
  privateAfter: [/\(crashed\): ?|\bsettled \S+ \([^)]*\): ?/, /\b(?:claude|codex)"? (?=-|exec\b|\\?["'])/],
};

const GO_STAMP = /(\d{4})[/-](\d\d)[/-](\d\d)[ T](\d\d:\d\d:\d\d)\S* (level=\w+ msg="?|[A-Z]+ )?runner\.Start\b(: OK)?/;
const LAUNCH_TIME = 60 * SECOND;

/**
 * argus's oldest grammar does not mark where a prompt ends, but the launch that it belongs to is logged next.
 * A prompt can quote such a line, but hardly one of the minute to come.
 */
function argusPrompts() {
  let since: number | undefined;
  return (line: string): boolean => {
    const [, year, month, day, time, level, isLaunch] = (line.includes("runner.Start") && GO_STAMP.exec(line)) || [];
    const at = Date.parse(`${year}-${month}-${day}T${time}Z`);
    const wasInside = since !== undefined;
    if (isLaunch && since !== undefined && at >= since && at - since <= LAUNCH_TIME) since = undefined;
    // A launch that failed leaves its prompt open, until the next.
    else if (at >= (since ?? 0) && line.includes(" cmd=") && (wasInside || !level)) since = at;
    return wasInside && since !== undefined;
  };
}

export const ARGUS_QUOTING: Quoting = { privateAfter: [/ cmd=| lastOutput=(?!\d)/], passages: argusPrompts };

const TRANSIENT_UNIT = String.raw`\brun-[\w-]+\.\w+`;
const JOB_VERB = String.raw`\b(?:Start(?:ing|ed)|Stopp(?:ing|ed)(?: \(with error\))?|Timed out \w+|Reload(?:ing|ed)|Finished|Failed to \w+|(?:failed|skipped) for|resulted in) `;
const [IS_TRANSIENT, JOB] = [new RegExp(`^${TRANSIENT_UNIT}$`), new RegExp(`^${JOB_VERB}`)];

const text = z.catch(z.optional(z.string()), undefined);
const entrySchema = z.object({
  __REALTIME_TIMESTAMP: z.string().check(z.regex(/^\d{1,16}$/)),
  MESSAGE: z.catch(z.union([z.string(), z.array(z.number())]), ""),
  ...{ _HOSTNAME: text, SYSLOG_IDENTIFIER: text, _PID: text, UNIT: text, USER_UNIT: text },
});

/** A record of `journalctl -o json` as `-o short-iso` prints it. Its other fields, such as `_CMDLINE`, are never shown. */
function entryAsText(line: string): string | undefined {
  if (!/"(?:__REALTIME_TIMESTAMP|__CURSOR|_CMDLINE)"/.test(line)) return undefined;
  const entry = parseJsonAs(entrySchema, line.slice(line.indexOf("{")));
  if (!entry) return "[a damaged record]";
  const { MESSAGE, _HOSTNAME = "-", SYSLOG_IDENTIFIER = "-", _PID } = entry;
  const unit = entry.UNIT ?? entry.USER_UNIT ?? "";
  const message = typeof MESSAGE === "string" ? MESSAGE : Buffer.from(MESSAGE).toString();
  // Older systems name a job by its description alone, and only the record tells that its unit is transient.
  const named = IS_TRANSIENT.test(unit) && !message.includes(unit) ? message.replace(JOB, `$&${unit} - `) : message;
  const stamp = new Date(Number(entry.__REALTIME_TIMESTAMP) / 1000).toISOString();
  return `${stamp} ${_HOSTNAME} ${SYSLOG_IDENTIFIER}${_PID ? `[${_PID}]` : ""}: ${named}`;
}

export const SYSTEMD_QUOTING: Quoting = {
  asText: entryAsText,
  privateAfter: [
    // A transient unit's description is its whole command line.
    new RegExp(`${TRANSIENT_UNIT} - `),
    new RegExp(String.raw`(?:${JOB_VERB}|\.(?:service|scope|timer|path|socket) - )(?=["']?\.{0,2}/)`),
    /systemd(?:\[\d+\])?: (?=["']?\.{0,2}\/.* (?:was|being) skipped)/,
    /\[(?:systemd-run|run0)\] /,
    // What sudo, cron, doas and auditd say was run.
    /\b(?:ENV=|CMD(?:END|OUT)? \(|ran command |argc=\d+ )|\(command continued\) /,
  ],
};
