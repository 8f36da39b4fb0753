import type { Mark } from "../../model/records.js";
import type { TimeWindow } from "../../model/report.js";
import type { LogStory } from "./log-story.js";
import { paint } from "./paint.js";
import { cite, outside, type Stretch } from "./stretch.js";

/** What a log alone can say: where it shows activity, where it is silent, and what it proves. */
export function logStretches(story: LogStory, { from, to }: TimeWindow, minSilenceMs: number): Stretch[] {
  const active = activityStretches(story, to, minSilenceMs);
  // A daemon takes a moment to get to work, which is no more a silence than any other short one.
  const [first, opening] = [active[0], story.life.log.dated[0]?.first.at ?? from];
  if (first && first.from - opening < minSilenceMs) first.from = Math.min(first.from, opening);
  const base = [...outside(from, active[0]?.from ?? to), ...active];
  if (base.length === 0) base.push({ state: "unobserved", from, to, outside: true });
  const withLogins = paint(base, story.logins, (stretch) => stretch.from);
  return paint(withLogins, story.shutdowns, (stretch) => stretch.from).map((stretch) => {
    const isLeftover = stretch.state === "silent" && stretch.to - stretch.from < minSilenceMs;
    return isLeftover ? { state: "live", from: stretch.from, to: stretch.to } : stretch;
  });
}

function activityStretches({ life, clockSteps }: LogStory, end: number, minSilenceMs: number): Stretch[] {
  const stretches: Stretch[] = [];
  const stepped = new Map(clockSteps.map(({ event, ms }) => [event.at, ms]));
  const says = life.log.format.isFleet ? "activity" : "dated line";
  let open: { first: Mark; last: Mark } | undefined;
  const close = (to: number) => {
    if (!open) return;
    const { first, last } = open;
    const isSilent = to - last.at - (stepped.get(to) ?? 0) >= minSilenceMs;
    const sightings = { first: cite(first, `the next ${says}`), last: cite(last, `the last ${says}`) };
    stretches.push({ state: "live", from: first.at, to: isSilent ? last.at : to, ...sightings });
    if (isSilent) stretches.push({ state: "silent", from: last.at, to });
  };
  for (const { first, last } of life.log.activity) {
    if (first.at > end) break;
    if (open && first.at - open.last.at < minSilenceMs) {
      if (last.at >= open.last.at) open.last = last;
      continue;
    }
    close(first.at);
    open = { first, last };
  }
  close(end);
  return stretches;
}
