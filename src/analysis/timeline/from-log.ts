import { isFailure } from "../../domain/kinds.js";
import type { Mark } from "../../model/event.js";
import type { TimeWindow } from "../../model/report.js";
import { SIGNS } from "../../wording/evidence.js";
import type { LogAccount } from "./incidents.js";
import { overlay, type Room } from "./overlay.js";
import { cite, FOREVER, outside, type Stretch } from "./stretch.js";

/** Before any activity, a daemon's comings and goings are no gap, unless it never came back or gave up. */
const anywhere: Room = ({ to, cause }, stretches, index) => {
  const isHarmless = to !== FOREVER && !isFailure(cause);
  return stretches[index]?.outside && isHarmless ? undefined : stretches[index]?.from;
};

/** What a log alone can say: where it shows activity, where it is silent, and what it proves. */
export function logStretches(account: LogAccount, { from, to }: TimeWindow, minSilenceMs: number): Stretch[] {
  const active = account.search.log.format.chatters
    ? activityStretches(account, to, minSilenceMs)
    : terseStretches(account, to);
  // A daemon takes a moment to get to work, which is no more a silence than any other short one.
  const [first, opening] = [active[0], account.search.firstLine?.at ?? from];
  if (first && first.from - opening < minSilenceMs) first.from = Math.min(first.from, opening);
  const base = [...outside(from, first?.from ?? to), ...active];
  if (base.length === 0) base.push({ state: "unobserved", from, to, outside: true });
  return overlay(base, account.incidents, anywhere).map((stretch) => {
    const isLeftover = stretch.state === "silent" && stretch.to - stretch.from < minSilenceMs;
    return isLeftover ? { state: "live", from: stretch.from, to: stretch.to } : stretch;
  });
}

/** A log that speaks only when something happens is live up to its last line, and proves nothing after it. */
function terseStretches({ search }: LogAccount, end: number): Stretch[] {
  const first = search.firstActivity(-FOREVER, end);
  const to = Math.min(end, search.lastLine?.at ?? end);
  return first
    ? [{ state: "live", from: first.at, to, first, last: search.lastActivity(to) }, ...outside(to, end)]
    : [];
}

function activityStretches({ search, clockSteps }: LogAccount, end: number, minSilenceMs: number): Stretch[] {
  const stretches: Stretch[] = [];
  const stepped = new Map(clockSteps.map(({ at, ms }) => [at, ms]));
  const says = search.log.format.runsAgents ? SIGNS.activity : SIGNS.line;
  let open: { first: Mark; last: Mark } | undefined;
  const close = (to: number) => {
    if (!open) return;
    const { first, last } = open;
    const isSilent = to - last.at - (stepped.get(to) ?? 0) >= minSilenceMs;
    const sightings = { first: cite(first, `the next ${says}`), last: cite(last, `the last ${says}`) };
    stretches.push({ state: "live", from: first.at, to: isSilent ? last.at : to, ...sightings });
    if (isSilent) stretches.push({ state: "silent", from: last.at, to });
  };
  for (const { first, last } of search.log.activity) {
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
