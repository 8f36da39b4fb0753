import type { Evidence } from "../../model/report.js";
import { maxBy } from "../../util/collections.js";
import type { LogStory } from "./log-story.js";
import { FOREVER } from "./outages.js";
import { paint } from "./paint.js";
import { type Stretch, signOfLife } from "./stretch.js";

const isHole = (stretch: Stretch | undefined) => stretch?.state === "unobserved";
const hasSessions = (stretch: Stretch | undefined) => stretch?.state === "live" || stretch?.state === "stalled";
const isDown = (stretch: Stretch | undefined) => stretch?.state === "quiet" || stretch?.state === "unknown";

/** Lets a log speak for the time between ticks. What a tick saw stands. */
export function narrowWithLog(ticks: Stretch[], story: LogStory): Stretch[] {
  const { logins, shutdowns } = story;
  const stalled = paint(ticks, logins, ({ state, from }) => (state === "live" ? from : undefined));
  const proven = shutdowns.filter(({ state }) => state === "quiet");
  const quiet = paint(stalled, proven, (stretch, index) => {
    if (isHole(stretch)) return hasSessions(stalled[index - 1]) ? stretch.from : undefined;
    const after = stalled[index + 1];
    return hasSessions(stretch) && (!after || isDown(after)) ? stretch.last?.at : undefined;
  });
  // Doubt is worth telling only where no later tick settles it.
  const doubts = shutdowns.filter(({ state, to }) => state === "unknown" && to === FOREVER);
  const painted = paint(quiet, doubts, (stretch, index) => {
    if (index < quiet.length - 1) return undefined;
    if (isHole(stretch)) return hasSessions(quiet[index - 1]) ? stretch.from : undefined;
    return hasSessions(stretch) ? stretch.last?.at : undefined;
  });
  return withSignsOfLife(inheritRoutine(painted), story);
}

// An idle exit is routine only if no work was waiting, and the ticks around it know whether any was.
function inheritRoutine(stretches: Stretch[]): Stretch[] {
  let open = Number.NaN;
  return stretches.map((stretch) => {
    open = stretch.lastOpen ?? open;
    return stretch.routine && !stretch.firstFacts && open > 0 ? { ...stretch, routine: false } : stretch;
  });
}

function withSignsOfLife(stretches: Stretch[], { life, speaksForFleet }: LogStory): Stretch[] {
  const result: Stretch[] = [];
  let sessions: string[] = [];
  const lastLife = (after: number, before: number) =>
    speaksForFleet
      ? life.lastActivity(after, before)
      : life.lastEvent(["start", "exit"], after, before, new Set(sessions));
  const firstStart = (after: number, before: number, next: Stretch | undefined) =>
    life.firstEvent(["start"], after, before, speaksForFleet ? undefined : new Set(next?.firstFacts?.sessions));

  for (const [index, original] of stretches.entries()) {
    const stretch = { ...original };
    const [before, after] = [result.at(-1), stretches[index + 1]];
    if (stretch.state === "live") sessions = stretch.lastFacts?.sessions ?? sessions;
    if (stretch.state === "live" && isDown(after) && stretch.last) {
      stretch.last = later(stretch.last, lastLife(stretch.last.at, stretch.to));
    }
    if (stretch.state === "live" && stretch.firstFacts && before?.last && isDown(before)) {
      const start = firstStart(before.last.at, stretch.from, stretch);
      if (start) {
        before.to = stretch.from = start.at;
        stretch.first = start;
      }
    }
    // A hole beside a gap may hold the gap's real onset, or its end.
    let sign: Evidence | undefined;
    if (isHole(stretch) && isDown(after) && !isDown(before)) sign = lastLife(stretch.from, stretch.to - 1);
    if (isHole(stretch) && isDown(before) && !isDown(after)) sign = firstStart(stretch.from, stretch.to - 1, after);
    if (sign) result.push({ ...stretch, to: sign.at }, signOfLife(sign.at, sign), { ...stretch, from: sign.at });
    else result.push(stretch);
  }
  return result;
}

const later = (known: Evidence, found: Evidence | undefined) => maxBy([known, found ?? known], ({ at }) => at);
