// The tables of kicks, and the words for one kick, exit or lost job, which the lanes and the terminal use too.

import type { Cause } from "../model/causes.js";
import type { Exit, Kick, LostJob, Report } from "../model/report.js";
import { firstPassing } from "../util/collections.js";
import { formatDuration, MINUTE, SECOND } from "../util/duration.js";
import type { ClockFace } from "../util/time.js";
import { describeFate } from "./agents.js";
import {
  amount,
  type ColumnOf,
  cited,
  code,
  counted,
  moment,
  type Section,
  stamp,
  type Table,
  table,
  tally,
  text,
} from "./cells.js";
import { laneLabels } from "./lanes.js";
import { capitalise, labelOf } from "./phrases.js";
import { chiefKicks, hasManyKicks } from "./select.js";

export const causeName = (cause: Cause | null): string => cause ?? "not logged";

/** `memory`, or `watch: src/app.js` */
export const describeKickCause = ({ cause, reason }: Kick): string =>
  cause && reason && cause !== reason ? `${cause}: ${reason}` : (cause ?? "");

/** `signal SIGKILL (oom)` */
export const describeExit = ({ status, kind, cause }: Exit): string =>
  `${status ?? kind}${cause && cause !== "crash" ? ` (${cause})` : ""}`;

/** `b7x2, after 28s, killed` */
export const describeJob = (job: LostJob): string =>
  `${job.job}${job.durationMs === null ? "" : `, after ${formatDuration(job.durationMs)}`}, ${describeFate(job)}`;

export function describeOutcome({ at, exit, escalated, noOp }: Kick): string {
  if (!exit) return noOp ? "found nothing to stop" : "unconfirmed";
  const status = `${exit.status ?? "exited"}${escalated ? " (escalated)" : ""}`;
  return exit.at < at
    ? `${status}, logged ${formatDuration(at - exit.at)} before`
    : `${status} ${exit.at === at ? "within a second" : `after ${formatDuration(exit.at - at)}`}`;
}

export function kickTable(report: Report, face: ClockFace, limit: number): Table {
  const columns: Record<string, ColumnOf<Kick>> = {
    "Kicked at": stamp(({ at }) => moment(at, face)),
    Worker: text(labelOf),
    Cause: text((kick) => `${describeKickCause(kick)}${kick.routine ? " (routine)" : ""}`.trim()),
    Outcome: text(describeOutcome),
    Kick: code(cited),
    Exit: code(({ exit }) => cited(exit)),
  };
  return table(chiefKicks(report, limit), report.kicks.length, columns, ({ routine }) => Number(!routine));
}

/** Tenths of a second when all exits were prompt, else bands that widen. */
const FINE_EDGES = Array.from({ length: 16 }, (_, tenths) => tenths * 100);
const WIDE_EDGES = [0, 100, 500, ...[1, 2, 5, 10, 30].map((count) => count * SECOND), MINUTE, 5 * MINUTE];

function nameOfBand(from: number | undefined, to: number | undefined): string {
  if (from === undefined) return "logged before the kick";
  if (to === undefined) return `${formatDuration(from)} or more`;
  return from === 0 ? `under ${formatDuration(to)}` : `${formatDuration(from)} to under ${formatDuration(to)}`;
}

/** The kicks by how long their exit took, from the quickest band to the slowest. */
function delayTable({ kicks, pairing }: Report): Table {
  const isPrompt = (pairing.slowestDelayMs ?? 0) < (FINE_EDGES.at(-1) as number);
  // No band is finer than the stamps are.
  const edges = (isPrompt ? FINE_EDGES : WIDE_EDGES).filter((edge) => edge % pairing.resolutionMs === 0);
  const counts = new Array<number>(edges.length + 1).fill(0);
  const { unconfirmed } = pairing;
  for (const { at, exit } of kicks) {
    if (exit) (counts[firstPassing(edges, (edge) => edge > exit.at - at)] as number)++;
  }
  const bands = counts
    .map((count, band) => ({ name: nameOfBand(edges[band - 1], edges[band]), kicks: count }))
    .slice(counts.findIndex(Boolean), counts.findLastIndex(Boolean) + 1);
  if (unconfirmed > 0) bands.push({ name: "unconfirmed", kicks: unconfirmed });
  return table(bands, bands.length, { Delay: text(({ name }) => name), Kicks: tally(({ kicks }) => counted(kicks)) });
}

/** The kicks counted in several ways, leaving out any way that puts them all in one row. */
export function kickTallies(report: Report, limit: number): Pick<Section, "title" | "table">[] {
  if (!hasManyKicks(report)) return [];
  const { byCause, byGroup, bySession, groupNoun } = report.pairing;
  const tallyOf = <Item extends { kicks: number; paired: number }>(
    items: Item[],
    total: number,
    names: Record<string, ColumnOf<Item>>,
  ) =>
    table(items.slice(0, limit), total, {
      ...names,
      Kicks: tally(({ kicks }) => counted(kicks)),
      "With an exit": amount(({ paired }) => counted(paired)),
    });
  const workers = bySession.slice(0, limit);
  const workerNames = laneLabels(workers);
  return [
    { title: "By cause", table: tallyOf(byCause, byCause.length, { Cause: text(({ cause }) => causeName(cause)) }) },
    {
      title: `By ${groupNoun}`,
      table: tallyOf(byGroup, byGroup.length, { [capitalise(groupNoun)]: text(({ group }) => group) }),
    },
    { title: "From kick to exit", table: delayTable(report) },
    {
      title: "By worker",
      table: tallyOf(workers, bySession.length, { Worker: text((who) => workerNames[workers.indexOf(who)]) }),
    },
  ].filter(({ table }) => table.rowCount > 1);
}
