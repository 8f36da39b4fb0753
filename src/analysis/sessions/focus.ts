import type { EventKind } from "../../model/event.js";
import { Failure } from "../../model/failure.js";
import type { JournalRecords, TickFacts } from "../../model/records.js";
import type { Who } from "../../model/report.js";
import type { TextId } from "../../model/text-pool.js";
import { Incidents, type LogStory } from "../timeline/log-story.js";
import { cite, outside, type Stretch } from "../timeline/stretch.js";
import { type Draft, type Extent, endOf } from "../timeline/timelines.js";
import { type LoggedRun, leavesNone, runsInLog } from "./runs.js";

const SUGGESTIONS = 8;

/** The ids of the sessions that `--session` means. An exact id or name is preferred to a looser match. */
export function findSessions(wanted: string, known: readonly Who[]): Set<string> {
  const loose = (text: string | null) => text?.toLowerCase().replace(/\.service$/, "");
  const tests: ((who: Who) => boolean)[] = [
    ({ session }) => session === wanted,
    ({ name, group }) => name === wanted || `${group}/${name}` === wanted,
    ({ session, name }) => [loose(session), loose(name)].includes(loose(wanted)),
  ];
  const matches = tests.map((test) => known.filter(test)).find(({ length }) => length > 0);
  if (matches) return new Set(matches.map(({ session }) => session));

  const isLike = ({ session, name }: Who) => `${session} ${name}`.toLowerCase().includes(wanted.toLowerCase());
  const near = known.some(isLike) ? known.filter(isLike) : known;
  const names = near.slice(0, SUGGESTIONS).map(({ session, name }) => (name ? `${session} (${name})` : session));
  const hint = names.length > 0 ? `Some that they do name: ${names.join(", ")}` : "They name no session at all.";
  throw new Failure("unreadable", `the inputs name no session "${wanted}". ${hint}`);
}

/** The journal as if the fleet were only these sessions, from their first tick on. */
export function focusJournal(journal: JournalRecords, ids: Set<string>): JournalRecords {
  const focused = new Map<TickFacts, TickFacts>();
  const focus = (facts: TickFacts): TickFacts => {
    const isWanted = (_: string, place: number) => ids.has(facts.sessions?.[place] ?? "");
    const own = focused.get(facts) ?? {
      ...facts,
      sessions: facts.sessions?.filter(isWanted) ?? null,
      names: facts.names.filter(isWanted),
      started: facts.started.filter(isWanted),
      unchecked: facts.unchecked.filter((id) => ids.has(id)),
    };
    focused.set(facts, own);
    return own;
  };
  const ticks = journal.ticks.map((row) => ({ ...row, facts: focus(row.facts) }));
  const first = ticks.findIndex(({ facts }) => facts.sessions?.length);
  return { ...journal, ticks: first < 0 ? [] : ticks.slice(first) };
}

/** One session's timeline from a log: live during its runs, and down between them, however busy the log was. */
export function draftOfSession(
  story: LogStory,
  id: TextId,
  label: string,
  sessionCount: number,
  extent: Extent,
): Draft {
  const { life } = story;
  const { events, format } = life.log;
  const end = endOf(extent);
  const [runs = []] = runsInLog(life.log, [id], sessionCount);
  const stretches: Stretch[] = [];
  let reached = extent.record.from;
  const add = (stretch: Omit<Stretch, "from" | "to">, to: number) => {
    stretches.push({ ...stretch, from: reached, to: Math.max(reached, to) });
    reached = Math.max(reached, to);
  };

  const [firstRun] = runs;
  if (firstRun?.start !== undefined) {
    stretches.push(...outside(reached, events.time(firstRun.start)));
    reached = Math.max(reached, events.time(firstRun.start));
  }
  for (const [index, run] of runs.entries()) {
    const first = run.start === undefined ? undefined : life.citeEvent(run.start);
    if (run.end === undefined) {
      add({ state: "live", first, last: first }, end);
      break;
    }
    const ending = endingOf(run.end, story);
    add({ state: "live", first: first ?? ending.last, last: ending.last ?? first }, ending.last?.at ?? reached);
    const next: LoggedRun | undefined = runs[index + 1];
    const backAt = next ? events.time(next.start ?? next.end ?? run.end) : end;
    // Without a logged start, nothing proves for how long the session stayed down.
    const isProven = ending.isProof && (next ? next.start !== undefined : !format.startsCanBeMissing);
    const routine = !next && events.rule(run.end).exit === "ended";
    const proof = ending.proof.at <= backAt ? ending.proof : { ...ending.proof, at: backAt };
    const down = { first: proof, last: { ...proof, at: backAt }, evidence: [proof], cause: ending.cause, routine };
    if (backAt > reached || !next) add({ state: isProven ? "quiet" : "unknown", ...down }, backAt);
  }
  const hostOnly = { ...story, incidents: story.incidents.filter(({ cause }) => cause !== "login") };
  return { label, host: null, fleet: null, stretches, incidents: new Incidents([hostOnly]) };
}

const FLEET_ENDINGS: Partial<Record<EventKind, string>> = {
  reboot: "the host booted",
  adopt: "the new daemon found no session alive",
  "daemon-stop": "the daemon shut down",
};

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
  const respawns = life.log.fleetEvents.some(
    (own) => own.kind === "adopt" && own.at === event.at && Number(own.detail) > 0,
  );
  const isProof = leavesNone(events, row) && !respawns;
  return { last, proof: cite(event, says), isProof, cause: kind === "reboot" ? kind : undefined };
}
