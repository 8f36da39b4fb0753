// The sentences about agents, from their transcripts, without their full stops.

import { CAUSES, type Cause } from "../model/causes.js";
import type { Findings, Gap, Input, LostJob, Stop, TimeLost, Who } from "../model/report.js";
import type { Halt } from "../model/transcript.js";
import { groupBy, sumBy } from "../util/collections.js";
import { formatDuration, HOUR, MINUTE } from "../util/duration.js";
import { formatCount, plural } from "../util/text.js";
import type { ClockFace } from "../util/time.js";
import { sayCause } from "./evidence.js";
import type { Narrator } from "./narrator.js";
import { labelOf } from "./phrases.js";
import { describeLines } from "./sentences.js";

export const AGENT_SIGNS = { label: "agents", last: "the last work of any agent", next: "an agent went to work" };

export const sayHalt = (who: Who, { cause, detail }: Pick<Halt, "cause" | "detail">): string =>
  `${labelOf(who)}: ${sayCause(cause, detail ?? null)}`;

const AGENT_CAUSES = new Set<Cause | null>(["finished", "interrupted"]);

/** Only an agent's stop ends with its next turn. */
export const isAgentStop = ({ cause }: Stop): boolean =>
  cause !== null && (CAUSES[cause].endsWith === "work" || AGENT_CAUSES.has(cause));

/** An agent that nobody resumed was not missed for all the time since. */
export const missedFor = (stop: Stop): number => (isAgentStop(stop) && stop.to === null ? HOUR : stop.durationMs);

function phraseOfHalt({ cause, detail }: Pick<Stop, "cause" | "detail">): string {
  if (cause === "usage-limit" && detail) return `on ${detail}`;
  const phrase = cause === "question" ? "to ask a question" : cause && CAUSES[cause].phrase;
  return `${phrase ?? ""}${detail ? ` (${detail})` : ""}`;
}

type Idleness = Pick<Stop, "from" | "to" | "durationMs" | "resetAt">;

/** `did nothing for 7h 2m: 5h 14m of it after the limit had reset` */
function tellIdleness(idle: Idleness, isPlural: boolean, when: Narrator): string {
  const { to, durationMs } = idle;
  const length = formatDuration(durationMs);
  let course = `did nothing for ${length}`;
  if (to === null) course = `${isPlural ? "have" : "has"} done nothing in the ${length} since`;
  if (to === null && durationMs < MINUTE) course = "no work is on record since";
  const reset = tellReset(idle, when);
  return `${course}${reset ? `: ${reset}` : ""}`;
}

function tellReset({ from, to, durationMs, resetAt }: Idleness, when: Narrator): string | undefined {
  if (resetAt === null) return undefined;
  const late = from + durationMs - Math.max(from, resetAt);
  if (late >= MINUTE) return `${formatDuration(late)} of it after the limit had reset`;
  if (to === null) return `the limit's reset is at ${when.at(resetAt)}`;
  return late > -MINUTE ? "until the limit reset" : undefined;
}

/** A gap that transcripts show by themselves. */
export function tellAgentGap(gap: Gap, report: Findings, when: Narrator): string {
  const [only, other] = report.stops.filter((stop) => report.gaps[stop.gap ?? -1] === gap && stop.cause === gap.cause);
  // An account's trouble is everyone's. Any other is one session's, and the reader will want to go there.
  const isShared = gap.cause === "usage-limit" || gap.cause === "login" || gap.cause === "billing";
  const isPlural = report.session === null && (isShared || report.sessionCount !== 1);
  const subject = when.also(isPlural ? "Your agents" : only ? labelOf(only) : "Your agent");
  const where = isPlural && only && !other && !isShared ? ` in ${labelOf(only)}` : "";
  const onset = `${subject} stopped at ${when.at(gap.from)} ${phraseOfHalt(gap)}${where}`;
  return `${onset}, and ${tellIdleness({ ...gap, to: gap.backAt }, isPlural, when)}`;
}

/** For a stall that ticks saw, and a transcript explains. */
export function tellLateReset(gap: Gap, when: Narrator): string[] {
  if (gap.resetAt === null) return [];
  const late = gap.from + gap.durationMs - gap.resetAt;
  const reset = `The limit${late >= 0 ? " reset" : "'s reset is"} at ${when.at(gap.resetAt)}`;
  return [late >= MINUTE ? `${reset}, and ${formatDuration(late)} was lost after that` : reset];
}

export function tellAgentStop(stop: Stop, when: Narrator): string {
  const onset = `${when.also(labelOf(stop))} stopped at ${when.at(stop.from)} ${phraseOfHalt(stop)}`;
  return `${onset}, and ${stop.to === null ? "has not been resumed" : tellIdleness(stop, false, when)}`;
}

