import type { Standing } from "../../model/status.js";
import type { HostClocks } from "../../model/tick.js";
import { sumBy } from "../../util/collections.js";
import { formatDuration, MINUTE, SECOND } from "../../util/duration.js";

/** The host slept for `sleptMs`, somewhere between `from` and `to`. */
export type Sleep = Standing["sleeps"][number];

/** How long the host has been awake since an instant. It is a range where a sleep cannot be placed exactly. */
export interface Age {
  leastMs: number;
  mostMs: number;
  /** The sleep that certainly fell in that time. */
  sleptMs: number;
}

export function ageOf(since: number, now: number, sleeps: readonly Sleep[]): Age {
  let surely = 0;
  let possibly = 0;
  for (const { from, to, sleptMs } of sleeps) {
    const inside = Math.max(0, Math.min(to, now) - Math.max(from, since));
    const outside = to - from - inside;
    surely += Math.min(inside, Math.max(0, sleptMs - outside));
    possibly += Math.min(inside, sleptMs);
  }
  const elapsed = now - since;
  return { leastMs: Math.max(0, elapsed - possibly), mostMs: Math.max(0, elapsed - surely), sleptMs: surely };
}

/** `20m`, `20m (not counting 8h of sleep)`, or `20m to 8h 20m (the host may have slept)`. */
export function describeAge({ leastMs, mostMs, sleptMs }: Age): string {
  const most = formatDuration(mostMs);
  if (mostMs - leastMs >= MINUTE) return `${formatDuration(leastMs)} to ${most} (the host may have slept)`;
  return sleptMs >= MINUTE ? `${most} (not counting ${formatDuration(sleptMs)} of sleep)` : most;
}

/**
 * Adds to the journal's sleeps what only the host's clocks show. Linux tells how long the host has slept since its
 * boot, and that is all: what the journal does not explain lies somewhere before `watchedSince`. macOS tells when
 * the last sleep was.
 */
export function allSleeps(recorded: Sleep[], watchedSince: number, clocks: HostClocks, now: number): Sleep[] {
  const { uptime, awake, slept, woke } = clocks;
  if (typeof slept === "number" && typeof woke === "number") {
    const isNews = slept > 0 && woke > slept && !recorded.some(({ from, to }) => from < woke && slept < to);
    return isNews ? [...recorded, { from: slept, to: woke, sleptMs: woke - slept }] : recorded;
  }
  if (typeof uptime !== "number" || typeof awake !== "number") return recorded;
  const boot = now - uptime * SECOND;
  const explained = sumBy(
    recorded.filter(({ to }) => to > boot),
    ({ sleptMs }) => sleptMs,
  );
  const sleptMs = (uptime - awake) * SECOND - explained;
  const isNews = sleptMs >= MINUTE && watchedSince > boot;
  return isNews ? [{ from: boot, to: watchedSince, sleptMs }, ...recorded] : recorded;
}
