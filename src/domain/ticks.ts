import type { TickRow } from "../model/records.js";
import { NOT_CONFIGURED, PROBES, type Probe, type Tick, UNKNOWN } from "../model/tick.js";

/** Host names do not differ by letter case or a final dot. */
export const hostKey = (host: string): string => host.trim().normalize("NFKC").toLowerCase().replace(/\.$/, "");

export const unknownProbes = (tick: Tick): Probe[] => PROBES.filter((probe) => tick[probe] === UNKNOWN);

/** The probes that were tried and gave no answer. A count that was never set up is not among them. */
export const failedProbes = (tick: Tick): Probe[] =>
  unknownProbes(tick).filter((probe) => tick.why?.[probe] !== NOT_CONFIGURED);

/** The sessions known to be at work, or `undefined` if the tick cannot show a stall. With no `busy`, progress tells. */
export function knownBusy({ busy, sessions, about }: Tick): string[] | undefined {
  if (busy !== undefined || sessions === UNKNOWN) return busy === UNKNOWN ? undefined : busy;
  return sessions.length > 0 && sessions.every((id) => about?.[id]?.progress !== undefined) ? [] : undefined;
}

/** The ticks, with each interim made into rows. */
export const everyRow = (ticks: readonly TickRow[]): TickRow[] =>
  ticks.flatMap((row) => row.interim?.rowsUpTo(row) ?? row);