/** What can be said of transcripts that show no stall. */
export function tellAgentCalm({ stops, sessionCount, session }: Findings, span: string): string[] {
  const subject =
    session === null
      ? `${sessionCount === 1 ? "The one session" : `The ${formatCount(sessionCount)} sessions`} on record`
      : `Session ${session}`;
  const loose = stops.filter(({ to, cause }) => to === null && cause && !CAUSES[cause].routine);
  const last = stops.findLast(({ to }) => to === null);
  return [
    `${subject} met no limit, error or long wait ${span}`,
    ...(loose.length > 0
      ? [
          `${plural(loose.length, "session was", "sessions were")} left in mid-turn, and work went on without ${loose.length === 1 ? "it" : "them"}`,
        ]
      : []),
    ...(loose.length === 0 && last?.cause === "interrupted" ? ["A person stopped the last turn"] : []),
  ];
}

/** `The kicks killed 14 background jobs, and 4h 40m of their work` */
export function tellLostJobs({ lostJobs }: Pick<Findings, "lostJobs">): string[] {
  const kicked = lostJobs.filter(({ kick }) => kick);
  const others = lostJobs.length - kicked.length;
  const told = kicked.length > 0 ? kicked : lostJobs;
  if (told.length === 0) return [];
  const jobs = plural(told.length, "background job");
  const workMs = sumBy(told, ({ durationMs }) => durationMs ?? 0);
  const bound = told.some(({ status, kick }) => status === "stopped" && !kick) ? "up to " : "";
  const work = workMs > 0 ? `${bound}${formatDuration(workMs)} of ${told.length === 1 ? "its" : "their"} work` : "";
  if (kicked.length === 0) return [`${jobs} ${told.length === 1 ? "was" : "were"} killed${work && `, with ${work}`}`];
  const kicks = new Set(kicked.map(({ kick }) => `${kick?.line} ${kick?.file}`)).size;
  const byTime = kicked.filter(({ tiedBy }) => tiedBy === "time").length;
  const doubt =
    byTime === 0 ? "" : ` (${byTime < kicked.length ? `${formatCount(byTime)} ` : ""}matched by time alone)`;
  const rest = others > 0 ? `; ${plural(others, "other was", "others were")} killed with no kick` : "";
  const cause =
    kicks === 1 && kicked[0]?.tiedBy === "session" ? `Stopping ${labelOf(kicked[0])}` : plural(kicks, "kick");
  return [`${cause} killed ${jobs}${work && ` and ${work}`}${doubt}${rest}`];
}

const FATES: Record<LostJob["status"], string> = {
  killed: "killed",
  stopped: "found gone on resuming",
  unreported: "never heard of again",
};

export const describeFate = ({ status, tiedBy }: LostJob): string =>
  `${FATES[status]}${tiedBy ? `; tied to a kick by ${tiedBy}` : ""}`;

export const describeCost = ({ cause, stops, stalledMs, stoppedMs }: TimeLost): string =>
  `${cause}: ${[
    stalledMs > 0 && `${formatDuration(stalledMs)} with no agent at work`,
    `${plural(stops, "stop")}${stoppedMs > stalledMs ? `, ${formatDuration(stoppedMs)} of sessions' time` : ""}`,
  ]
    .filter(Boolean)
    .join("; ")}`;

export const describeReset = ({ from, resetAt }: Pick<Stop, "from" | "resetAt">, face: ClockFace): string =>
  resetAt === null ? "" : `; reset at ${face.stamps([from, resetAt])[1]}`;

/** A week can hold thousands of transcripts, so a terminal counts them. */
export function countTranscripts(inputs: readonly Input[]): string[] {
  return [...groupBy(inputs.filter(isTranscript), ({ format }) => format)].map(([format, files]) => {
    const total = (key: "lines" | "skipped") => sumBy(files, (file) => file[key]);
    const what = files.length === 1 ? files[0]?.file : plural(files.length, "file");
    return `${what}: ${format}, ${describeLines({ lines: total("lines"), skipped: total("skipped") })}`;
  });
}

export const isTranscript = ({ format }: Input): boolean => format.endsWith("-transcript");

/** What transcripts cannot tell. */
export function agentUnknowns({ stops, timelines, lostJobs }: Findings): string[] {
  const has = (cause: Cause) => stops.some((stop) => stop.cause === cause && stop.finding);
  return [
    has("tool-pending") &&
      "Why a tool call was pending: a permission prompt, a hung tool and a sleeping machine look alike in a transcript.",
    has("no-reply") && "Why no reply came: the process may have been closed or killed, or the machine asleep.",
    stops.some(({ cause, resetAt }) => cause === "usage-limit" && resetAt === null) &&
      "When a usage limit reset, where its transcript does not say.",
    timelines.some(({ basis }) => basis === "transcripts") &&
      "Whether work was waiting when a turn ended: a transcript does not say that the task was done.",
    lostJobs.some(({ kick }) => !kick) && "Who killed a job that no kick explains: it may have been a person.",
  ].filter((sentence) => sentence !== false);
}
