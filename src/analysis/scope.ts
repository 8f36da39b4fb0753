import { hostKey } from "../domain/ticks.js";
import type { ActionRecord, JournalRecords, Records } from "../model/records.js";
import type { ActionNote, TimeWindow } from "../model/report.js";
import { Failure } from "../util/failure.js";
import { ClockFace } from "../util/time.js";
import { sayAction } from "../wording/evidence.js";
import { TickSteps } from "./ticks/steps.js";

export interface AnalysisOptions {
  /** For the times in sentences. */
  zone: string;
  minSilenceMs: number;
  /** How long after a kick its exit may come. The default is each format's own. */
  withinMs?: number;
  since?: number;
  until?: number;
  /** Nothing is expected of the time after this. */
  now: number;
  /** An id, a name or a unit. */
  session?: string;
  /** Set when the inputs are the configured fleet's own, so that its logs belong to its journal. */
  fleet?: { host: string; fleet: string };
  /** The reader named no file, and so is asking about last night. */
  leadsWithLatest?: boolean;
}

/** The whole record, and the window, which may reach past its end. */
export interface Extent {
  record: TimeWindow;
  window: TimeWindow;
}

export const endOf = ({ record, window }: Extent): number => Math.max(record.to, window.to);

/** A tick or an action that names no host or fleet is taken for anybody's. */
export function isSameFleet(a: Owner, b: Owner): boolean {
  const isSameHost = !a.host || !b.host || hostKey(a.host) === hostKey(b.host);
  return isSameHost && (!a.fleet || !b.fleet || a.fleet === b.fleet);
}
type Owner = { host?: string | null; fleet?: string | null };

/** The window is the whole record, unless `since` or `until` says otherwise. */
export function extentOf(
  { journals, logs, transcripts }: Records,
  actions: ActionRecord[],
  options: AnalysisOptions,
): Extent {
  const instants = [
    ...journals.flatMap(({ ticks }) => [ticks[0], ticks.at(-1)]),
    ...logs.flatMap(({ dated }) => dated.flatMap(({ first, last }) => [first, last])),
    ...transcripts.flatMap(({ stints, jobs }) => [
      stints[0]?.start,
      stints.at(-1)?.halt,
      ...jobs.map(({ end }) => end),
    ]),
    actions[0],
    actions.at(-1),
  ].flatMap((mark) => mark?.at ?? []);
  if (instants.length === 0)
    throw new Failure("unreadable", "the inputs hold no tick, log line, action or turn of an agent");
  const record = { from: instants.reduce((a, b) => Math.min(a, b)), to: instants.reduce((a, b) => Math.max(a, b)) };
  const { since = record.from, until = record.to, now } = options;
  const window = { from: Math.max(since, record.from), to: Math.min(until, Math.max(record.to, now)) };
  if (window.from <= window.to) return { record, window };

  const face = new ClockFace(options.zone);
  const hint = options.until === undefined ? " Add --until now to count the time since then." : "";
  const held = `the records run from ${face.range(record.from, "to", record.to)} (${face.zone})`;
  throw new Failure("unreadable", `nothing is on record in that window: ${held}.${hint}`);
}

/** The actions that concern the journals read. Those found beside a journal count only while it was being kept. */
export function actionsInScope({ actions, journals }: Records, { until }: AnalysisOptions): ActionRecord[] {
  if (journals.length === 0 || actions.length === 0) return actions;
  const reaches = journals.map((journal) => ({ journal, steps: TickSteps.of(journal.ticks) }));
  const concerns = ({ action, at }: ActionRecord, journal: JournalRecords, steps: TickSteps) => {
    const [first, last] = [journal.ticks[0], journal.ticks.at(-1)];
    if (!first || !last || !isSameFleet(journal, action)) return false;
    return at >= first.at - steps.cadenceAt(first) && (until !== undefined || !steps.isOverdue(last, at));
  };
  return actions.filter(
    (record) => record.named || reaches.some(({ journal, steps }) => concerns(record, journal, steps)),
  );
}

/** The actions in the window, and each refusal that was still in force at its start. */
export function actionNotes(actions: readonly ActionRecord[], window: TimeWindow): ActionNote[] {
  const planOf = ({ action }: ActionRecord) => action.manifest ?? action.revival;
  const latest = new Map(actions.filter(({ at }) => at < window.from).map((record) => [planOf(record), record]));
  const isInForce = (record: ActionRecord) =>
    record.action.action === "refuse" && latest.get(planOf(record)) === record;
  return actions
    .filter((record) => isInForce(record) || (record.at >= window.from && record.at <= window.to))
    .map(({ action, at, file, line }) => {
      const { event = null, reason = null } = action;
      return { at, action: action.action, event, says: sayAction(action), reason, file, line };
    });
}
