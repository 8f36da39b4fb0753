// The sentences about kicks, crashes and loops, without their full stops.

import { CAUSES } from "../model/causes.js";
import type { CrashLoop, EventGroup } from "../model/report.js";
import { UNKNOWN } from "../model/tick.js";
import { formatDuration } from "../util/duration.js";
import { formatCount, plural } from "../util/text.js";
import { sayLength } from "./evidence.js";
import { type Narrator, opening } from "./narrator.js";
import { capitalise, labelOf } from "./phrases.js";
import { placeOf } from "./sentences.js";

const times = (count: number) => (count === 2 ? "twice" : `${formatCount(count)} times`);

/** `leaky` and ` 3 times in 1m from 12:31`, with `, most often docs/video (22 times)` where there were several. */
function tellVictims({ count, sessionCount, areServices, worst, from, to }: EventGroup, when: Narrator) {
  const noun = areServices ? "service" : "session";
  const isNameless = worst.session === UNKNOWN && sessionCount === 1;
  const who = isNameless
    ? count === 1
      ? `a ${noun}`
      : `${noun}s`
    : sessionCount === 1
      ? labelOf(worst)
      : plural(sessionCount, noun);
  const often = count > sessionCount ? ` ${times(count)}${sessionCount > 1 ? " in all" : ""}` : "";
  const span = to - from < 1000 ? `at ${when.at(from)}` : `between ${when.range(from, "and", to)}`;
  const most = sessionCount > 1 && worst.count > 1 ? `; most often ${labelOf(worst)} (${times(worst.count)})` : "";
  return { who, howOften: `${often} ${span}`, most };
}

function verbOf({ cause, count, paired, restarted, ofAgents, routine, exitKind }: EventGroup): string {
  if (exitKind || (cause === "oom" && paired > 0)) return "killed";
  // The log can end before the last start.
  if (restarted > 0 && restarted >= count - 1) return "restarted";
  if (paired + restarted === 0) return "tried to stop";
  if (routine) return ofAgents ? "retired" : "stopped";
  if (ofAgents || (cause && CAUSES[cause].kills)) return "killed";
  return restarted > 0 ? "stopped or restarted" : "stopped";
}

export function tellGroup(group: EventGroup, exitsAreKnown: boolean, when: Narrator): string {
  const { cause, by, phrase, reason, exitKind, count, paired, restarted, routine, ranMs, sessionCount } = group;
  const { who, howOften, most } = tellVictims(group, when);
  const aside = reason ? ` (${reason})` : "";
  if (!by) {
    const wasKilled = exitKind === "unclear" && reason === "killed";
    const verb =
      exitKind === "crashed" ? "crashed" : wasKilled ? `${sessionCount > 1 ? "were" : "was"} killed` : "exited";
    const age =
      ranMs === undefined ? "" : `, ${ranMs === 0 ? "within a second of" : `${formatDuration(ranMs)} after`} its start`;
    const why = exitKind === "unclear" ? `; the log does not say ${wasKilled ? "by whom" : "why"}` : "";
    return `${group.worst.session === UNKNOWN ? capitalise(who) : who} ${verb}${howOften}${wasKilled ? "" : aside}${age}${why}${most}`;
  }
  const because = phrase ?? (cause && CAUSES[cause].phrase);
  const why = because
    ? `, ${because}${cause === "watch" ? aside : ""}`
    : aside || (routine ? "" : "; the log does not say why");
  const unconfirmed = exitKind || !exitsAreKnown || restarted === count ? 0 : count - paired;
  const doubt =
    unconfirmed === 0
      ? ""
      : `; no exit confirms ${paired > 0 ? `${formatCount(unconfirmed)} of them` : count === 1 ? "it" : "any"}`;
  return `${opening(by)} ${verbOf(group)} ${who}${howOften}${why}${most}${doubt}${routine ? ", which is routine" : ""}`;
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
