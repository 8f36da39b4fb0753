import { firstPassing, maxBy } from "../../model/collections.js";
import type { Evidence } from "../../model/report.js";
import type { LogStory } from "./log-story.js";
import { FOREVER, type Outage } from "./outages.js";
import { paint } from "./paint.js";
import { type Stretch, signOfLife } from "./stretch.js";

const isHole = (stretch: Stretch | undefined) => stretch?.state === "unobserved";
const hasSessions = (stretch: Stretch | undefined) => stretch?.state === "live" || stretch?.state === "stalled";
const isDown = (stretch: Stretch | undefined) => stretch?.state === "quiet" || stretch?.state === "unknown";

/** Lets a log speak for the time between ticks. What a tick saw stands. */
export function narrowWithLog(ticks: Stretch[], story: LogStory): Stretch[] {
  const logins = story.logins.map((login) => endedByTicks(login, ticks));
  const stalled = paint(ticks, logins, ({ state, from }) => (state === "live" ? from : undefined));
  const shutdowns = story.shutdowns.map((shutdown) => untilSeenLive(shutdown, ticks));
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
    return isHole(stretch) && hasSessions(quiet[index - 1])
      ? stretch.from
      : hasSessions(stretch)
        ? stretch.last?.at
        : undefined;
  });
  return withSignsOfLife(inheritRoutine(painted), story);
}

// The line that ends a login outage can be missing, but a stall that ends shows that work went on.
function endedByTicks(login: Outage, ticks: Stretch[]): Outage {
  if (login.to !== FOREVER) return login;
  const stall = ticks.findIndex(({ state, to }) => state === "stalled" && to > login.from);
  const back = stall < 0 ? undefined : ticks.find(({ state }, index) => index > stall && state === "live");
  return back ? { ...login, to: back.from } : login;
}

function untilSeenLive(outage: Outage, ticks: Stretch[]): Outage {
  for (let index = firstPassing(ticks, ({ to }) => to >= outage.from); index < ticks.length; index++) {
    const { from, last } = ticks[index] as Stretch;
    if (from >= outage.to) break;
    if (hasSessions(ticks[index]) && last && last.at > outage.from)
      return { ...outage, to: Math.max(from, outage.from), back: undefined };
  }
  return outage;
}

// An idle exit is routine only if no work was waiting, and the ticks around it know whether any was.
function inheritRoutine(stretches: Stretch[]): Stretch[] {
  let open = Number.NaN;
  return stretches.map((stretch) => {
    open = stretch.lastOpen ?? open;
    return stretch.routine && !stretch.firstFacts && open > 0 ? { ...stretch, routine: false } : stretch;
  });
}

function withSignsOfLife(stretches: Stretch[], { life }: LogStory): Stretch[] {
  const result: Stretch[] = [];
  let sessions: string[] = [];
  // In a fleet's own log any activity is life. In another log, only a line about one of the fleet's sessions is.
  const lastLife = (after: number, before: number) =>
    life.log.format.isFleet
      ? life.lastActivity(after, before)
      : life.lastEvent(["start", "exit"], after, before, new Set(sessions));
  const firstStart = (after: number, before: number, next: Stretch | undefined) =>
    life.firstEvent(
      ["start"],
      after,
      before,
      life.log.format.isFleet ? undefined : new Set(next?.firstFacts?.sessions),
    );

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
    const canSplit = isHole(stretch) && isDown(before) !== isDown(after);
    const sign = !canSplit
      ? undefined
      : isDown(after)
        ? lastLife(stretch.from, stretch.to - 1)
        : firstStart(stretch.from, stretch.to - 1, after);
    if (sign) result.push({ ...stretch, to: sign.at }, signOfLife(sign.at, sign), { ...stretch, from: sign.at });
    else result.push(stretch);
  }
  return result;
}

const later = (known: Evidence, found: Evidence | undefined) => maxBy([known, found ?? known], ({ at }) => at);
