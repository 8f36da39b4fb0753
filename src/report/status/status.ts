import type { Gap } from "../../model/report.js";
import type { Source } from "../../model/source.js";
import type { Standing, Status } from "../../model/status.js";
import { formatDuration, SECOND } from "../../util/duration.js";
import { formatInstant, isoOrNull } from "../../util/time.js";
import { capitalise } from "../../wording/phrases.js";
import { adviceLines, howLongAgo, paragraph, row, tickLines } from "./tick.js";

/** The status screen: the answer, then what it rests on. */
export function statusLines({ tick, journal, standing, unsent }: Status, source: Source | undefined): string[] {
  const now = Date.parse(tick.at);
  const record = standing.known ? standing.value : undefined;
  return [
    ...(tick.bridge === "down" ? ["The bridge is down."] : []),
    ...(record?.lastTick?.overdue
      ? [`No tick has been recorded for ${formatDuration(now - record.lastTick.at)}.`]
      : []),
    record ? headline(record, now) : "The journal cannot be read, so the fleet's history is unknown.",
    ...(record?.state === "stalled" && record.gap?.cause ? [describeCause(record.gap, now)] : []),
    "",
    ...tickLines(tick),
    row("last tick", standing.known ? describeLastTick(standing.value, now) : `?  (${standing.why})`),
    row("journal", journal),
    ...(unsent ? [row("notify", `failing since ${formatInstant(Date.parse(unsent.since))}: ${unsent.why}`)] : []),
    ...paragraph(adviceLines(tick, source)),
    ...paragraph(record ? nextSteps(record) : []),
  ];
}

function headline({ state, since, sinceOrEarlier, gap }: Standing, now: number): string {
  const subject = state === "unknown" || state === null ? "The fleet's state" : "The fleet";
  const span = (from: number) =>
    `for ${sinceOrEarlier ? "at least " : ""}${formatDuration(now - from)}, since ${formatInstant(from)}${sinceOrEarlier ? " or earlier" : ""}`;
  // A missed tick starts the state afresh, and does not shorten the gap.
  if (gap?.finding && since !== null && gap.from < since)
    return `${subject} is ${state} now, and no work has been seen ${span(gap.from)}.`;
  if (since === null || now - since < SECOND) return `${subject} is ${state ?? "unknown"} now.`;
  return `${subject} has been ${state} ${span(since)}.`;
}

function describeCause({ why, resetAt }: Gap, now: number): string {
  const reset = resetAt === null ? "" : ` It ${resetAt > now ? "resets" : "reset"} at ${formatInstant(resetAt)}.`;
  return `${capitalise(why ?? "")}.${reset}`;
}

function describeLastTick({ lastTick }: Standing, now: number): string {
  if (!lastTick) return "none yet";
  const due = `one is due every ${formatDuration(lastTick.everyMs)}`;
  return `${howLongAgo(lastTick.at, now)}  (${lastTick.overdue ? "overdue: " : ""}${due})`;
}

function nextSteps({ lastTick, gap }: Standing): string[] {
  if (!lastTick) return ["Nothing has been recorded yet. `quietgap cron status` says whether a tick is on its way."];
  return [
    ...(lastTick.overdue ? [`The record stops at ${formatInstant(lastTick.at)}. See \`quietgap cron status\`.`] : []),
    ...(gap?.finding ? ["A gap is ongoing. `quietgap analyze` tells when it began and what was lost."] : []),
  ];
}

/** What `status --json` prints. Instants are ISO text in UTC, and what is not known is null. */
export function statusJson({ outcome, tick, journal, standing, unsent }: Status) {
  const record = standing.known ? standing.value : undefined;
  const { lastTick, gap } = record ?? {};
  return {
    schema: 1,
    outcome,
    tick,
    state: record?.state ?? null,
    since: isoOrNull(record?.since),
    sinceOrEarlier: record?.sinceOrEarlier ?? false,
    lastTick: lastTick ? { ...lastTick, at: isoOrNull(lastTick.at), ageMs: Date.parse(tick.at) - lastTick.at } : null,
    gap: gap
      ? {
          state: gap.state,
          cause: gap.cause,
          resetAt: isoOrNull(gap.resetAt),
          lastSeen: isoOrNull(gap.lastSeen),
          firstQuiet: isoOrNull(gap.firstQuiet),
          lost: gap.lost,
          finding: gap.finding,
        }
      : null,
    journal,
    journalError: standing.known ? null : standing.why,
    unsent: unsent ?? null,
  };
}
