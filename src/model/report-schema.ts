import * as z from "zod/mini";
import { CAUSE_NAMES } from "./causes.js";
import { GAP_STATES, STATES } from "./state.js";

/** The report, with instants of the given kind: epoch milliseconds inside, ISO text in JSON. */
export function reportSchema<Instant extends z.ZodMiniType>(instant: Instant) {
  const count = z.int().check(z.gte(0));
  const ms = z.number().check(z.gte(0));
  const text = z.nullable(z.string());
  const maybeInstant = z.nullable(instant);
  const cause = z.nullable(z.enum(CAUSE_NAMES));
  const place = { file: z.string(), line: z.int().check(z.gte(1)) };
  const who = { session: z.string(), name: text, group: text };

  const segment = z.object({ state: z.enum(STATES), from: instant, to: instant, cause });

  /** Steps: each value holds until the next point. `null` is unknown, never 0. */
  const series = z.array(z.object({ at: instant, value: z.nullable(count) }));

  const timeline = z.object({
    label: z.string(),
    host: text,
    fleet: text,
    /** On a `log` timeline, `live` means only that the log shows activity, and only ticks fill the two series. */
    basis: z.enum(["ticks", "log", "transcripts"]),
    /** The log speaks only when something happens, so `live` means that a session was running. */
    isTerse: z.boolean(),
    /** The last tick or line. */
    lastRecord: maybeInstant,
    everyMs: z.nullable(ms),
    /** Milliseconds in each state. They add up to the window. */
    totals: z.record(z.enum(STATES), ms),
    segments: z.array(segment),
    sessions: series,
    open: series,
  });

  const gap = z.object({
    state: z.enum(GAP_STATES),
    cause,
    /** What the records say of the cause, such as a shutdown's reason or why a probe failed. */
    detail: text,
    /** The cause and its detail in words. */
    why: text,
    host: text,
    fleet: text,
    /** An index into `timelines`. */
    timeline: count,
    /** Who was down, where that is one service or a host, and not a fleet. */
    subject: text,
    /** When the usage limit that caused it was lifted. */
    resetAt: maybeInstant,
    from: instant,
    lastSeen: maybeInstant,
    firstQuiet: maybeInstant,
    lastQuiet: maybeInstant,
    backAt: maybeInstant,
    /** The whole gap, and the part of it that was seen to be quiet or stalled. Only its segments are cut to the window. */
    durationMs: ms,
    provenMs: ms,
    lost: z.array(z.string()),
    open: z.nullable(z.union([count, z.literal("?")])),
    /** False for a silence, and for routine life. */
    finding: z.boolean(),
    segments: z.array(segment),
    /** `says` is written from the line's recognised fields, never copied from the line. `key` marks the one to cite. */
    evidence: z.array(z.object({ ...place, at: instant, says: z.string(), key: z.optional(z.literal(true)) })),
  });

  const kick = z.object({
    ...who,
    at: instant,
    ...place,
    cause,
    reason: text,
    /** Part of a shutdown or a reload, or the retirement of a finished session: no finding. */
    routine: z.boolean(),
    /** The supervisor went on to SIGKILL. */
    escalated: z.boolean(),
    /** The log says that nothing was running, so the lack of an exit is explained. */
    noOp: z.boolean(),
    /** A message to that worker followed at once. */
    withMessage: z.boolean(),
    exit: z.nullable(z.object({ at: instant, status: text, ...place })),
  });

  /** `stopped` was deliberate; `ended` is a clean exit; `unclear` is one whose line tells neither. */
  const exitKind = z.enum(["crashed", "stopped", "ended", "unclear"]);
  const exit = z.object({ ...who, at: instant, status: text, kind: exitKind, cause, ...place });

  /** One session's time down. `to` is null while it is ongoing. */
  const stop = z.object({
    ...who,
    from: instant,
    to: maybeInstant,
    durationMs: ms,
    cause,
    /** The exit's status, or the kick's reason. */
    detail: text,
    why: z.string(),
    /** An attempt to start it failed while it lasted. */
    failedToStart: z.boolean(),
    /** When a usage limit was lifted. */
    resetAt: maybeInstant,
    finding: z.boolean(),
    /** An index into `gaps`: the outage that it began with, if the whole fleet had one. */
    gap: z.nullable(count),
    ...place,
  });

  /** An agent's background job that was killed. `startedAt` is null when its start is not on record. */
  const lostJob = z.object({
    ...who,
    job: z.string(),
    startedAt: maybeInstant,
    endedAt: instant,
    durationMs: z.nullable(ms),
    /** `stopped` was found gone when its session was resumed; `unreported` was running at a kick, and has no end. */
    status: z.enum(["killed", "stopped", "unreported"]),
    ...place,
    kick: z.nullable(z.object(place)),
    tiedBy: z.nullable(z.enum(["session", "time"])),
  });

  /** `stalledMs` is time in which no agent worked. `stoppedMs` adds up each session's own time. */
  const timeLost = z.object({ cause: z.enum(CAUSE_NAMES), stops: count, stalledMs: ms, stoppedMs: ms });

  const headline = z.object({
    kind: z.enum(["gap", "stop", "bridge", "crash-loop", "kicks", "exits"]),
    /** For the first four kinds, an index into their list. */
    index: z.nullable(count),
    says: z.string(),
    finding: z.boolean(),
    from: instant,
    to: maybeInstant,
    file: text,
    line: z.nullable(place.line),
  });

  /** Gaps, kicks or crashes that recur. `session` is null unless all are one session's, and the line is the last one's. */
  const pattern = z.object({
    of: z.enum(["gaps", "kicks", "crashes"]),
    kind: z.enum(["daily", "interval"]),
    ...{ ...who, session: text, cause },
    /** How many fit it, out of how many there were, and on how many days or beats they came. */
    ...{ count, outOf: count, occurrences: count },
    /** The first and the last. */
    ...{ from: instant, to: instant, everyMs: ms },
    /** For a daily one: `02:55` and `03:00`, in `zone`. */
    timeOfDay: z.nullable(z.object({ from: z.string(), to: z.string() })),
    /** The records go on for long enough without another to say that it is over. */
    stopped: z.boolean(),
    says: z.string(),
    file: text,
    line: z.nullable(place.line),
  });

  const tally = { kicks: count, paired: count };
  const pairing = z.object({
    ...tally,
    unconfirmed: count,
    routine: count,
    escalated: count,
    withMessage: count,
    medianDelayMs: z.nullable(ms),
    slowestDelayMs: z.nullable(ms),
    /** The finest delay that the stamps can show. */
    resolutionMs: ms,
    /** How many of the kicks ended an agent's process, and with it any jobs. */
    agentsKilled: count,
    /** The status that most of the paired exits have, and how many have it. */
    usualStatus: z.nullable(z.object({ status: z.string(), count })),
    /** How many pairs would be expected if exits were independent of kicks. */
    byChance: z.number(),
    /** False when no input can show a kick, so that a count of 0 means nothing. */
    observable: z.boolean(),
    /** The kinds of event that no rule fitted, so that their count of 0 means nothing either. */
    notKnown: z.array(z.enum(["kicks", "exits"])),
    /** What the daemon calls a group, such as "orchestrator". */
    groupNoun: z.string(),
    /** These lists start with the most kicks. */
    byCause: z.array(z.object({ cause, ...tally })),
    byGroup: z.array(z.object({ group: z.string(), ...tally })),
    bySession: z.array(z.object({ ...who, ...tally })),
    exits: z.record(exitKind, count),
  });

  /** `from` is null when the start is not on record, and `to` when the end is not. */
  const run = z.object({ from: maybeInstant, to: maybeInstant });

  return z.object({
    schema: z.literal(1),
    summary: z.string(),
    /** What happened, a sentence each, the most harmful first. The summary is made of the first few. */
    headlines: z.array(headline),
    /** The zone of the times in every sentence. */
    zone: z.string(),
    window: z.object({ from: instant, to: instant }),
    /** How many things make `--check` exit 1. */
    findings: count,
    /** The index of the gap that matters most. */
    lead: z.nullable(count),
    /** The value of `--session`. */
    session: text,
    gaps: z.array(gap),
    /** The times in which ticks found the bridge down, outside any gap. `to` is null while one is ongoing. */
    bridgeOutages: z.array(
      z.object({ timeline: count, from: instant, to: maybeInstant, durationMs: ms, detail: text, ...place }),
    ),
    stops: z.array(stop),
    /** What each cause of an agent's stop cost in the window, the dearest first. */
    timeLost: z.array(timeLost),
    lostJobs: z.array(lostJob),
    kicks: z.array(kick),
    exits: z.array(exit),
    /** Processes replaced under the same id between two ticks, with no trace in a log. */
    restarts: z.array(z.object({ ...who, after: instant, by: instant, ...place })),
    /** `clean`: no exit had an error, and the supervisor kept starting it again. `status` is that of the last. */
    crashLoops: z.array(
      z.object({ ...who, from: instant, to: instant, crashes: count, clean: z.boolean(), status: text, ...place }),
    ),
    patterns: z.array(pattern),
    /** What quietgap itself did or refused, from actions.ndjson. */
    actions: z.array(
      z.object({
        at: instant,
        action: z.string(),
        /** What a message told of: `stopped`, `recovered` or `test`. */
        event: text,
        reason: text,
        says: z.string(),
        ...place,
      }),
    ),
    pairing,
    timelines: z.array(timeline),
    /**
     * The sessions that matter most, in that order, out of `sessionCount`.
     * A run with no end is known to have gone on only up to `knownUntil`, where its log or journal stops.
     */
    lanes: z.array(z.object({ ...who, kicks: count, crashes: count, runs: z.array(run), knownUntil: instant })),
    sessionCount: count,
    inputs: z.array(
      z.object({
        file: z.string(),
        format: z.string(),
        lines: count,
        skipped: count,
        /** The first few skipped lines. */
        skippedAt: z.array(count),
        /** Why nothing after its last line could be read. It is absent if the whole file was. */
        damage: z.optional(z.string()),
        /** How many lines each of the format's rules matched. */
        rules: z.record(z.string(), count),
      }),
    ),
    /** With `context`: a cited line, and those before it. `text` is null for a line that is withheld whole. */
    excerpts: z.array(z.object({ ...place, lines: z.array(z.object({ line: place.line, text })) })),
    /** What the inputs cannot tell, in sentences. */
    unknowns: z.array(z.string()),
    notes: z.array(z.string()),
  });
}
