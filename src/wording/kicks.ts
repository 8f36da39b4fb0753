// The sentences about kicks, crashes and loops, without their full stops.

import { CAUSES } from "../model/causes.js";
import type { CrashLoop, EventGroup, Who } from "../model/report.js";
import { UNKNOWN } from "../model/tick.js";
import { formatDuration } from "../util/duration.js";
import { formatCount, plural } from "../util/text.js";
import { phraseOf, sayCauseOfExit, sayLength, times } from "./evidence.js";
import { type Narrator, opening } from "./narrator.js";
import { capitalise, labelOf } from "./phrases.js";
import { placeOf } from "./sentences.js";

/** `leaky` and ` 3 times between 12:31 and 12:32`, with ` (most often docs/video, 22 times)` between them where there were many. */
function tellVictims(group: EventGroup, when: Narrator) {
  const { count, sessionCount, areServices, ofAgents, worst, few, from, to } = group;
  const noun = areServices ? "service" : ofAgents ? "session" : "worker";
  const nameOf = (who: Who) => (/^\d+$/.test(labelOf(who)) ? `${noun} ${labelOf(who)}` : labelOf(who));
  const areDistinct = new Set(few.map(labelOf)).size === few.length;
  const areNamed =
    few.length === 1 || (few.length > 1 && areDistinct && few.every((own) => nameOf(own) === labelOf(own)));
  let who = areNamed
    ? few
        .map(nameOf)
        .join(", ")
        .replace(/, (?=[^,]*$)/, few.length > 1 ? " and " : ", ")
    : plural(sessionCount, noun);
  if (worst.session === UNKNOWN && sessionCount === 1) who = count === 1 ? `a ${noun}` : `${noun}s`;
  // Two numbers side by side read as one.
  const total = count > 2 && sessionCount === 1 && /\d$/.test(who) ? "a total of " : "";
  const often = count > sessionCount ? ` ${total}${times(count)}${sessionCount > 1 ? " in all" : ""}` : "";
  const span = to - from < 1000 ? `at ${when.at(from)}` : `between ${when.range(from, "and", to)}`;
  const most = !areNamed && worst.count > 1 ? ` (most often ${nameOf(worst)}, ${times(worst.count)})` : "";
  return { who, opensWithName: who.startsWith(labelOf(few[0] ?? worst)), howOften: `${often}${most} ${span}` };
}

function verbOf(group: EventGroup): string {
  const { cause, count, paired, restarted, sessionCount, ofAgents, routine, exitKind } = group;
  if (exitKind || (cause === "oom" && paired > 0)) return "killed";
  // A rule that restarts a session does so each time, though the log can end before the last start.
  const unlogged = Number(sessionCount === 1 && cause !== null && !CAUSES[cause].kills);
  if (restarted > 0 && restarted >= count - unlogged) return "restarted";
  if (paired + restarted === 0) return "tried to stop";
  if (routine) return ofAgents ? "retired" : "stopped";
  if (ofAgents || (cause && CAUSES[cause].kills)) return "killed";
  return restarted > 0 ? "stopped or restarted" : "stopped";
}

export function tellGroup(group: EventGroup, exitsAreKnown: boolean, when: Narrator): string {
  const { cause, by, phrase, reason, exitKind, count, paired, restarted, routine, ranMs, sessionCount } = group;
  const { who, opensWithName, howOften } = tellVictims(group, when);
  const aside = reason ? ` (${reason})` : "";
  if (!by) {
    const wasKilled = exitKind === "unclear" && reason === "killed";
    const passive = wasKilled ? "killed" : exitKind === "stopped" ? "stopped" : undefined;
    const verb = passive
      ? `${sessionCount > 1 ? "were" : "was"} ${passive}`
      : exitKind === "crashed"
        ? "crashed"
        : "exited";
    const age =
      ranMs === undefined ? "" : `, ${ranMs === 0 ? "within a second of" : `${formatDuration(ranMs)} after`} its start`;
    const because = sayCauseOfExit(cause);
    const why = exitKind === "crashed" || because ? "" : `; the log does not say ${wasKilled ? "by whom" : "why"}`;
    return `${opensWithName ? who : capitalise(who)} ${verb}${because}${howOften}${passive || reason === verb ? "" : aside}${exitKind === "stopped" ? "" : age}${why}`;
  }
  const because = phraseOf({ cause, by, phrase });
  const why = because ? `, ${because}${cause === "watch" ? aside : ""}` : aside;
  const mystery = why || routine || cause ? "" : "; the log does not say why";
  const unconfirmed = exitKind || !exitsAreKnown || restarted === count ? 0 : count - paired;
  const doubt =
    unconfirmed === 0
      ? ""
      : `; no exit confirms ${paired > 0 ? `${formatCount(unconfirmed)} of them` : count === 1 ? "it" : "any"}`;
  return `${opening(by)} ${verbOf(group)} ${who}${howOften}${why}${mystery}${doubt}${routine ? ", which is routine" : ""}`;
}

export function moreOfGroup({ remark }: EventGroup): string[] {
  return remark ? [`Just before, ${remark.says} (${placeOf(remark)}), which does not prove the cause`] : [];
}

export function tellLoop(loop: CrashLoop, when: Narrator): string {
  const { crashes, clean, status, from, to } = loop;
  const span = `${times(crashes)} in ${sayLength(to - from)} from ${when.at(from)}${status ? ` (${status})` : ""}`;
  return clean
    ? `${labelOf(loop)} was in a restart loop: it exited with no error ${span}`
    : `${labelOf(loop)} was in a crash loop: it exited ${span}`;
}
