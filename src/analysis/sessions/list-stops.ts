import { isFailure } from "../../domain/kinds.js";
import { everyRow } from "../../domain/ticks.js";
import { CAUSES } from "../../model/causes.js";
import type { TickRow } from "../../model/records.js";
import type { Gap, Stop, TimeWindow } from "../../model/report.js";
import { LATE } from "../../model/state.js";
import { firstPassing, groupBy } from "../../util/collections.js";
import { MINUTE } from "../../util/duration.js";
import { outlasts } from "../../wording/select.js";
import { LONGEST_SHUTDOWN } from "../kicks/endings.js";
import type { Layout, ReadLog } from "../lay-out.js";
import { liveIds } from "../ticks/roster.js";
import { GIVING_UP_TIME, type LoggedStop } from "./stops.js";

/** A gap that is a finding, with its index in the report. */
interface Outage {
  gap: Gap;
  index: number;
}

/** The services' stops to report. Those that share one outage are folded into it, unless they outlast it. */
export function listStops({ logs, drafts }: Layout, gaps: Gap[], window: TimeWindow, minSilenceMs: number): Stop[] {
  const outagesOf = groupBy(
    gaps.flatMap((gap, index) =>
      gap.finding ? (drafts[gap.timeline]?.accounts ?? []).map(({ search }) => ({ gap, index, search })) : [],
    ),
    ({ search }) => search,
  );
  const ticksOf = new Map(drafts.flatMap(({ accounts, ticks }) => accounts.map(({ search }) => [search, ticks?.rows])));
  return logs.flatMap((log) => {
    const { sessions, account } = log;
    const outages = (outagesOf.get(account.search) ?? []).sort((a, b) => a.gap.from - b.gap.from);
    const ticks = ticksOf.get(account.search) ?? [];
    const end = Math.max(account.end, ticks.at(-1)?.at ?? 0);
    return endedByTicks(log, ticks).flatMap((stop) => {
      const { key, at: from, to, cause, detail, why, failedToStart, file, line } = stop;
      if (!sessions.includes(key) || from > window.to || (to ?? sessions.log.horizon) < window.from) return [];
      const durationMs = Math.max(0, (to ?? end) - from);
      const outage = outageOf(stop, outages);
      const finding = isFinding(stop, outage?.gap, sessions.log.format.provesQuiet === true);
      const isNotable = to === null || durationMs >= minSilenceMs || isFailure(cause) || (finding && stop.isShared);
      if (!(outage && stop.isShared ? outlasts(stop, outage.gap) : isNotable)) return [];
      const facts = { from, to, durationMs, cause, detail, why, failedToStart, resetAt: null };
      const { session, name, group } = sessions.who(key);
      return { session, name, group, ...facts, finding, gap: outage?.index ?? null, file, line };
    });
  });
}

/** The outage that a stop began with. `outages` are in time order. */
function outageOf({ at, cause, isShared }: LoggedStop, outages: Outage[]): Outage | undefined {
  const reach = isShared ? LONGEST_SHUTDOWN : GIVING_UP_TIME;
  const near = outages[firstPassing(outages, ({ gap }) => gap.from + gap.durationMs >= at)];
  if (!near || near.gap.from > at + reach) return undefined;
  return isShared || (near.gap.from >= at - reach && near.gap.cause === cause) ? near : undefined;
}

/** `bringsAllBack`: a new daemon is meant to start every service that the last one ran. */
function isFinding(stop: LoggedStop, outage: Gap | undefined, bringsAllBack: boolean): boolean {
  const { at, to, cause, isShared, isHarmful } = stop;
  // The outage can lie before the window, and a service still be down within it.
  const isLate = outage ? outlasts(stop, outage) : to === null || to - at >= LATE;
  // One that never returns may have been taken off the list, but hardly in a crash.
  if (isShared) return isLate && (isHarmful || (bringsAllBack && (to !== null || cause === "crash")));
  return isHarmful || (to === null ? !isLate : !(cause && CAUSES[cause].routine));
}

/** A log can be older than its journal. A service that a later tick saw alive was back by then. */
function endedByTicks({ sessions, account }: ReadLog, outline: readonly TickRow[]): LoggedStop[] {
  const idOf = ({ key }: LoggedStop) => sessions.log.events.id(key);
  const lastLine = account.search.lastLine?.at ?? 0;
  const down = new Set(account.stops.filter(({ to }) => to === null).map(idOf));
  const backAt = new Map<string, number>();
  const ticks = down.size > 0 ? everyRow(outline) : [];
  for (let index = firstPassing(ticks, ({ at }) => at > lastLine + MINUTE); down.size > 0; index++) {
    const [before, row] = [ticks[index - 1], ticks[index]];
    if (!row) break;
    const seenAt = Math.max(lastLine, before && row.steady ? before.at : row.at);
    for (const id of liveIds(row)) if (down.delete(id)) backAt.set(id, seenAt);
  }
  return account.stops.map((stop) => (stop.to === null ? { ...stop, to: backAt.get(idOf(stop)) ?? null } : stop));
}
