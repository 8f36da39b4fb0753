import type { Kick, LostJob, TimeWindow } from "../../model/report.js";
import { firstPassing, groupBy } from "../../util/collections.js";
import { MINUTE, SECOND } from "../../util/duration.js";
import type { Agent } from "./sessions.js";

/** How long after a kick a job's end may be written, and how long before the kick's own line. */
const [AFTER, BEFORE] = [2 * MINUTE, 5 * SECOND];
/** Where only the time agrees, it must agree better. */
const AFTER_BY_TIME = MINUTE;

type Job = Agent["jobs"][number];

/** The background jobs that were killed in the window, each with the kick that did it. `kicks` are in time order. */
export function lostJobsOf(agents: readonly Agent[], allKicks: Iterable<Kick>, window: TimeWindow): LostJob[] {
  if (!agents.some(({ jobs }) => jobs.length > 0)) return [];
  const kicks = [...allKicks].filter(({ noOp }) => !noOp);
  const bySession = groupBy(kicks, ({ session }) => session);
  const known = new Set(agents.map(({ who }) => who.session));
  // A kick of a session whose transcript was read killed no other session's job.
  const ofStrangers = kicks.filter(({ session }) => !known.has(session));

  const lost = agents.flatMap((agent) =>
    agent.jobs.flatMap((job): LostJob[] => {
      const { start, end, file } = job;
      const status = end?.status ?? "unreported";
      if (status !== "killed" && status !== "stopped" && status !== "unreported") return [];
      const own = kickOfSession(job, agent, bySession.get(agent.who.session) ?? []);
      const byTime =
        end && !agent.isMember ? lastBetween(ofStrangers, end.at - AFTER_BY_TIME, end.at + BEFORE) : undefined;
      const kick = own ?? (byTime && byTime.at >= (start?.at ?? 0) ? byTime : undefined);
      const cited = end ?? start;
      // A job that was lost in a restart is reported only when its session is resumed.
      const endedAt = status === "killed" ? end?.at : (kick?.at ?? end?.at);
      if (!cited || endedAt === undefined || endedAt < window.from || endedAt > window.to) return [];
      return [
        {
          ...agent.who,
          job: job.id,
          startedAt: start?.at ?? null,
          endedAt,
          durationMs: start ? Math.max(0, endedAt - start.at) : null,
          status,
          file,
          line: cited.line,
          kick: kick ? { file: kick.file, line: kick.line } : null,
          tiedBy: own ? "session" : kick ? "time" : null,
        },
      ];
    }),
  );
  return lost.sort((a, b) => a.endedAt - b.endedAt);
}

function lastBetween(kicks: readonly Kick[], from: number, to: number): Kick | undefined {
  const kick = kicks[firstPassing(kicks, ({ at }) => at > to) - 1];
  return kick && kick.at >= from ? kick : undefined;
}

function kickOfSession({ start, end, watchedUntil }: Job, { spells }: Agent, kicks: readonly Kick[]): Kick | undefined {
  if (end && (end.status === "killed" || !start))
    return lastBetween(kicks, Math.max(start?.at ?? 0, end.at - AFTER), end.at + BEFORE);
  if (!start) return undefined;
  const first = kicks[firstPassing(kicks, ({ at }) => at >= start.at)];
  if (end) return first && first.at <= end.at + BEFORE ? first : undefined;
  // With no word of its end, it must have been the same process that the kick is seen to have ended.
  const spell = spells.find((own) => own.start.at <= start.at && start.at <= own.halt.at);
  const limit = Math.min(watchedUntil ?? Number.POSITIVE_INFINITY, spell?.resumedAt ?? Number.POSITIVE_INFINITY);
  return first?.exit && first.at <= limit ? first : undefined;
}
