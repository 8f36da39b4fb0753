import type { EventKind } from "../../model/event.js";
import { DETAIL } from "../../model/event-table.js";
import type { Incidents, LogStory } from "../timeline/log-story.js";
import { paint } from "../timeline/paint.js";
import { cite, outside, type Stretch } from "../timeline/stretch.js";
import { type Draft, type Extent, endOf } from "../timeline/timelines.js";
import { type LoggedRun, leavesNone } from "./runs.js";

const FLEET_ENDINGS: Partial<Record<EventKind, string>> = {
  reboot: "the host booted",
  adopt: "the new daemon found no session alive",
  "daemon-stop": "the daemon shut down",
};

/** One session's timeline from a log: live during its runs, and down between them, however busy the log was. */
export function draftOfSession(
  story: LogStory,
  incidents: Incidents,
  runs: LoggedRun[],
  label: string,
  extent: Extent,
): Draft {
  const { life } = story;
  const { events, format } = life.log;
  const end = endOf(extent);
  const firstStart = runs[0]?.start;
  let reached = firstStart === undefined ? extent.record.from : Math.max(extent.record.from, events.time(firstStart));
  const stretches = outside(extent.record.from, reached);
  const add = (stretch: Omit<Stretch, "from" | "to">, to: number) => {
    stretches.push({ ...stretch, from: reached, to: Math.max(reached, to) });
    reached = Math.max(reached, to);
  };

  for (const [index, run] of runs.entries()) {
    const first = run.start === undefined ? undefined : life.citeEvent(run.start);
    if (run.end === undefined) {
      add({ state: "live", first, last: first }, end);
      break;
    }
    const { last = first, proof, isProof, cause } = endingOf(run.end, story);
    add({ state: "live", first: first ?? last, last }, last?.at ?? reached);
    const next = runs[index + 1];
    const backAt = next ? events.time(next.start ?? next.end ?? run.end) : end;
    // Without a logged start, nothing proves for how long the session stayed down.
    const hasExited = events.rule(run.end).kind === "exit";
    const isProven = isProof && (next ? next.start !== undefined : !(hasExited && format.startsCanBeMissing));
    const routine = !next && events.rule(run.end).exit === "ended";
    const seen = { first: { ...proof, at: Math.min(proof.at, backAt) }, last: { ...proof, at: backAt } };
    if (backAt > reached || !next)
      add({ state: isProven ? "quiet" : "unknown", ...seen, evidence: [proof], cause, routine }, backAt);
  }
  const logins = story.logins.map((login) => ({ ...login, lastSeen: undefined }));
  const painted = paint(stretches, logins, ({ state, from }) => (state === "live" ? from : undefined));
  return { label, host: null, fleet: null, stretches: painted, incidents };
}

/** The last sign of a run's life, and the line that ends it, which may only leave it in doubt. */
function endingOf(row: number, { life }: LogStory) {
  const { events } = life.log;
  const event = life.citeEvent(row);
  const { kind } = events.rule(row);
  const says = FLEET_ENDINGS[kind];
  if (!says) return { last: event, proof: event, isProof: true };
  const before = kind === "reboot" ? life.lastLineBefore(event) : undefined;
  const last = before
    ? cite(before, "the last line before the reboot")
    : life.lastActivity(Number.NEGATIVE_INFINITY, event.at);
  // Sessions that a new daemon starts again get no line of their own.
  const isProof = leavesNone(events, row) && !(kind === "adopt" && Number(life.textAt(row, DETAIL)) > 0);
  return { last, proof: cite(event, says), isProof, cause: kind === "reboot" ? kind : undefined };
}
